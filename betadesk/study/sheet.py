"""The table as the window shows it: perhaps sorted, with ticks, and with an empty last row to type in."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from betadesk.core import Ints
from betadesk.findings.shown_numbers import fixed
from betadesk.study.cell_edits import ENTRY, TICK
from betadesk.study.reading import piece_rows
from betadesk.study.roles import NOTE, SUCCESSES, TYPED_COLUMNS
from betadesk.study.rows import BLANK, UNREADABLE
from betadesk.study.study import Study
from betadesk.study.table.cells import Kind


class Sort(NamedTuple):
    column: int
    descending: bool


class Line(NamedTuple):
    """One row. `fault` says why it does not count, if that is not its tick."""

    number: int
    is_ticked: bool
    is_simulated: bool
    fault: str
    texts: tuple[str, ...]

    @property
    def counts(self) -> bool:
        return self.is_ticked and not self.fault

    @property
    def remarks(self) -> list[str]:
        return list(filter(None, (self.fault, "simulated" if self.is_simulated else "")))


class Sheet:
    """`order` has the table's rows as they are shown, if they are sorted. Rows beyond it follow as they are."""

    def __init__(self, study: Study, sort: Sort | None = None, order: Ints | None = None) -> None:
        self.study, self.table, self.sort, self.order = study, study.table, sort, order
        roles = study.roles
        # In a table from a file it would be empty, and push the user's own columns out of view.
        is_typed = TYPED_COLUMNS[SUCCESSES] in self.table.columns or len(self.table.columns) <= len(TYPED_COLUMNS)
        self.columns = (
            TICK,
            *([ENTRY] if is_typed and roles.has_counts and not roles.is_wide else []),
            *(each.id for each in self.table.columns),
        )
        self.entry = self.columns.index(ENTRY if ENTRY in self.columns else roles.arms[0].columns[0])
        """The place of the column into which a trial is typed."""
        self._has_groups = study.trials.has_groups or study.viewpoint.group is not None
        self._counts = {id for id in roles.trial_columns if all(id != arm.outcome for arm in roles.arms)}

    def __len__(self) -> int:
        return len(self.table)

    def heading(self, place: int) -> str:
        id, success = self.columns[place], self.study.outcomes.success
        if id < 0:
            return "✓" if id == TICK else "Outcome"
        column = self.table.column(id)
        name = success if column == TYPED_COLUMNS[SUCCESSES] and len(success) < len(column.name) else column.name
        return f"{name} {'▾' if self.sort.descending else '▴'}" if self.sort and self.sort.column == id else name

    @property
    def layout(self) -> object:
        """Changes whenever the headings may have."""
        return self.columns, self.table.columns, self.entry, self.study.outcomes, self.sort, self._has_groups

    def kind(self, place: int) -> Kind:
        id = self.columns[place]
        return self.table.column(id).kind if id >= 0 else "text"

    def is_note(self, place: int) -> bool:
        return self.heading(place) == TYPED_COLUMNS[NOTE].name

    def hint(self, line: Line | None, place: int) -> str:
        """What an empty cell shows. The empty last row has no line."""
        if place == self.entry:
            return "type here" if not line else line.fault if line.fault != "filtered out" else ""
        return "simulated" if line and line.is_simulated and place == len(self.columns) - 1 else ""

    def is_hidden(self, place: int) -> bool:
        """A new study has no sign of groups until it has one."""
        id = self.columns[place]
        return id == self.study.roles.group and not self._has_groups and self.table.column(id) in TYPED_COLUMNS

    def table_row(self, row: int) -> int:
        return int(self.order[row]) if self.order is not None and row < len(self.order) else row

    def shown_row(self, table_row: int) -> int:
        is_sorted = self.order is not None and table_row < len(self.order)
        return int(np.argmax(self.order == table_row)) if is_sorted else table_row

    def table_rows(self, spans: Iterable[range], as_shown: bool = False) -> Ints:
        """Each once, and in the table's order unless `as_shown`."""
        rows = np.concatenate([np.zeros(0, np.int64), *(np.arange(span.start, span.stop) for span in merged(spans))])
        if self.order is None:
            return rows
        rows[rows < len(self.order)] = self.order[rows[rows < len(self.order)]]
        return rows if as_shown else np.flatnonzero(np.bincount(rows))

    def line(self, row: int, places: Iterable[int] | None = None, grouped: bool = True) -> Line:
        """With the texts of only these `places`, if they are given. The digits of counts are `grouped`."""
        piece, at = self.table.place(number := self.table_row(row))
        arms = piece_rows(self.table, self.study.roles, piece)
        counts = [(rows.successes.item(at), rows.trials.item(at)) for rows in arms]
        fault = "no outcome" if all(min(each) <= BLANK for each in counts) else ""
        fault = "unreadable" if any(successes == UNREADABLE for successes, _ in counts) else fault

        def text(id: int) -> str:
            if id == ENTRY and counts[0] in ((0, 1), (1, 1)):
                return self.study.outcomes.success if counts[0][0] else self.study.outcomes.failure
            held = piece.cells[id].text(at) if id in piece.cells else ""
            return (
                fixed(int(held), 0) if grouped and id in self._counts and held.isdecimal() and len(held) < 16 else held
            )

        texts = tuple(text(self.columns[place]) for place in (range(len(self.columns)) if places is None else places))
        fault = "filtered out" if arms[0].filtered.item(at) else fault
        return Line(number + 1, piece.included.item(at), piece.simulated.item(at), fault, texts)


def merged(spans: Iterable[range]) -> list[range]:
    """In order, and without overlaps."""
    found: list[range] = []
    for span in sorted(spans, key=lambda each: each.start):
        if found and span.start <= found[-1].stop:
            found[-1] = range(found[-1].start, max(found[-1].stop, span.stop))
        else:
            found.append(span)
    return found


def sorted_order(study: Study, sort: Sort) -> Ints:
    """Blanks come last either way, and equal rows keep their order."""
    keys = study.table.sort_keys(sort.column)
    return np.argsort(-keys if sort.descending else keys, kind="stable")
