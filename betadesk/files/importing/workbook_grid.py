"""One sheet of an Excel or OpenDocument workbook."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from betadesk.core import progress
from betadesk.files.importing.grid import HEAD_ROWS, Block, Grid, block_of, cell_text, check_bytes, check_rows
from betadesk.files.importing.mapping import quoted
from betadesk.files.importing.merged_cells import Merges, filled
from betadesk.files.importing.words import is_outcome_word, key
from betadesk.refusal import Refusal

_BLOCK_CELLS = 20_000


def _load(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as fault:
        if "limit" not in str(fault):
            raise
        raise Refusal(f"Sheet {quoted(name)} spans too many cells. Copy the table alone to a new workbook.") from None


def _merges(cells: CalamineSheet) -> Merges:
    found: dict[int, dict[int, int]] = {}
    # Rows arrive from the top of the sheet, but columns only from the first that is in use.
    _, first_column = cells.start or (0, 0)
    # calamine does not report them for OpenDocument.
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in cells.merged_cell_ranges:
            if bottom > top and 0 <= left - first_column < cells.width:
                found.setdefault(left - first_column, {})[top] = bottom
    return found


def _has_data(cells: CalamineSheet) -> bool:
    """False for a cover sheet: it has no numbers, no outcomes and nothing that repeats."""
    top = [cell for row in cells.to_python(nrows=50) for cell in row if cell != ""]
    has_values = any(isinstance(cell, int | float) or is_outcome_word(key(str(cell))) for cell in top)
    return cells.height > 1 and (has_values or len(set(top)) < len(top))


class WorkbookGrid(Grid):
    """Without a `sheet`, takes the first visible one that looks like data."""

    def __init__(self, path: Path, sheet: str | None) -> None:
        with path.open("rb") as file:
            if zipfile.is_zipfile(file):
                with zipfile.ZipFile(file) as archive:
                    check_bytes(sum(member.file_size for member in archive.infolist()))
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as workbook:
                self._cells = self._choose(workbook, sheet)
        self.sheet, self.merges = self._cells.name, _merges(self._cells)
        check_rows(self._cells.height)
        self.head = list(islice(self._rows(), min(HEAD_ROWS, 50 + _BLOCK_CELLS * 10 // (self._cells.width + 1))))

    def _choose(self, workbook: CalamineWorkbook, sheet: str | None) -> CalamineSheet:
        found = [entry for entry in workbook.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(entry.name for entry in sorted(found, key=lambda e: e.visible != SheetVisibleEnum.Visible))
        if sheet is not None and sheet not in self.sheets:
            raise Refusal(f"There is no sheet {quoted(sheet)}. The workbook has {quoted(*self.sheets)}.")
        fallback = None
        for name in self.sheets if sheet is None else [sheet]:
            cells = _load(workbook, name)
            if sheet or _has_data(cells):
                return cells
            fallback = fallback or (cells if cells.height else None)
        if fallback is None:
            raise Refusal("The workbook is empty.")
        return fallback

    def _rows(self) -> Iterator[list[str]]:
        for row in self._cells.iter_rows(preserve_errors=True) if self._cells.height else ():
            yield [cell.value if isinstance(cell, CellError) else cell_text(cell) for cell in row]

    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        remaining = islice(filled(self._rows(), self.merges) if self.merges else self._rows(), start, None)
        while rows := list(islice(remaining, _BLOCK_CELLS // width + 1)):
            yield block_of(rows, start, width, wanted, careful=True)
            start += len(rows)
            progress.tell(min(start / (self._cells.total_height + 1), 1))
