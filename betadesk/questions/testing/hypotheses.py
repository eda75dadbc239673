"""The null and the alternative, and how a Bayes factor is put into words."""

import math
from typing import NamedTuple

from betadesk.core import Beta, Distribution, Point
from betadesk.core.hypotheses import alternative_to
from betadesk.findings.finding import Table
from betadesk.findings.inputs import INNER_RATE, SIZE, Action, Input, Number, choice
from betadesk.findings.shown_numbers import chance_cell, chance_from_log_odds, chance_words, from_log, percent
from betadesk.questions.common.question import Needs, need_trials
from betadesk.study.study import Study

# The conventional labels, after Jeffreys, each with the Bayes factor at which it ends.
_LABELS = {3: "anecdotal", 10: "moderate", 30: "strong", 100: "very strong"}
SIDES = {"either": "a different rate", "above": "a higher rate", "below": "a lower rate"}


class Hypothesis(NamedTuple):
    words: str
    belief: Distribution


def has_no_evidence(prior: Distribution) -> bool:
    """Whether the prior is improper, or so nearly that its evidence depends on little but how near."""
    return not prior.is_proper or all(
        isinstance(leaf, Beta)
        and not leaf.is_truncated
        and leaf.effective_sample_size <= (2 if min(leaf.alpha, leaf.beta) <= 0.01 else 0.2)
        for _, leaf in prior.leaves()
    )


def need_prior_with_evidence(prior: Distribution) -> None:
    if has_no_evidence(prior):
        raise Needs(
            "A Bayes factor means nothing under an improper or nearly improper prior. Such a prior puts next to all "
            "of its weight on rates of 0% or 100%, so it predicts mixed results badly, and you could make the factor "
            "as large as you like by making the prior vaguer still. The uniform prior works."
        )


def null_of(study: Study) -> Hypothesis:
    return Hypothesis(f"a rate of exactly {percent(study.test.value)}", Point(study.test.value))


def null_and_alternative(study: Study) -> tuple[Hypothesis, Hypothesis]:
    need_trials(study)
    settings, prior = study.test, study.prior.belief()
    need_prior_with_evidence(prior)
    alternative = alternative_to(prior, settings.value, settings.side)
    if alternative is None:
        raise Needs(f"The prior gives no chance to {SIDES[settings.side]}, so there is nothing to test against.")
    return null_of(study), Hypothesis(SIDES[settings.side], alternative)


def label(log_factor: float) -> str:
    return next((words for end, words in _LABELS.items() if abs(log_factor) < math.log(end)), "extreme")


def verdict(log_factor: float, null: str, alternative: str) -> str:
    """`log_factor` is that of the alternative against the null."""
    winner, loser = (alternative, null) if log_factor > 0 else (null, alternative)
    if math.isinf(log_factor):
        return f"The data are impossible under {loser}, which leaves {winner}."
    if abs(log_factor) < 0.005:
        return f"The data are as likely under {null} as under {alternative}: no evidence either way."
    return (
        f"The data are {from_log(abs(log_factor))} times as likely under {winner} as under {loser}: "
        f"{label(log_factor)} evidence for {winner}."
    )


def compared(study: Study, null: Hypothesis, alternative: Hypothesis) -> tuple[float, str, Table]:
    """The log Bayes factor of the alternative against the null, the answer in words, and the table."""
    evidences = [each.belief.log_evidence(study.counts) for each in (null, alternative)]
    if max(evidences) == -math.inf:
        raise Needs("The data are impossible under both, so they cannot be compared.")
    log_factor, before = evidences[1] - evidences[0], math.log(study.test.odds)
    after = before + log_factor
    answer = verdict(log_factor, null.words, alternative.words)
    if not math.isinf(log_factor):
        sign = 1 if log_factor > 0 else -1
        start, end = (chance_words(chance_from_log_odds(sign * odds)) for odds in (before, after))
        subject = "Its probability" if abs(log_factor) >= 0.005 else "The probability of either"
        answer += f" {subject} goes from {start} to {end}." if start != end else ""
    rows = (
        ("Evidence", *map(from_log, evidences)),
        ("Bayes factor in favour", f"BF₀₁ = {from_log(-log_factor)}", f"BF₁₀ = {from_log(log_factor)}"),
        ("Probability before", *(chance_cell(chance_from_log_odds(sign * before)) for sign in (-1, 1))),
        ("Probability after", *(chance_cell(chance_from_log_odds(sign * after)) for sign in (-1, 1))),
    )
    return log_factor, answer, Table(("", f"H₀: {null.words}", f"H₁: {alternative.words}"), rows)


def hypothesis_inputs(study: Study) -> tuple[Input, ...]:
    settings = study.test
    return (
        Number(
            "value",
            "Is it",
            settings.value,
            "The rate that the null hypothesis, H₀, names",
            "Tested rate",
            quantity=INNER_RATE,
        ),
        choice(
            "side",
            "or",
            settings.side,
            {"either": "different", "above": "higher", "below": "lower"},
            "The alternative hypothesis, H₁",
            "Alternative",
        ),
    )


def odds_input(study: Study) -> Input:
    tip = "How many times as probable H₁ is as H₀ before the data. 1 means even odds."
    return Number("odds", "Prior odds", study.test.odds, tip, quantity=SIZE)


def remedy_inputs(study: Study) -> tuple[Input, ...]:
    return (Action("use_uniform", "Use a uniform prior", None),) * has_no_evidence(study.prior.belief())
