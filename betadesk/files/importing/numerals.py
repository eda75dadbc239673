"""Numbers as people write them, with either decimal mark."""

import re
from decimal import Decimal

DECIMAL_MARKS = (".", ",")

_PATTERNS = {
    mark: re.compile(
        rf"[+-]?(\d{{1,30}}|[1-9]\d{{0,2}}(?P<gap>[{other} '’])(\d\d(?P=gap))*\d{{3}}((?P=gap)\d{{3}}){{0,5}})"
        rf"([{mark}]\d{{0,30}})?(e[+-]?\d{{1,2}})?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, other in (".,", ",.")
}


def number(text: str, decimal_mark: str) -> Decimal | None:
    """The value of `text`, if it is a number under this decimal mark. The other mark may part thousands."""
    match = _PATTERNS[decimal_mark].fullmatch(text)
    if not match:
        return None
    return Decimal((text.replace(match["gap"], "") if match["gap"] else text).replace(",", "."))


def readings(text: str) -> set[Decimal]:
    """Every value that `text` can have: two for 1.000, none for a word."""
    return {value for mark in DECIMAL_MARKS if (value := number(text, mark)) is not None}


def is_count(text: str) -> bool:
    return text.isdecimal() or any(value >= 0 and value == int(value) for value in readings(text))
