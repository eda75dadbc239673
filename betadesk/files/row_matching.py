"""Finds the same rows in two versions of a table, by digests of their cells."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from betadesk.core import Ints, progress
from betadesk.study.table.cells import Cells, Dictionary

Keys = NDArray[np.uint64]
Digests = Mapping[int, Keys]
"""For each column's id, a number for each row."""

NONE = -1
STORED = np.dtype("<u8")
_ROWS_LOOKED_AT = 20_000


def digests_of(cells: Cells) -> Keys:
    """The same in every run of the program, since studies keep them."""

    def digested(dictionary: Dictionary) -> Keys:
        blocks = (
            b"".join([blake2b(text.encode(), digest_size=8).digest() for text in block.tolist()])
            for block in dictionary.blocks()
        )
        return np.frombuffer(b"".join(blocks), STORED)

    progress.tell(1)
    return cells.dictionary.interpreted("digests", digested)[cells.codes]


def keys_of(digests: Digests, columns: Collection[int]) -> Keys:
    keys = np.zeros(len(next(iter(digests.values()))), np.uint64)
    for id in columns:
        keys += digests[id] * np.uint64(2 * id + 1)
    return keys


def are_distinct(keys: Keys) -> bool:
    """Whether they tell nearly all their rows apart."""
    some = keys[:_ROWS_LOOKED_AT]
    return len(np.unique(some)) >= 0.9 * len(some) > 1


def matched(old: Keys, new: Keys) -> Ints:
    """For each new row the old one that equals it, or NONE. Rows that are all alike go by their order."""
    found = np.full(len(new), NONE)
    head, tail = common_ends(old, new)
    found[:head], found[len(new) - tail :] = np.arange(head), np.arange(len(old) - tail, len(old))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    old_order, new_order = np.argsort(old, kind="stable"), np.argsort(new, kind="stable")
    old, new = old[old_order], new[new_order]
    places = old.searchsorted(new) + np.arange(len(new)) - new.searchsorted(new)
    is_there = places < old.searchsorted(new, "right")
    found[head + new_order[is_there]] = head + old_order[places[is_there]]
    return found


def common_ends(old: Keys, new: Keys) -> tuple[int, int]:
    """How many rows are the same at the start, and how many of the rest at the end."""
    size = min(len(old), len(new))
    head = int(np.argmin(np.append(old[:size] == new[:size], False)))
    return head, int(np.argmin(np.append(old[::-1][: size - head] == new[::-1][: size - head], False)))


def paired(old: Digests, new: Digests, likely_to_change: Collection[int]) -> Ints:
    """Like `matched`, but a row is also found again after some of its cells have changed."""
    old_keys, new_keys = keys_of(old, old), keys_of(new, old)
    steady = [id for id in old if id not in likely_to_change]
    has_identity = are_distinct(keys_of(old, steady)) or (bool(steady) and len(old_keys) == 1)
    if not has_identity and _is_in_step(old_keys, new_keys):
        return np.where(np.arange(len(new_keys)) < len(old_keys), np.arange(len(new_keys)), NONE)
    found = matched(old_keys, new_keys)
    for columns in _partial_keys(old, steady):
        new_left, old_left = np.flatnonzero(found == NONE), unmatched(found, len(old_keys))
        if not (len(new_left) and len(old_left)):
            break
        progress.tell(1)
        # Without anything to tell rows apart, the same person or day will do.
        if columns == steady or are_distinct(keys_of(_part(old, slice(_ROWS_LOOKED_AT)), columns)):
            again = matched(keys_of(_part(old, old_left), columns), keys_of(_part(new, new_left), columns))
            found[new_left[again != NONE]] = old_left[again[again != NONE]]
    return found


def unmatched(found: Ints, old_size: int) -> Ints:
    is_left = np.ones(old_size, bool)
    is_left[found[found != NONE]] = False
    return np.flatnonzero(is_left)


def _is_in_step(old: Keys, new: Keys) -> bool:
    """Whether rows that are much alike have stayed in their places, apart from a few corrections."""
    size = min(len(old), len(new))
    if len(new) != len(old) and sum(common_ends(old, new)) == size:
        return False
    return len(new) >= len(old) and int(np.count_nonzero(old[:size] != new[:size])) <= max(1, size // 50)


def _partial_keys(digests: Digests, steady: list[int]) -> Iterator[Sequence[int]]:
    """The likeliest first: all but the trials, all but one column, and then one column, which may be an ID."""
    yield steady
    some = list(digests)[:50]
    yield from ([other for other in digests if other != id] for id in some if id in steady)
    yield from ([id] for id in steady[:2])


def _part(digests: Digests, rows: slice | Ints) -> Digests:
    return {id: keys[rows] for id, keys in digests.items()}
