"""What an import does to the study."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from betadesk.files import joining, source_files
from betadesk.files.import_attempt import Attempt, own_outcomes
from betadesk.files.import_request import Request, reading_of, request_for
from betadesk.files.importing import Imported
from betadesk.files.joining import Fitted
from betadesk.files.refreshing import source_columns
from betadesk.files.repeats import Repeats, repeats_of
from betadesk.files.row_matching import NONE, digests_of
from betadesk.findings.shown_numbers import counted
from betadesk.refusal import Refusal
from betadesk.study.locked_outcome import recounted
from betadesk.study.sources import SourceFile
from betadesk.study.study import Study
from betadesk.study.table.piece import TYPED, Piece
from betadesk.study.table.table import Table


class Joined(NamedTuple):
    study: Study
    news: str


def checked_against(study: Study, attempt: Attempt) -> Attempt:
    """With a question if some of its rows are in the study already, and a problem if they cannot go there."""
    request = attempt.request
    if not (attempt.imported and len(study.table)) or request.mode == "replace":
        return attempt
    try:
        repeats = _repeats(joining.fitted(study, attempt.imported), request)
    except Refusal as refusal:
        return attempt._replace(imported=None, problem=str(refusal))
    if not repeats:
        return attempt
    known = f"{repeats.size:,} of these {counted(len(repeats.rows), 'row')}"
    question = (
        f"The table has {known} already. Adding them again would count their trials twice."
        if repeats.are_likely
        else f"The table has rows just like {known}. Say whether they are further trials, or the same ones."
    )
    request = replace(request, mode=request.mode or ("new" if repeats.are_likely else "add"))
    return attempt._replace(request=request, questions=(question, *attempt.questions), repeats=repeats.size)


def joined(study: Study, before: Study, attempt: Attempt) -> Joined:
    """`study` with the attempt's rows. `before` is the same without any earlier reading of this source."""
    if not (imported := attempt.imported):
        return Joined(study, "")
    request, is_replacing = attempt.request, attempt.request.mode == "replace"
    outcomes = (None if is_replacing else own_outcomes(before)) or imported.outcomes or study.outcomes
    study = replace(study, table=before.table, roles=before.roles, sources=before.sources, outcomes=outcomes)
    has_header = bool(attempt.source and attempt.source.has_header)
    is_bare = not has_header and _has_only_trials(imported)
    repeats = None
    if is_replacing or not (len(study.table) or study.current_group or is_bare):
        fit = joining.adopted(study, imported)
    else:
        fit = joining.fitted(study, imported)
        repeats = _repeats(fit, request) if request.mode == "new" else None
        fit = joining.completed(fit, _group_for(imported, has_header, before))
        if fit.rewritten and imported.mapping.weight:
            fit = fit._replace(study=fit.study.with_settings("sampling", tallied=True))
    study, id = _with_source(fit, attempt, repeats) if request.paths else (fit.study, TYPED)
    rows = fit.rows[repeats.rows == NONE] if repeats else fit.rows
    study = replace(study, table=study.table.appended(rows.marked(source=id)))
    if is_replacing:
        study = recounted(before, study)
    if not repeats:
        verb = "Added" if len(before.table) and not is_replacing else "Read"
        return Joined(study, f"{verb} “{request.name}”: {imported.summary}.")
    news = f"Added {counted(len(rows), 'new row')} from “{request.name}”. The table had {repeats.size:,} already."
    if request.paths and not study.sources[-1].fingerprint:
        news += " Some of those differ in the file. Data ▸ Refresh takes its version."
    return Joined(study, news)


def _has_only_trials(imported: Imported) -> bool:
    table = imported.table
    return all(each.id in imported.roles.trial_columns or table.is_blank(each.id) for each in table.columns)


def _group_for(imported: Imported, has_header: bool, study: Study) -> str:
    """More rows of the same table are not of the group that happens to be current."""
    theirs = imported.table
    is_more = has_header and all(study.table.named(each.name) or theirs.is_blank(each.id) for each in theirs.columns)
    is_meant_for_it = study.viewpoint.group is not None and _has_only_trials(imported)
    return study.current_group if is_meant_for_it or not is_more else ""


def _same_file(study: Study, request: Request) -> list[int]:
    paths = set(source_files.stored(request.paths))
    return [each.id for each in study.sources if paths.intersection(each.paths)]


def _repeats(fit: Fitted, request: Request) -> Repeats | None:
    return repeats_of(fit, _same_file(fit.study, request), is_file=bool(request.paths))


def _with_source(fit: Fitted, attempt: Attempt, repeats: Repeats | None) -> tuple[Study, int]:
    """The rows that it repeats become its own. Those that the same file no longer holds become like typed ones."""
    assert attempt.source
    study, request, rows, fingerprint = fit.study, attempt.request, fit.rows, attempt.source.fingerprint
    id = min(set(range(1, len(study.sources) + 2)) - {each.id for each in study.sources})
    reading = reading_of(request, attempt.source)
    # The blank column for notes that an import adds is the user's.
    places = {name: at for name, at in fit.places.items() if name in attempt.source.columns or at in rows.cells}
    fit = fit._replace(places=places)
    owners = np.concatenate([np.zeros(0, np.int16), *(piece.source for piece in study.table.pieces)])
    other_sheets = [each.id for each in study.sources if not _is_same_sheet(each, attempt)]
    marked = np.where(np.isin(owners, list(set(_same_file(study, request)) - set(other_sheets))), TYPED, owners)
    if repeats:
        known = repeats.rows != NONE
        marked[repeats.rows[known]] = id
        # The next refresh then sees how the file differs from those rows.
        held = Piece.join([study.table.whole(), rows])
        as_held = held[np.where(known, repeats.rows, len(study.table) + np.arange(len(rows)))]
        own = [at for at in fit.own_columns() if at != joining.note_of(study.table)]
        if not all(np.array_equal(digests_of(as_held.column(at)), digests_of(rows.column(at))) for at in own):
            rows, fingerprint = rows.with_cells({at: as_held.column(at) for at in own}), ""
    table = study.table
    if (marked != owners).any():
        table = Table(table.columns, table.whole().marked(source=marked))
    paths, baseline = source_files.stored(request.paths), Table(table.columns, rows.marked(source=id))
    source = SourceFile(id, paths, reading, fingerprint, source_columns(fit), fit.rewritten, baseline=baseline)
    in_use = set(np.unique(marked).tolist())
    return replace(study, table=table, sources=(*(each for each in study.sources if each.id in in_use), source)), id


def _is_same_sheet(source: SourceFile, attempt: Attempt) -> bool:
    return not attempt.source or request_for(source).sheet in (None, attempt.source.sheet)
