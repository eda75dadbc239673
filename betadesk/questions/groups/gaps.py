"""The gap and the ratio between two groups: their intervals, cells and words."""

import math

from betadesk.core import Interval
from betadesk.core.groups import CommonOddsRatio, Difference, MeanDifference, OddsRatio, PairedDifference, Ratio
from betadesk.findings.cells import Gap, Quotient, Value
from betadesk.findings.finding import Headline, Row
from betadesk.findings.shown_numbers import RateFormat, percent, sentences
from betadesk.questions.common.bounds import interval_cell, range_words
from betadesk.study.settings.shared import IntervalSettings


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


def gap_interval(gap: Difference | MeanDifference | PairedDifference, settings: IntervalSettings) -> Interval:
    return settings.ends(gap.central_interval(settings.central_level), -1.0, 1.0)


def gap_cell(interval: Interval, settings: IntervalSettings, digits: RateFormat) -> Value:
    return interval_cell(settings, *(Gap(end, digits) for end in interval))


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
