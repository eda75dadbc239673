"""Counts in which each row includes those before it."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from betadesk.files.importing import names
from betadesk.files.importing.counting import Batches, Mask
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.source import Source

Codes = NDArray[np.int32]

# A short look is enough to rule running totals out.
_LOOK_ROWS = 10_000
# Batches that are sorted by size rise or fall too, but seldom this often in both their successes and their failures.
_MANY_STEPS = 5


def increments(source: Source, batches: Batches, rows: Mask, groups: Codes, mapping: Mapping) -> Batches:
    """What each row adds within its group. The newest row may come last or first."""
    added = _added(batches, rows, groups)
    if not added.impossible.any():
        return added
    if not (backwards := _added(batches, rows, groups, newest_first=True)).impossible.any():
        return backwards
    raise Undecided(
        f"Row {source.row_number(int(np.argmax(added.impossible)))} has fewer successes or failures than the row "
        "before it, which running totals cannot have.",
        replace(mapping, running_totals=False),
    )


def ask_if_running_totals(source: Source, batches: Batches, rows: Mask, groups: Codes, mapping: Mapping) -> None:
    look = slice(_LOOK_ROWS)
    batches, rows = Batches._make(part[look] for part in batches), rows[look]
    rises, falls = _steps(batches, rows, groups[look])
    is_named = any(names.suggests(name, names.CUMULATIVE) for name in mapping.count_columns)
    is_rising = rises > (0 if is_named else 1) and 10 * falls <= rises
    drops, climbs = _steps(batches, rows, groups[look], newest_first=True)
    if is_rising or (drops >= _MANY_STEPS and not climbs):
        raise Undecided(
            f"The counts in {quoted(*mapping.count_columns)} {'rise' if is_rising else 'fall'} from row to row. Say "
            "whether they are running totals, or whether each row is a batch of its own.",
            replace(mapping, running_totals=True),
        )
    for name, codes in _possible_groups(source, mapping, len(rows)):
        first = slice(len(codes))
        rises, falls = _steps(Batches._make(part[first] for part in batches), rows[first], codes)
        if rises >= 4 and not falls:
            raise Undecided(
                f"The counts in {quoted(*mapping.count_columns)} rise from row to row within each {quoted(name)}. Say "
                "whether they are running totals, or whether each row is a batch of its own.",
                replace(mapping, running_totals=True, group=name),
            )


def _possible_groups(source: Source, mapping: Mapping, most_rows: int) -> Iterator[tuple[str, Codes]]:
    """The other columns whose values recur, as far as the first rows go."""
    head = source.first_rows[:most_rows]
    for at, name in enumerate(source.columns[:20]):
        values, codes = np.unique([row[at][:100] for row in head], return_inverse=True)
        if name not in mapping.columns and 1 < len(values) <= len(head) / 3:
            yield name, codes.astype(np.int32)


def _steps(batches: Batches, rows: Mask, groups: Codes, newest_first: bool = False) -> tuple[int, int]:
    """How many rows add to the row before them, and how many could not follow it."""
    added = _added(batches, rows, groups, newest_first)
    rises = (added.trials != batches.trials) & (added.trials > 0) & ~added.impossible
    return int(rises.sum()), int(added.impossible.sum())


def _added(batches: Batches, rows: Mask, groups: Codes, newest_first: bool = False) -> Batches:
    """A row at which a total falls is impossible."""
    order = np.flatnonzero(rows & batches.complete())[:: -1 if newest_first else 1]
    order = order[np.argsort(groups[order], kind="stable")]
    continues = groups[order][1:] == groups[order][:-1]
    successes, trials = batches.successes.copy(), batches.trials.copy()
    for counts in (successes, trials):
        counts[order[1:]] -= counts[order[:-1]] * continues
    falls = np.zeros(len(rows), bool)
    falls[order] = (successes[order] < 0) | (successes[order] > trials[order])
    return Batches(successes, trials, falls)
