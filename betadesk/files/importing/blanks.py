"""Blank cells that say something: a box that was not ticked, or a zero that nobody wrote down."""

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing.counting import Mask, counts_of
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.source import Column, Scan, Source
from betadesk.files.importing.value_choice import successes_of
from betadesk.files.importing.words import key
from betadesk.refusal import Refusal

_MANY = 0.2
"""Of the rows. Fewer blanks are more often outcomes that are not known."""
_BLANKS_FOR_EACH_RARE_VALUE = 10


def with_blank_said(mapping: Mapping) -> Mapping:
    """A blank may also be given like any other value of the outcome."""
    for side in ("success", "failure", "missing"):
        if not all(map(key, values := getattr(mapping, side))):
            mapping = replace(mapping, **{"blank": side, side: tuple(filter(key, values))})
    return mapping


def check_blank(mapping: Mapping) -> None:
    if mapping.blank == "zero" and not mapping.count_columns:
        raise Refusal("A blank can be 0 only in a column of counts. Among outcomes it is a success or a failure.")
    if mapping.blank in ("success", "failure") and mapping.count_columns:
        raise Refusal("In a column of counts, a blank is either zero or missing.")


def empty_lines(source: Source, scan: Scan) -> Mask:
    """In a table of one column they are its blank cells."""
    if len(source.columns) > 1:
        return np.zeros(len(scan.is_data), bool)
    return ~scan.is_data & _are_blank(scan.columns[source.columns[0]])


def unwritten_zeros(columns: dict[str, Column], mapping: Mapping) -> dict[str, Mask]:
    """For the successes and the failures, the blanks in rows that have another count."""
    blanks = {name: _are_blank(columns[name]) for name in mapping.count_columns}
    has_count = ~np.logical_and.reduce(list(blanks.values()))
    return {name: rows & has_count for name, rows in blanks.items() if name != mapping.trials}


def ask_about_blanks(source: Source, scan: Scan, rows: Mask, mapping: Mapping) -> None:
    if mapping.count_columns:
        # Of three columns of counts, two say it all.
        for name, blanks in list(unwritten_zeros(scan.columns, mapping).items())[: 1 if mapping.trials else 2]:
            if (rows & blanks).any() and not _are_pending_trials(scan, blanks[rows], rows, mapping):
                _ask_if_zeros(source, scan.columns[name], blanks, rows, mapping)
    elif not (mapping.threshold or mapping.frequency_columns):
        if (gaps := empty_lines(source, scan)).any() and not _only_space_the_rows(scan.is_data):
            rows = rows | gaps
        for column in map(scan.columns.__getitem__, mapping.outcome_columns):
            # Of lists that stand side by side, one may simply be shorter.
            is_listed = np.logical_or.accumulate(~_are_blank(column)[::-1])[::-1] if mapping.paired is False else True
            _ask_if_tick_box(source, column, rows & is_listed, mapping)


def _are_blank(column: Column) -> Mask:
    return column.mapped(lambda cell: not cell.strip(), bool)


def _only_space_the_rows(is_data: Mask) -> bool:
    """As empty lines do that follow each row, or only the last."""
    steps = np.diff(np.flatnonzero(is_data), prepend=-1)
    return bool((steps == 1).all() or (len(steps) > 2 and (steps[1:] == 2).all()))


def _ask_if_tick_box(source: Source, column: Column, rows: Mask, mapping: Mapping) -> None:
    """Where one outcome is hardly ever written, it may be the one that was left blank."""
    if (blanks := np.count_nonzero(rows & _are_blank(column))) < 2:
        return
    outcomes, size = successes_of(column, mapping)[rows], np.count_nonzero(rows)
    failures, successes = np.count_nonzero(outcomes == 0), np.count_nonzero(outcomes == 1)
    rare, are_many = min(failures, successes), blanks >= _MANY * size
    if failures == successes or (rare and not (are_many and blanks >= _BLANKS_FOR_EACH_RARE_VALUE * rare)):
        return
    if _are_rows_of_another_kind(source, column.name):
        return
    is_failure = failures < successes
    written = quoted(*(mapping.success if is_failure else mapping.failure))
    raise Undecided(
        f"Column {quoted(column.name)} is blank in {blanks:,} of {size:,} rows, and otherwise "
        f"{'nearly always' if rare else 'always'} {written}. Say whether a blank is a "
        f"{'failure' if is_failure else 'success'}, as with a box that is not ticked, or is missing.",
        replace(mapping, blank="missing" if not are_many else "failure" if is_failure else "success"),
    )


def _are_pending_trials(scan: Scan, blanks: Mask, rows: Mask, mapping: Mapping) -> bool:
    """In a list of single trials, a blank "out of 1" is how one that is pending is written. Most rows are not."""
    if not mapping.trials or 2 * blanks.sum() >= len(blanks):
        return False
    return bool(scan.columns[mapping.trials].mapped(lambda cell: key(cell) in ("", "1"), bool)[rows].all())


def _are_rows_of_another_kind(source: Source, name: str) -> bool:
    """As in the log of an experiment, whose other screens leave several columns blank and fill columns of their own."""
    is_filled = np.array([[bool(cell.strip()) for cell in row] for row in source.sample])
    own = is_filled[:, source.columns.index(name)]
    alike = (is_filled == own[:, None]).all(axis=0)
    apart = is_filled[~own].any(axis=0) & ~is_filled[own].any(axis=0)
    return bool(own.any() and alike.sum() > 2 and apart.sum() > 2)


def _ask_if_zeros(source: Source, column: Column, blanks: Mask, rows: Mask, mapping: Mapping) -> None:
    """Where a count is hardly ever 0, the zeros may be the ones that were left blank."""
    if (found := np.count_nonzero(rows & blanks)) < 2:
        return
    counts = counts_of(source, column, mapping)
    zeros = np.count_nonzero(rows & (counts == 0))
    size, written = np.count_nonzero(rows), counts[rows & (counts > 0)]
    are_many = found >= _MANY * size
    # Among counts as low as 1 or 2, some zeros are to be expected.
    is_suspect = are_many or (not zeros and written.min(initial=3) <= 2)
    if found >= _BLANKS_FOR_EACH_RARE_VALUE * zeros and is_suspect:
        raise Undecided(
            f"Column {quoted(column.name)} is blank in {found:,} of {size:,} rows, and {'seldom' if zeros else 'never'}"
            " 0. Say whether a blank is zero or missing.",
            replace(mapping, blank="zero"),
        )
