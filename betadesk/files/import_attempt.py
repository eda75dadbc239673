"""An import that is being settled: what the user has said so far, and what that gives."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from betadesk.files import joining
from betadesk.files.importing import Imported, Mapping, Source, Undecided, open_source, read_trials, text_source
from betadesk.files.importing.opening import PASTED
from betadesk.files.importing.words import key
from betadesk.files.readers.messages import WrongEncoding
from betadesk.findings.finding import Table
from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes
from betadesk.study.study import Study

_MOST_GUESSES = 6


class Request(Struct, frozen=True):
    """`origin` is a file, or pasted text."""

    origin: Path | str
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    mapping: Mapping = Mapping()
    mode: Literal["add", "replace"] = "add"

    @property
    def name(self) -> str:
        return PASTED if isinstance(self.origin, str) else self.origin.name

    def open(self) -> Source:
        if isinstance(self.origin, str):
            return text_source(self.origin, header=self.header)
        return open_source(self.origin, self.sheet, encoding=self.encoding, header=self.header)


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


def first_attempt(request: Request, own: Outcomes | None) -> Attempt:
    """Raises `Refusal` for what is no table at all. The study's `own` names for its outcomes beat any custom."""
    try:
        attempt = attempted(request, request.open())
    except WrongEncoding as refusal:
        return Attempt(request, None, problem=str(refusal))
    if not own:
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
        swapped = replace(mapping, success=mapping.failure, failure=mapping.success)
        retry = attempted(replace(request, mapping=swapped), attempt.source)
        # The mapping already holds the guesses, so a question that they answer would not come up again.
        return retry._replace(questions=attempt.questions + retry.questions)
    # "Pass" and "Fail" could go with "Defective" and "Good" either way round.
    question = f"These trials are called “{names.success}” and “{names.failure}”. Check which is “{own.success}”."
    return attempt._replace(questions=(*attempt.questions, question))


def joined(study: Study, before: Study, attempt: Attempt) -> Study:
    """`study` with the attempt's trials. `before` is the same without any earlier reading of this source."""
    if not (imported := attempt.imported):
        return study
    is_replacing = attempt.request.mode == "replace"
    outcomes = (None if is_replacing else own_outcomes(before)) or imported.outcomes or study.outcomes
    study = replace(study, table=before.table, roles=before.roles, outcomes=outcomes)
    has_header = bool(attempt.source and attempt.source.has_header)
    own = [each for each in imported.table.columns if not imported.table.is_blank(each.id)]
    has_only_trials = all(each.id in imported.roles.trial_columns for each in own)
    if is_replacing or not (len(study.table) or study.current_group or (has_only_trials and not has_header)):
        fit = joining.adopted(study, imported)
    else:
        is_more_of_the_same = has_header and all(study.table.named(each.name) for each in own)
        is_meant_for_it = has_only_trials and before.viewpoint.group is not None
        group = before.current_group if is_meant_for_it or not is_more_of_the_same else ""
        fit = joining.completed(joining.fitted(study, imported), group)
    grown = replace(fit.study, table=fit.study.table.appended(fit.rows))
    return grown.with_settings("sampling", tallied=True) if fit.rewritten and imported.mapping.weight else grown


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
        mapping = imported.mapping
    except Undecided as question:
        questions, mapping = (question.nod,), question.guess
    except Refusal as refusal:
        problem = str(refusal)
    values = None
    if source and mapping.outcome in source.columns:
        with suppress(Refusal):
            values = source.values(mapping.outcome or "")
    return Attempt(replace(request, mapping=mapping), source, imported, questions, problem, values)
