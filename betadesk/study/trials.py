"""The table of trials."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from weakref import ref

import numpy as np

from betadesk.core import MAX_TRIALS, Counts, Floats, Ints
from betadesk.refusal import Refusal
from betadesk.study.rows import Row, Rows, Tally

MAX_ROWS = 2_000_000
MAX_GROUPS = 10_000

Totals = dict[str, tuple[int, int]]

# Edits split pieces. Small neighbours are joined again, and large ones are cut so that a split is cheap to count.
_SMALL_PIECE = 256
_LARGE_PIECE = 65_536


class TrialTable:
    """An immutable sequence of rows, held in pieces that it shares with the table that it was edited from.

    So an edit takes about as long with a million rows as with ten, and undo can keep every earlier table.
    """

    def __init__(self, *pieces: Rows) -> None:
        self._pieces = tuple(_evened(pieces))
        self._base: ref[TrialTable] | None = None
        self._starts = (0, *accumulate(map(len, self._pieces)))
        self.tally = Tally(*map(sum, zip(*(piece.tally for piece in self._pieces), strict=True)))
        if len(self) > MAX_ROWS:
            raise Refusal(f"A table holds up to {MAX_ROWS:,} rows. A row can stand for a whole batch of trials.")
        if self.tally.trials > MAX_TRIALS:
            raise Refusal(f"That makes {self.tally.trials:,} trials. BetaDesk handles up to {MAX_TRIALS:,}.")
        self.counts = Counts(self.tally.successes, self.tally.trials)

    def __len__(self) -> int:
        return self._starts[-1]

    def row(self, index: int) -> Row:
        position = bisect_right(self._starts, index) - 1
        return self._pieces[position].row(index - self._starts[position])

    def rows(self) -> Rows:
        """The whole table in one piece. This copies it."""
        return Rows.join(self._pieces)

    @property
    def has_groups(self) -> bool:
        return bool(self.groups)

    @property
    def groups(self) -> Totals:
        """The successes and trials of each group, in order of first appearance. Rows without one come under ""."""
        return _totals_of(self)

    @property
    def has_real_rows(self) -> bool:
        return not all(piece.simulated.all() for piece in self._pieces)

    def counted_rows(self) -> tuple[Ints, Ints]:
        """The successes and the trials of each row, which are 0 for one that does not count."""
        successes, trials = map(np.diff, self.running_totals())
        return successes, trials

    def group_counts(self) -> tuple[Ints, Ints]:
        """The successes and the trials of each of `groups`."""
        successes, trials = np.array([*self.groups.values()], np.int64).reshape(-1, 2).T
        return successes, trials

    def of_group(self, name: str) -> "TrialTable":
        return _group_table(self, name)

    def rows_of_group(self, name: str) -> Ints:
        """Where the rows of `of_group` stand in this table."""
        return np.flatnonzero(np.concatenate([piece.is_in(name) for piece in self._pieces]))

    def running_totals(self) -> tuple[Ints, Ints]:
        """The successes and the trials after 0, 1, 2 … rows."""
        return _running_totals(self._pieces)

    def spliced(self, start: int, stop: int, *new: Rows) -> "TrialTable":
        """The table with rows `start` up to `stop` replaced by `new`."""
        return TrialTable(*self.between(0, start), *new, *self.between(stop, len(self)))

    def appended(self, *new: Rows) -> "TrialTable":
        table = TrialTable(*self._pieces, *new)
        table._base = ref(self)
        return table

    def extends(self, other: "TrialTable") -> bool:
        """Whether this table was made by appending rows to `other`."""
        return self._base is not None and self._base() is other

    def changed(self, spans: Iterable[range], change: Callable[[Rows], Rows]) -> "TrialTable":
        """The table with `change` applied once to every row in `spans`, which may overlap."""
        return TrialTable(*(change(piece) if inside else piece for piece, inside in self._split(spans)))

    def only(self, spans: Iterable[range]) -> "TrialTable":
        return TrialTable(*(piece for piece, inside in self._split(spans) if inside))

    def _split(self, spans: Iterable[range]) -> Iterator[tuple[Rows, bool]]:
        done = 0
        for span in (*sorted(spans, key=lambda span: span.start), range(len(self), len(self))):
            yield from ((piece, False) for piece in self.between(done, span.start))
            yield from ((piece, True) for piece in self.between(max(done, span.start), span.stop))
            done = max(done, span.stop)

    def between(self, start: int, stop: int) -> list[Rows]:
        """The pieces that make up rows `start` up to `stop`."""
        found = []
        for position in range(bisect_right(self._starts, start) - 1, len(self._pieces)):
            piece, offset = self._pieces[position], self._starts[position]
            if offset >= stop:
                break
            whole = start <= offset and offset + len(piece) <= stop
            found.append(piece if whole else piece[max(start - offset, 0) : stop - offset])
        return found


def _evened(pieces: Iterable[Rows]) -> list[Rows]:
    evened: list[Rows] = []
    for piece in filter(len, pieces):
        if len(piece) > _LARGE_PIECE:
            evened += (piece[start : start + _LARGE_PIECE] for start in range(0, len(piece), _LARGE_PIECE))
        elif evened and len(evened[-1]) + len(piece) <= _SMALL_PIECE:
            evened[-1] = Rows.join([evened[-1], piece])
        else:
            evened.append(piece)
    return evened


# These are kept here rather than on the tables, of which the undo history holds thousands.
@lru_cache(maxsize=2)
def _running_totals(pieces: tuple[Rows, ...]) -> tuple[Ints, Ints]:
    counted = [piece.counted() for piece in pieces]
    successes, trials = (
        np.concatenate(
            [[0], *(getattr(piece, name) * mask for piece, mask in zip(pieces, counted, strict=True))]
        ).cumsum()
        for name in ("successes", "trials")
    )
    return successes, trials


@lru_cache(maxsize=4)
def _totals_of(table: TrialTable) -> Totals:
    pieces = table.between(0, len(table))
    if not any(any(piece.group_names) for piece in pieces):
        return {}
    # The pieces of one import share their names, and are summed as arrays.
    by_names: dict[tuple[str, ...], list[Floats]] = {}
    for piece, start in zip(pieces, accumulate(map(len, pieces), initial=0), strict=False):
        by_names.setdefault(piece.group_names, []).append(piece.group_totals + np.array([[0], [0], [start]]))
    entries = []
    for names, parts in by_names.items():
        (successes, trials, _), first_rows = np.sum(parts, axis=0).tolist(), np.min(parts, axis=0)[2].tolist()
        entries += [entry for entry in zip(first_rows, names, successes, trials, strict=True) if entry[0] < np.inf]
    totals: Totals = {}
    for _, name, successes, trials in sorted(entries):
        earlier = totals.get(name, (0, 0))
        totals[name] = earlier[0] + int(successes), earlier[1] + int(trials)
    return totals if any(totals) else {}


@lru_cache(maxsize=2)
def _group_table(table: TrialTable, name: str) -> TrialTable:
    return TrialTable(*(_group_rows(piece, name) for piece in table.between(0, len(table))))


@lru_cache(maxsize=256)
def _group_rows(piece: Rows, name: str) -> Rows:
    return piece[piece.is_in(name)].in_group(name)
