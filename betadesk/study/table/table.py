from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from weakref import ref

import numpy as np
from msgspec import Struct, structs

from betadesk.core import Floats, Ints
from betadesk.refusal import Refusal
from betadesk.study.table.cells import Cells, Codes, Kind, ranks_of
from betadesk.study.table.piece import Piece

MAX_ROWS = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 20_000_000
"""Not counting the columns that are blank."""
LONGEST_HEADING = 200

# Edits split pieces. Small neighbours are joined again, and large ones are cut so that a split is cheap to count.
_SMALL_PIECE = 64
PIECE_ROWS = 65_536
_FEW_TEXTS = 30_000


class Column(Struct, frozen=True, forbid_unknown_fields=True):
    """Roles and cells refer to it by its `id`, so it can be renamed."""

    id: int
    name: str
    kind: Kind = "text"

    def __post_init__(self) -> None:
        if not 0 < len(self.name.strip()) <= LONGEST_HEADING:
            raise Refusal(f"A column needs a name, of up to {LONGEST_HEADING} characters.")


class Table:
    """An immutable table, held in pieces that it shares with the table that it was edited from.

    So an edit takes about as long with a million rows as with ten, and undo can keep every earlier table.
    """

    def __init__(self, columns: Iterable[Column], *pieces: Piece) -> None:
        self.columns, self.pieces = tuple(columns), tuple(_evened(pieces))
        self._by_id = {column.id: column for column in self.columns}
        self._starts = (0, *accumulate(map(len, self.pieces)))
        self._uncut = pieces[0] if len(pieces) == 1 and len(pieces[0]) > PIECE_ROWS else None
        self._base: ref[Table] | None = None
        if len(self) > MAX_ROWS:
            raise Refusal(f"A table holds up to {MAX_ROWS:,} rows. A row can stand for a whole batch of trials.")
        if len(self.columns) > MAX_COLUMNS:
            raise Refusal(f"A table holds up to {MAX_COLUMNS:,} columns.")
        if sum(len(piece) * len(piece.cells) for piece in self.pieces) > MAX_CELLS:
            raise Refusal(f"A table holds up to {MAX_CELLS:,} cells. Remove the columns that you do not need.")
        if len({column.name for column in self.columns}) < len(self.columns) or len(self._by_id) < len(self.columns):
            raise Refusal("Each column needs a name of its own.")

    def __len__(self) -> int:
        return self._starts[-1]

    def __contains__(self, id: int | None) -> bool:
        return id in self._by_id

    def column(self, id: int) -> Column:
        return self._by_id[id]

    def named(self, name: str) -> Column | None:
        """Letter case counts only where it has to."""
        exact = (column for column in self.columns if column.name == name)
        alike = (column for column in self.columns if column.name.casefold() == name.strip().casefold())
        return next(exact, None) or next(alike, None)

    def place(self, row: int) -> tuple[Piece, int]:
        """The piece that holds a row, and where in it."""
        position = bisect_right(self._starts, row) - 1
        return self.pieces[position], row - self._starts[position]

    def text(self, row: int, id: int | None) -> str:
        piece, at = self.place(row)
        return "" if id not in piece.cells else piece.column(id).text(at)

    def is_blank(self, id: int) -> bool:
        return all(id not in piece.cells or piece.cells[id].are_blank().all() for piece in self.pieces)

    def labels(self, id: int) -> tuple[tuple[str, ...], Codes]:
        """The column's different texts, some perhaps unused, and each row's place among them."""
        cells = [piece.column(id) for piece in self.pieces] or [Cells.repeating("", 0)]
        if len({each.dictionary for each in cells}) > 1:
            cells = Cells.sharing(cells)
        names, places = cells[0].dictionary.labels()
        return names, places[np.concatenate([each.codes for each in cells])]

    def variety(self, id: int) -> int:
        """Quickly, about how many different texts the column has: exactly if they are few."""
        dictionaries = {piece.column(id).dictionary for piece in self.pieces}
        size = sum(len(each.texts) for each in dictionaries)
        return size if size > _FEW_TEXTS else len(self.texts_in_use(id))

    def texts_in_use(self, id: int) -> list[str]:
        """In order of first appearance in the file or the table."""
        names, codes = self.labels(id)
        return [names[code] for code in np.flatnonzero(np.bincount(codes)).tolist()]

    def values(self, id: int) -> Floats:
        """Each row's number, or its date in seconds, or else NaN."""
        kind, cells = self.column(id).kind, [piece.column(id) for piece in self.pieces]
        return np.concatenate([[], *(each.dictionary.values(kind)[each.codes] for each in cells)])

    def sort_keys(self, id: int) -> Floats:
        """NaN for a blank, which sorts last."""
        if self.column(id).kind != "text":
            return self.values(id)
        cells = [piece.column(id) for piece in self.pieces] or [Cells.repeating("", 0)]
        dictionaries = list(dict.fromkeys(each.dictionary for each in cells))
        ends = np.cumsum([len(each.texts) for each in dictionaries])
        own = dict(zip(dictionaries, np.split(ranks_of(dictionaries), ends), strict=False))
        return np.concatenate([own[each.dictionary][each.codes] for each in cells])

    def whole(self) -> Piece:
        """All the rows in one piece. This copies them, unless they came as one."""
        return self._uncut or Piece.join(self.pieces)

    def between(self, start: int, stop: int) -> list[Piece]:
        """The pieces that make up rows `start` up to `stop`."""
        found = []
        for position in range(bisect_right(self._starts, start) - 1, len(self.pieces)):
            piece, offset = self.pieces[position], self._starts[position]
            if offset >= stop:
                break
            whole = start <= offset and offset + len(piece) <= stop
            found.append(piece if whole else piece[max(start - offset, 0) : stop - offset])
        return found

    def spliced(self, start: int, stop: int, *new: Piece) -> "Table":
        """The table with rows `start` up to `stop` replaced by `new`."""
        return Table(self.columns, *self.between(0, start), *new, *self.between(stop, len(self)))

    def appended(self, *new: Piece) -> "Table":
        table = Table(self.columns, *self.pieces, *new)
        table._base = ref(self)
        return table

    def extends(self, other: "Table") -> bool:
        """Whether this table was made by appending rows to `other`."""
        return self._base is not None and self._base() is other

    def changed(self, rows: Ints, change: Callable[[Piece, slice], Piece]) -> "Table":
        """With `change` applied to these sorted rows, some at a time. It is told which of them, and gives back as many
        rows or none."""
        pieces, cuts = [], rows.searchsorted(self._starts).tolist()
        for piece, start, first, last in zip(self.pieces, self._starts, cuts, cuts[1:], strict=False):
            pieces += _changed(piece, rows[first:last] - start, change, slice(first, last)) if last > first else [piece]
        return Table(self.columns, *pieces)

    def taken(self, rows: Ints) -> "Table":
        """Only these rows, in this order."""
        if not len(rows):
            return Table(self.columns)
        first, last = int(rows.min()), int(rows.max())
        stretch = self.between(first, last + 1)
        is_plain = len(rows) == last + 1 - first and bool((np.diff(rows) > 0).all())
        return Table(self.columns, *(stretch if is_plain else [Piece.join(stretch)[rows - first]]))

    def with_columns(self, columns: Sequence[Column]) -> "Table":
        """Cells go with their column."""
        ids = {column.id for column in columns}
        pieces = (
            piece
            if ids >= piece.cells.keys()
            else replace(piece, cells={id: piece.cells[id] for id in ids & piece.cells.keys()})
            for piece in self.pieces
        )
        return Table(columns, *pieces)

    def with_column(self, name: str, kind: Kind = "text") -> "Table":
        """With a blank column added at the end, under a name that is still free."""
        names = (name, *(f"{name} {number}" for number in range(2, len(self.columns) + 3)))
        free = next(each for each in names if not self.named(each))
        return self.with_columns([*self.columns, Column(1 + max(self._by_id, default=-1), free, kind)])

    def with_column_changed(self, id: int, **changes: str) -> "Table":
        return self.with_columns([structs.replace(each, **changes) if each.id == id else each for each in self.columns])


def _changed(piece: Piece, rows: Ints, change: Callable[[Piece, slice], Piece], which: slice) -> list[Piece]:
    first, last = int(rows[0]), int(rows[-1])
    if last - first + 1 == len(rows):
        return [piece[:first], change(piece[first : last + 1], which), piece[last + 1 :]]
    others = np.delete(np.arange(len(piece)), rows)
    if not len(new := change(piece[rows], which)):
        return [piece[others]]
    return [Piece.join([piece[others], new])[np.argsort(np.concatenate([others, rows]), kind="stable")]]


def _evened(pieces: Iterable[Piece]) -> list[Piece]:
    evened: list[Piece] = []
    for piece in filter(len, pieces):
        if len(piece) > PIECE_ROWS:
            evened += (piece[start : start + PIECE_ROWS] for start in range(0, len(piece), PIECE_ROWS))
        elif evened and len(evened[-1]) + len(piece) <= _SMALL_PIECE:
            evened[-1] = Piece.join([evened[-1], piece])
        else:
            evened.append(piece)
    return evened
