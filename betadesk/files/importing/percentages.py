"""Works out counts from a column of percentages or proportions and the numbers of trials."""

import re

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing import names
from betadesk.files.importing.counting import NOT_A_COUNT, Integers, Mask
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.numerals import is_count, percent_part
from betadesk.files.importing.source import Column, Source
from betadesk.files.importing.words import key
from betadesk.findings.typed_numbers import readings
from betadesk.study.rows import BLANK

_ROWS_TO_LOOK_AT = 1000


def holds_shares(column: Column) -> bool:
    cells = [cell.strip() for cell in column.cells[:_ROWS_TO_LOOK_AT]]
    if any(cell.endswith(")") for cell in cells):
        return False
    return names.is_share(column.name) or 2 * sum("%" in cell for cell in cells) > len(cells)


def scale_of(source: Source, column: Column, trials: Integers, rows: Mask, mapping: Mapping) -> int:
    """What the column's numbers are out of: 100 for percentages, 1 for proportions, and 0 if they are counts."""
    if mapping.per is not None:
        return mapping.per
    if not holds_shares(column):
        words = [word for cell in column.cells[:_ROWS_TO_LOOK_AT] if readings(word := key(cell))]
        largest = max((min(readings(word)) for word in words), default=0)
        if largest > 100 or 2 * sum(not is_count(word) for word in words) <= len(words):
            return 0
        raise Undecided(
            f"Column {quoted(column.name)} holds fractions, so it cannot count trials. Say whether they are "
            "percentages or proportions.",
            replace(mapping, per=100 if largest > 1 else 1),
        )
    if stated := re.search(r"per[ _]?(1[0,. ]*0)", column.name, re.IGNORECASE):
        return int(re.sub(r"\D", "", stated[1]))
    values, _ = _values(column, mapping)
    if any("%" in cell for cell in column.cells) or (values[rows] > 1).any():
        return 100
    # A spreadsheet stores 80% as 0.8, and a column called "Defect %" may well hold 0.8 for 0.8%.
    fitting = [per for per in (1, 100) if not (counts_from(column, trials, per, mapping)[rows] == NOT_A_COUNT).any()]
    if len(fitting) == 1 or not (names.is_percentage(column.name) and (values[rows] > 0).any()):
        return (fitting or [1])[0]
    example = values[rows & (values > 0)][0]
    raise Undecided(
        f"In column {quoted(column.name)}, {example:g} could mean {example:g}% or {100 * example:g}%. Say whether it "
        "holds percentages or proportions.",
        replace(mapping, per=1 if source.sheet else 100),
    )


def counts_from(column: Column, trials: Integers, per: int, mapping: Mapping) -> Integers:
    """The nearest whole numbers, or NOT_A_COUNT where none would be written as that share of the trials."""
    values, last_digits = _values(column, mapping)
    exact = values * trials / per
    counts = np.rint(exact)
    # The slack is a whole unit of the last digit, since some people cut digits off instead of rounding.
    fits = (np.abs(counts - exact) < last_digits * trials / per + 1e-6) & (values >= 0) & (values <= per)
    is_blank = np.isnan(values) | (trials < 0)
    return np.where(is_blank, BLANK, np.where(fits, counts, NOT_A_COUNT)).astype(np.int64)


def _values(column: Column, mapping: Mapping) -> tuple[np.ndarray, np.ndarray]:
    """Each number with the unit of its last digit. NaN is missing, and -1 is no number."""
    missing = mapping.missing_words

    def read(cell: str) -> tuple[float, float]:
        if key(cell) in missing:
            return np.nan, 0
        if not (found := readings(percent_part(key(cell)))):
            return -1, 0
        value = min(found)
        return float(value), 10.0 ** int(value.as_tuple().exponent)

    values, last_digits = np.array(list(map(read, column.cells)), float).reshape(-1, 2)[column.codes].T
    return values, last_digits
