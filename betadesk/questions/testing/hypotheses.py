"""The null and the alternative, and how they fare against each other."""

import math
from typing import Any, NamedTuple

from betadesk.core import Beta, Distribution, Point
from betadesk.core.hypotheses import alternative_to
from betadesk.findings.cells import Chance, Logarithm, Phrase
from betadesk.findings.finding import Headline
from betadesk.findings.inputs import INNER_RATE, SIZE, Action, Input, Number, choice
from betadesk.findings.shown_numbers import (
    chance_from_log_odds,
    chance_words,
    factor_as_shown,
    from_log,
    percent,
    sentences,
)
from betadesk.questions.common.chances import span_chances
from betadesk.questions.common.evidence import has_no_evidence, label, need_prior_with_evidence, verdict
from betadesk.questions.common.needs import Needs, need_trials
from betadesk.study.analysis import Analysis
from betadesk.study.priors.basic import Standard
from betadesk.study.priors.prior import JEFFREYS, Part, Prior
from betadesk.study.study import Study

_LIKELY = 0.8
SIDES = {"either": "a different rate", "above": "a higher rate", "below": "a lower rate"}
# A hypothesis fits badly if it gave data so far out less than this chance.
_BAD_FIT = 0.025


class Hypothesis(NamedTuple):
    """`is_open` if it stands for any rate on its side, and not for a belief of the user's."""

    words: str
    belief: Distribution
    side: str = "either"
    is_open: bool = False


class Contest(NamedTuple):
    """`log_factor` is that of the alternative against the null. It names no winner where `both_fit_badly`."""

    log_factor: float
    both_fit_badly: bool
    words: str
    log_evidences: list[float]
    shift: str
    """What becomes of odds that were not even."""


def is_centred(analysis: Analysis) -> bool:
    return analysis.prior.is_vague and analysis.study.settings.test.alternative == "centred"


def spread_of_alternative(analysis: Analysis) -> Distribution:
    """H₁ before it is cut to one side.

    Far from 50%, a vague prior spends nearly all its weight on rates that nobody has in mind, and so loses to almost
    any null. It is therefore moved to have its mean at the tested value, and keeps its smaller shape.
    """
    smaller = min(analysis.prior.parts[0].belief().shapes or (0,))
    if not (smaller and is_centred(analysis)):
        return analysis.belief
    value = analysis.study.settings.test.value
    worth = smaller / min(value, 1 - value)
    return Beta(worth * value, worth * (1 - value))


def null_of(analysis: Analysis) -> Hypothesis:
    value = analysis.study.settings.test.value
    return Hypothesis(f"{'an average' if analysis.varies else 'a rate'} of exactly {percent(value)}", Point(value))


def null_and_alternative(analysis: Analysis) -> tuple[Hypothesis, Hypothesis]:
    need_trials(analysis)
    need_prior_with_evidence(analysis.belief)
    settings = analysis.study.settings.test
    belief = alternative_to(spread_of_alternative(analysis), settings.value, settings.side)
    if belief is None:
        raise Needs(f"The prior gives no chance to {SIDES[settings.side]}, so there is nothing to test against.")
    return null_of(analysis), Hypothesis(SIDES[settings.side], belief, settings.side, analysis.prior.is_vague)


def _fits_badly(analysis: Analysis, hypothesis: Hypothesis) -> bool:
    seen, value = analysis.posterior_under(JEFFREYS.belief()), analysis.study.settings.test.value
    if hypothesis.side != "either" and (seen.sf if hypothesis.side == "above" else seen.cdf)(value) < _BAD_FIT:
        return True
    return not hypothesis.is_open and analysis.conflicts_with(hypothesis.belief, _BAD_FIT)


def neither_fits(analysis: Analysis, null: Hypothesis, alternative: Hypothesis) -> bool:
    return _fits_badly(analysis, null) and _fits_badly(analysis, alternative)


def no_winner(null: Hypothesis, alternative: Hypothesis) -> str:
    return f"The data fit neither {null.words} nor {alternative.words}, so the Bayes factor names no winner."


def contest(analysis: Analysis, null: Hypothesis, alternative: Hypothesis) -> Contest:
    evidences = [analysis.log_evidence(each.belief) for each in (null, alternative)]
    if max(evidences) == -math.inf:
        raise Needs("The data are impossible under both, so they cannot be compared.")
    log_factor, before = evidences[1] - evidences[0], math.log(analysis.study.settings.test.odds)
    after = before + log_factor
    both_fit_badly = neither_fits(analysis, null, alternative)
    words = no_winner(null, alternative) if both_fit_badly else verdict(log_factor, null.words, alternative.words)
    shift = ""
    if before and not (both_fit_badly or math.isinf(log_factor) or factor_as_shown(log_factor) == 1):
        start, end = (
            chance_words(chance_from_log_odds(math.copysign(1, log_factor) * odds)) for odds in (before, after)
        )
        shift = f"Its probability goes from {start} to {end}." if start != end else ""
    return Contest(log_factor, both_fit_badly, sentences(words, shift), evidences, shift)


