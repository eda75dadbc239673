"""Reads a study's sources again."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from betadesk.files import as_read, joining
from betadesk.files.import_attempt import Attempt, attempted
from betadesk.files.import_request import reading_of, request_for
from betadesk.files.importing import Imported
from betadesk.files.importing.mapping import quoted
from betadesk.files.joining import Fitted
from betadesk.files.merging import merged
from betadesk.files.source_files import fingerprint
from betadesk.findings.shown_numbers import counted, listed
from betadesk.refusal import Refusal
from betadesk.study.outcome_words import MISSING, family_of
from betadesk.study.role_edits import values_without_meaning, with_meaning
from betadesk.study.sources import SourceColumn, SourceFile
from betadesk.study.study import Study


class Refreshed(NamedTuple):
    study: Study
    news: str
    has_problem: bool = False
    unread: str | None = None
    """An outcome that has no meaning yet."""


class Unsettled(NamedTuple):
    """A source whose reading has raised a question."""

    source: int
    attempt: Attempt


def source_columns(fit: Fitted) -> tuple[SourceColumn, ...]:
    """A column that the trials were rewritten into has no name in the source."""
    names = {id: name for name, id in fit.places.items()}
    return tuple(SourceColumn(names.get(id, ""), id) for id in fit.own_columns())


def refreshed(study: Study, settled: Mapping[int, Attempt]) -> Refreshed | Unsettled:
    """`settled` has the sources about which the user has been asked. One that cannot be read stays as it is."""
    news, problems = [], []
    for source in study.sources:
        name = quoted(source.paths[0].replace("\\", "/").rpartition("/")[2])
        try:
            if not (attempt := settled.get(source.id) or _reread(source)):
                continue
            if attempt.questions and source.id not in settled:
                return Unsettled(source.id, attempt)
            study, changes = _merged(study, source, attempt)
            news.append(f"Refreshed “{attempt.request.name}”: {changes}.")
        except Refusal as refusal:
            problems.append(f"{name} was not refreshed, and the study keeps its rows. {refusal}")
    study, unread = _with_customary_values(study)
    if unread:
        problems.append(f"Rows with the outcome {quoted(*unread)} are not counted until you say what that means.")
    text = " ".join(news + problems) or "Nothing has changed since the trials were read."
    return Refreshed(study, text, bool(problems), unread[0] if unread else None)


def _with_blank_settled(study: Study, source: SourceFile, imported: Imported) -> Study:
    """The user may have said just now that a blank is the other outcome."""
    own, theirs = study.roles.meaning, imported.roles.meaning
    if source.rewritten or request_for(source).mapping.blank or not theirs.blank or study.roles.has_counts:
        return study
    is_reversed = bool(set(own.success) & set(theirs.failure) or set(own.failure) & set(theirs.success))
    meaning = replace(own, blank="success" if (theirs.blank == "success") != is_reversed else "failure")
    return replace(study, roles=replace(study.roles, meaning=meaning))


def _reread(source: SourceFile) -> Attempt | None:
    """None if it is as it was."""
    request = request_for(source)
    if source.fingerprint and fingerprint(request.paths) == source.fingerprint:
        return None
    opened, mapping = request.open(), request.mapping
    _refuse_missing([name for name in mapping.columns if not opened.column_named(name)])
    attempt = attempted(replace(request, mapping=replace(mapping, leave_unread=not source.rewritten)), opened)
    if attempt.problem:
        raise Refusal(attempt.problem)
    now = attempt.request.mapping
    if source.rewritten and (new := {*now.success, *now.failure} - {*mapping.success, *mapping.failure}):
        return attempt._replace(questions=(*attempt.questions, f"{quoted(*sorted(new))} is new. Check what it means."))
    return attempt


def _refuse_missing(names: list[str]) -> None:
    if names:
        raise Refusal(
            f"It no longer has {'a column' if len(names) == 1 else 'the columns'} {quoted(*names)}. Put that heading "
            "back in the file, or import the file anew."
        )


def _fitted(study: Study, source: SourceFile, imported: Imported) -> Fitted:
    theirs, places = imported.table, {}
    for column in source.columns:
        if column.id is not None and column.id in study.table and (found := theirs.named(column.name)):
            places[found.name] = column.id
    _refuse_missing(
        [each.name for each in source.columns if each.name and each.id is not None and not theirs.named(each.name)]
    )
    known = {column.name.casefold() for column in source.columns}
    for each in theirs.columns:
        is_said_already = source.rewritten and each.id in imported.roles.trial_columns
        if not (each.name.casefold() in known or is_said_already or theirs.is_blank(each.id)):
            namesake = study.table.named(each.name)
            if not namesake or namesake.id in places.values():
                study = replace(study, table=study.table.with_column(each.name, each.kind))
                namesake = study.table.columns[-1]
            places[each.name] = namesake.id
    study, rows = joining.placed(study, theirs, places)
    if source.rewritten:
        if not all(id in study.table for id in source.rewritten.trial_columns):
            raise Refusal("The columns that held its trials have been removed.")
        study, rows = joining.with_trials_rewritten(study, rows, imported, source.rewritten)
    return Fitted(study, rows, places, source.rewritten)


def _merged(study: Study, source: SourceFile, attempt: Attempt) -> tuple[Study, str]:
    if not (attempt.imported and attempt.source):
        raise Refusal(attempt.problem)
    fit = _fitted(_with_blank_settled(study, source, attempt.imported), source, attempt.imported)
    merge = merged(fit, source)
    added, earlier = merge.added, {each.id for each in source.columns}
    removed = tuple(column for column in source.columns if column.id is None)
    request = replace(attempt.request, mapping=replace(attempt.request.mapping, leave_unread=False))
    source = replace(source, columns=source_columns(fit) + removed, fingerprint=attempt.source.fingerprint)
    source = replace(source, reading=reading_of(request, attempt.source))
    source = as_read.based_on(merge.table, source, merge.places, merge.edits)
    sources = tuple(source if each.id == source.id else each for each in study.sources)
    counts = {"added": len(added), "changed": merge.changed, "removed": merge.removed}
    changes = [f"{counted(count, 'row')} {verb}" for verb, count in counts.items() if count]
    if new := [name for name, id in fit.places.items() if id not in earlier]:
        changes.append(f"{'column' if len(new) == 1 else 'columns'} {quoted(*new)} added")
    told = "; ".join([listed(changes) if changes else "no row has changed", *attempt.imported.remarks])
    refreshed = replace(fit.study, table=merge.table, sources=sources)
    if filtered := int(joining.filtered_out(refreshed, added).sum()):
        told += f"; the filter leaves out {filtered:,} of the new rows"
    return refreshed, told


def _with_customary_values(study: Study) -> tuple[Study, list[str]]:
    """The first "no" after nothing but "yes" needs no question. Also gives the values that do."""
    unread = []
    for value in [] if study.roles.has_counts else values_without_meaning(study.table, study.roles):
        meaning, word = study.roles.meaning, value.casefold()
        success, failure = ({each.casefold() for each in side} for side in (meaning.success, meaning.failure))
        family = None if meaning.threshold else family_of({*success, *failure, word})
        if word in MISSING:
            study = with_meaning(study, value, "pending")
        elif family and word in family.words and not (success and failure) and success | failure <= set(family.words):
            is_reversed = bool(success & set(family.failure) or failure & set(family.success))
            study = with_meaning(study, value, "success" if (word in family.success) != is_reversed else "failure")
        else:
            unread.append(value)
    return study, unread
