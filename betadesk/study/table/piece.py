from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from betadesk.study.table.cells import Cells

TYPED = 0
"""The source of a row that came from no file. The study's sources count from 1."""
_MARKS = {"included": np.bool_, "simulated": np.bool_, "source": np.int16}


@dataclass(frozen=True, eq=False)
class Piece:
    """Consecutive rows, never written to. `cells` go by their columns' ids. An absent column is blank."""

    cells: Mapping[int, Cells]
    included: NDArray[np.bool_]
    simulated: NDArray[np.bool_]
    source: NDArray[np.int16]
    derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    """What has last been worked out from these rows. Tables share their pieces, and so that work."""

    @classmethod
    def of(cls, cells: Mapping[int, Cells], size: int | None = None, **marks: Any) -> "Piece":
        """Ticked, real and typed rows, except for the `marks` given, each one value or an array."""
        size = len(next(iter(cells.values()))) if size is None else size
        marks = {"included": True, "simulated": False, "source": TYPED} | marks
        return cls(cells, *(np.broadcast_to(np.asarray(marks[name], kind), size) for name, kind in _MARKS.items()))

    @classmethod
    def join(cls, pieces: Sequence["Piece"]) -> "Piece":
        if len(pieces) < 2:
            return pieces[0] if pieces else cls.of({}, 0)
        ids = dict.fromkeys(id for piece in pieces for id in piece.cells)
        cells = {id: Cells.join([piece.column(id) for piece in pieces]) for id in ids}
        return cls(cells, *(np.concatenate([getattr(piece, name) for piece in pieces]) for name in _MARKS))

    def __len__(self) -> int:
        return len(self.included)

    def __getitem__(self, which: slice | NDArray[Any]) -> "Piece":
        return Piece(
            {id: cells[which] for id, cells in self.cells.items()}, *(getattr(self, name)[which] for name in _MARKS)
        )

    def column(self, id: int | None) -> Cells:
        cells = None if id is None else self.cells.get(id)
        return Cells.repeating("", len(self)) if cells is None else cells

    def with_cells(self, cells: Mapping[int, Cells]) -> "Piece":
        return replace(self, cells={**self.cells, **cells})

    def with_texts(self, texts: Mapping[int, str]) -> "Piece":
        """Each of these columns set to one text throughout."""
        return self.with_cells({id: Cells.repeating(text, len(self)) for id, text in texts.items()})

    def marked(self, **marks: Any) -> "Piece":
        return Piece.of(self.cells, len(self), **{name: getattr(self, name) for name in _MARKS} | marks)
