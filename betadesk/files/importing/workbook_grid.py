"""One sheet of an Excel or OpenDocument workbook."""

import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from betadesk.files.importing.grid import (
    HEAD_ROWS,
    Block,
    Grid,
    Progress,
    block_of,
    cell_text,
    check_bytes,
    check_rows,
)
from betadesk.files.importing.mapping import quoted
from betadesk.study.refusal import Refusal

_BLOCK_CELLS = 20_000


class WorkbookGrid(Grid):
    """Without a `sheet`, takes the first visible one that has any cells."""

    def __init__(self, path: Path, sheet: str | None) -> None:
        with path.open("rb") as file:
            if zipfile.is_zipfile(file):
                with zipfile.ZipFile(file) as archive:
                    check_bytes(sum(member.file_size for member in archive.infolist()))
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as workbook:
                self._cells = self._choose(workbook, sheet)
        self.sheet = self._cells.name
        check_rows(self._cells.height)
        self.head = list(islice(self._rows(), min(HEAD_ROWS, 50 + _BLOCK_CELLS * 10 // (self._cells.width + 1))))

    def _choose(self, workbook: CalamineWorkbook, sheet: str | None) -> CalamineSheet:
        found = [entry for entry in workbook.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(entry.name for entry in sorted(found, key=lambda e: e.visible != SheetVisibleEnum.Visible))
        if sheet is not None and sheet not in self.sheets:
            raise Refusal(f"There is no sheet {quoted(sheet)}. The workbook has {quoted(*self.sheets)}.")
        for name in self.sheets if sheet is None else [sheet]:
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if cells.height or sheet:
                return cells
        raise Refusal("The workbook is empty.")

    def _rows(self) -> Iterator[list[str]]:
        for row in self._cells.iter_rows(preserve_errors=True) if self._cells.height else ():
            yield [cell.value if isinstance(cell, CellError) else cell_text(cell) for cell in row]

    def blocks(self, start: int, width: int, wanted: Sequence[int], progress: Progress) -> Iterator[Block]:
        remaining = islice(self._rows(), start, None)
        while rows := list(islice(remaining, _BLOCK_CELLS // width + 1)):
            yield block_of(rows, start, width, wanted, careful=True)
            start += len(rows)
            progress(min(start / (self._cells.total_height + 1), 1))
