"""Finds the rows that are labelled as a total or an average, and checks them against the other rows."""

from typing import NamedTuple

import numpy as np

from betadesk.files.importing import names
from betadesk.files.importing.counting import Integers, Mask
from betadesk.files.importing.numerals import is_number
from betadesk.files.importing.source import Column
from betadesk.files.importing.words import is_average, is_bare_total, is_percent_label, is_total, key
from betadesk.files.readers.messages import UNCALCULATED


class Totals(NamedTuple):
    evident: list[int]
    doubtful: list[int]


def is_near(claimed: Integers, sums: np.ndarray, share: float) -> Mask:
    """For each column of the two arrays, whether all its counts agree. Published totals can be slightly off."""
    slack = share * sums
    slack[:-1] = np.maximum(slack[:-1], sums[:-1] >= 20)
    return np.all(np.abs(claimed - sums) <= slack, axis=0)  # type: ignore[no-any-return]


def labelled_totals(labels: dict[int, str], counts: Integers, rows: Mask, complete: Mask) -> Totals:
    """`counts` has a line for each kind of count, and the sizes last. A word such as "Total" may name a real group."""
    labels = {row: label for row, label in labels.items() if rows[row]}
    plain = rows & complete
    plain[list(labels)] = False
    if not labels or not plain.any():
        return Totals([], [])
    evident = [
        row
        for row, label in labels.items()
        if is_percent_label(label) or (not complete[row] and (is_total(label) or is_average(label)))
    ]
    at = np.array(sorted(row for row in labels.keys() - evident if complete[row]), np.intp)
    if not len(at):
        return Totals(evident, [])
    claimed, sums = counts[:, at], np.cumsum(np.pad(counts[:, plain], ((0, 0), (1, 0))), axis=1)
    # A total is of the rows between it and the last such row, or the next, or of all.
    here, end = np.cumsum(plain)[at], sums.shape[1] - 1
    borders = np.unique([0, *here, end])
    place = np.searchsorted(borders, here)
    above, below = borders[np.maximum(place - 1, 0)], borders[np.minimum(place + 1, len(borders) - 1)]
    spans = (above, here), (here, below), (np.zeros_like(here), np.full_like(here, end))
    averages = np.array([is_average(labels[row]) for row in at.tolist()])
    fits, is_close = [], np.zeros(len(at), bool)
    for start, stop in spans:
        total, length = sums[:, stop] - sums[:, start], stop - start
        is_mean = (np.abs(claimed - total / np.maximum(length, 1)) < 1).all(axis=0) & (length > 1)
        fits.append(np.where(averages, is_mean, is_near(claimed, total, 0.02) & (length > 0)))
        is_close |= (np.abs(claimed[-1] - total[-1]) <= 0.25 * total[-1]) & (length > 1)
    agrees = np.any(fits, axis=0)
    # The margins of a table by two labels lie apart from their rows, but count everything once each.
    all_claimed = claimed[:, ~averages].sum(axis=1, keepdims=True)
    if any(is_near(all_claimed, times * sums[:, -1:], 0.002)[0] for times in range(1, 8)):
        agrees |= ~averages
    if len(at) > 2 and agrees.mean() < 0.5:
        agrees, is_close = fits[-1], np.zeros(len(at), bool)

    is_largest = claimed[-1] > counts[-1, plain].max()
    is_bare = np.array([is_bare_total(labels[row]) for row in at.tolist()]) & (len(at) <= 2 or agrees.mean() >= 0.5)
    is_outside = (here == 0) | (here == end)
    agrees |= is_bare & is_outside & is_largest & (end > 1)
    # Whatever is worked out below a closing total is no batch either.
    agrees |= averages & (here == end) & (agrees & (here == end)).any()
    is_doubtful = np.where(averages, here == end, is_close | (is_bare & (is_largest | (here == end))))
    doubtful = at[is_doubtful & ~agrees].tolist()
    # A few rows below the only total may be its minimum and maximum, or batches that were added later.
    if np.count_nonzero(~averages) == 1 and (is_bare & fits[0] & (here > 1) & (end - here <= 5)).any():
        doubtful += np.flatnonzero(plain)[here[~averages][0] :].tolist()
    return Totals(evident + at[agrees].tolist(), doubtful)


def row_of_trials(outcomes: Column, rows: Mask) -> int | None:
    """In a summary of two rows, the one that counts all the trials and not the other outcome."""
    if np.count_nonzero(rows) != 2:
        return None
    cells = {row: outcomes.cell(row) for row in np.flatnonzero(rows).tolist()}
    found = [row for row, cell in cells.items() if is_bare_total(cell) or names.says(cell, names.TRIALS - {"n"})]
    return found[0] if len(found) == 1 else None


def totals_among_trials(labels: dict[int, str], outcomes: Column, rows: Mask) -> list[int]:
    """Where each row is one trial, the labelled rows that hold no outcome."""
    labels = {row: label for row, label in labels.items() if rows[row]}
    if not labels:
        return []
    plain = rows.copy()
    plain[list(labels)] = False
    in_use = {word: ways.total() for word, ways in outcomes.spellings(plain).items() if word}
    is_closing = not plain[min(labels) :].any()

    def is_no_trial(word: str, label: str) -> bool:
        if word in in_use or (word in ("0", "1") and not in_use.keys().isdisjoint("01")):
            return is_closing and is_bare_total(label) and word == str(in_use.get("1", 0))
        if not word:
            return is_total(label)
        return is_number(word) or word == key(UNCALCULATED) or is_total(word)

    return [row for row, label in labels.items() if is_no_trial(key(outcomes.cell(row)), label)]
