"""Writes the trials as CSV or xlsx, in a form that imports back to the same table."""

import csv
import io
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from betadesk.core import Ints, progress
from betadesk.files.importing.exported import exported_header, guarded
from betadesk.refusal import Refusal
from betadesk.study.reading import piece_rows
from betadesk.study.roles import NOTE
from betadesk.study.rows import BLANK
from betadesk.study.study import Study

_SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_ROWS_AT_ONCE = 2000


def as_csv(study: Study) -> bytes:
    data = io.BytesIO()
    # Without the byte-order mark, Excel garbles accents. Quoting all text keeps the spaces at its start.
    with io.TextIOWrapper(data, "utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(exported_header(study.outcomes))
        writer.writerows(_records(study, guarded))
        stream.flush()
        return data.getvalue()


def as_cells(study: Study, rows: Ints) -> str:
    """For the clipboard."""
    study = replace(study, table=study.table.taken(rows))
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(exported_header(study.outcomes))
    # The writer quotes only the line break that it uses itself.
    writer.writerows(_records(study, lambda cell: guarded(cell).replace("\r\n", "\n").replace("\r", "\n")))
    # On Windows the clipboard's text ends at the first null character.
    return text.getvalue().replace("\0", " ")


def as_xlsx(study: Study) -> bytes:
    import tempfile

    import xlsxwriter

    if len(study.table) > _SHEET_ROWS:
        raise Refusal(f"An Excel sheet holds up to {_SHEET_ROWS:,} rows of trials. Save them as CSV instead.")
    data = io.BytesIO()
    try:
        # XlsxWriter leaves its temporary files behind if it does not finish.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            workbook = xlsxwriter.Workbook(data, {"constant_memory": True, "tmpdir": folder})
            sheet = workbook.add_worksheet("Trials")
            with sheet.row_data_fh:
                sheet.write_row(0, 0, exported_header(study.outcomes), workbook.add_format({"bold": True}))
                _fill(sheet, study)
                workbook.close()
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        raise Refusal(
            "The workbook could not be saved: the disk with the computer's temporary files is full or read-only. "
            "Make room on it, or save the trials as CSV."
        ) from error
    return data.getvalue()


def _fill(sheet: Any, study: Study) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, 6, 18)
    for row, record in enumerate(_records(study, str), 1):
        for column, value in enumerate(record):
            if isinstance(value, int):
                sheet.write_number(row, column, value)
            elif len(value) > _CELL_CHARACTERS:
                raise Refusal(f"The text in row {row:,} is too long for an Excel cell. Save as CSV instead.")
            elif value.startswith("<r>") and value.endswith("</r>"):
                # XlsxWriter would take this for its own markup, unless it comes in pieces.
                sheet.write_rich_string(row, column, value[0], value[1], value[2:])
            elif value:
                sheet.write_string(row, column, value)


def _records(study: Study, as_text: Callable[[str], str]) -> Iterator[list[int | str]]:
    table = study.table
    for start, rows in (
        (at, each) for at in range(0, len(table), _ROWS_AT_ONCE) for each in table.between(at, at + _ROWS_AT_ONCE)
    ):
        progress.tell(start / len(table))
        piece = piece_rows(table, study.roles, rows)[0]
        notes = np.array(rows.column(NOTE).texts(), object)
        columns = (piece.successes, piece.trials, rows.included, piece.group_codes, notes, piece.simulated)
        for successes, trials, included, group, note, simulated in zip(*(c.tolist() for c in columns), strict=True):
            failures = BLANK if BLANK in (successes, trials) else trials - successes
            yield [
                *("" if count == BLANK else count for count in (successes, failures, trials)),
                "yes" if included else "no",
                as_text(piece.group_names[group]),
                as_text(note),
                "yes" if simulated else "no",
            ]
