"""The words for a gap between two groups, and for a comparison of totals that another column turns round."""

import math
from typing import Any, NamedTuple

from betadesk.core import Interval
from betadesk.core.groups import CommonOddsRatio, OddsRatio, Ratio
from betadesk.findings.cells import Quotient
from betadesk.findings.finding import Headline, Row
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import (
    RateFormat,
    chance_words,
    off_the_edges,
    percent,
    sentences,
)
from betadesk.questions.common.bounds import interval_cell, range_words
from betadesk.questions.groups import members
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings


class Reversal(NamedTuple):
    """What to say before a comparison of totals that another column turns round."""

    lead: str = ""
    offers: tuple[Action, ...] = ()
    values: dict[str, Any] = {}  # noqa: RUF012
    headline: Headline | None = None


def quotient_cells(
    quotient: Ratio | OddsRatio | CommonOddsRatio, settings: IntervalSettings
) -> tuple[Quotient, Quotient, Quotient]:
    """The median and the ends of its interval."""
    low, high = quotient.central_interval(settings.central_level)
    spread = 1 - low / high if 0 < high < math.inf else 1
    # An end must not be rounded to 1, which would say the opposite of the difference.
    spread = min([spread, *(9 * abs(end - 1) for end in (low, high) if end != 1)])
    low, high = settings.ends((low, high), 0.0, math.inf)
    return Quotient(quotient.median(), spread), Quotient(low, spread), Quotient(high, spread)


def quotient_row(name: str, quotient: Ratio | OddsRatio | CommonOddsRatio, settings: IntervalSettings) -> Row:
    median, low, high = quotient_cells(quotient, settings)
    return f"{name} (median)", median, interval_cell(settings, low, high)


def gap_words(interval: Interval, settings: IntervalSettings, digits: RateFormat, unit: bool = False) -> str:
    """Such as "with 95% probability between 2 and 30". The last number takes the `unit`."""
    low, high = digits.points(interval[0], unit and settings.is_bound), digits.points(interval[1], unit)
    return f"with {percent(settings.level)} probability {range_words(settings, low, high)}"


def gap_headline(
    names: list[str], estimate: float, interval: Interval, settings: IntervalSettings, digits: RateFormat
) -> Headline:
    """Of the first minus the second. The interval is told in the direction of the estimate."""
    way, other = ("higher", "lower") if estimate >= 0 else ("lower", "higher")
    low, high = interval if estimate >= 0 else (-interval[1], -interval[0])
    least, most, number = (digits.points(abs(each), unit=False) for each in (low, high, estimate))
    unit = "ppm" if digits.in_ppm else "percentage points"
    said = f"between {least} and {most} {unit} {way}." if low > 0 else f"between {least} {other} and {most} {way}."
    if settings.is_bound:
        end, is_upper = (high, True) if low == -1 else (low, False)
        extent = f"{'at most' if is_upper == (end >= 0) else 'at least'} {digits.points(abs(end))}"
        said = f"{extent} {way if end >= 0 else other}."
    doubt = "" if low > 0 or (settings.is_bound and low == -1) else "So it could still be the other way round."
    words = sentences(f"{percent(settings.level)} sure: {said}", doubt)
    return Headline(number, f"{unit} {way} in {names[0]} than in {names[1]}", words)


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
