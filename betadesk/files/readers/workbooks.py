"""The sheets of an Excel or OpenDocument workbook, as rows of text."""

import marshal
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from betadesk.files.readers.messages import UNCALCULATED, Sheet, WorkbookJob, cell_text, too_many_rows
from betadesk.files.readers.sheet_marks import MAX_CELLS, Marks, check_extent, marks_of
from betadesk.refusal import Refusal

_BLOCK_CELLS = 20_000


def read_workbook(job: WorkbookJob) -> Iterator[Sheet | bytes]:
    # The marks come first, since calamine loads an OpenDocument file whole, and they say whether it can.
    marks = marks_of(job.path)
    try:
        with job.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            found = [entry for entry in workbook.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
            hidden = {entry.name: entry.visible != SheetVisibleEnum.Visible for entry in found}
            names = tuple(sorted(hidden, key=hidden.__getitem__))
            # An unknown name gives the first sheet, so that the window learns which there are.
            for name in names if job.sheet not in names else [job.sheet]:
                sheet_marks = marks(name, workbook.sheet_names.index(name))
                cells = _load(workbook, name)
                if cells.end:
                    check_extent(name, cells.height, cells.width, cells.end)
                if cells.height > job.most_rows:
                    raise too_many_rows(job.most_rows)
                yield from _messages(cells, sheet_marks, names, hidden[name])
    except PasswordError:
        raise Refusal(f"“{job.path.name}” is protected by a password. Save a copy without one.") from None
    except CalamineError as fault:
        if "limit" not in str(fault):
            raise
        raise Refusal(f"A sheet spans more than {MAX_CELLS:,} cells. Copy the table alone to a new workbook.") from None


def _load(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _messages(cells: CalamineSheet, marks: Marks, names: tuple[str, ...], is_hidden: bool) -> Iterator[Sheet | bytes]:
    # Rows arrive from the top of the sheet, but columns only from the first that is in use.
    (_, first_column), (last_row, last_column) = cells.start or (0, 0), cells.end or (-1, -1)
    formulas = marks.uncalculated
    # To calamine, a formula without a result is an empty cell, which may lie outside the part in use.
    columns = [column for row in formulas.values() for column in row]
    left, right = min([first_column, *columns]), max([last_column, *columns])
    height, width = max([last_row, *formulas]) + 1, right + 1 - left
    with suppress(MergedCellsNotSupported):
        marks.merges += ((top, column, bottom) for (top, column), (bottom, _) in cells.merged_cell_ranges)
    merges: dict[int, dict[int, int]] = {}
    for top, column, bottom in marks.merges:
        if bottom > top and left <= column <= right:
            merges.setdefault(column - left, {})[top] = bottom

    def rows() -> Iterator[list[str]]:
        stored: Iterator[Sequence[object]] = cells.iter_rows(preserve_errors=True) if cells.height else iter([])
        empty = [""] * cells.width
        for number in range(height):
            values = next(stored, [])
            if values == empty:
                values = []
            row = [cell.value if isinstance(cell, CellError) else cell_text(cell) for cell in values]
            if len(row) < width:
                row = ([""] * (first_column - left) + row + [""] * width)[:width]
            for column in formulas.get(number, ()):
                row[column - left] = UNCALCULATED
            yield row

    step, remaining = _BLOCK_CELLS // (width or 1) + 1, rows()
    starts = range(0, height, step)
    hidden_rows = [row for span in marks.hidden_rows for row in range(span.start, min(span.stop, height))]
    yield Sheet(cells.name, names, is_hidden, height, len(starts), merges, hidden_rows)
    for _ in starts:
        yield marshal.dumps(list(islice(remaining, step)))
