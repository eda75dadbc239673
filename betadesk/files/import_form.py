"""An import that is being settled: what the user has said so far, what that gives, and the controls to say more."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from betadesk.files.importing import Imported, Mapping, Source, Undecided, open_source, read_trials, text_source
from betadesk.files.importing.opening import PASTED
from betadesk.files.importing.words import key
from betadesk.study.finding import Table
from betadesk.study.inputs import Input, Toggle, choice
from betadesk.study.outcomes import Outcomes
from betadesk.study.refusal import Refusal
from betadesk.study.shown_numbers import counted
from betadesk.study.study import Study

REOPENING_INPUTS = ("sheet", "encoding", "header")
_MOST_VALUES = 30
_MOST_GUESSES = 4
_LAYOUTS = {"outcome": "A row for each trial or kind of outcome", "counts": "A row for each batch, with counts"}
_MEANINGS = {"": "(choose)", "success": "a success", "failure": "a failure", "missing": "missing"}
_ENCODINGS = {None: "Automatic", "utf-8-sig": "UTF-8", "cp1252": "Western", "cp1250": "Central", "cp1251": "Cyrillic"}
_ENCODINGS |= {"utf-16": "UTF-16", "mac-roman": "Mac Roman", "gb18030": "Chinese", "cp932": "Japanese"}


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


def inputs(attempt: Attempt, has_trials: bool) -> tuple[Input, ...]:
    request, source, mapping = attempt.request, attempt.source, attempt.request.mapping
    found: list[Input] = []
    if has_trials:
        found.append(choice("mode", "The trials in the table", request.mode, {"add": "Keep", "replace": "Replace"}))
    if not source:
        return tuple(found)
    if len(source.sheets) > 1:
        found.append(choice("sheet", "Sheet", source.sheet, {sheet: sheet for sheet in source.sheets}))

    def column(name: str, label: str) -> Input:
        labels = {"": "(none)"} | {each: each[:60] for each in source.columns}
        return choice(name, label, getattr(mapping, name) if getattr(mapping, name) in labels else "", labels)

    has_counts = bool(mapping.count_columns)
    found.append(choice("layout", "The table has", "counts" if has_counts else "outcome", _LAYOUTS))
    if has_counts:
        found += (
            column("successes", "Successes"),
            column("trials", "Out of (trials)"),
            column("failures", "or failures"),
        )
        found.append(Toggle("running_totals", "These are running totals", bool(mapping.running_totals)))
    else:
        found += column("outcome", "Outcome"), *_value_inputs(attempt), column("weight", "How many of each")
    return (*found, column("group", "Group"))


def further_inputs(attempt: Attempt) -> tuple[Input, ...]:
    request, source = attempt.request, attempt.source
    marks = {None: "Automatic", ".": "Point", ",": "Comma"}
    found: list[Input] = [
        Toggle("header", "A row names the columns", bool(source and source.has_header)),
        Toggle("skip_impossible", "Leave out impossible rows", request.mapping.skip_impossible),
        choice("decimal_mark", "Decimal mark", request.mapping.decimal_mark, marks),
    ]
    if isinstance(request.origin, Path) and (not source or source.encoding):
        found.append(choice("encoding", "Text encoding", request.encoding, _ENCODINGS))
    return tuple(found)


def _value_inputs(attempt: Attempt) -> list[Input]:
    mapping, values = attempt.request.mapping, attempt.values or {}
    meanings = {key(value): name for name in list(_MEANINGS)[1:] for value in getattr(mapping, name)}
    # Once all is settled, a value that has no meaning of its own is one of the usual words for missing.
    unsaid = "missing" if attempt.imported else ""
    return [
        choice(
            f"value {value}",
            f"“{value[:24]}” ({counted(count, 'row')}) is",
            meanings.get(key(value), unsaid),
            _MEANINGS,
        )
        for value, count in list(values.items())[:_MOST_VALUES]
        if value
    ]


def edited(attempt: Attempt, name: str, value: Any) -> Request:
    request, mapping = attempt.request, attempt.request.mapping
    if name == "mode":
        return replace(request, mode=value)
    if name in REOPENING_INPUTS:
        return replace(request, mapping=Mapping(), **{name: value})
    if name == "layout":
        columns = attempt.source.columns if attempt.source else [""]
        chosen = {"successes": columns[0], "trials": columns[-1]} if value == "counts" else {"outcome": columns[0]}
        return replace(request, mapping=replace(Mapping(group=mapping.group), **chosen))
    if name == "outcome":
        return replace(request, mapping=Mapping(outcome=value or None, group=mapping.group))
    if name.startswith("value "):
        word = name.removeprefix("value ")
        lists = {
            meaning: (
                *(each for each in getattr(mapping, meaning) if key(each) != key(word)),
                *[word] * (meaning == value),
            )
            for meaning in list(_MEANINGS)[1:]
        }
        # Making the only failure a success, or the reverse, swaps the two.
        for this, other in (("success", "failure"), ("failure", "success")):
            if value == this and getattr(mapping, other) and not lists[other]:
                lists[this], lists[other] = (word,), getattr(mapping, this)
        return replace(request, mapping=replace(mapping, **lists))
    return replace(request, mapping=replace(mapping, **{name: value}))
