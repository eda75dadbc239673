"""Writes the trials as CSV or xlsx, in a form that imports back to the same table."""

import csv
import io
from collections.abc import Callable, Iterator

from betadesk.files.importing.exported import exported_header, guarded
from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK
from betadesk.study.trials import TrialTable

_SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767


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
    writer.writerows(_records(table, guarded))
    return text.getvalue()


def as_xlsx(table: TrialTable, outcomes: Outcomes) -> bytes:
    import xlsxwriter

    if len(table) > _SHEET_ROWS:
        raise Refusal(f"An Excel sheet holds up to {_SHEET_ROWS:,} rows of trials. Save them as CSV instead.")
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Trials")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 6, 18)
        sheet.write_row(0, 0, exported_header(outcomes), workbook.add_format({"bold": True}))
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
    return data.getvalue()


def _records(table: TrialTable, as_text: Callable[[str], str]) -> Iterator[list[int | str]]:
    for piece in table.between(0, len(table)):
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
