"""Finds rows that add up others by their sums, whatever they are called.

Sums also agree by chance. So a row is left out unasked only if its sums explain the whole table and its label is
unlike the others, and it is asked about only if chance is a poor explanation.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from math import prod
from typing import NamedTuple

import numpy as np

from betadesk.files.importing import names
from betadesk.files.importing.counting import Integers, Mask
from betadesk.files.importing.numerals import is_number
from betadesk.files.importing.source import Column
from betadesk.files.importing.totals import Totals, is_near
from betadesk.files.importing.words import is_outcome_word, key

_MOST_LEVELS = 4
# In longer tables, only a total of everything is looked for.
_MOST_ROWS = 50_000


class _Label(IntEnum):
    """How a row's label compares with those of the other rows."""

    RECURS = 0
    ALIKE = 1
    """Such as "Lot 3" after "Lot 2", or there are no labels."""
    NEW = 2
    STANDS_OUT = 3
    """Such as a blank or a word among dates."""


class _Match(NamedTuple):
    row: int
    span: range
    """The rows that it is the sum of."""


def unlabelled_totals(counts: Integers, rows: Mask, labels: Callable[[], list[Column]]) -> Totals:
    """`counts` has a line for each kind of count, and the sizes last. `labels` reads the other columns."""
    search = _Search(counts, rows & (counts[-1] > 0), labels)
    for _ in range(_MOST_LEVELS):
        if len(search.at) < 3 or search.grand_total() or len(search.at) > _MOST_ROWS or not search.subtotals():
            break
    if 3 < len(search.at) <= _MOST_ROWS and not any(search.found):
        search.closing_average()
        search.margin()
    return search.found


