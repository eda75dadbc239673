"""Tells whether a column holds numbers, dates or text, and spells its cells as the table holds them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from betadesk.core import progress
from betadesk.files.importing import dates
from betadesk.files.importing.coder import MOST_SPELLINGS
from betadesk.files.importing.mapping import Mapping
from betadesk.files.importing.source import Column, usual
from betadesk.files.importing.words import tidy
from betadesk.findings.typed_numbers import DECIMAL_MARKS, exact_number, readings
from betadesk.study.outcome_words import MISSING
from betadesk.study.table.cells import TEXT, Cells, Dictionary, Kind, Texts

_SAMPLE, _BLOCK = 1000, 20_000
_CODE = re.compile(r"0\d+|\d{16,}|\+\d{7,}")
_EMPTY_DECIMALS = re.compile(r"(?<=\d)\.00?$")
# These go by a whole block of cells, each on a line.
_PLAIN_NUMBERS = {mark: re.compile(rf"(?:-?+(?:[1-9][0-9]{{0,14}}+|0)(?:[{mark}][0-9]++)?+\n|\n)*+") for mark in ".,"}
_IN_ASCII = str.maketrans("−\xa0\u202f０１２３４５６７８９．，－", "-  0123456789.,-")
_ZEROED = bytes.maketrans(b"123456789T", b"000000000 ")
_ISO_SHAPES = b"0000-00-00 00:00:00\n", b"0000-00-00 00:00\n", b"0000-00-00\n"


class Typed(NamedTuple):
    kind: Kind
    cells: Cells
    doubtful_date: str = ""
    """A cell of a column that stays text because the day could come first or the month."""


class _HasCodes(Exception):
    """Digits such as 007 are a name."""


def typed(column: Column, separator: str, mapping: Mapping, as_numbers: bool = False) -> Typed:
    """A few odd cells among numbers or dates stay as they are. `column` has no texts that are not in use."""
    spread = column.texts[:: len(column.texts) // _SAMPLE + 1].tolist()
    sample = [text for cell in spread if (text := cell.strip()).casefold() not in MISSING]
    numbers = [text for text in map(_in_ascii, sample) if readings(text)]
    is_numeric = as_numbers or len(numbers) >= 0.9 * len(sample) > 0
    if is_numeric and (mark := _decimal_mark(numbers, separator, mapping)):
        try:
            cells = _converted(column, partial(_numbers, mark=mark, codes_too=as_numbers))
            return Typed("number", _without_empty_decimals(cells))
        except _HasCodes:
            pass
    orders = dates.possible_orders(sample) if sample and not is_numeric else []
    if len(orders) > 1 and len(spread) < len(column.texts) <= MOST_SPELLINGS:
        orders = dates.possible_orders([text for cell in column.cells if (text := cell.strip())]) or orders
    if len(orders) == 1 or (orders and mapping.day_first is not None):
        read = dates.reader(orders[0] if len(orders) == 1 else bool(mapping.day_first))
        return Typed("date", _converted(column, lambda texts: _dates(texts, read)))
    doubtful = (text for text in sample if dates.reader(True)(text) != dates.reader(False)(text))
    return Typed("text", as_text(column), next(doubtful, sample[0]) if orders else "")


def spelling_key(cell: str) -> str:
    """The same for all spellings of a name. In short codes, such as the genotypes AA and Aa, case is the meaning."""
    if cell.isascii() and cell.isalnum():
        return cell if len(cell) < 3 else cell.lower()
    name = tidy(cell)
    return name if len(name) < 3 else unicodedata.normalize("NFKC", name).casefold()


def as_text(column: Column) -> Cells:
    """A name that is spelled in several ways gets the commonest."""
    if len(column.texts) > MOST_SPELLINGS:
        return _converted(column, lambda texts: list(map(str.strip, texts)))
    keys = list(map(spelling_key, column.cells))
    ways: dict[str, Counter[str]] = {key: Counter() for key, count in Counter(keys).items() if count > 1}
    if ways:
        for key, cell, count in zip(keys, column.cells, np.bincount(column.codes).tolist(), strict=False):
            if key in ways:
                ways[key][tidy(cell)] += count
    texts = [usual(ways[key]) if ways.get(key) else cell.strip() for key, cell in zip(keys, column.cells, strict=True)]
    return Cells(Dictionary(texts), column.codes)


def _converted(column: Column, convert: Callable[[list[str]], list[str]]) -> Cells:
    texts: Texts | None = None
    for start in range(0, len(column.texts), _BLOCK):
        progress.tell(1)
        block = column.texts[start : start + _BLOCK].tolist()
        converted = convert(block)
        if texts is None and converted != block:
            texts = np.empty(len(column.texts), TEXT)
            texts[:start] = column.texts[:start]
        if texts is not None:
            texts[start : start + _BLOCK] = converted
    return Cells(Dictionary(column.texts if texts is None else texts), column.codes)


def _in_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_IN_ASCII)


def _decimal_mark(numbers: list[str], separator: str, mapping: Mapping) -> str | None:
    """None if nothing says whether 1,250 is more than a thousand."""
    fits = {mark: sum(exact_number(text, mark) is not None for text in numbers) for mark in DECIMAL_MARKS}
    doubtful = next((text for text in numbers if len(readings(text)) > 1), None)
    if fits["."] != fits[","] or not doubtful:
        return max(fits, key=fits.__getitem__)
    if mapping.decimal_mark or separator in ("", ","):
        return mapping.decimal_mark or "."
    # Fixed decimals would mark every number. Files with semicolons come from lands of decimal commas.
    has_plain = any(text.isdecimal() for text in numbers)
    if separator == ";":
        return "," if "," in doubtful or has_plain else "."
    return "." if "." in doubtful or has_plain else None


def _numbers(texts: list[str], mark: str, codes_too: bool) -> list[str]:
    lines = "\n".join(texts) + "\n"
    if lines.count("\n") == len(texts) and _PLAIN_NUMBERS[mark].fullmatch(lines):
        return texts if mark == "." else lines.replace(",", ".").split("\n")[:-1]

    def number(cell: str) -> str:
        text = _in_ascii(cell.strip())
        if _CODE.fullmatch(text) and not codes_too:
            raise _HasCodes
        if (value := exact_number(text, mark)) is None:
            value = next(iter(readings(text)), None)
        return _unless_missing(cell) if value is None else f"{value:f}"

    is_plain = _PLAIN_NUMBERS[mark].fullmatch
    return [text.replace(",", ".") if is_plain(text + "\n") else number(text) for text in texts]


def _without_empty_decimals(cells: Cells) -> Cells:
    """Scripts write the codes 1 and 0 as 1.0 and 0.0. Among very many measurements that does not matter."""
    texts = cells.dictionary.texts.tolist() if len(cells.dictionary.texts) <= MOST_SPELLINGS else []
    whole = [_EMPTY_DECIMALS.sub("", text) for text in texts]
    return cells if whole == texts else Cells(Dictionary(whole), cells.codes)


def _dates(texts: list[str], read: Callable[[str], str | None]) -> list[str]:
    shapes = ("\n".join(filter(None, texts)) + "\n").encode().translate(_ZEROED)
    if any(shapes.count(shape) * len(shape) == len(shapes) for shape in _ISO_SHAPES):
        return texts
    return [read(text.strip()) or _unless_missing(text) for text in texts]


def _unless_missing(cell: str) -> str:
    return "" if cell.strip().casefold() in MISSING else cell.strip()
