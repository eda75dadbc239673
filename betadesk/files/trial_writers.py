"""Writes the trials as CSV or xlsx, in a form that imports back to the same table."""

import csv
import io
from collections.abc import Callable, Iterator
from typing import Any

from betadesk.core import progress
from betadesk.files.importing.exported import exported_header, guarded
from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK, Rows
from betadesk.study.trials import TrialTable

_SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_ROWS_AT_ONCE = 2000


def as_csv(table: TrialTable, outcomes: Outcomes) -> bytes:
    data = io.BytesIO()
    # Without the byte-order mark, Excel garbles accents. Quoting all text keeps the spaces at its start.
    with io.TextIOWrapper(data, "utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(exported_header(outcomes))
        writer.writerows(_records(table, guarded))
        stream.flush()
        return data.getvalue()


def as_cells(table: TrialTable, outcomes: Outcomes) -> str:
    """For the clipboard."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(exported_header(outcomes))
    # The writer quotes only the line break that it uses itself.
    writer.writerows(_records(table, lambda cell: guarded(cell).replace("\r\n", "\n").replace("\r", "\n")))
    # On Windows the clipboard's text ends at the first null character.
    return text.getvalue().replace("\0", " ")


def as_xlsx(table: TrialTable, outcomes: Outcomes) -> bytes:
    import tempfile

    import xlsxwriter

    if len(table) > _SHEET_ROWS:
        raise Refusal(f"An Excel sheet holds up to {_SHEET_ROWS:,} rows of trials. Save them as CSV instead.")
    data = io.BytesIO()
    try:
        # XlsxWriter leaves its temporary files behind if it does not finish.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            workbook = xlsxwriter.Workbook(data, {"constant_memory": True, "tmpdir": folder})
            sheet = workbook.add_worksheet("Trials")
            with sheet.row_data_fh:
                sheet.write_row(0, 0, exported_header(outcomes), workbook.add_format({"bold": True}))
                _fill(sheet, table)
                workbook.close()
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        raise Refusal(
            "The workbook could not be saved: the disk with the computer's temporary files is full or read-only. "
            "Make room on it, or save the trials as CSV."
        ) from error
    return data.getvalue()


def _fill(sheet: Any, table: TrialTable) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, 6, 18)
    for row, record in enumerate(_records(table, str), 1):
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


def _pieces(table: TrialTable) -> Iterator[Rows]:
    for start in range(0, len(table), _ROWS_AT_ONCE):
        progress.tell(start / len(table))
        yield from table.between(start, start + _ROWS_AT_ONCE)


def _records(table: TrialTable, as_text: Callable[[str], str]) -> Iterator[list[int | str]]:
    for piece in _pieces(table):
        columns = (piece.successes, piece.trials, piece.included, piece.group_codes, piece.notes, piece.simulated)
        for successes, trials, included, group, note, simulated in zip(*(c.tolist() for c in columns), strict=True):
            failures = BLANK if BLANK in (successes, trials) else trials - successes
            yield [
                *("" if count == BLANK else count for count in (successes, failures, trials)),
                "yes" if included else "no",
                as_text(piece.group_names[group]),
                as_text(note),
                "yes" if simulated else "no",
            ]
