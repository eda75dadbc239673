"""A finding's table as text for a spreadsheet."""

import csv
import io
import re

from betadesk.files.exported import guarded
from betadesk.findings.finding import Table

_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")


def delimited(table: Table, separator: str) -> str:
    text = io.StringIO()
    rows = (map(_kept_as_text, cells) for cells in (table.headings, *table.texts(precise=True)))
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _kept_as_text(cell: str) -> str:
    number = cell.replace("−", "-")
    return number if _NUMBER.fullmatch(number) else guarded(cell)
