"""A source as it was last read, by which the user's edits are told from the file's.

It is held as a baseline table and the differences from that. An edited table shares nearly all its memory with the
baseline, and a saved study is its own baseline, so only the edits take room.
"""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from betadesk.core import Ints
from betadesk.files.row_matching import NONE, STORED, Keys, digests_of, matched, unmatched
from betadesk.study.sources import SourceColumn, SourceFile
from betadesk.study.table.table import MAX_ROWS, Table

_STEP = np.dtype("<i4")


def size_in(table: Table, source: int) -> int:
    return sum(int(np.count_nonzero(piece.source == source)) for piece in table.pieces)


def digests_in(table: Table, source: int, column: int) -> Keys:
    own = ((piece.column(column), piece.source == source) for piece in table.pieces)
    return np.concatenate([np.zeros(0, STORED), *(digests_of(cells)[rows] for cells, rows in own if rows.any())])


def places_of(source: SourceFile) -> Ints:
    """For each row as it was read, which of the source's rows in the baseline it is, or NONE."""
    assert source.baseline is not None
    if source.places:
        return np.cumsum(_unpacked(source.places, _STEP), dtype=np.int64)
    return np.arange(size_in(source.baseline, source.id))


def digests_as_read(source: SourceFile, column: SourceColumn) -> Keys:
    assert source.baseline is not None
    assert column.id is not None
    digests = digests_in(source.baseline, source.id, column.id)
    if source.places:
        digests = at_places(digests, places_of(source))
    return digests ^ _unpacked(column.edits, STORED) if column.edits else digests


def at_places(digests: Keys, places: Ints) -> Keys:
    """A row that is gone has the digest 0."""
    return np.append(digests, np.uint64(0))[places]


def edits_between(as_read: Keys, held: Keys) -> bytes:
    return b"" if np.array_equal(as_read, held) else zlib.compress((as_read ^ held).astype(STORED).tobytes(), 1)


def based_on(table: Table, source: SourceFile, places: Ints, edits: Mapping[int, bytes]) -> SourceFile:
    is_in_place = np.array_equal(places, np.arange(size_in(table, source.id)))
    steps = b"" if is_in_place else zlib.compress(np.diff(places, prepend=0).astype(_STEP).tobytes(), 1)
    columns = tuple(
        each if each.id is None else replace(each, edits=edits.get(each.id, b"")) for each in source.columns
    )
    return replace(source, baseline=table, places=steps, columns=columns)


def for_saving(source: SourceFile, table: Table) -> SourceFile:
    """With its differences from the table that is saved beside it."""
    columns = {each.id: each for each in source.columns if each.id is not None}
    if not _is_baseline(table, source, list(columns)):
        places = _aligned(source, table, columns)
        edits = {
            id: edits_between(digests_as_read(source, column), at_places(digests_in(table, source.id, id), places))
            for id, column in columns.items()
        }
        source = based_on(table, source, places, edits)
    return replace(source, baseline=None)


def opened(source: SourceFile, table: Table) -> SourceFile:
    """Raises `ValueError` if its differences do not fit the table."""
    source = replace(source, baseline=table)
    places = places_of(source)
    sizes = {len(_unpacked(column.edits, STORED)) for column in source.columns if column.edits}
    if sizes - {len(places)} or ((places < NONE) | (places >= size_in(table, source.id))).any():
        raise ValueError("the record of edits to a source does not fit its rows")
    return source


def _is_baseline(table: Table, source: SourceFile, ids: list[int]) -> bool:
    """Whether the source's rows are the baseline's very cells, which is known without reading their texts."""
    assert source.baseline is not None

    def identities(table: Table, id: int) -> Ints:
        parts = [np.zeros(0, np.int64)]
        for piece in table.pieces:
            cells = piece.column(id)
            number = dictionaries.setdefault(cells.dictionary, len(dictionaries))
            parts.append(cells.codes[piece.source == source.id] + np.int64(number << 32))
        return np.concatenate(parts)

    dictionaries: dict[object, int] = {}
    return table is source.baseline or (
        size_in(table, source.id) == size_in(source.baseline, source.id)
        and all(np.array_equal(identities(table, id), identities(source.baseline, id)) for id in ids)
    )


def _aligned(source: SourceFile, table: Table, columns: Mapping[int, SourceColumn]) -> Ints:
    """Equal rows, and then the rest in their order. A poor match loses nothing: it only takes more room."""
    then, held = np.zeros(len(places_of(source)), STORED), np.zeros(size_in(table, source.id), STORED)
    for id, column in columns.items():
        then += digests_as_read(source, column) * np.uint64(2 * id + 1)
        held += digests_in(table, source.id, id) * np.uint64(2 * id + 1)
    places = matched(held, then)
    missing, spare = np.flatnonzero(places == NONE), unmatched(places, len(held))
    places[missing[: len(spare)]] = spare[: len(missing)]
    return places


def _unpacked(packed: bytes, kind: np.dtype[Any]) -> NDArray[Any]:
    try:
        return np.frombuffer(zlib.decompressobj().decompress(packed, MAX_ROWS * kind.itemsize), kind)
    except zlib.error as error:
        raise ValueError("the record of edits to a source cannot be read") from error
