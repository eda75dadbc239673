"""Where a rate has shifted, so that its average describes neither the past nor the present."""

from typing import NamedTuple

from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import sentences
from betadesk.questions.common.batches import Timeline, batches_of, group_label, rate_format
from betadesk.questions.common.needs import Needs
from betadesk.questions.common.question import SINCE
from betadesk.study.analysis import Analysis

_MOST_ROWS, _MOST_GROUPS = 100_000, 20
_MOST_TOLD = 3


class Shifted(NamedTuple):
    """The latest shift of one group, or of all rows. Its two rates are in the words of the control chart.

    `where` names the group if it is one of several. `row` is that of the table where the new rate starts, from 0.
    """

    group: str | None
    where: str
    row: int
    when: str
    before: str
    after: str


def latest_shifts(analysis: Analysis) -> list[Shifted]:
    """Only where a column says in what order the rows came. The most recent is first."""
    study = analysis.study
    if study.roles.order is None or len(study.table) > _MOST_ROWS or not analysis.counts.trials:
        return []
    try:
        groups = batches_of(analysis).groups
    except Needs:
        return []
    timeline, digits, found = Timeline.of(study.dataset), rate_format(analysis, groups), []
    shifted = (each for each in groups if each.diagnosis.shifts)
    for batches in sorted(shifted, key=lambda each: -each.x[each.diagnosis.shifts[-1].start]):
        row = batches.rows.item(batches.diagnosis.shifts[-1].start)
        where = f" in {group_label(study, batches.group)}" if batches.group != analysis.group else ""
        rates = (digits.words(each.rate) for each in batches.diagnosis.stretches[-2:])
        found.append(Shifted(batches.group, where, row, timeline.when_or_name(row), *rates))
    return found


def among_groups(analysis: Analysis) -> list[Shifted]:
    """For a comparison, in which many groups would take too long to search."""
    return latest_shifts(analysis) if len(analysis.trials.groups) <= _MOST_GROUPS else []


def since(analysis: Analysis, shift: Shifted) -> Analysis:
    """Of the group that shifted, from then on."""
    own = analysis if shift.group == analysis.group else analysis.groups([shift.group or ""])[0]
    return own.from_table_row(shift.row)


def words(shifts: list[Shifted], most: int = _MOST_TOLD) -> str:
    told = [
        f"The rate{each.where} shifted around {each.when}, from {each.before} to {each.after}."
        for each in shifts[:most]
    ]
    return sentences(*told, f"So it did in {len(shifts) - most:,} more." if len(shifts) > most else "")


def offers(analysis: Analysis, shifts: list[Shifted]) -> tuple[Action, ...]:
    """One filter holds for all groups, so it starts at the most recent shift. A column of texts has no ranges."""
    table, order = analysis.study.table, analysis.study.roles.order
    if not shifts or order is None or table.column(order).kind == "text":
        return ()
    label = "Use only the rows since then" if len(shifts) == 1 else f"Use only the rows since {shifts[0].when}"
    return (Action(SINCE, label, start),) if (start := table.text(shifts[0].row, order)) else ()
