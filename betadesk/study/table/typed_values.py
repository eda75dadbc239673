from collections.abc import Callable

import numpy as np

from betadesk.findings.typed_numbers import read_number
from betadesk.refusal import Refusal
from betadesk.study.table.cells import Dictionary, Kind


def _as_number(text: str) -> str:
    if text[0] == "0" and text[1:2].isdigit():
        raise Refusal(f"“{text}” starts with a 0, like a code and not like a number.")
    return text if text.isascii() and text.isdecimal() else repr(read_number(text)).removesuffix(".0")


def _as_date(text: str) -> str:
    if np.isnan(Dictionary([text]).seconds()[0]):
        raise Refusal("Type a date like 2027-01-31, or 2027-01-31 14:30.")
    return text


READERS: dict[Kind, Callable[[str], str]] = {"number": _as_number, "date": _as_date, "text": str}
"""From what is typed to what the table holds."""
