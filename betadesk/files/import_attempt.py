"""An import that is being settled: what the user has said so far, and what that gives."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from betadesk.files.importing import Imported, Mapping, Source, Undecided, open_source, read_trials, text_source
from betadesk.files.importing.opening import PASTED
from betadesk.files.importing.words import key
from betadesk.findings.finding import Table
from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes
from betadesk.study.study import Study

_MOST_GUESSES = 4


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

    Without a `problem`, there was no need to guess.
    """

    request: Request
    source: Source | None
    imported: Imported | None = None
    problem: str = ""
    values: dict[str, int] | None = None
    """Those of the outcome column, with their counts."""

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
    attempt = attempted(request, request.open())
    if not own:
        return attempt
    mapping, names = attempt.request.mapping, attempt.imported and attempt.imported.outcomes
    if attempt.problem and {key(own.success), key(own.failure)} & set(map(key, attempt.values or ())):
        named = replace(request.mapping, success=(own.success,), failure=(own.failure,))
        retry = attempted(replace(request, mapping=named), attempt.source)
        return attempt if retry.problem else retry
    if not names or key(names.success) == key(own.success):
        return attempt
    is_reversed = key(names.success) == key(own.failure) or key(names.failure) == key(own.success)
    if is_reversed and mapping.outcome:
        swapped = replace(mapping, success=mapping.failure, failure=mapping.success)
        retry = attempted(replace(request, mapping=swapped), attempt.source)
        # The mapping already holds the guesses, so a question that they answer would not come up again.
        return retry._replace(problem=attempt.problem or retry.problem)
    # "Pass" and "Fail" could go with "Defective" and "Good" either way round.
    question = f"These trials are called “{names.success}” and “{names.failure}”. Check which is “{own.success}”."
    return attempt._replace(problem=attempt.problem or question)


def joined(study: Study, before: Study, attempt: Attempt) -> Study:
    """`study` with the attempt's trials. `before` is the same without any earlier reading of this source."""
    if not (imported := attempt.imported):
        return study
    if attempt.request.mode == "replace":
        replaced = replace(study, trials=imported.table, outcomes=imported.outcomes or study.outcomes)
        return replaced.with_settings("groups", shown=None)
    pieces = imported.table.between(0, len(imported.table))
    if (group := before.current_group) and not imported.table.has_groups:
        pieces = [rows.in_group(group) for rows in pieces]
    outcomes = own_outcomes(before) or imported.outcomes or study.outcomes
    return replace(study, trials=before.trials.appended(*pieces), outcomes=outcomes)


def attempted(request: Request, source: Source | None = None) -> Attempt:
    """Where the reading is not evident, the question stands, beside the result of the best guess at its answer."""
    attempt = guessed = _read(request, source)
    for _ in range(_MOST_GUESSES):
        if guessed.imported or guessed.request == request:
            break
        request, guessed = guessed.request, _read(guessed.request, guessed.source)
    return guessed._replace(problem=attempt.problem) if guessed.imported else guessed


def _read(request: Request, source: Source | None) -> Attempt:
    imported, problem, mapping = None, "", request.mapping
    try:
        source = source or request.open()
        imported = read_trials(source, mapping)
        mapping = imported.mapping
    except Undecided as question:
        problem, mapping = str(question), question.guess
    except Refusal as refusal:
        problem = str(refusal)
    values = None
    if source and mapping.outcome in source.columns:
        with suppress(Refusal):
            values = source.values(mapping.outcome or "")
    return Attempt(replace(request, mapping=mapping), source, imported, problem, values)
