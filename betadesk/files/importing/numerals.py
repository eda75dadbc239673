"""The numbers in a file's cells: counts and percentages."""

import re
from decimal import Decimal

from betadesk.findings.typed_numbers import readings

# Arithmetic in a spreadsheet or a script leaves a count such as 7.000000000000001.
_NOISE = Decimal("1e-13")
_WITH_SHARE = re.compile(r"(\d[\d.,'’ ]*?) ?\(\d[\d.,]* ?%?\)")
_SUPPRESSED = re.compile(r"[<≤>≥]=? ?\d+|\d+ ?(-|–|to) ?\d+|\*+")


def whole(value: Decimal) -> int | None:
    nearest = round(value)
    return nearest if abs(value - nearest) <= _NOISE * max(abs(nearest), 1) else None


def count_part(text: str) -> str:
    """The 30 in "30 (75%)", as papers print their counts."""
    return match[1] if text.endswith(")") and (match := _WITH_SHARE.fullmatch(text)) else text


def percent_part(text: str) -> str:
    """The 75 in "75 %" or "%75"."""
    return text.strip("% ")


def smallest_count(text: str) -> int | None:
    """1200 for "1,200", and 1 for "1.000". None for what can be no count."""
    if text.isdecimal() and len(text) < 20:
        return int(text)
    counts = (whole(value) for value in readings(count_part(text)) if value >= 0)
    return min((count for count in counts if count is not None), default=None)


def is_count(text: str) -> bool:
    return smallest_count(text) is not None


def is_suppressed(text: str) -> bool:
    """A bound, a range or a star that stands in place of a count."""
    return bool(_SUPPRESSED.fullmatch(text))


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(readings(percent_part(count_part(text))))
