"""How much scepticism it takes to overturn a claim.

A sceptic's prior is the Beta whose median is the very value in question. The more it is worth, the nearer the chance of
the claim comes to a half.
"""

import math

import numpy as np

from betadesk.core import elicitation, find_root, progress
from betadesk.findings.cells import Chance
from betadesk.findings.figure import Axis, Figure, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import INNER_RATE, Input, Number, choice
from betadesk.findings.shown_numbers import chance_words, off_the_edges, percent, trials_worth
from betadesk.questions.common.basis import basis, rate_name
from betadesk.questions.common.needs import need_trials
from betadesk.questions.common.worth import worth_axis
from betadesk.study.analysis import Analysis

_LEAST_POWER, _MOST_POWER = -1.0, 14.0


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    settings, level = analysis.study.settings.tipping, analysis.study.interval.level
    claim = f"the {rate_name(analysis)} is {settings.side} {percent(settings.threshold)}"

    def chance(power: float) -> float:
        progress.tell(0)
        posterior = analysis.posterior_under(elicitation.from_median_worth(settings.threshold, 10**power))
        return off_the_edges((posterior.sf if settings.side == "above" else posterior.cdf)(settings.threshold))

    holds = chance(_LEAST_POWER) > level
    tipping = None
    if holds and chance(_MOST_POWER) < level:
        tipping = find_root(lambda power: chance(power) - level, _LEAST_POWER, _MOST_POWER, tolerance=1e-10)
        answer = (
            f"That {claim} stays at least {percent(level)} probable until a sceptic's prior, centred on "
            f"{percent(settings.threshold)}, is worth {trials_worth(10**tipping)}. That is the tipping point."
        )
    elif holds:
        answer = f"No sceptic's prior within reach makes it less than {percent(level)} probable that {claim}."
    else:
        answer = (
            f"There is nothing to overturn: even with next to no scepticism, the chance that {claim} is only "
            f"{chance_words(chance(_LEAST_POWER), beside=[level])}, short of {percent(level)}."
        )
    if tipping is not None:
        said = (
            f"Someone who doubted that {claim} ends up {percent(level)} sure of it, unless their doubt is as firm as "
            f"{trials_worth(10**tipping)} of their own would make it."
            if tipping >= 0
            else f"An open mind ends up {percent(level)} sure that {claim}, but the slightest doubt undoes that."
        )
        headline = Headline(
            "Convincing" if tipping >= 0 else "Barely convincing",
            "to all but a firm sceptic" if 10**tipping >= analysis.counts.trials / 2 else "only to a mild sceptic",
            said,
        )
    else:
        headline = Headline("Nobody" if holds else "Not convinced", "could doubt it" if holds else "", answer)
    tips = [] if tipping is None else [tipping]
    last = math.ceil(max([math.log10(analysis.counts.trials), *tips])) + 2
    powers = np.linspace(_LEAST_POWER, last, 80)
    chances = np.array([chance(power) for power in powers])
    marks = (
        Rule(percent(level), "guide", level, upright=False),
        line(f"Chance that it is {settings.side} {percent(settings.threshold)}", "posterior", powers, chances),
        *(Whiskers("Tipping point", 1, level, power, ()) for power in tips),
    )
    shown = sorted({0.0, *range(1, last, max(last // 4, 1)), *tips})
    rows = tuple((trials_worth(10**power), Chance(chance(power))) for power in shown)
    y = Axis("Probability", min(chances.min(), level), max(chances.max(), level), "rate", (0, 1.01))
    return Finding(
        answer,
        basis(analysis, f"Priors: Beta with median {percent(settings.threshold)}, of any worth", prior=False),
        Table(("Sceptic's prior worth", "Chance of the claim"), rows),
        Figure(worth_axis(powers, "How firm the sceptic is, in trials' worth"), y, marks),
        headline=headline,
        values=lambda: {"tipping_point": None if tipping is None else 10**tipping},
    )


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    settings = analysis.study.settings.tipping
    return (
        choice("side", "Claim: the rate is", settings.side, {"above": "above", "below": "below"}),
        Number("threshold", "", settings.threshold, "The value in the claim", quantity=INNER_RATE),
    )
