"""Every group against a control: its difference, its lift, and whether to stop and choose."""

import math
from typing import Any, NamedTuple

from betadesk.core import Interval, progress
from betadesk.core.groups import Difference, Ratio
from betadesk.findings.cells import Cell, Chance, Fraction, Gap, Lift, Value
from betadesk.findings.figure import Axis, Figure, Mark, Rule, Whiskers, names_axis
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import Action, Input, more_settings
from betadesk.findings.shown_numbers import RateFormat, chance_cell, chance_words, off_the_edges, percent, sentences
from betadesk.questions.common import control_group
from betadesk.questions.common.bounds import interval_cell, span_heading
from betadesk.questions.common.question import Needs
from betadesk.questions.common.summary import interval_name, summarise
from betadesk.questions.groups import many, members, pair, stopping, within
from betadesk.study.analysis import Analysis
from betadesk.study.settings.shared import IntervalSettings
from betadesk.study.study import Study

MOST_GROUPS = 100
_MOST_SEARCHED_FOR_REVERSALS = 10
_SET_DIRECTION = (
    Action("better", "Higher is better", "higher", "Then this can say whether to stop"),
    Action("better", "Lower is better", "lower", "Then this can say whether to stop"),
)


class _Challenger(NamedTuple):
    """A group less the control. It has no `chance` of being better by the margin if either is too small to rank."""

    member: Analysis
    difference: float
    interval: Interval
    lifts: tuple[float, float, float] | None
    """The median, and the ends of its interval. A control whose rate may be exactly 0 leaves none."""
    chance: float | None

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
        median, low, high = (Lift(each, finest) for each in self.lifts)
        return median, interval_cell(self.settings, low, high)

    def gap_cell(self, digits: RateFormat) -> Value:
        return interval_cell(self.settings, *(Gap(end, digits) for end in self.interval))

    def values(self) -> dict[str, Any]:
        return {
            "difference": self.difference,
            "interval": self.interval,
            "lift": self.lifts and {"median": self.lifts[0], "interval": self.lifts[1:]},
            "chance_better": self.chance,
        }


def find(analysis: Analysis) -> Finding:
    study = analysis.study
    control, *others = groups = _groups(analysis)
    members.posteriors(groups)
    small = members.too_small(analysis, groups)
    unranked, challengers = {each.group for each in small}, []
    for at, member in enumerate(others):
        with progress.stage(0.5 * at / len(others), 0.5 * (at + 1) / len(others)):
            challengers.append(_against(member, control, is_ranked=not unranked & {member.group, control.group}))
    sign = -1 if members.direction(study) == "lower" else 1
    ranked = [each for each in challengers if each.chance is not None]
    best = max(ranked, key=lambda each: sign * each.difference, default=None)
    reversals = (within.reversal(analysis, [each.member, control]) for each in ranked[:_MOST_SEARCHED_FOR_REVERSALS])
    reversal = next((each for each in reversals if each.lead), within.Reversal())

    advice = stopping.Advice("", "", {}, {})
    if best and stopping.applies(study) and not reversal.lead:
        with progress.stage(0.5, 1):
            advice = stopping.advise(study, [control, *(each.member for each in ranked)], is_complete=not small)
    digits = _digits(groups, challengers, sign * study.settings.comparison.margin)
    cautions = sentences(members.too_small_words(analysis, small), members.unused_prior_words(study, groups))
    if control.group in unranked:
        cautions = sentences(cautions, "Add trials, or choose another control.")
    said, headline = "", Headline("Too early to say", "", cautions)
    if best:
        said, headline = _told(study, best, members.name_of(control), digits, sentences(advice.briefly, cautions))
    if len(ranked) > 1 and best:
        said = f"“{best.name}” does best against the control. {said}"
    offers = reversal.offers + members.offers(groups)
    return Finding(
        sentences(reversal.lead, said, advice.said, cautions),
        many.basis(
            analysis,
            len(groups),
            members.models_words(groups),
            members.priors_words(study, groups),
            f"{interval_name(study.interval.without_hdi)}s; a lift is a median",
        ),
        _table(study, control, challengers, digits, advice.losses),
        _figure(study, members.name_of(control), challengers, sign),
        values=lambda: {
            "control": members.name_of(control),
            "groups": {
                each.name: each.values() | {"expected_loss": advice.losses.get(each.name)} for each in challengers
            },
            **advice.values,
            **reversal.values,
        },
        offers=offers + _SET_DIRECTION if best and members.direction(study) == "neither" else offers,
        headline=reversal.headline or headline,
    )


