"""The controls with which the user settles an import, and what a change to each one means."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from betadesk.files.import_attempt import Attempt, Request
from betadesk.files.importing import Mapping
from betadesk.files.importing.numerals import is_count
from betadesk.files.importing.words import key
from betadesk.findings.inputs import Input, Toggle, choice
from betadesk.findings.shown_numbers import counted

REOPENING_INPUTS = ("sheet", "encoding", "header")
_MOST_VALUES = 30
_LAYOUTS = {"outcome": "A row for each trial or kind of outcome", "counts": "A row for each batch, with counts"}
_MEANINGS = {"": "(choose)", "success": "a success", "failure": "a failure", "missing": "missing"}
_ENCODINGS = {None: "Automatic", "utf-8-sig": "UTF-8", "cp1252": "Western", "cp1250": "Central", "cp1251": "Cyrillic"}
_ENCODINGS |= {"utf-16": "UTF-16", "mac-roman": "Mac Roman", "gb18030": "Chinese", "cp932": "Japanese"}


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
        columns, rows = (attempt.source.columns, attempt.source.sample) if attempt.source else ([""], [])
        counts = [name for at, name in enumerate(columns) if rows and is_count(key(rows[0][at]))]
        first, *_, last = counts if len(counts) > 1 else (*columns, columns[-1])
        chosen = {"successes": first, "trials": last} if value == "counts" else {"outcome": columns[0]}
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
