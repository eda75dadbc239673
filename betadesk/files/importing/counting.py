"""Turns columns of counts into numbers, and finds the rows that cannot be trials."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from betadesk.core import MAX_TRIALS
from betadesk.files.importing.mapping import Mapping, Undecided
from betadesk.files.importing.numerals import count_part, whole
from betadesk.files.importing.source import Column, Scan, Source
from betadesk.files.importing.words import key
from betadesk.findings.typed_numbers import DECIMAL_MARKS, exact_number, readings
from betadesk.study.rows import BLANK

NOT_A_COUNT = -2

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Batches(NamedTuple):
    successes: Integers
    trials: Integers
    impossible: Mask

    def complete(self) -> Mask:
        return (self.successes >= 0) & (self.trials >= 0) & ~self.impossible


def counts_of(source: Source, column: Column, mapping: Mapping) -> Integers:
    """Each row's count, or BLANK, or NOT_A_COUNT."""
    missing = mapping.missing_words
    mark = mapping.decimal_mark or _decimal_mark(source, column, mapping)

    def count(cell: str) -> int:
        word = key(cell)
        if word in missing:
            return BLANK
        if word.isdecimal() and len(word) < 20:
            value: int | None = int(word)
        else:
            value = None if (number := exact_number(count_part(word), mark)) is None else whole(number)
        return value if value is not None and 0 <= value <= MAX_TRIALS else NOT_A_COUNT

    return column.mapped(count, np.int64)


def _decimal_mark(source: Source, column: Column, mapping: Mapping) -> str:
    """The decimal mark, as far as it matters: is 1.000 one or a thousand?"""
    marked = {
        count_part(key(cell)) if ")" in cell else cell: cell for cell in column.cells if "." in cell or "," in cell
    }
    doubtful = next((cell for cell in marked if len(readings(key(cell))) > 1), None)
    if doubtful is None:
        return "."
    numbers = [text for cell in marked if readings(text := cell.strip())]
    possible = [mark for mark in DECIMAL_MARKS if all(exact_number(text, mark) is not None for text in numbers)]
    if len(possible) == 1:
        return possible[0]
    # Fixed decimals would mark every number in the column. Files with semicolons come from lands of decimal commas.
    separator, if_thousands = source.grid.separator, "." if "," in doubtful else ","
    is_customary = if_thousands == ("," if separator == ";" else ".")
    if possible and is_customary and (separator == "," or any(cell.strip().isdecimal() for cell in column.cells)):
        return if_thousands
    found = source.first_of(column, column.codes == column.cells.index(marked[doubtful]))
    small, large = sorted(readings(key(doubtful)))
    raise Undecided(
        f"{found}, which could be {float(small):g} or "
        f"{large}. Say which mark is the decimal one, or write the counts without marks.",
        replace(mapping, decimal_mark="." if if_thousands == "." else ","),
    )


def batches_of(successes: Integers | None, failures: Integers | None, trials: Integers | None) -> Batches:
    """The rows of a layout with two or three of these."""
    given = [counts for counts in (successes, failures, trials) if counts is not None]
    impossible = np.logical_or.reduce([counts == NOT_A_COUNT for counts in given])
    known = (given[0] >= 0) & (given[1] >= 0)
    if trials is None:
        return Batches(given[0], np.where(known, given[0] + given[1], BLANK), impossible)
    impossible |= (trials >= 0) & (given[0] > trials)
    if successes is None:
        return Batches(np.where(known, trials - given[0], BLANK), trials, impossible)
    if failures is not None:
        impossible |= known & (trials >= 0) & (successes + failures != trials)
    return Batches(successes, trials, impossible)


def impossible_row(source: Source, scan: Scan, rows: Mask, mapping: Mapping) -> Undecided:
    row, count = int(np.argmax(rows)), np.count_nonzero(rows)
    columns = [scan.columns[name] for name in mapping.frequency_columns or mapping.count_columns]
    cells = [column.cell(row).strip() for column in columns]
    counted = columns[1:] if mapping.per and mapping.count_columns else columns
    if faulty := [column for column in counted if counts_of(source, column, mapping)[row] == NOT_A_COUNT]:
        cause = f"{faulty[0].cited(row)} is not a whole number from 0 to {MAX_TRIALS:,}"
    elif mapping.frequency_columns:
        cause = "it counts more trials than there are in all"
    elif mapping.per:
        cause = f"no whole number out of {cells[-1]} gives {columns[0].cited(row)}"
    elif len(cells) == 3:
        cause = "{} successes and {} failures do not make {} trials".format(*cells)
    else:
        cause = f"{cells[0]} of {cells[1]} is more {'successes' if mapping.successes else 'failures'} than trials"
    return Undecided(
        f"Row {source.row_number(row)} is impossible: {cause}. "
        + (f"Correct or leave out the {count:,} impossible rows." if count > 1 else "Correct it or leave it out."),
        replace(mapping, skip_impossible=True),
    )
