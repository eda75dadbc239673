"""The table of trials."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate

from betadesk.core import MAX_TRIALS, Counts
from betadesk.study.refusal import Refusal
from betadesk.study.rows import Row, Rows, Tally

MAX_ROWS = 2_000_000
MAX_GROUPS = 10_000

# Edits split pieces. Small neighbours are joined again, and large ones are cut so that a split is cheap to count.
_SMALL_PIECE = 256
_LARGE_PIECE = 65_536


class TrialTable:
    """An immutable sequence of rows, held in pieces that it shares with the table that it was edited from.

    So an edit takes about as long with a million rows as with ten, and undo can keep every earlier table.
    """

    def __init__(self, *pieces: Rows) -> None:
        self._pieces = tuple(_evened(pieces))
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

    @cached_property
    def groups(self) -> dict[str, Counts]:
        """The counts of each group, in order of first appearance. Rows without a group come under ""."""
        totals: dict[str, tuple[int, int]] = {}
        for piece in self._pieces:
            for name, (successes, trials) in piece.group_totals.items():
                earlier = totals.get(name, (0, 0))
                totals[name] = earlier[0] + successes, earlier[1] + trials
        return {name: Counts(*total) for name, total in totals.items()}

    def spliced(self, start: int, stop: int, *new: Rows) -> "TrialTable":
        """The table with rows `start` up to `stop` replaced by `new`."""
        return TrialTable(*self.between(0, start), *new, *self.between(stop, len(self)))

    def appended(self, *new: Rows) -> "TrialTable":
        return TrialTable(*self._pieces, *new)

    def changed(self, spans: Iterable[range], change: Callable[[Rows], Rows]) -> "TrialTable":
        """The table with `change` applied once to every row in `spans`, which may overlap."""
        pieces: list[Rows] = []
        done = 0
        for span in sorted(spans, key=lambda span: span.start):
            pieces += self.between(done, span.start)
            pieces += map(change, self.between(max(done, span.start), span.stop))
            done = max(done, span.stop)
        return TrialTable(*pieces, *self.between(done, len(self)))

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
