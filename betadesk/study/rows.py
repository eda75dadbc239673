"""Rows of trials as numpy columns: what the table's rows mean under its roles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

BLANK = -1
"""Stands for a count that has not been entered yet."""
UNREADABLE = -2
"""Stands for the successes of a row that has no meaning, such as 73 of 25."""


class Tally(NamedTuple):
    """The totals of the rows that count, and how many rows there are of each kind."""

    successes: int = 0
    trials: int = 0
    pending: int = 0
    counted: int = 0
    simulated: int = 0
    unreadable: int = 0
    unticked: int = 0
    filtered: int = 0


_COLUMNS = ("successes", "trials", "included", "filtered", "group_codes", "simulated")


@dataclass(frozen=True, eq=False)
class Rows:
    """Columns of equal length, never written to. A group code indexes `group_names`, where "" means no group.

    A row is `included` if it is ticked and has not been `filtered` out.
    """

    successes: NDArray[np.int64]
    trials: NDArray[np.int64]
    included: NDArray[np.bool_]
    filtered: NDArray[np.bool_]
    group_codes: NDArray[np.int32]
    simulated: NDArray[np.bool_]
    group_names: tuple[str, ...] = ("",)

    @classmethod
    def join(cls, pieces: Sequence["Rows"]) -> "Rows":
        if len(pieces) < 2:
            kinds = np.int64, np.int64, bool, bool, np.int32, bool
            return (
                pieces[0]
                if pieces
                else cls(
                    **{name: np.zeros(0, kind) for name, kind in zip(_COLUMNS, kinds, strict=True)}, group_names=("",)
                )
            )
        codes: dict[str, int] = {}
        recodings = {
            names: np.array([codes.setdefault(name, len(codes)) for name in names], np.int32)
            for names in dict.fromkeys(piece.group_names for piece in pieces)
        }
        columns = {name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in _COLUMNS}
        if len(recodings) > 1:
            columns["group_codes"] = np.concatenate([recodings[each.group_names][each.group_codes] for each in pieces])
        return cls(**columns, group_names=tuple(codes))

    def __len__(self) -> int:
        return len(self.successes)

    def __getitem__(self, which: slice | NDArray[Any]) -> "Rows":
        return replace(self, **{name: getattr(self, name)[which] for name in _COLUMNS})

    def is_in(self, group: str) -> NDArray[np.bool_]:
        return np.equal(self.group_codes, self.group_names.index(group) if group in self.group_names else -1)

    def counted(self) -> NDArray[np.bool_]:
        """Which rows enter the results: those that are included and complete."""
        return self.included & (np.minimum(self.successes, self.trials) > BLANK)

    def counts(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The successes and the trials, which are 0 for a row that does not count."""
        counted = self.counted()
        return self.successes * counted, self.trials * counted

    @property
    def tally(self) -> Tally:
        # functools.cached_property would hold one lock for all rows, and so stall the window behind a worker.
        if "tally" not in self.__dict__:
            self.__dict__["tally"] = self._tally()
        tally: Tally = self.__dict__["tally"]
        return tally

    def _tally(self) -> Tally:
        (successes, trials), counted = self.counts(), self.counted()
        unreadable = self.included & (self.successes == UNREADABLE)
        kinds = self.included & ~counted & ~unreadable, trials, self.simulated & counted, unreadable
        rows = map(np.count_nonzero, (*kinds, ~(self.included | self.filtered), self.filtered))
        return Tally(int(successes.sum()), int(trials.sum()), *map(int, rows))

    @property
    def group_totals(self) -> NDArray[np.float64]:
        """Three numbers for each of `group_names`: its successes, its trials, and its first row or else infinity.

        A group whose rows are all filtered out has none. Floats are exact here: the limit on trials is far below 2⁵³.
        """
        if "group_totals" not in self.__dict__:
            size, kept = len(self.group_names), np.flatnonzero(~self.filtered)
            first_rows = np.full(size, np.inf)
            np.minimum.at(first_rows, self.group_codes[kept], kept.astype(float))
            sums = (np.bincount(self.group_codes, column, size) for column in self.counts())
            self.__dict__["group_totals"] = np.array([*sums, first_rows])
        totals: NDArray[np.float64] = self.__dict__["group_totals"]
        return totals
