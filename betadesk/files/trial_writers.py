"""Writes the trials as CSV or xlsx, in a form that imports back to the same table."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from betadesk.core import Ints, progress
from betadesk.files.exported import MARK_COLUMNS, Settings, exported_header, guarded
from betadesk.refusal import Refusal
from betadesk.study.roles import TYPED_COLUMNS, TYPED_ROLES
from betadesk.study.study import Study
from betadesk.study.table.cells import Cells, Kind

_SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_CELLS_AT_ONCE = 10_000
_NUMBER = re.compile(r"-?[1-9][0-9]{0,14}|0|-?(0|[1-9][0-9]{0,14})\.[0-9]+")

Value = int | Decimal | str


def as_csv(study: Study) -> bytes:
    data = io.BytesIO()
    # Without the byte-order mark, Excel garbles accents. The codec utf-8-sig would cost two Python calls a row.
    data.write(codecs.BOM_UTF8)
    with io.TextIOWrapper(data, "utf-8", newline="") as stream:
        # Quoting all text keeps the spaces at its start.
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(_records(study, guarded))
        stream.flush()
        return data.getvalue()


def as_cells(study: Study, rows: Ints) -> str:
    """For the clipboard."""
    study = replace(study, table=study.table.taken(rows))
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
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
                sheet.set_row(0, None, workbook.add_format({"bold": True}))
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
    sheet.set_column(0, len(study.table.columns) + 2, 18)
    for row, record in enumerate(_records(study, str)):
        for column, value in enumerate(record):
            if not isinstance(value, str):
                sheet.write_number(row, column, value)
            elif len(value) > _CELL_CHARACTERS:
                raise Refusal(f"The text in row {row:,} is too long for an Excel cell. Save as CSV instead.")
            elif value.startswith("<r>") and value.endswith("</r>"):
                # XlsxWriter would take this for its own markup, unless it comes in pieces.
                sheet.write_rich_string(row, column, value[0], value[1], value[2:])
            elif value:
                sheet.write_string(row, column, value)


def _records(study: Study, as_text: Callable[[str], str]) -> Iterator[Sequence[Value]]:
    """The headings, and then the rows."""
    table = study.table
    is_typed = table.columns == TYPED_COLUMNS and study.roles == TYPED_ROLES
    yield exported_header(study.outcomes) if is_typed else [*(as_text(c.name) for c in table.columns), *MARK_COLUMNS]
    settings, step = [_settings(study)], _CELLS_AT_ONCE // len(table.columns) + 1
    for start in range(0, len(table), step):
        progress.tell(start / len(table))
        for piece in table.between(start, start + step):
            columns = [_values(piece.column(each.id), each.kind, as_text) for each in table.columns]
            included, simulated = (np.where(each, "yes", "no").tolist() for each in (piece.included, piece.simulated))
            if is_typed:
                successes, trials, groups, notes = columns
                failures = [
                    n - k if isinstance(k, int) and isinstance(n, int) else ""
                    for k, n in zip(successes, trials, strict=True)
                ]
                yield from zip(successes, failures, trials, included, groups, notes, simulated, strict=True)
            else:
                yield from zip_longest(*columns, included, simulated, settings, fillvalue="")
                settings = []


def _values(cells: Cells, kind: Kind, as_text: Callable[[str], str]) -> list[Value]:
    def value(text: str) -> Value:
        if kind != "number" or not _NUMBER.fullmatch(text):
            return as_text(text)
        return Decimal(text) if "." in text else int(text)

    used, places = np.unique(cells.codes, return_inverse=True)
    values: list[Value] = np.array(list(map(value, cells.dictionary.texts[used].tolist())), object)[places].tolist()
    return values


def _settings(study: Study) -> str:
    """The kinds of the columns without a role are left out where a cell could not hold them."""
    settings = Settings(study.outcomes, study.roles, study.table.columns)
    if len(msgspec.json.encode(settings)) > _CELL_CHARACTERS:
        settings = replace(settings, columns=tuple(map(study.table.column, dict.fromkeys(study.roles.columns))))
    return msgspec.json.encode(settings).decode()
