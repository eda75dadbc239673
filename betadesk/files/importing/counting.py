"""Turns columns of counts into numbers, and finds the rows that cannot be trials."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from betadesk.core import MAX_TRIALS
from betadesk.files.importing.mapping import Mapping, Undecided
from betadesk.files.importing.numerals import DECIMAL_MARKS, number, readings
from betadesk.files.importing.source import Column, Scan, Source
from betadesk.files.importing.words import key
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
        value = int(word) if word.isdecimal() and len(word) < 20 else number(word, mark)
        return int(value) if value is not None and 0 <= value <= MAX_TRIALS and value == int(value) else NOT_A_COUNT

    return column.mapped(count, np.int64)


def _decimal_mark(source: Source, column: Column, mapping: Mapping) -> str:
    """The decimal mark, as far as it matters: is 1.000 one or a thousand?"""
    marked = [cell for cell in column.cells if "." in cell or "," in cell]
    doubtful = next((cell for cell in marked if len(readings(key(cell))) > 1), None)
    if doubtful is None:
        return "."
    numbers = [text for cell in marked if readings(text := cell.strip())]
    possible = [mark for mark in DECIMAL_MARKS if all(number(text, mark) is not None for text in numbers)]
    if len(possible) == 1:
        return possible[0]
    # Fixed decimals would mark every number in the column. Files with semicolons come from lands of decimal commas.
    separator, if_thousands = source.grid.separator, "." if "," in doubtful else ","
    is_customary = if_thousands == ("," if separator == ";" else ".")
    if possible and is_customary and (separator == "," or any(cell.strip().isdecimal() for cell in column.cells)):
        return if_thousands
    found = source.first_of(column, column.codes == column.cells.index(doubtful))
    small, large = sorted(readings(key(doubtful)))
    raise Undecided(
        f"{found}, which could be {float(small):g} or "
        f"{large}. Say which mark is the decimal one, or write the counts without marks.",
        replace(mapping, decimal_mark="." if if_thousands == "." else ","),
    )


def batches_of(source: Source, scan: Scan, mapping: Mapping) -> Batches:
    """The rows of a layout with two or three of successes, failures and trials."""
    successes, failures, trials = (
        counts_of(source, scan.columns[name], mapping) if name else None
        for name in (mapping.successes, mapping.failures, mapping.trials)
    )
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
    columns = [scan.columns[name] for name in ([mapping.weight] if mapping.weight else mapping.count_columns)]
    cells = [column.cell(row).strip() for column in columns]
    if faulty := [column for column in columns if counts_of(source, column, mapping)[row] == NOT_A_COUNT]:
        cause = f"{faulty[0].cited(row)} is not a whole number from 0 to {MAX_TRIALS:,}"
    elif len(cells) == 3:
        cause = "{} successes and {} failures do not make {} trials".format(*cells)
    else:
        cause = f"{cells[0]} of {cells[1]} is more {'successes' if mapping.successes else 'failures'} than trials"
    return Undecided(
        f"Row {source.row_number(row)} is impossible: {cause}. "
        + (f"Correct or leave out the {count:,} impossible rows." if count > 1 else "Correct it or leave it out."),
        replace(mapping, skip_impossible=True),
    )


def total_rows(scan: Scan, batches: Batches) -> list[int]:
    """The rows that only add up others. "Total" may also name a real group, so inside the table the sums must agree."""
    complete = scan.is_data & batches.complete()
    if np.count_nonzero(scan.is_data) < 2:
        return []
    last = len(scan.is_data) - 1 - int(np.argmax(scan.is_data[::-1]))
    if scan.totals == [last]:
        return scan.totals
    is_unlabelled = not scan.totals and scan.last_row and key(scan.last_row[0]) in ("", "all") and complete.sum() > 2
    suspects = [last] if is_unlabelled else scan.totals
    if not suspects:
        return []
    counts = np.stack([batches.successes, batches.trials]) * complete
    claimed = counts[:, suspects].sum(axis=1)
    rest = counts.sum(axis=1) - claimed
    # Subtotals and a grand total together count everything twice.
    return suspects if rest.any() and any((claimed == times * rest).all() for times in (1, 2)) else []


def increments(batches: Batches, rows: Mask, groups: NDArray[np.int32]) -> Batches:
    """Running totals as what each row adds within its group. A row at which a total falls is impossible."""
    order = np.flatnonzero(rows & batches.complete())
    order = order[np.argsort(groups[order], kind="stable")]
    continues = groups[order][1:] == groups[order][:-1]
    successes, trials = batches.successes.copy(), batches.trials.copy()
    for counts in (successes, trials):
        counts[order[1:]] -= counts[order[:-1]] * continues
    falls = np.zeros(len(rows), bool)
    falls[order] = (successes[order] < 0) | (successes[order] > trials[order])
    return Batches(successes, trials, falls)
