"""The rows of the table in the study file, in blocks."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from betadesk.study.table.cells import MOST_SHARED_TEXTS, Cells, Dictionary
from betadesk.study.table.piece import TYPED, Piece
from betadesk.study.table.table import Column, Table

# Decoding holds the interpreter's lock, so rows go in blocks that leave the window time to breathe.
_BLOCK_CELLS, _MOST_BLOCK_ROWS = 200_000, 50_000


class _Cells(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Without `codes`, each row has a text of its own."""

    texts: list[str]
    codes: list[int] | None = None


class _Block(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Consecutive rows. Row numbers count from 0 within the block."""

    size: int
    cells: dict[int, _Cells] = {}
    unticked: list[int] = []
    simulated: list[int] = []
    sources: list[int] = []


def encoded(table: Table) -> Iterator[bytes]:
    size = min(_BLOCK_CELLS // max(len(table.columns), 1), _MOST_BLOCK_ROWS)
    pieces = (Piece.join(table.between(start, start + size)) for start in range(0, len(table), size))
    return (msgspec.json.encode(_block(piece)) for piece in pieces)


def _block(piece: Piece) -> _Block:
    return _Block(
        len(piece),
        {id: _cells(cells) for id, cells in sorted(piece.cells.items()) if not cells.are_blank().all()},
        np.flatnonzero(~piece.included).tolist(),
        np.flatnonzero(piece.simulated).tolist(),
        piece.source.tolist() if piece.source.any() else [],
    )


def _cells(cells: Cells) -> _Cells:
    """In order of first use, so that the same rows always give the same file."""
    used, firsts, codes = np.unique(cells.codes, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    texts = cells.dictionary.texts[used[order]].tolist()
    return _Cells(texts, None if len(texts) == len(cells) else np.argsort(order)[codes].tolist())


def decoded(columns: Sequence[Column], blocks: Sequence[msgspec.Raw]) -> Table:
    """Raises `ValueError` for rows that make no table."""
    ids = {column.id for column in columns}
    pieces = [_piece(msgspec.json.decode(block, type=_Block), ids) for block in blocks]
    for id in ids:
        own = {at: piece.cells[id] for at, piece in enumerate(pieces) if id in piece.cells}
        # With one dictionary, a column's texts are interpreted once and not for each block.
        if len(own) > 1 and sum(len(each.dictionary.texts) for each in own.values()) < MOST_SHARED_TEXTS:
            for at, cells in zip(own, Cells.sharing(list(own.values())), strict=True):
                pieces[at] = pieces[at].with_cells({id: cells})
    return Table(columns, *pieces)


def _piece(block: _Block, ids: set[int]) -> Piece:
    if not 0 <= block.size <= _MOST_BLOCK_ROWS or not block.cells.keys() <= ids:
        raise ValueError("a block of rows has an impossible size, or an unknown column")
    lengths = {len(each.texts if each.codes is None else each.codes) for each in block.cells.values()}
    if lengths - {block.size} or len(block.sources) not in (0, block.size):
        raise ValueError("its columns differ in length")

    def marked(rows: list[int]) -> Any:
        marks = np.zeros(block.size, bool)
        marks[_within(rows, block.size)] = True
        return marks

    def held(each: _Cells) -> Cells:
        codes = np.arange(block.size, dtype=np.int32) if each.codes is None else _within(each.codes, len(each.texts))
        return Cells(Dictionary(each.texts), codes)

    cells = {id: held(each) for id, each in block.cells.items()}
    source = _within(block.sources, 2**15) if block.sources else TYPED
    return Piece.of(
        cells, block.size, included=~marked(block.unticked), simulated=marked(block.simulated), source=source
    )


def _within(indices: list[int], size: int) -> Any:
    checked = np.array(indices, np.int32)
    if ((checked < 0) | (checked >= size)).any():
        raise ValueError("it refers to a row or a text that it does not have")
    return checked
