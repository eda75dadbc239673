"""Decides whether rows that are being imported are in the table already."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from betadesk.core import Ints
from betadesk.files.importing.stacked_grid import FILE
from betadesk.files.joining import Fitted, note_of
from betadesk.files.row_matching import NONE, Keys, are_distinct, common_ends, digests_of, keys_of, matched, paired
from betadesk.study.table.piece import TYPED

# Fewer outcomes than this can agree by chance.
_TELLING_RUN = 12


class Repeats(NamedTuple):
    rows: Ints
    """For each imported row, the table's row that it repeats, or NONE."""
    are_likely: bool
    """False where they may as well be further trials that look the same."""

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.rows != NONE))


def repeats_of(fit: Fitted, same_file: Collection[int], is_file: bool) -> Repeats | None:
    """`same_file` has the ids of the sources that were read from this very file."""
    study, table = fit.study, fit.study.table
    ids = [id for id in fit.rows.cells if id != note_of(table) and not table.is_blank(id)]
    if not (ids and len(table) and len(fit.rows)):
        return None
    held = table.whole()
    old, new = ({id: digests_of(rows.column(id)) for id in ids} for rows in (held, fit.rows))
    old_keys, new_keys = keys_of(old, ids), keys_of(new, ids)
    labels = [id for id in ids if id not in study.roles.trial_columns]
    is_dated = any(table.column(id).kind == "date" or table.column(id).name == FILE for id in labels)
    are_told_apart = bool(labels) and are_distinct(keys_of(new if len(new_keys) > 2 else old, labels))
    if is_dated or are_told_apart:
        rows = paired(old, new, study.roles.trial_columns)
        known = rows != NONE
        if same := np.count_nonzero(old_keys[rows[known]] == new_keys[known]):
            # The numbers of another person's trials are the same too, but many of the outcomes are not.
            least = 0 if is_dated and are_told_apart else 0.5 if same_file else 0.9
            return Repeats(rows, bool(same >= least * np.count_nonzero(known)))
        return None
    earlier = [(np.flatnonzero(held.source == id), id) for id in np.unique(held.source)[::-1].tolist()]
    for own, id in [*earlier, (np.arange(len(held)), TYPED)]:
        # A file may also be an export of the rows that were typed.
        least = _TELLING_RUN if not is_file else 3 if id == TYPED else 1
        if (found := _run_again(old_keys[own], new_keys, least, bool(labels), id in same_file)) is not None:
            is_telling = id in same_file or len(np.unique(old_keys[own])) > 1 or len(own) == len(new_keys) == 1
            return Repeats(np.where(found == NONE, NONE, own[found]), is_telling)
    if len(own := np.flatnonzero(np.isin(held.source, list(same_file)))):
        found = matched(old_keys[own], new_keys)
        if (found != NONE).any():
            return Repeats(np.where(found == NONE, NONE, own[found]), are_likely=False)
    return None


def _run_again(old: Keys, new: Keys, least: int, has_labels: bool, is_same_file: bool) -> Ints | None:
    """Rows that are all much alike repeat earlier ones only as a whole, and in their order."""
    size, (head, tail) = min(len(old), len(new)), common_ends(old, new)
    if size < least or (len(new) < min(len(old), _TELLING_RUN) and not is_same_file):
        return None
    is_long = size >= _TELLING_RUN
    if head == size or (head + tail == size and (is_long or is_same_file)):
        return matched(old, new)
    if is_long and has_labels and np.array_equal(np.sort(old), np.sort(new)):
        return matched(old, new)
    # A corrected copy is too close to the original for chance, even where one outcome is rare.
    shares = np.unique(old, return_counts=True)[1] / len(old)
    by_chance, slips = size * (1 - float(shares @ shares)), int(np.count_nonzero(old[:size] != new[:size]))
    if (is_long or is_same_file) and slips <= max(by_chance / 8, int(is_same_file)):
        return np.where(np.arange(len(new)) < size, np.arange(len(new)), NONE)
    return None
