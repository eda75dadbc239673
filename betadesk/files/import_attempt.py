"""An import that is being settled: what the user has said so far, and what that gives."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from betadesk.files.exported import is_exported
from betadesk.files.import_request import Request, request_for
from betadesk.files.importing import Imported, Mapping, Source, Undecided, read_trials
from betadesk.files.importing.stacked_grid import are_one_for_each_person
from betadesk.files.importing.words import key
from betadesk.files.readers.messages import WrongEncoding
from betadesk.findings.finding import Table
from betadesk.refusal import Refusal
from betadesk.study.outcome_words import FAMILIES
from betadesk.study.outcomes import Outcomes
from betadesk.study.study import Study

_MOST_GUESSES = 6


class Attempt(NamedTuple):
    """The request's mapping is filled in with the best guess, and `imported` is what that gives, if anything.

    `questions` ask for a nod to the guesses, or for what cannot be guessed. A `problem` is what no answer can settle.
    """

    request: Request
    source: Source | None
    imported: Imported | None = None
    questions: tuple[str, ...] = ()
    problem: str = ""
    values: dict[str, int] | None = None
    """Those of the outcome column, with their counts."""
    repeats: int = 0
    """How many of its rows the study has already."""

    @property
    def is_evident(self) -> bool:
        return not (self.questions or self.problem)

    @property
    def preview(self) -> Table:
        columns = tuple(self.source.columns[:60]) if self.source else ()
        rows = self.source.sample[:50] if self.source else []
        cells = tuple(tuple(" ".join(cell[:40].split()) for cell in row[:60]) for row in rows)
        return Table(tuple(name[:40] for name in columns), cells, len(columns))


def own_outcomes(study: Study) -> Outcomes | None:
    """The study's names for its outcomes, once they mean something: the user chose them, or trials go by them."""
    return study.outcomes if len(study.trials) or study.outcomes != Outcomes() else None


def first_attempt(request: Request, study: Study) -> Attempt:
    """Raises `Refusal` for what is no table at all. The study's roles, and its names for outcomes, beat any custom."""
    if isinstance(request.origin, Path) and any(isinstance(request_for(each).origin, tuple) for each in study.sources):
        request = replace(request, origin=request.paths)
    try:
        source = request.open()
    except WrongEncoding as refusal:
        return Attempt(request, None, problem=str(refusal))
    if same := _as_the_study(source, study):
        return attempted(replace(request, mapping=same), source)
    attempt = attempted(request, source)
    if not (own := own_outcomes(study)):
        return attempt
    mapping, names = attempt.request.mapping, attempt.imported and attempt.imported.outcomes
    if not attempt.is_evident and {key(own.success), key(own.failure)} & set(map(key, attempt.values or ())):
        named = replace(request.mapping, success=(own.success,), failure=(own.failure,))
        retry = attempted(replace(request, mapping=named), attempt.source)
        return retry if retry.is_evident else attempt
    if not names or key(names.success) == key(own.success):
        return attempt
    is_reversed = key(names.success) == key(own.failure) or key(names.failure) == key(own.success)
    if is_reversed and mapping.outcome:
        swapped = mapping.swapped()
        retry = attempted(replace(request, mapping=swapped), attempt.source)
        # The mapping already holds the guesses, so a question that they answer would not come up again.
        return retry._replace(questions=attempt.questions + retry.questions)
    if own == Outcomes() and set(map(key, mapping.success)) <= set(FAMILIES[0].success) and not mapping.failures:
        return attempt
    # "Pass" and "Fail" could go with "Defective" and "Good" either way round.
    question = f"These trials are called “{names.success}” and “{names.failure}”. Check which is “{own.success}”."
    return attempt._replace(questions=(*attempt.questions, question))


def _as_the_study(source: Source, study: Study) -> Mapping | None:
    """For a source that has the columns that the study's trials come from."""
    table, roles = study.table, study.roles

    def name(id: int | None) -> str | None:
        return None if id is None else source.column_named(table.column(id).name)

    if not (len(table) and source.has_header and all(map(name, roles.trial_columns))):
        return None
    if is_exported(source.layout.header or ()):
        return None
    earlier = [request_for(each).mapping for each in study.sources]
    first, meaning = roles.arms[0], roles.meaning
    day_first = next((each.day_first for each in earlier if each.day_first is not None), None)
    mapping = Mapping(day_first=day_first, blank=meaning.blank)
    if roles.has_counts:
        return replace(
            mapping, successes=name(first.successes), failures=name(first.failures), trials=name(first.trials)
        )
    return replace(
        mapping,
        outcome=name(first.outcome),
        beside=tuple(name(arm.outcome) or "" for arm in roles.arms[1:]),
        paired=roles.paired,
        weight=name(roles.weight) or "",
        success=meaning.success,
        failure=meaning.failure,
        missing=(*meaning.pending, meaning.pending_text) if meaning.blank else tuple(filter(None, meaning.pending)),
        threshold=meaning.threshold,
    )


def attempted(request: Request, source: Source | None = None) -> Attempt:
    """Where the reading is not evident, the questions stand, beside the result of the best guesses at them."""
    guessed = _read(request, source)
    questions = guessed.questions
    for _ in range(_MOST_GUESSES):
        if guessed.imported or guessed.request == request:
            break
        request, guessed = guessed.request, _read(guessed.request, guessed.source)
        questions += guessed.questions
    return guessed._replace(questions=tuple(dict.fromkeys(questions)))


def _read(request: Request, source: Source | None) -> Attempt:
    imported, problem, mapping = None, "", request.mapping
    questions: tuple[str, ...] = ()
    try:
        source = source or request.open()
        imported = read_trials(source, mapping)
        if imported.doubtful_date:
            nod = f"In dates such as {imported.doubtful_date}, the day or the month could come first. Check which does."
            raise Undecided(nod, replace(imported.mapping, day_first=True))
        mapping = imported.mapping
        if are_one_for_each_person(request.paths):
            imported = _with_files_as_units(imported, source.columns[-1])
    except Undecided as question:
        imported, questions, mapping = None, (question.nod,), question.guess
    except Refusal as refusal:
        problem = str(refusal)
    values = None
    if source and mapping.outcome in source.columns and not mapping.threshold:
        with suppress(Refusal):
            values = dict(sum((Counter(source.values(name)) for name in mapping.outcome_columns), Counter()))
    return Attempt(replace(request, mapping=mapping), source, imported, questions, problem, values)


def _with_files_as_units(imported: Imported, name: str) -> Imported:
    column, roles = imported.table.named(name), imported.roles
    if not column or roles.unit is not None or column.id in roles.columns:
        return imported
    return imported._replace(roles=replace(roles, unit=column.id))
