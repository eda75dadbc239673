"""Decides which values of an outcome column are successes, failures and missing."""

import re

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.source import Column, Source, usual
from betadesk.files.importing.words import key
from betadesk.findings.typed_numbers import readings
from betadesk.refusal import Refusal
from betadesk.study.outcome_words import MISSING, family_of
from betadesk.study.rows import BLANK
from betadesk.study.table.cells import Dictionary

_MISSING_CODE = re.compile(r"-?9{2,}|-9|#.*|\?")
_MOST_ODD_VALUES = 100


def with_values(source: Source, column: Column, rows: NDArray[np.bool_], mapping: Mapping) -> Mapping:
    """`mapping` with a meaning for every value in these rows. Only custom or the user makes a value a success."""
    success, failure, missing = (set(map(key, said)) for said in (mapping.success, mapping.failure, mapping.missing))
    if twice := success & failure | missing & (success | failure):
        raise Refusal(f"{quoted(*sorted(twice))} can be only one of success, failure and missing.")
    spelled = {word: usual(ways) for word, ways in column.spellings(rows).items()}
    said = success | failure
    unsaid = [word for word in spelled if word not in said | mapping.missing_words]

    found_success: list[str] = []
    found_failure: list[str] = []
    if (family := family_of({*said, *unsaid})) and all(word in family.words for word in said):
        # The user may count the "no" as the success.
        is_reversed = bool(success & set(family.failure) or failure & set(family.success))
        sides = [[word for word in unsaid if word in side] for side in family]
        found_success, found_failure = reversed(sides) if is_reversed else sides
    is_last_value = len(unsaid) == 1 and not said.isdisjoint(spelled) and not _MISSING_CODE.fullmatch(unsaid[0])
    if is_last_value and not (found_success + found_failure or mapping.leave_unread):
        found_success = found_failure = unsaid
    mapping = replace(
        mapping,
        success=mapping.success or tuple(spelled[word] for word in found_success),
        failure=mapping.failure or tuple(spelled[word] for word in found_failure),
    )
    explained = set(map(key, mapping.success + mapping.failure))
    unexpected = [word for word in unsaid if word not in explained]
    if not unexpected or (mapping.leave_unread and not explained.isdisjoint(spelled)):
        return mapping

    choices = quoted(*(spelled[word] for word in spelled if word not in MISSING))
    if explained.isdisjoint(spelled):
        absent = f", but no {quoted(*mapping.success, *mapping.failure)}" if said else ""
        message = f"Column {quoted(column.name)} holds {choices}{absent}. Say which value counts as a success."
        raise Undecided(message, replace(mapping, success=(), failure=()))
    rarest = unexpected[-1]
    found = source.first_of(column, rows & column.mapped(lambda cell: key(cell) == rarest, bool))
    if not mapping.failure and mapping.success and not _MISSING_CODE.fullmatch(unexpected[0]):
        mapping = replace(mapping, failure=(spelled[unexpected.pop(0)],))
    raise Undecided(
        f"{found}, which holds {choices}. Say whether it is a success, a failure or missing.",
        replace(mapping, missing=(*mapping.missing, *(spelled[word] for word in unexpected))),
    )


def successes_of(column: Column, mapping: Mapping) -> NDArray[np.int64]:
    """1, 0 or blank for each row."""
    meanings = dict.fromkeys(map(key, mapping.success), 1) | dict.fromkeys(map(key, mapping.failure), 0)
    return column.mapped(lambda cell: meanings.get(key(cell), BLANK), np.int64)


def check_numbers(source: Source, column: Column, rows: NDArray[np.bool_], mapping: Mapping) -> None:
    """Under a threshold, every value is a number or missing."""
    words = column.texts[np.isnan(Dictionary(column.texts).numbers())].tolist()
    missing = mapping.missing_words
    odd = {word for word in words if key(word) not in missing and not readings(key(word).replace("−", "-"))}
    if odd and not mapping.leave_unread and (found := rows & column.mapped(odd.__contains__, bool)).any():
        raise Undecided(
            f"{source.first_of(column, found)}, which is no number. Say whether such values are missing.",
            replace(mapping, missing=(*mapping.missing, *sorted(map(str.strip, odd))[:_MOST_ODD_VALUES])),
        )
