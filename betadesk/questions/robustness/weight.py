"""What happens as a prior weighs more and more."""

import math

import numpy as np

from betadesk.core import Beta, Floats, elicitation, find_root
from betadesk.findings.figure import Axis, Band, Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import INNER_RATE, Input, Number, choice
from betadesk.findings.shown_numbers import chance_cell, chance_words, off_the_edges, percent
from betadesk.questions.common import densities
from betadesk.questions.common.question import Needs, need_trials
from betadesk.questions.common.summary import Summary, basis, interval_heading, interval_name
from betadesk.questions.robustness.comparison import observed_rule
from betadesk.study.priors.basic import trials_worth
from betadesk.study.study import Study

_LEAST_POWER = -1.0
_MOST_POWER = 14.0


def prior_mean(study: Study) -> float:
    """The mean that stays fixed while the worth varies. Haldane, being symmetric, takes ½."""
    prior = study.prior.belief()
    mean = prior.mean() if prior.is_proper else 0.5
    if not 0 < mean < 1:
        raise Needs("This needs a prior whose mean is above 0% and below 100%.")
    return mean


def worth_axis(powers: Floats, label: str = "Worth of the prior, in trials") -> Axis:
    return Axis(label, powers[0], powers[-1], "log", (powers[0], powers[-1]))


def own_worth_rule(study: Study, powers: Floats) -> list[Mark]:
    worth = study.prior.belief().effective_sample_size
    return [Rule("Your prior", "prior", math.log10(worth))] if 10 ** powers[0] <= worth <= 10 ** powers[-1] else []


def _posterior(study: Study, mean: float, power: float) -> Beta:
    return elicitation.from_mean_worth(mean, 10**power).update(study.counts)


def path(study: Study) -> Finding:
    need_trials(study)
    mean, trials = prior_mean(study), study.counts.trials
    powers = np.linspace(_LEAST_POWER, math.ceil(math.log10(trials)) + 2, 25)
    summaries = [Summary.of(_posterior(study, mean, power), study.estimate) for power in powers]
    means = np.array([summary.mean for summary in summaries])
    lows, highs = np.array([(summary.pieces[0][0], summary.pieces[-1][1]) for summary in summaries]).T
    marks = (
        Band(interval_name(study.estimate), "posterior", lambda low, high: (powers, lows, highs)),
        observed_rule(study, upright=False),
        line("Estimate", "posterior", powers, means),
        *own_worth_rule(study, powers),
    )
    digits = summaries[0].format
    rows = []
    for worth in (0.01 * trials, 0.1 * trials, trials, 10 * trials, 100 * trials):
        summary = Summary.of(_posterior(study, mean, math.log10(worth)), study.estimate)
        rows.append((trials_worth(worth), summary.mean_cell(), summary.interval_cell()))
    return Finding(
        f"With no weight on the prior, the estimate is the observed {digits.words(study.counts.successes / trials)}. "
        f"With more it moves to the prior's mean, {digits.words(mean)}, and is halfway there when the prior is worth "
        f"{trials_worth(trials)}.",
        basis(study, f"Priors: Beta with mean {percent(mean)}, of any worth", prior=False),
        Table(("Prior worth", "Estimate", interval_heading(study.estimate)), tuple(rows)),
        Figure(worth_axis(powers), densities.rate_axis_between(study.outcomes, lows.min(), highs.max()), marks),
    )


def tipping_point(study: Study) -> Finding:
    """A sceptic's prior is the Beta whose median is the very value in question. The more it is worth, the nearer the
    chance of the claim comes to a half."""
    need_trials(study)
    settings, level = study.robustness, study.estimate.level
    claim = f"the {study.outcomes.rate} is {settings.side} {percent(settings.threshold)}"

    def chance(power: float) -> float:
        posterior = elicitation.from_median_worth(settings.threshold, 10**power).update(study.counts)
        return off_the_edges((posterior.sf if settings.side == "above" else posterior.cdf)(settings.threshold))

    tipping = find_root(lambda power: chance(power) - level, _LEAST_POWER, _MOST_POWER, tolerance=1e-10)
    holds = chance(_LEAST_POWER) > level
    tips = holds and chance(_MOST_POWER) < level
    if tips:
        answer = (
            f"That {claim} stays at least {percent(level)} probable until a sceptic's prior, centred on "
            f"{percent(settings.threshold)}, is worth {trials_worth(10**tipping)}. That is the tipping point."
        )
    elif holds:
        answer = f"No sceptic's prior within reach makes it less than {percent(level)} probable that {claim}."
    else:
        answer = (
            f"There is nothing to overturn: even with next to no scepticism, the chance that {claim} is only "
            f"{chance_words(chance(_LEAST_POWER))}, short of {percent(level)}."
        )
    last = math.ceil(max(math.log10(study.counts.trials), tipping if tips else 0)) + 2
    powers = np.linspace(_LEAST_POWER, last, 80)
    chances = np.array([chance(power) for power in powers])
    marks = (
        Rule(percent(level), "guide", level, upright=False),
        line(f"Chance that it is {settings.side} {percent(settings.threshold)}", "posterior", powers, chances),
        *([Whiskers("Tipping point", 1, level, tipping, ())] if tips else []),
    )
    shown = sorted({0.0, *range(1, last, max(last // 4, 1)), *([tipping] if tips else [])})
    rows = tuple((trials_worth(10**power), chance_cell(chance(power))) for power in shown)
    y = Axis("Probability", min(chances.min(), level), max(chances.max(), level), "rate", (0, 1.01))
    return Finding(
        answer,
        basis(study, f"Priors: Beta with median {percent(settings.threshold)}, of any worth", prior=False),
        Table(("Sceptic's prior worth", "Chance of the claim"), rows),
        Figure(worth_axis(powers, "Worth of the sceptic's prior, in trials"), y, marks),
        values=lambda: {"tipping_point": 10**tipping if tips else None},
    )


def tipping_inputs(study: Study) -> tuple[Input, ...]:
    settings = study.robustness
    return (
        choice("side", "Claim: the rate is", settings.side, {"above": "above", "below": "below"}),
        Number("threshold", "", settings.threshold, "The value in the claim", quantity=INNER_RATE),
    )