def chances_before_and_after(analysis: Analysis, contest: Contest) -> list[tuple[Chance, Chance]]:
    """Each is that of the null and that of the alternative."""
    before = math.log(analysis.study.settings.test.odds)
    return [
        (Chance(chance_from_log_odds(-odds)), Chance(chance_from_log_odds(odds)))
        for odds in (before, before + contest.log_factor)
    ]


def exact_headline(analysis: Analysis, log_factor: float, remark: str = "") -> Headline | None:
    """The answer to “could it be exactly that?”, squared with the chance of either side."""
    value, posterior = analysis.study.settings.test.value, analysis.posterior
    if math.isinf(log_factor) or not posterior.is_proper:
        return None
    words, times = f"that it is exactly {percent(value)}", from_log(abs(log_factor))
    reason = special_reason_words(analysis, log_factor)
    if label(log_factor) == "anecdotal":
        return Headline("Not ruled out", words, sentences(reason, remark))
    fit = f"other rates {times} times as well" if log_factor > 0 else f"it {times} times as well as other rates"
    said = f"Your trials fit {fit} (the Bayes factor): {label(log_factor)} evidence."
    return Headline("Doubtful" if log_factor > 0 else "Plausible", words, sentences(said, reason, remark))


def special_reason_words(analysis: Analysis, log_factor: float) -> str:
    """Why evidence that spares an exact value does not contradict a good chance of being to one side of it."""
    value, is_weak = analysis.study.settings.test.value, label(log_factor) == "anecdotal"
    if log_factor > 0 and not is_weak:
        return ""
    below, _, above = span_chances(analysis.posterior, value, value)
    if max(below, above) < _LIKELY:
        return "It is also still open on which side it would lie." if is_weak else ""
    side = "above" if above > below else "below"
    return (
        f"The rate is probably {side} {percent(value)}, but someone with a special reason to expect exactly that, as "
        "with a coin, need not give it up yet."
    )


def factor_cells(log_factor: float) -> tuple[Phrase, Phrase]:
    return Phrase("BF₀₁ = ", Logarithm(-log_factor)), Phrase("BF₁₀ = ", Logarithm(log_factor))


def alternative_words(analysis: Analysis) -> str:
    settings = analysis.study.settings.test
    is_moved = spread_of_alternative(analysis).shapes != analysis.prior.parts[0].belief().shapes and is_centred(
        analysis
    )
    spread = f"the prior, centred on {percent(settings.value)}" if is_moved else "the prior"
    return (
        f"Other rates (H₁): {spread}, two-sided"
        if settings.side == "either"
        else f"Other rates (H₁): {spread}, cut to those {settings.side} that"
    )


def hypothesis_inputs(analysis: Analysis) -> tuple[Input, ...]:
    settings = analysis.study.settings.test
    tip, sides = (
        "The rate to compare with. “Exactly that” is the null hypothesis, H₀.",
        {"either": "different", "above": "higher", "below": "lower"},
    )
    inputs = (
        Number("value", "Compare with", settings.value, tip, "Tested rate", quantity=INNER_RATE),
        choice("side", "or else", settings.side, sides, "The alternative hypothesis, H₁", "Alternative"),
    )
    # At 50% the two are the same.
    if not analysis.prior.is_vague or settings.value == 0.5:
        return inputs
    spreads = {"centred": "around that value", "prior": "as in the prior"}
    tip = "Where H₁ expects the rate. A vague prior as it stands favours the null wherever that is far from 50%."
    return *inputs, choice("alternative", "", settings.alternative, spreads, tip, "Spread of the alternative")


def odds_input(analysis: Analysis) -> Input:
    tip = "How many times as probable H₁ is as H₀ before the data. 1 means even odds."
    return Number("odds", "Odds beforehand", analysis.study.settings.test.odds, tip, "Prior odds", quantity=SIZE)


def remedy_inputs(analysis: Analysis) -> tuple[Input, ...]:
    return (Action("use_uniform", "Use a uniform prior", None),) if has_no_evidence(analysis.belief) else ()


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    if name == "value":
        return analysis.study.with_settings("test", value=value, region=None)
    if name == "exact" and not value:
        return analysis.study.with_settings("test", exact=False, side="either", alternative="centred", odds=1.0)
    if name != "use_uniform":
        return None
    study = analysis.study.with_added_prior(Prior("Uniform", (Part(Standard("uniform")),)))
    return study if analysis.group is None else study.with_group_prior(analysis.group, None)
