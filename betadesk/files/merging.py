"""The three-way merge of a source as it was, the source as it is and the table.

Only what has changed in the file changes in the table.
"""

from typing import NamedTuple

import numpy as np

from betadesk.core import Ints, progress
from betadesk.files import as_read, joining
from betadesk.files.importing.counting import Mask
from betadesk.files.joining import Fitted
from betadesk.files.row_matching import NONE, Digests, digests_of, paired, unmatched
from betadesk.refusal import Refusal
from betadesk.study.sources import SourceColumn, SourceFile
from betadesk.study.table.cells import Cells
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import Table


class Merged(NamedTuple):
    """`places` and `edits` say how the source, as it is now, differs from the `table`."""

    table: Table
    added: Piece
    places: Ints
    edits: dict[int, bytes]
    changed: int = 0
    removed: int = 0


def merged(fit: Fitted, source: SourceFile) -> Merged:
    ids = fit.own_columns()
    earlier = {each.id: each for each in source.columns if each.id is not None and each.id in ids}
    is_whole = bool(earlier) and len(as_read.places_of(source)) == as_read.size_in(fit.study.table, source.id)
    return (is_whole and _appended(fit, source.id)) or _row_by_row(fit, source, earlier)


def _appended(fit: Fitted, source: int) -> Merged | None:
    """If the file has only grown at its end. That needs no copy of the table, and half the memory."""
    table, ids, known, end, rows_before = fit.study.table, fit.own_columns(), 0, 0, 0
    if fit.study.roles.group not in (None, *ids):
        return None
    for piece in table.pieces:
        progress.tell(1)
        own = np.flatnonzero(piece.source == source)
        ours, theirs = piece[own], fit.rows[known : known + len(own)]
        if not all(ours.column(id).read_the_same(theirs.column(id)) for id in ids):
            return None
        end = rows_before + int(own[-1]) + 1 if len(own) else end
        known, rows_before = known + len(own), rows_before + len(piece)
    added = fit.rows[known:].marked(source=source)
    added = added.with_cells({id: cells.compacted() for id, cells in added.cells.items()})
    return Merged(table.spliced(end, end, added), added, np.arange(len(fit.rows)), {}) if known else None


def _row_by_row(fit: Fitted, source: SourceFile, earlier: dict[int, SourceColumn]) -> Merged:
    held, ids = fit.study.table.whole(), fit.own_columns()
    own = np.flatnonzero(held.source == source.id)
    note = joining.note_of(fit.study.table)
    if not (compared := [id for id in earlier if id != note]):
        raise Refusal("None of its columns is left in the table.")
    in_table = {id: as_read.digests_in(fit.study.table, source.id, id) for id in ids}
    now = {id: digests_of(fit.rows.column(id)) for id in ids}
    then = {}
    for id, column in earlier.items():
        then[id] = as_read.digests_as_read(source, column)
        if np.array_equal(then[id], in_table[id]):
            then[id] = in_table[id]

    def pair(old: Digests, new: Digests) -> Ints:
        trials = [*fit.study.roles.trial_columns, *(source.rewritten.trial_columns if source.rewritten else ())]
        return paired({id: old[id] for id in compared}, new, trials)

    was = pair(then, now)
    # Which of the source's rows in the table each earlier row is. The user may have deleted some.
    places = np.arange(len(own)) if all(then[id] is in_table[id] for id in compared) else pair(in_table, then)
    place = np.append(places, NONE)[was]
    is_added, is_kept = was == NONE, place != NONE
    gone = places[unmatched(was, len(places))]
    gone = gone[gone != NONE]

    kept, is_changed = held[own[place[is_kept]]], np.zeros(np.count_nonzero(is_kept), bool)
    edits = {}
    for id in ids:
        ours, theirs = in_table[id][place[is_kept]], now[id][is_kept]
        takes = theirs != then[id][was[is_kept]] if id in earlier else kept.column(id).are_blank()
        if id == note and id in earlier:
            takes &= ours == then[id][was[is_kept]]
        if (takes := takes & (ours != theirs)).any():
            both = Cells.join([kept.column(id), fit.rows.column(id)[is_kept]])
            kept = kept.with_cells({id: both[np.arange(len(kept)) + np.where(takes, len(kept), 0)]})
        if id in earlier:
            is_changed |= takes
        merged_digests = np.where(is_added, now[id], np.uint64(0))
        merged_digests[is_kept] = np.where(takes, theirs, ours)
        edits[id] = as_read.edits_between(now[id], merged_digests)
    added = _added_rows(fit._replace(rows=fit.rows[is_added]), held[own]).marked(source=source.id)
    others = np.delete(np.arange(len(held)), own[np.concatenate([place[is_kept], gone])])
    order = _order(own[place[is_kept]], is_kept, is_added, others, own)
    # With a million rows, these are a fifth of the memory.
    for digests in (in_table, now, then):
        digests.clear()
    rows = Piece.join([each for each in (kept, added, held[others]) if len(each)])[order]
    new_places = np.where(is_kept | is_added, np.cumsum(is_kept | is_added) - 1, NONE)
    return Merged(Table(fit.study.table.columns, rows), added, new_places, edits, int(is_changed.sum()), len(gone))


def _added_rows(fit: Fitted, earlier: Piece) -> Piece:
    """They get the group that the user gave to all the rest of the source's rows, if there is one."""
    group = fit.study.roles.group
    if (
        group is None
        or group in fit.own_columns()
        or len(names := set(earlier.column(group).compacted().dictionary.texts.tolist())) != 1
    ):
        return fit.rows
    return fit.rows.with_texts({group: next(iter(names))})


def _order(kept: Ints, is_kept: Mask, is_added: Mask, others: Ints, own: Ints) -> Ints:
    """Of the kept, added and other rows, end to end. The source's rows follow the file, and another row stays behind
    the one that it followed, unless that was the source's last."""
    in_file = np.flatnonzero(is_kept)
    by_table = np.argsort(kept)
    followed = np.append(in_file[by_table], -1)[kept[by_table].searchsorted(others) - 1]
    anchors = np.where(others > own.max(initial=-1), len(is_kept), followed) + 0.5
    return np.argsort(np.concatenate([in_file, np.flatnonzero(is_added), anchors]), kind="stable")