class _Search:
    """Positions are among the rows that are still in, whose numbers are `at`."""

    def __init__(self, counts: Integers, rows: Mask, labels: Callable[[], list[Column]]) -> None:
        self.at, self.counts = np.flatnonzero(rows), counts if rows.all() else counts[:, rows]
        self.found, self._labels = Totals([], []), labels

    def grand_total(self) -> bool:
        counts = self.counts
        row = int(np.argmax(counts[-1]))
        claimed, others = counts[:, [row]], len(self.at) - 1
        rest = counts.sum(axis=1, keepdims=True) - claimed
        if (claimed == rest).all():
            label = self._label([row])
            if others == 2 and label == _Label.RECURS:
                return False
            self._take([row], self._is_evident_sum([row], label))
        elif others > 2 and (mean := self._mean_beside(row, rest - claimed)) is not None:
            if self._label([row]) <= _Label.ALIKE:
                return False
            self._take([row, mean], self._is_evident_sum([row, mean], self._label([row, mean])))
        elif others > 2 and is_near(claimed, rest, 0.02)[0] and (label := self._label([row])) > _Label.ALIKE:
            # Sums that only nearly agree do so far more often by chance.
            towers = others > 4 and row in (0, others) and claimed[-1, 0] > 2 * np.delete(counts[-1], row).max()
            is_close = bool(towers and is_near(claimed, rest, 0.005)[0])
            self._take([row], is_close and self._is_evident_sum([row], label))
        else:
            return False
        return True

    def _mean_beside(self, total: int, surplus: Integers) -> int | None:
        """The row that is left over from a total, if it is the average of the rest."""
        if not (np.abs(surplus[:, 0] - self.counts[:, total] / (len(self.at) - 2)) <= 0.5).all():
            return None
        beside = [row for row in (total + 1, total - 1) if 0 <= row < len(self.at)]
        return next((row for row in beside if (self.counts[:, row] == surplus[:, 0]).all()), None)

    def subtotals(self) -> bool:
        matches = max(map(self._matches, (1, -1)), key=lambda found: sum(len(match.span) for match in found))
        if not matches:
            return False
        size, rows = len(self.at), [match.row for match in matches]
        chances = [self._chance(row, self.counts[-1, span.start : span.stop]) for row, span in matches]
        left = sorted(set(range(size)).difference(rows, *(match.span for match in matches)))
        if len(matches) > 1 and len(left) <= 0.4 * size and prod(chances) < 0.1:
            # The subtotal of a group of one row repeats that row.
            step = 1 if rows[0] > matches[0].span.start else -1
            rows += [
                row for row in left if row - step in left and self._is_mean(row, range(row - step, row - step + 1))
            ]
            if (label := self._label(rows)) > _Label.ALIKE or prod(chances) < 0.001:
                self._take(rows, label == _Label.STANDS_OUT or (self._is_new(label) and prod(chances) < 0.002))
                return True
        unlikely = [row for row, chance in zip(rows, chances, strict=False) if chance * size < 0.1][:20]
        self._take(unlikely := [row for row in unlikely if self._label([row]) > _Label.ALIKE], is_evident=False)
        return bool(unlikely)

    def closing_average(self) -> None:
        last = len(self.at) - 1
        if self._is_mean(last, range(last)):
            least = _Label.NEW if self.counts[-1].std() >= 5 else _Label.STANDS_OUT
            self._take([last] if self._label([last]) >= least else [], is_evident=False)

    def margin(self) -> None:
        """Rows such as "Both sexes" that lie among the others, and together count everything again."""
        for column in self._labels():
            codes = column.codes[self.at]
            sums = np.array([np.bincount(codes, line) for line in self.counts])
            is_half = (2 * sums == self.counts.sum(axis=1, keepdims=True)).all(axis=0)
            if np.count_nonzero(sums[-1]) > 2 and is_half.any() and not is_number(column.cells[np.argmax(is_half)]):
                self._take(np.flatnonzero(codes == np.argmax(is_half)).tolist(), is_evident=False)
                return

    def _take(self, rows: list[int], is_evident: bool) -> None:
        (self.found.evident if is_evident else self.found.doubtful).extend(self.at[rows].tolist())
        self.at, self.counts = np.delete(self.at, rows), np.delete(self.counts, rows, axis=1)

    def _is_new(self, label: _Label) -> bool:
        """And backed by more than one kind of count: one that agrees says little."""
        return label == _Label.NEW and len(self.counts) > 1

    def _is_evident_sum(self, rows: list[int], label: _Label) -> bool:
        """Whether the first of these rows, which is the sum of all others, can hardly be a batch like them."""
        if label != _Label.STANDS_OUT and not self._is_new(label):
            return False
        row, sizes = rows[0], np.delete(self.counts[-1], rows)
        size, is_at_an_end = self.counts[-1, row], min(rows) == 0 or max(rows) == len(self.at) - 1
        are_equal = len(sizes) > 2 and np.ptp(sizes) == 0 and self.counts[0, row] > 2
        if size > 5 * sizes.max() or (are_equal and is_at_an_end):
            return True
        if label == _Label.STANDS_OUT and is_at_an_end:
            is_pair_of_batches = len(sizes) == 2 and len(self.counts) > 1
            return len(sizes) > 3 or self._chance(row, sizes) < (0.03 if is_pair_of_batches else 0.15)
        # Among batches of very different sizes, one of 200 may well have been planned.
        if len(str(size).rstrip("0")) == 1 and sizes.max() > 3 * sizes.min():
            return False
        return (is_at_an_end and len(sizes) > 5) or self._chance(row, sizes) < (0.03 if is_at_an_end else 0.005)

    def _is_mean(self, row: int, span: range) -> bool:
        return bool((np.abs(self.counts[:, row] - self.counts[:, span.start : span.stop].mean(axis=1)) <= 0.5).all())

    def _chance(self, row: int, sizes: Integers) -> float:
        """Roughly how likely such a match is among real batches: round sizes and small counts agree easily."""
        size = self.counts[-1, row]
        spreads = np.sqrt(self.counts[:-1, row] * np.maximum(1 - self.counts[:-1, row] / size, 0))
        return float(np.gcd.reduce(sizes) / sizes.mean() / (1 + 2.5 * spreads.max(initial=0)))

    def _matches(self, step: int) -> list[_Match]:
        """The rows that are the sum of the two or more just above them, or with a `step` of -1 just below."""
        counts, size = self.counts[:, ::step], len(self.at)
        before = np.cumsum(counts, axis=1) - counts
        starts = np.searchsorted(before[-1], before[-1] - counts[-1])
        agrees = (before - before[:, starts] == counts).all(axis=0) & (np.arange(size) - starts > 1)
        found, free = [], 0
        for row, start in zip(np.flatnonzero(agrees).tolist(), starts[agrees].tolist(), strict=True):
            if start >= free:
                free = row + 1
                mirrored = _Match(size - free, range(size - row, size - start))
                found.append(_Match(row, range(start, row)) if step == 1 else mirrored)
        return found

    def _label(self, rows: list[int]) -> _Label:
        """The least remarkable among these rows, each taken by its most remarkable cell."""
        others, best = np.delete(self.at, rows), [_Label.RECURS if self._labels() else _Label.ALIKE] * len(rows)
        for column in self._labels():
            seen = {key(column.cells[code]) for code in np.unique(column.codes[others])[:_MOST_ROWS].tolist()}
            shapes = set(map(_shape, seen))
            cells = [key(column.cell(row)) for row in self.at[rows].tolist()]
            best = [max(so_far, _compared(cell, seen, shapes)) for so_far, cell in zip(best, cells, strict=True)]
        return min(best)


def _compared(cell: str, seen: set[str], shapes: set[str]) -> _Label:
    if cell in seen:
        return _Label.RECURS
    # A control group is often as large as all the others together.
    if is_number(cell) or _shape(cell) in shapes or names.suggests(cell, names.CONTROL) or seen == {""}:
        return _Label.ALIKE
    return _Label.STANDS_OUT if not cell or (len(shapes) == 1 < len(seen) and shapes != {"a"}) else _Label.NEW


def _shape(word: str) -> str:
    """The label without what numbers it."""
    if is_outcome_word(word) and len(word) > 1:
        return "outcome"
    return "9" if is_number(word) else re.sub(r"\d+", "9", re.sub(r"(?<![^\W\d])[a-z](?![^\W\d])", "a", word))
