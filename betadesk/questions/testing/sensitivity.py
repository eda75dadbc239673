"""The Bayes factor as the trials came in, and as the prior's width varies."""

import math
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from betadesk.core import Distribution, Floats, Ints, elicitation, progress
from betadesk.core.hypotheses import alternative_to
from betadesk.core.sequences import first_crossing, log_bayes_factors
from betadesk.findings.cells import Logarithm
from betadesk.findings.figure import Axis, Curve, Figure, Mark, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import SIZE, Input, Number, more_settings
from betadesk.findings.shown_numbers import from_log, percent, plain, sentences, trials_worth
from betadesk.questions.common.basis import basis
from betadesk.questions.common.evidence import is_telling, label, verdict
from betadesk.questions.common.needs import need_one_rate, need_trials
from betadesk.questions.common.rows import MOST_POINTS, row_axis, spread_steps, steps_in_view, with_single_batch_words
from betadesk.questions.common.worth import steady_mean, worth_axis, worth_rule
from betadesk.questions.testing import hypotheses
from betadesk.study.analysis import Analysis

_LOG_TEN = math.log(10)
_HEADINGS = "For other rates (BF₁₀)", "For that value (BF₀₁)"


def _factor_axis(analysis: Analysis, powers: Floats, *others: float) -> Axis:
    finite = np.append(powers[np.isfinite(powers)], (-0.5, 0.5, *others))
    value = percent(analysis.study.settings.test.value)
    return Axis(f"Evidence against exactly {value}", finite.min(), finite.max(), "log")


def over_trials(analysis: Analysis) -> Finding:
    null, alternative = hypotheses.null_and_alternative(analysis)
    need_one_rate(analysis)
    successes, trials = analysis.series.running_totals()
    last, threshold = analysis.steps, analysis.study.settings.test.threshold

    def log_factors(steps: Ints) -> Floats:
        return log_bayes_factors(alternative.belief, null.belief, successes[steps], trials[steps])

    @lru_cache(maxsize=2)
    def between(first: int, final: int) -> tuple[Floats, Floats]:
        steps = spread_steps(first, final, MOST_POINTS)
        steps = np.union1d(steps, [crossing]) if crossing else steps
        return steps.astype(float), np.maximum(log_factors(steps) / _LOG_TEN, -1e200)

    judged = analysis.batch_ends
    found = first_crossing(alternative.belief, null.belief, successes[judged], trials[judged], math.log(threshold))
    crossing = int(judged[found or 0])
    at_crossing, at_end = map(float, log_factors(np.array([crossing, last])))
    shown, bound = plain(threshold), math.log10(threshold)
    marks: list[Mark] = [
        Rule(f"Convincing: {shown} to 1 against (top), or for (bottom)", "guide", bound, upright=False),
        Rule("", "guide", -bound, upright=False),
        Curve("Evidence (Bayes factor)", "posterior", lambda low, high: between(*steps_in_view(low, high, last))),
    ]
    first = f"The Bayes factor never reached {shown} in either direction."
    if crossing:
        marks.append(Whiskers("First convincing", 1, max(at_crossing / _LOG_TEN, -1e200), crossing, ()))
        winner = alternative.words if at_crossing > 0 else null.words
        first = f"The Bayes factor first reached {shown} at row {crossing:,}, in favour of {winner}."
    answer = sentences(first, verdict(at_end, null.words, alternative.words, "At the end, the data"))
    headline: Headline | None = _evidence_headline(analysis, at_end, threshold, crossing)
    if hypotheses.neither_fits(analysis, null, alternative):
        answer, headline = hypotheses.no_winner(null, alternative), None
    ends = {f"First crossing, row {crossing:,}": at_crossing} if crossing else {}
    ends[f"Last row, {last:,}"] = at_end
    powers = between(0, last)[1]
    y = _factor_axis(analysis, powers[powers > -1e200], bound, -bound)
    finding = Finding(
        answer,
        basis(analysis, hypotheses.alternative_words(analysis)),
        Table(("", *_HEADINGS), tuple((name, Logarithm(each), Logarithm(-each)) for name, each in ends.items())),
        Figure(row_axis(analysis), y, tuple(marks)),
        headline=headline,
        values=lambda: {"first_crossing_row": crossing or None, "log_bf10": at_end},
    )
    return with_single_batch_words(analysis, finding)


def _evidence_headline(analysis: Analysis, log_factor: float, threshold: float, crossing: int) -> Headline:
    value, odds = percent(analysis.study.settings.test.value), f"{from_log(abs(log_factor))} to 1"
    weight = f"The evidence is {odds} {'against' if log_factor > 0 else 'for'} it"
    reached = f"it first reached {plain(threshold)} to 1 at row {crossing:,}"
    course = f"{weight}, and {reached if crossing else f'{plain(threshold)} to 1 would be convincing'}."
    headline = hypotheses.exact_headline(analysis, log_factor) or Headline(odds, f"about exactly {value}", "")
    return replace(headline, verdict=sentences(course, hypotheses.special_reason_words(analysis, log_factor)))


