"""Two groups compared within each value of another column, or within the same people."""

from typing import Any, NamedTuple

from betadesk.core import Counts
from betadesk.findings.finding import Finding, Headline
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_cell, chance_words, counted, sentences
from betadesk.questions.common import control_group
from betadesk.questions.common.chances import sureness
from betadesk.questions.common.evidence import label, reconciled, verdict
from betadesk.questions.common.needs import Needs
from betadesk.questions.groups import gaps, members, reversals, strata_figures, strata_words
from betadesk.questions.groups.strata_table import Comparison, comparison_of, table
from betadesk.study.analysis import Analysis
from betadesk.study.strata import Strata

_NEARLY_SURE = 0.99


class _Claim(NamedTuple):
    words: str
    chance: float


def stop_allowing_for(strata: Strata) -> Action:
    return Action("role within", f"Stop allowing for {strata.name[:30]}", None)


def need_support(pair: list[Analysis], strata: Strata) -> None:
    study = pair[0].study
    if strata.are_units or not study.dataset.unit or study.sampling.rates == "one":
        return
    if any(each.sample.units.repeats for each in pair):
        raise Needs(
            f"Allowing for {strata.name} is not supported where each {study.dataset.unit} gives several trials in "
            "just one group.",
            stop_allowing_for(strata),
        )


def too_small(pair: list[Analysis], strata: Strata) -> list[Analysis]:
    """By the trials that have something to be compared with."""
    if strata.are_units:
        return []
    k, n, other_k, other_n = (int(each.sum()) for each in strata.counts)
    return members.too_small_on(pair, Counts(k, n), Counts(other_k, other_n))


def find(analysis: Analysis, pair: list[Analysis], strata: Strata, by_how_much: bool) -> Finding:
    """It leads with the difference if asked `by_how_much`, and otherwise with which is ahead."""
    need_support(pair, strata)
    if not strata.odds_ratio.informative:
        raise Needs(f"No {strata.name} has both groups and both outcomes, so nothing can be compared within one.")
    study, found = analysis.study, comparison_of(pair, strata)
    names, average, digits = found.names, found.average, found.digits
    claims = _claims(found, with_margin=not by_how_much)
    rates = " against ".join(f"{digits.words(rate)} in {name}" for rate, name in zip(average.rates, names, strict=True))
    rates = f"The {'' if average.model == 'pairs' else 'average '}{study.outcomes.rate} is {rates}."
    size = (
        f"{names[0]} minus {names[1]} is about {digits.points(average.estimate)}, "
        f"and {gaps.gap_words(found.interval, study.interval, digits)}."
    )
    chances = [
        f"{strata_words.opening(strata)}, the chance that {claims[0].words} is {chance_words(claims[0].chance)}."
    ]
    chances += (f"The chance that {each.words} is {chance_words(each.chance)}." for each in claims[1:])
    cautions = sentences(_reversal_words(found), strata_words.uneven_words(strata))
    scope = "" if cautions else strata_words.scope(strata)
    gap = gaps.gap_headline(names, average.estimate, found.interval, study.interval, digits)
    if small := too_small(pair, strata):
        chances = [members.too_small_words(analysis, small)]
        headline = Headline("Too early to say", "", chances[0])
    elif by_how_much:
        headline = gap.followed_by(rates, scope, cautions)
    else:
        said = sentences(sureness(claims[0].chance), rates, _gap_words(found), *chances[1:], scope, cautions)
        headline = Headline(chance_cell(claims[0].chance), f"chance that {claims[0].words}", said)
    evidence = _evidence_words(found) if by_how_much and not small else ""
    return Finding(
        sentences(*chances, rates, size, cautions, strata_words.each_words(found), evidence),
        members.pair_basis(
            analysis,
            pair,
            f"{counted(strata.left_out, 'trial')} left out, whose {strata.name} has only one group"
            if strata.left_out
            else "",
            strata_words.kinds_words(found),
            strata_words.model_words(study, strata, average),
            strata_figures.limit_words(found),
        ),
        table(found),
        strata_figures.differences(found) if by_how_much else strata_figures.rates(found),
        headline=headline,
        values=lambda: _values(found, is_ranked=not small),
        method=strata_words.method(strata, average, with_odds_ratio=True),
    )


def _claims(found: Comparison, with_margin: bool) -> list[_Claim]:
    """That one is ahead, and any that the margin makes. The one to lead with comes first."""
    study, names = found.study, found.names
    direction, margin = control_group.direction(study), study.settings.comparison.margin

    def claim(side: int, margin: float) -> _Claim:
        words = f"{names[side]} is {control_group.margin_words(margin, direction)} than {names[1 - side]}"
        return _Claim(words, found.chances_better(margin)[side])

    better = found.chances_better()
    winner = int(better[1] > better[0])
    if not (margin and with_margin):
        return [claim(winner, 0)]
    if margin > 0:
        return [claim(winner, 0), claim(winner, margin)]
    return [
        claim(control_group.doubted(study, list(map(members.name_of, found.pair)), winner), margin),
        claim(winner, 0),
    ]


def _gap_words(found: Comparison) -> str:
    return f"They are {found.digits.points(abs(found.average.estimate))} apart."


def _reversal_words(found: Comparison) -> str:
    if found.strata.are_units or int(found.average.estimate < 0) == reversals.leader_in_totals(found.pair):
        return ""
    totals = reversals.totals_words(found.pair)
    return f"The totals, {totals}, point the other way because the groups differ in {found.strata.name}."


def _evidence_words(found: Comparison) -> str:
    """The Bayes factor takes one odds ratio for all, so it is not told where that is in doubt."""
    if found.average.model == "units" or found.strata.looks_uneven():
        return ""
    log_factor, (low, high) = found.strata.odds_ratio.log_bayes_factor(), found.interval
    why = reconciled(log_factor, "interval", "0", low <= 0 <= high)
    if not why and label(log_factor) == "moderate" and max(found.chances_better()) > _NEARLY_SURE:
        why = "That is weaker than the chance suggests, as it gives no difference at all a real chance beforehand."
    return sentences(verdict(log_factor, "no difference", "a difference"), why)


def _values(found: Comparison, is_ranked: bool) -> dict[str, Any]:
    odds, average, margin = found.strata.odds_ratio, found.average, found.study.settings.comparison.margin
    median, low, high = gaps.quotient_cells(odds, found.study.interval)
    values = {
        "groups": list(map(members.name_of, found.pair)),
        "averaged_over": average.model,
        "effect_differs": found.strata.looks_uneven(),
        "rates": average.rates,
        "mean": average.estimate,
        "interval": found.interval,
        "chance_better": found.chances_better() if is_ranked else None,
        "strata": {
            each.label: {"difference": each.difference, "interval": each.interval, "first_higher": each.first_higher}
            for each in found.each
        },
        "odds_ratio": {"median": median.value, "interval": (low.value, high.value)},
        "first_higher": odds.first_higher(),
        "log_bf_different": odds.log_bayes_factor(),
    }
    return values | {"chance_by_margin": found.chances_better(margin)} if margin and is_ranked else values
