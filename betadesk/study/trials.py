"""A sequence of rows of trials, with their totals."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from betadesk.core import MAX_TRIALS, Counts, Floats, Ints
from betadesk.refusal import Refusal
from betadesk.study.rows import Rows, Tally
from betadesk.study.table.caches import table_cache

MAX_GROUPS = 10_000
Totals = dict[str, tuple[int, int]]


class Trials:
    """Immutable, and held in the pieces of the table that it was read from, each of which keeps its own totals."""

    def __init__(self, *pieces: Rows, noun: str = "row") -> None:
        """`noun` is what the user would call one of these rows."""
        self.pieces, self.noun = pieces, noun
        self._size = sum(map(len, pieces))
        self.tally = Tally(*map(sum, zip(*(piece.tally for piece in pieces), strict=True)))
        if self.tally.trials > MAX_TRIALS:
            raise Refusal(f"That makes {self.tally.trials:,} trials. BetaDesk handles up to {MAX_TRIALS:,}.")
        self.counts = Counts(self.tally.successes, self.tally.trials)

    def __len__(self) -> int:
        return self._size

    def rows(self) -> Rows:
        """All in one piece. This copies them."""
        return Rows.join(self.pieces)

    @property
    def has_groups(self) -> bool:
        return bool(self.groups)

    @property
    def groups(self) -> Totals:
        """The successes and trials of each group, in order of first appearance. Rows without one come under ""."""
        return _totals_of(self)

    def of_group(self, name: str | None) -> "Trials":
        """None stands for all groups together."""
        return self if name is None else _group_trials(self, name)

    def running_totals(self) -> tuple[Ints, Ints]:
        """The successes and the trials after 0, 1, 2 … rows."""
        return _running_totals(self.pieces)


# These are kept here, where they are few, and not on the objects.
@table_cache(maxsize=2)
def _running_totals(pieces: tuple[Rows, ...]) -> tuple[Ints, Ints]:
    counts = [piece.counts() for piece in pieces]
    successes, trials = (np.concatenate([[0], *(each[side] for each in counts)]).cumsum() for side in (0, 1))
    return successes, trials


@table_cache(maxsize=4)
def _totals_of(trials: Trials) -> Totals:
    pieces = trials.pieces
    if not any(any(piece.group_names) for piece in pieces):
        return {}
    # The pieces of one import share their names, and are summed as arrays.
    by_names: dict[tuple[str, ...], list[Floats]] = {}
    for piece, start in zip(pieces, accumulate(map(len, pieces), initial=0), strict=False):
        by_names.setdefault(piece.group_names, []).append(piece.group_totals + np.array([[0], [0], [start]]))
    entries = []
    for names, parts in by_names.items():
        (successes, counted, _), first_rows = np.sum(parts, axis=0).tolist(), np.min(parts, axis=0)[2].tolist()
        entries += [entry for entry in zip(first_rows, names, successes, counted, strict=True) if entry[0] < np.inf]
    totals: Totals = {}
    for _, name, successes, counted in sorted(entries):
        earlier = totals.get(name, (0, 0))
        totals[name] = earlier[0] + int(successes), earlier[1] + int(counted)
    return totals if any(totals) else {}


@table_cache(maxsize=2)
def _group_trials(trials: Trials, name: str) -> Trials:
    return Trials(*(_group_rows(piece, name) for piece in trials.pieces))


@table_cache(maxsize=64)
def _group_rows(piece: Rows, name: str) -> Rows:
    own = piece[piece.is_in(name)]
    return replace(own, group_codes=np.broadcast_to(np.int32(0), len(own)), group_names=(name,))