def over_trials_inputs(analysis: Analysis) -> tuple[Input, ...]:
    threshold = analysis.study.settings.test.threshold
    tip = "The Bayes factor that would convince you, either way"
    return *over_widths_inputs(analysis), Number(
        "threshold", "Convincing is", threshold, tip, "Threshold", quantity=SIZE
    )


def over_widths_inputs(analysis: Analysis) -> tuple[Input, ...]:
    value, *others = hypotheses.hypothesis_inputs(analysis)
    is_one_sided = analysis.study.settings.test.side != "either"
    return value, *hypotheses.remedy_inputs(analysis), more_settings(is_one_sided), *others


def _range_headline(least: float, most: float, value: str) -> Headline:
    """The narrowest priors are the null itself, so one end is always near no evidence."""
    against, support, words = is_telling(most), is_telling(-least), f"exactly {value}, whichever prior is used"
    if against and support:
        said = f"Is the rate exactly {value}? Under some priors the trials speak for that, and under others against."
        return Headline("It depends", "on the starting belief (prior)", said)
    if not (against or support):
        return Headline("Too close to call", f"on {words}", "Under none of them do the trials say much either way.")
    way, log = ("against", most) if against else ("for", -least)
    said = (
        f"Is the rate exactly {value}? The evidence depends on the starting belief (prior), and at its strongest it is "
        f"{label(log)}. No prior in the plot gives telling evidence the other way."
    )
    return Headline(f"At most {from_log(log)} to 1", f"{way} exactly {value}", said)


def over_widths(analysis: Analysis) -> Finding:
    need_trials(analysis)
    settings, spread = analysis.study.settings.test, hypotheses.spread_of_alternative(analysis)
    mean = settings.value if hypotheses.is_centred(analysis) else steady_mean(spread)
    null, words = hypotheses.null_of(analysis), hypotheses.SIDES[settings.side]

    def alternative(power: float) -> Distribution:
        progress.tell(0)
        prior: Distribution = elicitation.from_mean_worth(mean, 10**power)
        return alternative_to(prior, settings.value, settings.side) or prior

    # Any wider, the smaller shape would be next to nothing, and so would the evidence, whatever the data.
    gap = min(mean, 1 - mean)
    first = min(math.floor(math.log10(0.5 / gap) + 1e-9), 8)
    last = max(min(math.ceil(math.log10(analysis.counts.trials) - math.log10(gap) / 2) + 1, 10), first + 2)
    per_decade = max(24 // (last - first), 2)
    powers = np.linspace(first, last, (last - first) * per_decade + 1)
    logs = np.array([analysis.log_evidence(alternative(power)) for power in powers]) - analysis.log_evidence(
        null.belief
    )
    least, most = int(logs.argmin()), int(logs.argmax())
    best = hypotheses.Hypothesis(words, alternative(powers[most]), settings.side, hypotheses.is_centred(analysis))
    marks = (
        Rule("No evidence", "guide", 0, upright=False),
        line("Evidence (Bayes factor)", "posterior", powers, logs / _LOG_TEN),
        *worth_rule("Your prior", spread, powers),
    )
    listed = dict(zip((10 ** powers[::per_decade]).tolist(), logs[::per_decade].tolist(), strict=True))
    answer = (
        f"Across these priors, the Bayes factor for {words} against {null.words} runs from about "
        f"{from_log(logs[least])} (a prior worth {trials_worth(10 ** powers[least])}) to about {from_log(logs[most])} "
        f"({trials_worth(10 ** powers[most])})."
    )
    headline: Headline | None = _range_headline(logs[least], logs[most], percent(settings.value))
    if hypotheses.neither_fits(analysis, null, best):
        answer, headline = sentences(hypotheses.no_winner(null, best), answer), None
    return Finding(
        answer,
        basis(analysis, f"Priors: Beta with mean {percent(mean)}, of any worth", prior=False),
        Table(
            ("Prior worth", *_HEADINGS),
            tuple((trials_worth(worth), Logarithm(log), Logarithm(-log)) for worth, log in listed.items()),
        ),
        Figure(
            worth_axis(powers, "Starting belief: from expecting a large gap to a tiny one (trials' worth)"),
            _factor_axis(analysis, logs / _LOG_TEN),
            marks,
        ),
        headline=headline,
        values=lambda: {"mean": mean, "by_worth": [{"worth": worth, "log_bf10": log} for worth, log in listed.items()]},
    )
