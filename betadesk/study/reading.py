"""From a piece of the table to its trials."""

import operator
from contextlib import suppress
from functools import partial

import numpy as np
from numpy.typing import NDArray

from betadesk.core import MAX_TRIALS, Ints
from betadesk.findings.typed_numbers import read_ratio
from betadesk.refusal import Refusal
from betadesk.study.roles import Arm, Filter, Meaning, Roles
from betadesk.study.rows import BLANK, UNREADABLE, Rows
from betadesk.study.table.cells import Cells, Dictionary, Kind
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import Table

_SIDES = {"above": operator.gt, "at least": operator.ge, "below": operator.lt, "at most": operator.le}
_DAY, _DATE_LENGTH = 86_400, len("2000-01-01")


def rows_of(table: Table, roles: Roles) -> list[Rows]:
    """For each arm in turn, one for each piece."""
    return [
        rows for arm in zip(*(piece_rows(table, roles, piece) for piece in table.pieces), strict=True) for rows in arm
    ]


def piece_rows(table: Table, roles: Roles, piece: Piece) -> list[Rows]:
    """One for each arm. They are remembered with the piece."""
    names, kinds = arm_names(table, roles), tuple(table.column(each.column).kind for each in roles.only)
    key = roles.arms, roles.paired, roles.meaning, roles.weight, roles.group, roles.only, names, kinds
    rows: list[Rows] | None = piece.derived.get(key)
    if rows is None:
        filtered = np.broadcast_to(False, len(piece))
        for each, kind in zip(roles.only, kinds, strict=True):
            filtered = filtered | ~_passes(piece.column(each.column), each, kind)
        rows = [_arm_rows(piece, roles, arm, name, filtered) for arm, name in zip(roles.arms, names, strict=True)]
        piece.derived.clear()
        piece.derived[key] = rows
    return rows


def arm_names(table: Table, roles: Roles) -> tuple[str, ...]:
    return tuple(table.column(arm.columns[0]).name for arm in roles.arms) if roles.is_wide else ("",)


def _arm_rows(piece: Piece, roles: Roles, arm: Arm, name: str, filtered: NDArray[np.bool_]) -> Rows:
    if arm.outcome is None:
        successes, trials = _batches(piece, arm, roles.meaning)
    else:
        cells = piece.column(arm.outcome)
        meanings = cells.dictionary.interpreted(roles.meaning, partial(_outcomes, roles.meaning))
        successes = meanings[0][cells.codes]
        trials = meanings[1][cells.codes] if (meanings[1] != 1).any() else np.broadcast_to(np.int64(1), len(piece))
    if roles.weight is not None:
        weights = _counts(piece.column(roles.weight), roles.meaning)
        is_complete, is_too_large = (
            np.minimum(successes, weights) > BLANK,
            weights > MAX_TRIALS // np.maximum(trials, 1),
        )
        successes = np.where(is_complete, successes * weights, np.minimum(successes, weights))
        successes, trials = (
            np.where(is_too_large, UNREADABLE, successes),
            np.where(weights > BLANK, trials * weights, BLANK),
        )
    if roles.is_wide and not roles.paired and roles.meaning.blank in (None, "zero"):
        # One list is simply shorter than the other.
        is_absent = np.logical_and.reduce([piece.column(id).are_blank() for id in arm.columns])
        successes, trials = successes * ~is_absent, trials * ~is_absent
    groups = Cells.repeating(name, len(piece)) if roles.group is None else piece.column(roles.group)
    names, places = groups.dictionary.labels()
    codes = places[groups.codes] if len(names) > 1 else np.broadcast_to(np.int32(0), len(piece))
    return Rows(successes, trials, piece.included & ~filtered, filtered, codes, piece.simulated, names)


def _pending(meaning: Meaning, dictionary: Dictionary) -> NDArray[np.bool_]:
    return _are_among(("", meaning.pending_text, *meaning.pending), dictionary)


