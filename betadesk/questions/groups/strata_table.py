"""The numbers of a comparison within strata, on average and in each, and their table."""

from typing import NamedTuple

from betadesk.core import Counts, Interval, progress
from betadesk.core.groups import Difference
from betadesk.findings.cells import Cell, Chance, Fraction, Gap, Logarithm, Rate
from betadesk.findings.finding import Row, Table
from betadesk.findings.shown_numbers import PPM_BELOW, RateFormat, off_the_edges
from betadesk.questions.common import control_group
from betadesk.questions.common.bounds import span_heading
from betadesk.questions.groups import gaps, members
from betadesk.study.analysis import Analysis
from betadesk.study.strata import Average, Strata
from betadesk.study.study import Study

MOST_ESTIMATED = 40
_MOST_LISTED = 1000


class Stratum(NamedTuple):
    """On its own, under Jeffreys. Without an `interval`, the `difference` is the one observed."""

    label: str
    counts: tuple[Counts, Counts]
    difference: float
    interval: Interval | None = None
    first_higher: float | None = None


class Comparison(NamedTuple):
    """Differences are the first group's rate minus the second's."""

    pair: list[Analysis]
    strata: Strata
    average: Average
    interval: Interval
    digits: RateFormat
    each: list[Stratum]

    @property
    def study(self) -> Study:
        return self.pair[0].study

    @property
    def names(self) -> list[str]:
        return [f"“{members.name_of(each)}”" for each in self.pair]

    def chances_better(self, margin: float = 0.0) -> list[float]:
        """For each group, that it leads by more than the margin."""
        higher = [off_the_edges(self.average.gap.sf(margin)), off_the_edges(self.average.gap.cdf(-margin))]
        return higher[::-1] if control_group.direction(self.study) == "lower" else higher


def comparison_of(pair: list[Analysis], strata: Strata) -> Comparison:
    settings, average = pair[0].study.interval, strata.average(pair[0].study.sampling.rates)
    low, high = average.gap.central_interval(settings.central_level)
    interval = settings.ends((low, high), -1.0, 1.0)
    digits = RateFormat.around(0.5, (high - low) / 4)._replace(in_ppm=max(*average.rates, high, -low) < PPM_BELOW)
    listed = 0 if average.model == "pairs" else min(len(strata.counts[0]), _MOST_LISTED)
    is_estimated = average.model == "strata" and listed <= MOST_ESTIMATED
    each = [_stratum(pair, strata, at, is_estimated) for at in progress.each(list(range(listed)))]
    digits = digits.telling_apart([end for end in interval if abs(end) > 1e-12], [0])
    return Comparison(pair, strata, average, interval, digits, each)


def _stratum(pair: list[Analysis], strata: Strata, at: int, is_estimated: bool) -> Stratum:
    k, n, other_k, other_n = (int(each[at]) for each in strata.counts)
    counts, settings = (Counts(k, n), Counts(other_k, other_n)), pair[0].study.interval
    observed = Stratum(strata.label(at), counts, k / n - other_k / other_n)
    if not is_estimated or members.too_small_on(pair, *counts):
        return observed
    gap = Difference(*(member.of_counts(each).posterior for member, each in zip(pair, counts, strict=True)))
    interval = gaps.gap_interval(gap, settings)
    return Stratum(strata.label(at), counts, gap.mean(), interval, off_the_edges(gap.sf(0)))


def table(found: Comparison) -> Table:
    settings, digits, average, odds = found.study.interval, found.digits, found.average, found.strata.odds_ratio

    def gap_cells(difference: float, interval: Interval | None, chance: float | None) -> tuple[Cell, ...]:
        if interval is None or chance is None:
            return Gap(difference, digits), "", ""
        return Gap(difference, digits), gaps.gap_cell(interval, settings, digits), Chance(chance)

    overall = gap_cells(average.estimate, found.interval, off_the_edges(average.gap.sf(0)))
    assuming = "" if average.model == "pairs" else ", if one effect for all"
    _, *ratio = gaps.quotient_row("", odds, settings)
    rows: list[Row] = [
        ("Average difference", *(Rate(rate, digits) for rate in average.rates), *overall),
        (f"Odds ratio{assuming}", "", "", *ratio, ""),
    ]
    if average.model != "units":
        rows.append((f"Bayes factor{assuming}", "", "", Logarithm(odds.log_bayes_factor()), "", ""))
    rows += (
        (
            f"Difference in {each.label}",
            *map(Fraction, each.counts),
            *gap_cells(each.difference, each.interval, each.first_higher),
        )
        for each in found.each
    )
    first, second = map(members.name_of, found.pair)
    return Table(
        ("", first, second, "Estimate", span_heading(settings), f"Chance that “{first}” is higher"), tuple(rows)
    )
