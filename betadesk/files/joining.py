"""Brings imported rows into the columns of a study."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing import Imported
from betadesk.files.importing.coder import MOST_SPELLINGS
from betadesk.files.importing.counting import Mask
from betadesk.files.importing.kinds import spelling_key
from betadesk.files.importing.mapping import quoted
from betadesk.refusal import Refusal
from betadesk.study.entering import current_arm, new_rows, trial_cells, with_group_column
from betadesk.study.reading import piece_rows
from betadesk.study.roles import NOTE, TYPED_COLUMNS, Meaning, Roles
from betadesk.study.study import Study
from betadesk.study.table.cells import Cells, Dictionary
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import Table


class Fitted(NamedTuple):
    """The study has gained the columns and the words that the `rows` need, but not the rows."""

    study: Study
    rows: Piece
    places: dict[str, int]
    """The study's column for each imported one that has a place in it."""
    rewritten: Roles | None = None
    """The roles under which the trials were written into the study's own columns, if they had to be."""

    def own_columns(self) -> list[int]:
        """Those whose cells come from the import."""
        return list(dict.fromkeys([*self.places.values(), *(self.rewritten.trial_columns if self.rewritten else ())]))


def adopted(study: Study, imported: Imported) -> Fitted:
    """The imported columns and roles take the place of the study's."""
    table, blank = imported.table, Table(imported.table.columns)
    # The user may have made ready some columns of their own.
    for column in () if len(study.table) else study.table.columns:
        if column not in TYPED_COLUMNS and not blank.named(column.name):
            blank = blank.with_column(column.name, column.kind)
    emptied = replace(study, table=blank, roles=imported.roles, given_names=(), sources=())
    emptied = emptied.with_settings("viewpoint", group=None).with_settings("sampling", tallied=False)
    return Fitted(emptied, table.whole(), {column.name: column.id for column in table.columns})


def fitted(study: Study, imported: Imported) -> Fitted:
    """Columns are matched by name, and new ones are added."""
    theirs, roles = imported.table, imported.roles
    places = {each.name: found.id for each in theirs.columns if (found := study.table.named(each.name))}
    if roles.group is not None and not theirs.is_blank(roles.group) and not study.roles.is_wide:
        name = theirs.column(roles.group).name
        if name in places and study.roles.group is None:
            study = replace(study, roles=replace(study.roles, group=places[name]))
        elif name not in places:
            study, places[name] = with_group_column(study)
    for column in theirs.columns:
        # A measurement says more than the outcome that follows from it.
        is_said_already = column.id in roles.trial_columns and not roles.meaning.threshold
        if not (column.name in places or is_said_already or theirs.is_blank(column.id)):
            study = replace(study, table=study.table.with_column(column.name, column.kind))
            places[column.name] = study.table.columns[-1].id
    study, rows = placed(study, theirs, places)
    if set(study.roles.trial_columns) <= set(places.values()):
        learnt = replace(study, roles=replace(study.roles, meaning=_taught(study.roles.meaning, roles.meaning)))
        if _say_the_same(learnt, rows, imported):
            return Fitted(learnt, rows, places)
    rewritten = replace(study.roles, arms=(current_arm(study),), only=())
    study, rows = with_trials_rewritten(study, rows, imported, rewritten)
    return Fitted(study, rows, places, replace(rewritten, meaning=study.roles.meaning))


def placed(study: Study, theirs: Table, places: dict[str, int]) -> tuple[Study, Piece]:
    """The rows under the study's ids, with names spelled as the study spells them."""
    rows, table, cells = theirs.whole(), study.table, {}
    for column in theirs.columns:
        if (id := places.get(column.name)) is None or column.id not in rows.cells:
            continue
        if table.column(id).kind != column.kind and table.is_blank(id) and id not in study.roles.columns:
            table = table.with_column_changed(id, kind=column.kind)
        cells[id] = _respelled(rows.cells[column.id], table, id) if column.kind == "text" else rows.cells[column.id]
    return replace(study, table=table), Piece(cells, rows.included, rows.simulated, rows.source)


def with_trials_rewritten(study: Study, rows: Piece, imported: Imported, roles: Roles) -> tuple[Study, Piece]:
    """With the imported trials in the columns, and the words, of these roles."""
    if imported.roles.is_wide or roles.meaning.threshold:
        names = quoted(*(study.table.column(id).name for id in study.roles.trial_columns))
        raise Refusal(
            f"These trials do not fit the study's, which come from {names}. Open them as a study of their own."
        )
    trials = imported.trials.rows()
    learnt, cells = trial_cells(replace(study, roles=roles), roles.arms[0], trials.successes, trials.trials)
    if roles.meaning == study.roles.meaning:
        study = replace(study, roles=replace(study.roles, meaning=learnt.roles.meaning))
    return study, rows.with_cells(cells)


def completed(fit: Fitted, group: str) -> Fitted:
    """Where the rows have no such column, they get this group, and what it takes to pass the filters."""
    study, given = fit.study, set(fit.places.values()) & fit.rows.cells.keys()
    unstamped = replace(study, roles=replace(study.roles, stamp=None))
    grown, defaults = new_rows(unstamped, len(fit.rows), "" if study.roles.group in given else group)
    known = {*fit.places.values(), *study.roles.trial_columns} - ({grown.roles.group} - given)
    rows = fit.rows.with_cells({id: cells for id, cells in defaults.cells.items() if id not in known})
    return fit._replace(study=replace(grown, roles=replace(grown.roles, stamp=study.roles.stamp)), rows=rows)


def note_of(table: Table) -> int | None:
    return column.id if (column := table.named(TYPED_COLUMNS[NOTE].name)) else None


def filtered_out(study: Study, rows: Piece) -> Mask:
    return piece_rows(study.table, study.roles, rows)[0].filtered


def _respelled(cells: Cells, table: Table, id: int) -> Cells:
    if len(cells.dictionary.texts) > MOST_SPELLINGS or not 0 < table.variety(id) <= MOST_SPELLINGS:
        return cells
    own = table.texts_in_use(id)
    usual, exact = {spelling_key(text): text for text in reversed(own)}, set(own)
    texts = [text if text in exact else usual.get(spelling_key(text), text) for text in cells.dictionary.texts.tolist()]
    return Cells(Dictionary(texts), cells.codes)


def _taught(own: Meaning, theirs: Meaning) -> Meaning:
    """With their words too, where it has no meaning for them."""
    known = {word.casefold() for word in (*own.success, *own.failure, *own.pending)}
    sides = ("pending",) if own.threshold else ("success", "failure", "pending")
    new = {side: tuple(word for word in getattr(theirs, side) if word.casefold() not in known) for side in sides}
    return replace(own, **{side: getattr(own, side) + words for side, words in new.items()})


def _say_the_same(study: Study, rows: Piece, imported: Imported) -> bool:
    ours, theirs = piece_rows(study.table, study.roles, rows), imported.trials.rows()
    return np.array_equal(np.concatenate([each.successes for each in ours]), theirs.successes) and np.array_equal(
        np.concatenate([each.trials for each in ours]), theirs.trials
    )