def _are_among(words: tuple[str, ...], dictionary: Dictionary) -> NDArray[np.bool_]:
    folded = {word.strip().casefold() for word in words}
    blocks = ([text.strip().casefold() in folded for text in block.tolist()] for block in dictionary.blocks())
    return np.concatenate([np.array(block, bool) for block in blocks])


def _counts(cells: Cells, meaning: Meaning) -> Ints:
    def interpret(dictionary: Dictionary) -> Ints:
        numbers = np.nan_to_num(dictionary.numbers(), nan=-1, posinf=-1, neginf=-1)
        is_count = (numbers >= 0) & (numbers <= MAX_TRIALS) & (numbers % 1 == 0)
        counts = np.where(is_count, numbers, UNREADABLE).astype(np.int64)
        others = np.flatnonzero(~is_count)
        counts[others[_pending(meaning, Dictionary(dictionary.texts[others]))]] = BLANK
        return counts

    return cells.dictionary.interpreted(("counts", meaning.pending, meaning.pending_text), interpret)[cells.codes]


def _batches(piece: Piece, arm: Arm, meaning: Meaning) -> tuple[Ints, Ints]:
    ids = arm.successes, arm.failures, arm.trials
    counts = {id: _counts(piece.column(id), meaning) for id in ids if id is not None}
    if meaning.blank == "zero":
        has_count = np.maximum.reduce(list(counts.values())) > BLANK
        for id in counts.keys() - {arm.trials}:
            counts[id] = np.where(has_count & piece.column(id).are_blank(), 0, counts[id])
    first, second, *third = (counts[id] for id in ids if id is not None)
    is_known, is_wrong = np.minimum(first, second) > BLANK, np.minimum.reduce([first, second, *third]) == UNREADABLE
    if arm.trials is None:
        successes, trials = first, np.where(is_known, first + second, BLANK)
    else:
        trials = third[0] if third else second
        successes = np.where(is_known, trials - first, BLANK) if arm.successes is None else first
        is_wrong |= (trials > BLANK) & ((first > trials) | (is_known & (first + second != trials) if third else False))
    return np.where(is_wrong, UNREADABLE, successes), np.maximum(trials, BLANK)


def _outcomes(meaning: Meaning, dictionary: Dictionary) -> tuple[Ints, Ints]:
    successes, trials = np.full(len(dictionary.texts), UNREADABLE), np.ones(len(dictionary.texts), np.int64)
    if threshold := meaning.threshold:
        known = np.flatnonzero(~np.isnan(dictionary.numbers()))
        successes[known] = _SIDES[threshold.side](dictionary.numbers()[known], threshold.value)
    others = np.flatnonzero(successes == UNREADABLE)
    words = Dictionary(dictionary.texts[others])
    successes[others[_pending(meaning, words)]] = BLANK
    for value, (side, own) in enumerate((("failure", meaning.failure), ("success", meaning.success))):
        successes[others[_are_among((*own, "") if meaning.blank == side else own, words)]] = value
    for at in np.flatnonzero(successes == UNREADABLE).tolist():
        if " of " in (text := dictionary.texts[at]):
            with suppress(Refusal):
                if (ratio := read_ratio(text)) and ratio[0] <= ratio[1] <= MAX_TRIALS:
                    successes[at], trials[at] = ratio
    return successes, trials


def _passes(cells: Cells, wanted: Filter, kind: Kind) -> NDArray[np.bool_]:
    def interpret(dictionary: Dictionary) -> NDArray[np.bool_]:
        if wanted.values is not None:
            kept = set(wanted.values)
            return np.concatenate(
                [np.array([text in kept for text in each.tolist()], bool) for each in dictionary.blocks()]
            )
        values, (low, high) = dictionary.values(kind), Dictionary([wanted.low, wanted.high]).values(kind)
        # A day without a time lasts until its end.
        high += _DAY - 1 if kind == "date" and len(wanted.high) == _DATE_LENGTH else 0
        return np.asarray((np.isnan(low) | (values >= low)) & (np.isnan(high) | (values <= high)))

    return cells.dictionary.interpreted((wanted, kind), interpret)[cells.codes]
