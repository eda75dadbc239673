"""The Bayes factor as the trials came in, and as the prior's width varies."""

import math
from functools import lru_cache

import numpy as np

from betadesk.core import Distribution, Floats, Ints, elicitation
from betadesk.core.hypotheses import alternative_to
from betadesk.core.sequences import first_crossing, log_bayes_factors
from betadesk.findings.figure import Axis, Curve, Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.inputs import SIZE, Input, Number
from betadesk.findings.shown_numbers import from_log, percent, plain
from betadesk.questions.common.question import need_trials
from betadesk.questions.common.summary import basis
from betadesk.questions.robustness.weight import own_worth_rule, prior_mean, worth_axis
from betadesk.questions.sequence.steps import MOST_POINTS, row_axis, spread_steps, steps_in_view
from betadesk.questions.testing import hypotheses
from betadesk.study.priors.basic import trials_worth
from betadesk.study.study import Study

_LOG_TEN = math.log(10)


def _factor_axis(powers: Floats, alternative: str, *others: float) -> Axis:
    finite = np.append(powers[np.isfinite(powers)], (-0.5, 0.5, *others))
    return Axis(f"BF₁₀, for {alternative}", finite.min(), finite.max(), "log")


def over_trials(study: Study) -> Finding:
    null, alternative = hypotheses.null_and_alternative(study)
    successes, trials = study.trials.running_totals()
    last, threshold = len(study.trials), math.log(study.test.threshold)

    def log_factors(steps: Ints) -> Floats:
        return log_bayes_factors(alternative.belief, null.belief, successes[steps], trials[steps])

    @lru_cache(maxsize=2)
    def between(first: int, final: int) -> tuple[Floats, Floats]:
        steps = spread_steps(first, final, MOST_POINTS)
        steps = np.union1d(steps, [crossing]) if crossing else steps
        return steps.astype(float), np.maximum(log_factors(steps) / _LOG_TEN, -1e200)

    crossing = first_crossing(alternative.belief, null.belief, successes, trials, threshold) or 0
    at_crossing, at_end = map(float, log_factors(np.array([crossing, last])))
    shown, bound = plain(study.test.threshold), threshold / _LOG_TEN
    marks: list[Mark] = [
        Rule(f"Thresholds, {shown} and 1/{shown}", "guide", bound, upright=False),
        Rule("", "guide", -bound, upright=False),
        Curve("Bayes factor", "posterior", lambda low, high: between(*steps_in_view(low, high, last))),
    ]
    first = f"The Bayes factor never reached {shown} in either direction."
    if crossing:
        marks.append(Whiskers("First crossing", 1, max(at_crossing / _LOG_TEN, -1e200), crossing, ()))
        winner = alternative.words if at_crossing > 0 else null.words
        first = f"The Bayes factor first reached {shown} at row {crossing:,}, in favour of {winner}."
    ends = {f"First crossing, row {crossing:,}": at_crossing} if crossing else {}
    ends[f"Last row, {last:,}"] = at_end
    powers = between(0, last)[1]
    return Finding(
        f"{first} At the end: {hypotheses.verdict(at_end, null.words, alternative.words).replace('T', 't', 1)}",
        basis(study),
        Table(("", "BF₁₀", "BF₀₁"), tuple((name, from_log(each), from_log(-each)) for name, each in ends.items())),
        Figure(row_axis(study), _factor_axis(powers[powers > -1e200], alternative.words, bound, -bound), tuple(marks)),
        values=lambda: {"first_crossing_row": crossing or None, "log_bf10": at_end},
    )


def over_trials_inputs(study: Study) -> tuple[Input, ...]:
    threshold = Number("threshold", "Threshold", study.test.threshold, "A Bayes factor, either way", quantity=SIZE)
    return *hypotheses.hypothesis_inputs(study), threshold, *hypotheses.remedy_inputs(study)


def over_widths(study: Study) -> Finding:
    need_trials(study)
    settings, mean = study.test, prior_mean(study)
    null = hypotheses.null_of(study)
    at_null = null.belief.log_evidence(study.counts)

    def log_factor(power: float) -> float:
        prior: Distribution = elicitation.from_mean_worth(mean, 10**power)
        return (alternative_to(prior, settings.value, settings.side) or prior).log_evidence(study.counts) - at_null

    last = min(math.ceil(math.log10(study.counts.trials) - math.log10(min(mean, 1 - mean)) / 2) + 1, 10)
    per_decade = max(24 // last, 2)
    powers = np.linspace(0, last, last * per_decade + 1)
    logs = np.array([log_factor(power) for power in powers])
    least, most = int(logs.argmin()), int(logs.argmax())
    words = hypotheses.SIDES[settings.side]
    marks = (
        Rule("No evidence", "guide", 0, upright=False),
        line("Bayes factor", "posterior", powers, logs / _LOG_TEN),
        *own_worth_rule(study, powers),
    )
    rows = [
        (trials_worth(10**power), from_log(each), from_log(-each)) for power, each in zip(powers, logs, strict=True)
    ]
    return Finding(
        f"Across these priors, the Bayes factor for {words} against {null.words} runs from about "
        f"{from_log(logs[least])} (a prior worth {trials_worth(10 ** powers[least])}) to about {from_log(logs[most])} "
        f"({trials_worth(10 ** powers[most])}).",
        basis(study, f"Priors: Beta with mean {percent(mean)}, of any worth", prior=False),
        Table(("Prior worth", "BF₁₀", "BF₀₁"), tuple(rows[::per_decade])),
        Figure(
            worth_axis(powers, "Worth of the prior, in trials (wide to narrow)"),
            _factor_axis(logs / _LOG_TEN, words),
            marks,
        ),
    )
