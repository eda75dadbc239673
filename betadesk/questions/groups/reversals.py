"""What to say of a comparison of totals that another column turns round."""

from typing import Any, NamedTuple

from betadesk.findings.finding import Headline
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_words, off_the_edges, percent
from betadesk.questions.groups import members
from betadesk.study.analysis import Analysis


class Reversal(NamedTuple):
    """What to say before a comparison of totals that another column turns round."""

    lead: str = ""
    offers: tuple[Action, ...] = ()
    values: dict[str, Any] = {}  # noqa: RUF012
    headline: Headline | None = None


def reversal(analysis: Analysis, pair: list[Analysis]) -> Reversal:
    if not (found := analysis.reversal(pair)):
        return Reversal()
    column, strata = found
    average = strata.average(analysis.study.sampling.rates)
    if (leader := int(average.estimate < 0)) == leader_in_totals(pair):
        return Reversal()
    chance = chance_words(off_the_edges(average.gap.cdf(0) if leader else average.gap.sf(0)))
    said = (
        f"The totals, {totals_words(pair)}, can mislead here. Allowing for {strata.name}, the comparison points the "
        f"other way: the chance that “{members.name_of(pair[leader])}” has the higher {analysis.study.outcomes.rate} "
        f"is {chance}."
    )
    other = "Going by the average of each group's batches" if any(each.varies for each in pair) else "In the totals"
    return Reversal(
        f"{said} {other}:",
        (
            Action(
                "role within", f"Allow for {strata.name[:30]}", column, "Compares the groups within each of its values"
            ),
        ),
        {
            "reversed_within": analysis.study.table.column(column).name,
            "first_higher_within": strata.odds_ratio.first_higher(),
        },
        Headline("It depends", f"on {strata.name}", said),
    )


def totals_words(pair: list[Analysis]) -> str:
    shares = (percent(each.counts.successes / each.counts.trials, 3) for each in pair)
    return " against ".join(f"{share} in “{members.name_of(each)}”" for share, each in zip(shares, pair, strict=True))


def leader_in_totals(pair: list[Analysis]) -> int:
    first, second = (each.counts for each in pair)
    return int(second.successes * first.trials > first.successes * second.trials)