def _groups(analysis: Analysis) -> list[Analysis]:
    """The control, and then the others."""
    names = members.need_groups(analysis.study)
    if len(names) > MOST_GROUPS:
        raise Needs(
            f"Up to {MOST_GROUPS} groups can be held against a control.", Action("view", "Rank them all", "all")
        )
    chosen = control_group.control_among(analysis.study, names)
    groups = analysis.groups([chosen, *(name for name in names if name != chosen)])
    for member in progress.each(groups[1:]):
        if strata := analysis.strata([member, groups[0]]):
            raise Needs(
                f"These groups have to be compared within each {strata.name}, and their totals could mislead. This "
                "table does not allow for that, but comparing them two at a time does.",
                Action("with_control", "Compare two at a time", (member.group, chosen)),
            )
    return groups


def _against(member: Analysis, control: Analysis, is_ranked: bool) -> _Challenger:
    study, settings, beliefs = member.study, member.study.interval, (member.posterior, control.posterior)
    gap, lifts, chance = Difference(*beliefs), None, None
    if is_ranked:
        ahead, behind = beliefs[::-1] if members.direction(study) == "lower" else beliefs
        chance = pair.chance_ahead(ahead, behind, study.settings.comparison.margin)
    if is_ranked and 0 not in control.posterior.atoms():
        ratio = Ratio(*beliefs)
        central = ratio.central_interval(settings.central_level)
        low, high = settings.ends(central, 0.0, math.inf)
        lifts = (ratio.median() - 1, low - 1, high - 1) if math.isfinite(central[1]) else None
    centre = gap.median() if member.varies or control.varies else gap.mean()
    return _Challenger(
        member, centre, settings.ends(gap.central_interval(settings.central_level), -1.0, 1.0), lifts, chance
    )


def _digits(groups: list[Analysis], challengers: list[_Challenger], margin: float) -> RateFormat:
    formats = [summarise(each).format for each in groups]
    digits = RateFormat(max(formats[0].decimals, min(each.decimals for each in formats[1:])), formats[0].in_ppm)
    ends = [end for each in challengers if each.chance is not None for end in each.interval]
    return digits.telling_apart([end for end in ends if abs(end - margin) > 1e-12], [margin])


def _told(study: Study, best: _Challenger, control: str, digits: RateFormat, remarks: str) -> tuple[str, Headline]:
    margin, level, chance = study.settings.comparison.margin, percent(study.interval.level), best.chance or 0.0
    claim = f"“{best.name}” is {control_group.margin_words(margin, members.direction(study))} than “{control}”"
    gap = f"{Gap(abs(best.difference), digits).text()} {'lower' if best.difference < 0 else 'higher'}"
    size = f"Its {study.outcomes.rate} is about {gap} ({level} sure: {best.gap_cell(digits).text()})."
    said, (lift, lifts) = f"The chance that {claim} is {chance_words(chance)}. {size}", best.lift_cells()
    if isinstance(lift, Lift) and lifts and not isinstance(lifts, str):
        said += f" That is a lift of {lift.text()} ({lifts.text()})."
        if not margin:
            size = f"Its {study.outcomes.rate} is about {gap}, which is {lift.text()} in proportion (the lift)."
    return said, Headline(chance_cell(chance), f"chance that {claim}", sentences(size, remarks))


def _table(
    study: Study, control: Analysis, challengers: list[_Challenger], digits: RateFormat, losses: dict[str, float]
) -> Table:
    interval, finer = span_heading(study.interval), digits._replace(decimals=digits.decimals + 1)
    claim = control_group.margin_words(study.settings.comparison.margin, members.direction(study))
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


def _figure(study: Study, control: str, challengers: list[_Challenger], sign: int) -> Figure:
    margin = sign * study.settings.comparison.margin
    marks: list[Mark] = [Rule(f"The same as “{control}”", "guide", 0)]
    if margin:
        marks.append(Rule("The margin", 1, margin))
    marks += (
        Whiskers("", "posterior", row, each.difference, (each.interval,), hollow=each.chance is None)
        for row, each in enumerate(reversed(challengers))
    )
    shown = [each for each in challengers if each.chance is not None] or challengers
    ends = [0, margin, *(end for each in shown for end in (each.difference, *each.interval) if abs(end) < 1)]
    x = Axis(f"Its {study.outcomes.rate} minus that of “{control}”", min(ends), max(ends), "rate", (-1, 1))
    return Figure(x, names_axis([each.name for each in reversed(challengers)]), tuple(marks))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    if len(control_group.group_names(study)) < 2:
        return ()
    own = [control_group.control_input(study), control_group.better_input(study)]
    settings = study.settings.comparison
    own.append(more_settings(bool(settings.margin or settings.bearable_loss) or not study.prior.is_vague))
    own.append(control_group.margin_input(settings.margin))
    if stopping.applies(study):
        own.append(stopping.loss_input(study))
    return *own, *members.prior_inputs(study)


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study = analysis.study
    if name == "with_control":
        views = tuple((dict(study.viewpoint.views) | {"groups": "pair"}).items())
        return study.with_settings("comparison", pair=value).with_settings("viewpoint", views=views)
    return study.with_settings("groups", control=value) if name == "control" else None
