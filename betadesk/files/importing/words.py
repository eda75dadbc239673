"""What the words in cells mean."""

import re
import unicodedata

from betadesk.files.importing.numerals import whole
from betadesk.findings.typed_numbers import readings
from betadesk.study.outcome_words import FAMILIES

_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\u200b\u200e\u200f\ufeff"))
# Totals in other words are found by their sums.
_TOTALS = (
    r"((grand|sub|overall)[ -]?)?(totals?|sum|summe|gesamt|insgesamt|totale|totaal|somme|suma|razem|overall|итого|всего"
    r"|合计|合計)"
)
_BARE_TOTAL = re.compile(rf"{_TOTALS}( ?\(.*\))?")
_TOTAL = re.compile(rf"(.+[ _-])?{_TOTALS}([ :_(-].+)?")
_EVERYTHING = re.compile(r"(all|both|combined|pooled)( .+)?")
_AVERAGE = re.compile(
    r"(\w+ )?(average|avg\.?|mean|median|mittelwert|durchschnitt|moyenne|promedio)( .+)?|\D+ (rate|%)"
)
_PERCENT = re.compile(r"(%|percent|percentage|per cent)( (of|within) .+)?")
_LONGEST_LABEL = 60


_OUTCOME_WORDS = {word for family in FAMILIES for word in family.words}


def tidy(cell: str) -> str:
    """The cell without stray spaces and invisible characters."""
    return " ".join(unicodedata.normalize("NFC", cell).translate(_INVISIBLE).split())


def key(cell: str) -> str:
    """One spelling for all the ways to write a value: "Yes " and "YES" give "yes", "1.0" and "1,0" give "1"."""
    if cell.isascii() and cell.isalnum() and (cell.isalpha() or (cell.isdigit() and cell[0] != "0")):
        return cell.lower()
    text = tidy(unicodedata.normalize("NFKC", cell)).casefold()
    values = readings(text)
    if len(values) == 1 and (value := whole(values.pop())) is not None:
        return str(value)
    return text


def is_outcome_word(word: str) -> bool:
    return word in _OUTCOME_WORDS


def _is_label(kind: re.Pattern[str], cell: str) -> bool:
    return len(cell) < _LONGEST_LABEL and bool(kind.fullmatch(cell.strip(" :*\xa0").casefold()))


def is_bare_total(cell: str) -> bool:
    return _is_label(_BARE_TOTAL, cell)


def is_total(cell: str) -> bool:
    """A label such as "Total" or "Total A"."""
    return _is_label(_TOTAL, cell)


def is_average(cell: str) -> bool:
    return _is_label(_AVERAGE, cell)


def is_percent_label(cell: str) -> bool:
    return _is_label(_PERCENT, cell)


def is_derived(cell: str) -> bool:
    """Whether a row with this label may be worked out from other rows."""
    return not cell.isdecimal() and any(_is_label(kind, cell) for kind in (_TOTAL, _EVERYTHING, _AVERAGE, _PERCENT))
