"""A table that has been opened but not yet understood."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from betadesk.files.importing.coder import MOST_SPELLINGS, Coder
from betadesk.files.importing.grid import Grid, check_rows, is_ignored
from betadesk.files.importing.layout import Layout, find_layout
from betadesk.files.importing.mapping import quoted
from betadesk.files.importing.merged_cells import filled
from betadesk.files.importing.words import is_derived, key, tidy
from betadesk.refusal import Refusal
from betadesk.study.table.cells import TEXT, Texts
from betadesk.study.table.table import MAX_CELLS
from betadesk.study.trials import MAX_GROUPS

_DITTO_MARKS = frozenset(('"', "”", "“", "''", "〃"))


@dataclass(frozen=True)
class Column:
    """Row i holds `texts[codes[i]]`, so a value is interpreted once however often it occurs."""

    name: str
    texts: Texts
    codes: NDArray[np.int32]

    @cached_property
    def cells(self) -> list[str]:
        cells: list[str] = self.texts.tolist()
        return cells

    def cell(self, row: int) -> str:
        return self.cells[self.codes.item(row)]

    def cited(self, row: int) -> str:
        return f"{quoted(self.cell(row))} in column {quoted(self.name)}"

    def part(self, rows: NDArray[np.bool_]) -> "Column":
        """These rows, with only the texts that they use."""
        codes, is_used = self.codes if rows.all() else self.codes[rows], np.zeros(len(self.texts), bool)
        is_used[codes] = True
        if is_used.all():
            return Column(self.name, self.texts, codes)
        return Column(self.name, self.texts[is_used], (np.cumsum(is_used, dtype=np.int32) - 1)[codes])

    def mapped(self, meaning: Callable[[str], Any], kind: DTypeLike) -> NDArray[Any]:
        return np.fromiter(map(meaning, self.cells), kind, len(self.cells))[self.codes]

    def with_text(self, text: str, rows: NDArray[np.bool_]) -> "Column":
        return Column(self.name, np.array([*self.cells, text], TEXT), np.where(rows, len(self.cells), self.codes))

    def without_dittos(self, rows: NDArray[np.bool_]) -> "Column":
        """With each ditto mark replaced by the value above it."""
        if len(self.texts) > MOST_SPELLINGS or _DITTO_MARKS.isdisjoint(self.cells):
            return self
        has_own_value = rows & ~self.mapped(_DITTO_MARKS.__contains__, bool)
        origins = np.maximum.accumulate(np.where(has_own_value, np.arange(len(rows)), 0))
        return Column(self.name, self.texts, np.where(rows, self.codes[origins], self.codes))

    def spellings(self, rows: NDArray[np.bool_], same: Callable[[str], str] = key) -> dict[str, Counter[str]]:
        """How often each value occurs in these rows in each of its spellings, the commonest value first."""
        if len(self.texts) > MOST_SPELLINGS:
            raise Refusal(f"Column {quoted(self.name)} has more than {MAX_GROUPS:,} different values.")
        found: dict[str, Counter[str]] = {}
        counts = np.bincount(self.codes if rows.all() else self.codes[rows], minlength=len(self.cells))
        for cell, count in zip(self.cells, counts.tolist(), strict=True):
            if count:
                found.setdefault(same(cell), Counter())[tidy(cell)] += count
        return dict(sorted(found.items(), key=lambda item: -item[1].total()))


def usual(spellings: Counter[str]) -> str:
    return spellings.most_common(1)[0][0]


class Scan(NamedTuple):
    """Whole columns, with what was seen of the rows on the way."""

    columns: dict[str, Column]
    is_data: NDArray[np.bool_]
    """False for empty rows and comments."""
    totals: dict[int, str]
    """The rows with a label such as "Total" or "Average". Far down, only that first word and the last row are seen."""


class Source:
    """Only the first rows are read on opening. Columns are read in full when asked for, and the latest are kept."""

    def __init__(self, name: str, grid: Grid, header: bool | None = None, layout: Layout | None = None) -> None:
        self.name, self.grid = name, grid
        self.sheets, self.sheet, self.encoding = grid.sheets, grid.sheet, grid.encoding
        self.fingerprint = ""
        self.layout = layout or find_layout(grid.head, header if grid.header is None else grid.header)
        self.columns, self.has_header = self.layout.columns, self.layout.header is not None
        width = len(self.columns)
        head = list(filled(map(list, grid.head), grid.merges))
        rows = head[self.layout.start :]
        self.first_rows = [(row + [""] * width)[:width] for row in rows]
        self.sample = [whole for row, whole in zip(rows, self.first_rows, strict=True) if not is_ignored(row, width)]
        self._is_header_open = header is None and not (self.has_header or layout)
        self._scanned: Scan | None = None

    def row_number(self, row: int) -> int:
        """The number that a spreadsheet shows beside this row of data."""
        return self.layout.start + row + 1

    def first_of(self, column: Column, rows: NDArray[np.bool_]) -> str:
        """Points to the first of these rows, as in: Row 4 has “9” in column “y”."""
        row = int(np.argmax(rows))
        return f"Row {self.row_number(row)} has {column.cited(row)}"

    def column_named(self, name: str) -> str | None:
        matches = (column for column in self.columns if key(column) == key(name))
        return name if name in self.columns else next(matches, None)

    def is_named(self, column: str) -> bool:
        return column != f"Column {self.columns.index(column) + 1}"

    def starts_with_names(self, names: Sequence[str]) -> bool:
        """Whether the user has named columns by the cells of a first row that looked like data."""
        if not (self._is_header_open and names and self.sample) or any(map(self.column_named, names)):
            return False
        return set(map(key, names)) <= set(map(key, self.sample[0]))

    def unfilled(self, column: Column) -> Column:
        """The column with each merged cell in its first row alone."""
        if not (merges := self.grid.merges.get(self.columns.index(column.name))):
            return column
        codes, start = column.codes.copy(), self.layout.start
        for top, bottom in merges.items():
            codes[max(top + 1 - start, 0) : max(bottom + 1 - start, 0)] = len(column.cells)
        return Column(column.name, np.array([*column.cells, ""], TEXT), codes)

    def values(self, column: str) -> dict[str, int]:
        """The column's different values with their counts, commonest first. Case and spaces make no difference."""
        scan = self.scan([column])
        return {usual(found): found.total() for found in scan.columns[column].spellings(scan.is_data).values()}

    def scan(self, names: Sequence[str]) -> Scan:
        if not (self._scanned and self._scanned.columns.keys() >= set(names)):
            self._scanned = self.read(names)
        return self._scanned

    def read(self, names: Iterable[str]) -> Scan:
        """Like `scan`, but keeps nothing."""
        coders = {name: Coder(self.grid.likely_rows) for name in names}
        wanted = [self.columns.index(name) for name in coders]
        count, last_row = 0, list[str]()
        ignored: list[int] = []
        totals: dict[int, str] = {}
        for block in self.grid.blocks(self.layout.start, len(self.columns), wanted):
            for coder, cells in zip(coders.values(), block.columns, strict=True):
                coder.add(cells)
            ignored += (count + position for position in block.ignored)
            totals |= {count + position: label for position, label in block.totals.items()}
            last_row = list(block.last_row) or last_row
            count += len(block.columns[0])
            check_rows(count)
            if count * len(wanted) > MAX_CELLS and count * sum(len(each) > 1 for each in coders.values()) > MAX_CELLS:
                raise Refusal(f"A table holds up to {MAX_CELLS:,} cells. Leave out the columns that you do not need.")
        is_data = np.ones(count, bool)
        is_data[ignored] = False
        # A statistics file holds nothing but cases.
        seen = {} if self.grid.header else dict(enumerate(self.first_rows[:count]))
        if last_row:
            seen[count - 1 - int(np.argmax(is_data[::-1]))] = last_row
        labels = set(filter(is_derived, set().union(*seen.values())))
        totals = {row: cell for row, cells in seen.items() for cell in reversed(cells) if cell in labels} | totals
        columns = {name: Column(name, *coders.pop(name).result()) for name in list(coders)}
        return Scan(columns, is_data, dict(sorted(totals.items())))
