"""The controls with which the user settles an import, and what a change to each one means."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from betadesk.files.import_attempt import Attempt
from betadesk.files.import_request import Request
from betadesk.files.importing import Mapping, Source
from betadesk.files.importing.profiles import profiles_of
from betadesk.files.importing.words import key
from betadesk.findings.inputs import Input, Text, Ticks, Toggle, choice, rounded
from betadesk.findings.shown_numbers import counted, plain
from betadesk.findings.typed_numbers import read_number, readings
from betadesk.study.roles import Threshold

REOPENING_INPUTS = ("sheet", "encoding", "header")
_MOST_VALUES = 30
_MOST_GROUP_COLUMNS = 30
_LAYOUTS = {
    "outcome": "A row for each trial or kind of outcome",
    "groups": "Outcomes in rows, groups in columns",
    "counts": "A row for each batch, with counts",
}
_MODES = {"add": "Keep", "replace": "Replace"}
_MODES_WITH_REPEATS = {"new": "Keep, and add only the new rows", "add": "Keep, and add every row", "replace": "Replace"}
_DATE_ORDERS = {True: "Day first (31/12)", False: "Month first (12/31)"}
_SIDES = {"": "Certain values"} | {side: f"A number {side}" for side in ("at least", "above", "at most", "below")}
_MOST_LISTED_NUMBERS = 12
_SCALES = {0: "Counts", 100: "Percentages", 1: "Proportions"}
_MEANINGS = {"": "(choose)", "success": "a success", "failure": "a failure", "missing": "missing"}
_ENCODINGS = {None: "Automatic", "utf-8-sig": "UTF-8", "cp1252": "Western", "cp1250": "Central", "cp1251": "Cyrillic"}
_ENCODINGS |= {"utf-16": "UTF-16", "mac-roman": "Mac Roman", "gb18030": "Chinese", "cp932": "Japanese"}
_ENCODINGS |= {"cp949": "Korean", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic"}


def inputs(attempt: Attempt, has_trials: bool) -> tuple[Input, ...]:
    request, source, mapping = attempt.request, attempt.source, attempt.request.mapping
    found: list[Input] = []
    if has_trials:
        modes = _MODES_WITH_REPEATS if attempt.repeats or request.mode == "new" else _MODES
        found.append(choice("mode", "The trials in the table", request.mode or "add", modes))
    if not source:
        return tuple(found)
    if len(source.sheets) > 1:
        found.append(choice("sheet", "Sheet", source.sheet, {sheet: sheet for sheet in source.sheets}))

    # A table that BetaDesk exported has its roles with it.
    if not source.columns or (attempt.imported and not mapping.columns):
        return tuple(found)

    def column(name: str, label: str) -> Input:
        labels = {"": "(none)"} | {each: each[:60] for each in source.columns}
        return choice(name, label, getattr(mapping, name) if getattr(mapping, name) in labels else "", labels)

    layout = "counts" if mapping.count_columns else "groups" if mapping.counts else "outcome"
    found.append(choice("layout", "The table has", layout, _LAYOUTS))
    # These are shown only for a table that has raised the question.
    if mapping.skip_hidden is not None:
        found.append(Toggle("skip_hidden", "Leave out hidden rows", mapping.skip_hidden))
    if mapping.skip_totals is not None:
        found.append(Toggle("skip_totals", "Leave out rows that add up others", mapping.skip_totals))
    if mapping.blank is not None:
        blanks = ("zero", "missing") if layout == "counts" else ("failure", "success", "missing")
        found.append(choice("blank", "A blank is", mapping.blank, {each: _MEANINGS.get(each, each) for each in blanks}))
    if mapping.day_first is not None:
        found.append(choice("day_first", "Dates", mapping.day_first, _DATE_ORDERS))
    if mapping.keep is not None:
        found.append(Ticks("keep", "Columns to keep", mapping.keep, options=source.columns))
    if layout == "counts":
        per = mapping.per or 0
        found += (
            column("successes", "Successes"),
            choice("per", "Given as", per, {per: f"Per {per:,}"} | _SCALES if per not in _SCALES else _SCALES),
            column("trials", "Out of (trials)"),
            column("failures", "or failures"),
            Toggle("running_totals", "These are running totals", bool(mapping.running_totals)),
        )
        return (*found, column("group", "Group"))
    found += column("outcome", "Outcome"), *_threshold_inputs(source, mapping), *_value_inputs(attempt)
    if layout == "outcome":
        labels = {"": "(none)"} | {each: each[:60] for each in source.columns if each != mapping.outcome}
        tip = "Another column of outcomes to compare with, such as “after” beside “before”"
        beside = choice("beside", "A second outcome", next(iter(mapping.beside), ""), labels, tip)
        if mapping.beside:
            return (*found, beside, Toggle("paired", "A row is the same person or item", bool(mapping.paired)))
        found += column("weight", "How many of each"), column("group", "Group")
        return (*found, beside) if mapping.outcome and len(source.columns) > 1 else tuple(found)
    offered = {*_columns_of_counts(source, mapping), *mapping.counts} - {mapping.outcome}
    groups = [name for name in source.columns if name in offered][:_MOST_GROUP_COLUMNS]
    return (*found, *(Toggle(f"counts {name}", f"Count “{name[:24]}”", name in mapping.counts) for name in groups))


def _numbers_in(source: Source, name: str | None) -> list[float]:
    """Those of the first rows, if it is a column of numbers."""
    cells = [row[source.columns.index(name)].strip() for row in source.sample] if name in source.columns else []
    numbers = [float(min(found)) for cell in cells if (found := readings(cell))]
    return numbers if 2 * len(numbers) > len(list(filter(None, cells))) else []


def _middle(source: Source, name: str | None) -> Threshold:
    return Threshold("at least", rounded(float(np.median(_numbers_in(source, name) or [0])), 2))


def _threshold_inputs(source: Source, mapping: Mapping) -> list[Input]:
    threshold = mapping.threshold
    if not threshold and len(set(_numbers_in(source, mapping.outcome))) <= 2:
        return []
    side = choice("side", "A success is", threshold.side if threshold else "", _SIDES)
    return [side, Text("threshold", "This value", plain(threshold.value, 12))] if threshold else [side]


def _columns_of_counts(source: Source, mapping: Mapping) -> list[str]:
    return [profile.name for profile in profiles_of(source, mapping.missing_words) if profile.is_counts]


def further_inputs(attempt: Attempt) -> tuple[Input, ...]:
    request, source = attempt.request, attempt.source
    marks = {None: "Automatic", ".": "Point", ",": "Comma"}
    found: list[Input] = [
        Toggle("header", "A row names the columns", bool(source and source.has_header)),
        Toggle("skip_impossible", "Leave out impossible rows", request.mapping.skip_impossible),
        choice("decimal_mark", "Decimal mark", request.mapping.decimal_mark, marks),
    ]
    if request.paths and (not source or source.encoding):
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
    if name == "layout" and attempt.source:
        mapping = _in_layout(attempt.source, mapping, value)
    elif name == "outcome":
        counts = tuple(each for each in mapping.counts if each != value)
        mapping = Mapping(outcome=value or None, counts=counts, group=mapping.group)
        mapping = _with_file_choices(mapping, request.mapping)
        if attempt.source and len(set(_numbers_in(attempt.source, value))) > _MOST_LISTED_NUMBERS:
            mapping = replace(mapping, threshold=_middle(attempt.source, value))
    elif name == "side" and attempt.source:
        threshold = (
            replace(mapping.threshold or _middle(attempt.source, mapping.outcome), side=value) if value else None
        )
        mapping = replace(mapping, threshold=threshold, success=(), failure=())
    elif name == "threshold":
        mapping = replace(mapping, threshold=replace(mapping.threshold or Threshold(), value=read_number(value)))
    elif name == "beside":
        mapping = replace(mapping, beside=(value,) if value else (), paired=None, group=None, weight="")
    elif name.startswith("value "):
        mapping = _with_meaning(mapping, name.removeprefix("value "), value)
    elif name.startswith("counts ") and attempt.source:
        column = name.removeprefix("counts ")
        chosen = {*mapping.counts, column} if value else set(mapping.counts) - {column}
        counts = tuple(each for each in attempt.source.columns if each in chosen)
        mapping = replace(mapping, counts=counts, weight="", group=None)
    elif name in ("successes", "failures", "trials"):
        # What held for the old columns is an open question for the new ones.
        mapping = replace(mapping, blank=None, running_totals=mapping.running_totals or None, **{name: value})
        mapping = replace(mapping, per=None) if name == "successes" else mapping
    else:
        mapping = replace(mapping, **{name: value})
    return replace(request, mapping=mapping)


def _with_file_choices(mapping: Mapping, earlier: Mapping) -> Mapping:
    """These hold whichever columns make the trials."""
    return replace(mapping, skip_hidden=earlier.skip_hidden, day_first=earlier.day_first, keep=earlier.keep)


def _in_layout(source: Source, mapping: Mapping, layout: str) -> Mapping:
    """A start in that layout, from which to go on choosing."""
    kept, columns = _with_file_choices(Mapping(group=mapping.group), mapping), source.columns
    counts = _columns_of_counts(source, mapping)
    if layout == "counts":
        first, *_, last = counts if len(counts) > 1 else (*columns, columns[-1])
        return replace(kept, successes=first, trials=last)
    outcome = mapping.outcome or columns[0]
    kept = replace(kept, outcome=outcome, success=mapping.success, failure=mapping.failure, missing=mapping.missing)
    kept = replace(kept, weight="", group=None if mapping.group == outcome or layout == "groups" else mapping.group)
    if layout == "groups":
        return replace(kept, counts=tuple(name for name in counts or columns if name != outcome))
    return kept


def _with_meaning(mapping: Mapping, word: str, meaning: str) -> Mapping:
    lists = {
        name: tuple(each for each in getattr(mapping, name) if key(each) != key(word)) for name in list(_MEANINGS)[1:]
    }
    if meaning:
        lists[meaning] += (word,)
    # Making the only failure a success, or the reverse, swaps the two.
    for this, other in (("success", "failure"), ("failure", "success")):
        if meaning == this and getattr(mapping, other) and not lists[other]:
            lists[this], lists[other] = (word,), getattr(mapping, this)
            return replace(mapping.swapped(), **lists)
    return replace(mapping, **lists)
