"""Each group less the control: the numbers, their table and their figure."""

import math
from typing import Any, NamedTuple

from betadesk.core import Interval
from betadesk.core.groups import Difference, MeanDifference, PairedDifference, Ratio
from betadesk.findings.cells import Cell, Chance, Fraction, Gap, Lift, Value
from betadesk.findings.figure import Figure, Mark, Rule, Whiskers, names_axis
from betadesk.findings.finding import Row, Table
from betadesk.findings.shown_numbers import RateFormat, off_the_edges
from betadesk.questions.common import control_group
from betadesk.questions.common.bounds import interval_cell, span_heading
from betadesk.questions.common.needs import Needs
from betadesk.questions.common.summary import summarise
from betadesk.questions.groups import gaps, members, pair, strata_figures, stratified
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings
from betadesk.study.strata import Strata
from betadesk.study.study import Study


class Challenger(NamedTuple):
    """A group less the control. It has no `chance` of being better by the margin if either is too small to rank."""

    member: Analysis
    difference: float
    interval: Interval
    lifts: tuple[float, float, float] | None
    """The median, and the ends of its interval. A control whose rate may be exactly 0 leaves none."""
    chance: float | None
    strata: Strata | None = None

    @property
    def name(self) -> str:
        return members.name_of(self.member)

    @property
    def settings(self) -> IntervalSettings:
        return self.member.study.interval

    def lift_cells(self) -> tuple[Cell, Cell]:
        if not self.lifts:
            return None, None
        # An end must not be rounded to 0, which would hide on which side it lies.
        width = (
            min(abs(end - self.lifts[0]) for end in self.lifts[1:]) or 1
            if self.settings.is_bound
            else self.lifts[2] - self.lifts[1]
        )
        finest = min([width / 10, *(abs(end) for end in self.lifts[1:] if end)])
        low, high = (Lift(each, finest) for each in self.lifts[1:])
        return Lift(self.lifts[0], width / 10), interval_cell(self.settings, low, high)

    def gap_cell(self, digits: RateFormat) -> Value:
        return gaps.gap_cell(self.interval, self.settings, digits)

    def values(self) -> dict[str, Any]:
        return {
            "difference": self.difference,
            "interval": self.interval,
            "lift": self.lifts and {"median": self.lifts[0], "interval": self.lifts[1:]},
            "chance_better": self.chance,
        }


def against(member: Analysis, control: Analysis, is_ranked: bool) -> Challenger:
    study, settings, both = member.study, member.study.interval, [member, control]
    margin, is_lower = study.settings.comparison.margin, control_group.direction(study) == "lower"
    gap: Difference | MeanDifference | PairedDifference
    if strata := member.strata(both):
        stratified.need_support(both, strata)
        if not len(strata.counts[0]):
            raise Needs(
                f"No {strata.name} has both “{members.name_of(member)}” and the control, so they cannot be compared.",
                stratified.stop_allowing_for(strata),
            )
        _, _, gap, centre = strata.average(study.sampling.rates)
        is_ranked = is_ranked and not stratified.too_small(both, strata)
    else:
        gap = Difference(*members.posteriors(both))
        centre = gap.median() if member.varies or control.varies else gap.mean()
    interval = gaps.gap_interval(gap, settings)
    if not is_ranked:
        return Challenger(member, centre, interval, None, None, strata)
    if not isinstance(gap, Difference):
        chance = off_the_edges(gap.cdf(-margin) if is_lower else gap.sf(margin))
        return Challenger(member, centre, interval, None, chance, strata)
    ahead, behind = (gap.second, gap.first) if is_lower else (gap.first, gap.second)
    return Challenger(member, centre, interval, _lifts(gap, settings), pair.chance_ahead(ahead, behind, margin), strata)


def _lifts(gap: Difference, settings: IntervalSettings) -> tuple[float, float, float] | None:
    if 0 in gap.second.atoms():
        return None
    ratio = Ratio(gap.first, gap.second)
    central = ratio.central_interval(settings.central_level)
    low, high = settings.ends(central, 0.0, math.inf)
    return (ratio.median() - 1, low - 1, high - 1) if math.isfinite(central[1]) else None


def digits_for(groups: list[Analysis], challengers: list[Challenger], margin: float) -> RateFormat:
    formats = [summarise(each).format for each in groups]
    digits = RateFormat(max(formats[0].decimals, min(each.decimals for each in formats[1:])), formats[0].in_ppm)
    ends = [end for each in challengers if each.chance is not None for end in each.interval]
    return digits.telling_apart([end for end in ends if abs(end - margin) > 1e-12], [margin])


def table(
    study: Study, control: Analysis, challengers: list[Challenger], digits: RateFormat, losses: dict[str, float]
) -> Table:
    interval, finer = span_heading(study.interval), digits._replace(decimals=digits.decimals + 1)
    claim = control_group.margin_words(study.settings.comparison.margin, control_group.direction(study))
    headings = "Group", "Data", "Difference", interval, "Lift", interval, claim.capitalize()
    rows: list[Row] = [(members.name_of(control), Fraction(control.counts), "the control", "", "", "", "")]
    rows += (
        (
            each.name,
            Fraction(each.member.counts),
            Gap(each.difference, digits),
            each.gap_cell(digits),
            *each.lift_cells(),
            "not ranked" if each.chance is None else Chance(each.chance),
        )
        for each in challengers
    )
    if not losses:
        return Table(headings, tuple(rows))
    costs = (losses.get(name) for name in (members.name_of(control), *(each.name for each in challengers)))
    cells = (None if cost is None else Gap(off_the_edges(cost), finer) for cost in costs)
    return Table((*headings, "Expected loss"), tuple((*row, cell) for row, cell in zip(rows, cells, strict=True)))


def figure(study: Study, control: str, challengers: list[Challenger], sign: int, digits: RateFormat) -> Figure:
    margin = sign * study.settings.comparison.margin
    marks: list[Mark] = [Rule(f"The same as “{control}”", "guide", 0)]
    if margin:
        marks.append(Rule("The margin", 1, margin))
    marks += (
        Whiskers(
            "",
            "posterior",
            row,
            each.difference,
            (each.interval,),
            each.chance is None,
            Gap(each.difference, digits).text(),
        )
        for row, each in enumerate(reversed(challengers))
    )
    shown = [each for each in challengers if each.chance is not None] or challengers
    rows = [(margin, None), *((each.difference, each.interval) for each in shown)]
    x = strata_figures.gap_axis(f"Its {study.outcomes.rate} minus that of “{control}”", rows)
    return Figure(x, names_axis([each.name for each in reversed(challengers)]), tuple(marks))
