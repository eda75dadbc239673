"""Rows of trials as numpy columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

BLANK = -1
"""Stands for a count that has not been entered yet."""


class Row(NamedTuple):
    """`successes` in `trials`. With a blank in either the row is missing, and counts for nothing."""

    successes: int = BLANK
    trials: int = 1
    included: bool = True
    note: str = ""
    group: str = ""
    simulated: bool = False


class Tally(NamedTuple):
    """Totals of the ticked rows, and how many rows are missing, unticked, counted but simulated, and counted."""

    successes: int = 0
    trials: int = 0
    missing: int = 0
    unticked: int = 0
    simulated: int = 0
    counted: int = 0


_COLUMNS = ("successes", "trials", "included", "notes", "group_codes", "simulated")


@dataclass(frozen=True, eq=False)
class Rows:
    """Columns of equal length, never written to. A group code indexes `group_names`, where "" means no group."""

    successes: NDArray[np.int64]
    trials: NDArray[np.int64]
    included: NDArray[np.bool_]
    notes: NDArray[np.object_]
    group_codes: NDArray[np.int32]
    simulated: NDArray[np.bool_]
    group_names: tuple[str, ...] = ("",)

    @classmethod
    def from_counts(cls, successes: ArrayLike, trials: ArrayLike = 1, **others: Any) -> "Rows":
        """Ticked rows without notes or groups, except for the fields given in `others`."""
        column = np.asarray(successes, dtype=np.int64)

        def constant(value: ArrayLike, kind: type) -> NDArray[Any]:
            # A column of one repeated value takes no memory.
            return np.broadcast_to(np.asarray(value, dtype=kind), column.shape)

        plain = cls(
            successes=column,
            trials=constant(trials, np.int64),
            included=constant(True, bool),
            notes=constant("", object),
            group_codes=constant(0, np.int32),
            simulated=constant(False, bool),
        )
        return replace(plain, **others)

    @classmethod
    def of(cls, *rows: Row) -> "Rows":
        codes = {"": 0}
        return cls(
            np.array([row.successes for row in rows], np.int64),
            np.array([row.trials for row in rows], np.int64),
            np.array([row.included for row in rows], bool),
            np.array([row.note for row in rows], object),
            np.array([codes.setdefault(row.group, len(codes)) for row in rows], np.int32),
            np.array([row.simulated for row in rows], bool),
            tuple(codes),
        )

    @classmethod
    def join(cls, pieces: Sequence["Rows"]) -> "Rows":
        if len(pieces) < 2:
            return pieces[0] if pieces else cls.of()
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

    def row(self, index: int) -> Row:
        return Row(
            self.successes.item(index),
            self.trials.item(index),
            self.included.item(index),
            self.notes.item(index),
            self.group_names[self.group_codes.item(index)],
            self.simulated.item(index),
        )

    def filled(self, **values: Any) -> "Rows":
        """These rows with each named column set to one value throughout."""
        columns: dict[str, Any] = {
            name: np.broadcast_to(np.asarray(value, getattr(self, name).dtype), len(self))
            for name, value in values.items()
        }
        return replace(self, **columns)

    def in_group(self, name: str) -> "Rows":
        return self if self.group_names == (name,) else replace(self.filled(group_codes=0), group_names=(name,))

    def is_in(self, group: str) -> NDArray[np.bool_]:
        return np.equal(self.group_codes, self.group_names.index(group) if group in self.group_names else -1)

    def counted(self) -> NDArray[np.bool_]:
        """Which rows enter the results: those that are ticked and complete."""
        return self.included & (np.minimum(self.successes, self.trials) > BLANK)

    @cached_property
    def tally(self) -> Tally:
        counted, ticked = self.counted(), int(np.count_nonzero(self.included))
        return Tally(
            successes=int(self.successes.sum(where=counted)),
            trials=int(self.trials.sum(where=counted)),
            missing=ticked - int(np.count_nonzero(counted)),
            unticked=len(self) - ticked,
            simulated=int(np.count_nonzero(self.simulated & counted)),
            counted=int(np.count_nonzero(counted & (self.trials > 0))),
        )

    @cached_property
    def group_totals(self) -> NDArray[np.float64]:
        """Three numbers for each of `group_names`: its successes, its trials, and its first row or else infinity.

        Floats are exact here: the limit on trials is far below 2⁵³.
        """
        counted, size = self.counted(), len(self.group_names)
        first_rows = np.full(size, np.inf)
        np.minimum.at(first_rows, self.group_codes, np.arange(float(len(self))))
        sums = (np.bincount(self.group_codes, column * counted, size) for column in (self.successes, self.trials))
        return np.array([*sums, first_rows])
