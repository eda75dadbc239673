"""Bayes factors in words. A verdict goes by the digits that are shown beside it."""

import math

from betadesk.core import Distribution
from betadesk.findings.finding import Headline
from betadesk.findings.shown_numbers import factor_as_shown, from_log, sentences
from betadesk.questions.common.needs import Needs

# The conventional labels, after Jeffreys (1961), each with the Bayes factor at which it ends.
_LABELS = {3: "anecdotal", 10: "moderate", 30: "strong", 100: "very strong"}


def has_no_evidence(prior: Distribution) -> bool:
    """Whether the prior is improper, or so nearly that its evidence depends on little but how near."""
    if not prior.is_proper:
        return True
    return not prior.atoms() and all(_is_nearly_improper(each) for _, each in prior.continuous_components())


def _is_nearly_improper(component: Distribution) -> bool:
    shapes = component.shapes
    return bool(shapes and component.support() == ((0, 1),) and sum(shapes) <= (2 if min(shapes) <= 0.01 else 0.2))


def need_prior_with_evidence(prior: Distribution) -> None:
    if has_no_evidence(prior):
        raise Needs(
            "A Bayes factor means nothing under an improper or nearly improper prior. Such a prior puts next to all "
            "of its weight on rates of 0% or 100%, so it predicts mixed results badly, and you could make the factor "
            "as large as you like by making the prior vaguer still. The uniform prior works."
        )


def label(log_factor: float) -> str:
    return next((words for end, words in _LABELS.items() if factor_as_shown(log_factor) < end), "extreme")


def is_telling(log_factor: float) -> bool:
    """Whether it is more than anecdotal evidence for the alternative."""
    return log_factor > 0 and label(log_factor) != "anecdotal"


def verdict(log_factor: float, null: str, alternative: str, opening: str = "The data") -> str:
    """`log_factor` is that of the alternative against the null."""
    winner, loser = (alternative, null) if log_factor > 0 else (null, alternative)
    if math.isinf(log_factor):
        return f"{opening} are impossible under {loser}, which leaves {winner}."
    if factor_as_shown(log_factor) == 1:
        return f"{opening} are as likely under {null} as under {alternative}: no evidence either way."
    return (
        f"{opening} are {from_log(abs(log_factor))} times as likely under {winner} as under {loser}: "
        f"{label(log_factor)} evidence for {winner}."
    )


def factor_headline(log_factor: float, null: str, alternative: str, remark: str = "") -> Headline | None:
    if math.isinf(log_factor) or factor_as_shown(log_factor) == 1:
        return None
    winner, loser = (alternative, null) if log_factor > 0 else (null, alternative)
    if label(log_factor) == "anecdotal":
        times = from_log(abs(log_factor))
        said = f"Which starting belief foresaw your trials better? {winner}, but only {times} times as well as {loser}."
        return Headline("Too close to call", "", sentences(said, remark))
    said = f"That starting belief foresaw your trials {from_log(abs(log_factor))} times as well as {loser} did."
    return Headline(f"{label(log_factor).capitalize()} evidence", f"for {winner}", sentences(said, remark))


def reconciled(log_factor: float, interval: str, value: str, holds_value: bool) -> str:
    """One sentence for where an interval and a Bayes factor seem to disagree about an exact value, or else none."""
    if is_telling(log_factor) != holds_value:
        return ""
    if holds_value:
        return (
            f"The {interval} still takes in {value}, as it asks where the truth lies and not which claim fits better."
        )
    return (
        f"The {interval} leaves out {value}, but the Bayes factor asks for more, "
        "as it gives that exact value a real chance beforehand."
    )
