"""What typing or pasting into cells does to the table."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from betadesk.core import MAX_TRIALS, Ints
from betadesk.findings.typed_numbers import read_count, read_ratio
from betadesk.refusal import Refusal
from betadesk.study.entering import new_rows, trial_cells, with_trials
from betadesk.study.outcomes import LONGEST_NAME
from betadesk.study.roles import Arm
from betadesk.study.rows import BLANK
from betadesk.study.sentence import with_words_of
from betadesk.study.study import Study
from betadesk.study.table.cells import Cells, Dictionary, Kind
from betadesk.study.table.piece import Piece
from betadesk.study.table.typed_values import READERS

TICK, ENTRY = -2, -1
"""Stand for the two columns that the table does not hold: the ticks, and the outcome of a row of counts."""
_PENDING = ("?", "na", "n/a", "pending", "missing")


def typed(study: Study, row: int, column: int, text: str) -> Study:
    """`row` may be the one after the last. There a run of the outcomes' keys gives a trial for each, as those keys
    would outside the table."""
    text, is_new = text.strip(), row == len(study.table)
    if is_new and not text:
        return study
    arm = _arm_of(study, column)
    if column == ENTRY and not len(study.table):
        study = with_words_of(study, text)
    try:
        grown = _grown(study, row + 1)
        if arm and column not in (ENTRY, arm.outcome):
            return _with_count(grown, row, arm, column, text)
        return pasted(grown, np.array([row]), [column], [[text]])
    except Refusal:
        keys = study.outcomes.keys()
        if is_new and arm and column in (ENTRY, arm.outcome) and set(text.upper()) <= set(keys):
            return with_trials(study, [key == keys[0] for key in text.upper()])
        raise


def pasted(study: Study, rows: Ints, columns: Sequence[int], block: Sequence[Sequence[str]]) -> Study:
    """A block of texts, with a line for each of `rows`. The table grows by the rows and columns that it lacks."""
    study, columns = _grown(study, int(rows.max()) + 1), list(columns)
    while len(columns) < max(map(len, block)):
        study = replace(study, table=study.table.with_column("Column"))
        columns.append(study.table.columns[-1].id)
    order = np.argsort(rows)
    cells: dict[int, Cells] = {}
    for place, column in enumerate(columns[: max(map(len, block))]):
        given = Cells.of(line[place].strip() if place < len(line) else "" for line in block)[order]
        study, read = _read(study, column, given)
        cells |= read
    table = study.table.changed(
        rows[order], lambda piece, which: piece.with_cells({id: each[which] for id, each in cells.items()})
    )
    edited = replace(study, table=table)
    if edited.trials.tally.unreadable > study.trials.tally.unreadable:
        raise Refusal("That would make a row impossible, with more successes than trials.")
    return edited


def cleared(study: Study, rows: Ints, columns: set[int]) -> Study:
    arm = study.roles.arms[0]
    ids = {arm.columns[0] if column == ENTRY else column for column in columns - {TICK}}
    return replace(study, table=study.table.changed(rows, lambda piece, _: piece.with_texts(dict.fromkeys(ids, ""))))


def _grown(study: Study, size: int) -> Study:
    if size <= len(study.table):
        return study
    study, rows = new_rows(study, size - len(study.table))
    return replace(study, table=study.table.appended(rows))


def _arm_of(study: Study, column: int) -> Arm | None:
    arms = study.roles.arms
    return arms[0] if column == ENTRY else next((arm for arm in arms if column in arm.columns), None)


def _read(study: Study, column: int, given: Cells) -> tuple[Study, dict[int, Cells]]:
    """The cells that these texts stand for."""
    texts, arm, roles = given.dictionary.texts.tolist(), _arm_of(study, column), study.roles

    def as_cells(read: Sequence[str]) -> dict[int, Cells]:
        return {column: Cells(Dictionary(read), given.codes)}

    if arm and column in (ENTRY, arm.outcome) and not roles.meaning.threshold:
        successes, trials = np.array([_read_outcome(study, text) for text in texts]).T[:, given.codes]
        if column == ENTRY:
            return trial_cells(study, arm, successes, trials)
        # A weight stays as it is, and so does a word that has a meaning.
        unweighted = replace(study, roles=replace(roles, weight=None))
        learnt, cells = trial_cells(unweighted, arm, *np.array([_read_outcome(study, text) for text in texts]).T)
        known = {word.casefold(): word for word in (*roles.meaning.success, *roles.meaning.failure)}
        words = [known.get(text.casefold(), word) for text, word in zip(texts, cells[column].texts(), strict=True)]
        return replace(study, roles=replace(roles, meaning=learnt.roles.meaning)), as_cells(words)
    if column == roles.weight or (arm and column != arm.outcome):
        return study, as_cells([str(_read_count(text)) if text else "" for text in texts])
    if column == roles.group and max(map(len, texts)) > LONGEST_NAME:
        raise Refusal(f"A group's name can have up to {LONGEST_NAME} characters.")
    kind, fitted = _fitted(study, column, texts)
    if kind != study.table.column(column).kind:
        study = replace(study, table=study.table.with_column_changed(column, kind=kind))
    return study, as_cells(fitted)


def _fitted(study: Study, column: int, texts: list[str]) -> tuple[Kind, list[str]]:
    """A blank column takes the kind of what is first entered. Any other becomes text rather than refuse an entry,
    unless a role goes by its numbers or dates."""
    roles, kind = study.roles, study.table.column(column).kind
    ranged = (each.column for each in roles.only if each.values is None)
    is_bound = kind != "text" and column in (*roles.trial_columns, roles.order, roles.stamp, *ranged)
    is_free = not is_bound and column != roles.group and any(texts) and study.table.is_blank(column)
    for each in ("number", "date") if is_free else (kind,):
        try:
            return each, [READERS[each](text) if text else "" for text in texts]
        except Refusal:
            if is_bound:
                raise
    return "text", texts


def _read_count(text: str) -> int:
    if (count := read_count(text)) > MAX_TRIALS:
        raise Refusal(f"BetaDesk handles up to {MAX_TRIALS:,} trials.")
    return count


def _checked(study: Study, successes: int, trials: int) -> tuple[int, int]:
    if max(successes, trials) > MAX_TRIALS:
        raise Refusal(f"BetaDesk handles up to {MAX_TRIALS:,} trials.")
    if BLANK < trials < successes:
        raise Refusal(f"{successes:,} “{study.outcomes.success}” in {trials:,} is more successes than trials.")
    return successes, trials


def _with_count(study: Study, row: int, arm: Arm, column: int, text: str) -> Study:
    def held(id: int | None) -> int:
        with suppress(ValueError):
            return int(study.table.text(row, id))
        return BLANK

    cells: dict[int, Cells]
    if ratio := read_ratio(text):
        study, cells = trial_cells(study, arm, *np.array([_checked(study, *ratio)]).T)
    else:
        counts = {id: held(id) for id in arm.columns} | {column: _read_count(text) if text else BLANK}
        first, *_, last = arm.columns
        # A batch is typed from left to right, so its trials are still to come.
        if column == first and last == arm.trials and (held(first), held(last)) == (BLANK, 1) and counts[first] > 1:
            counts[last] = BLANK
        if arm.trials is not None:
            _checked(study, counts[first], counts[arm.trials])
        cells = {id: Cells.of_counts(np.array([count])) for id, count in counts.items()}

    def change(piece: Piece, _: slice) -> Piece:
        return piece.with_cells(cells)

    return replace(study, table=study.table.changed(np.array([row]), change))


def _read_outcome(study: Study, text: str) -> tuple[int, int]:
    folded, outcomes, meaning = text.casefold(), study.outcomes, study.roles.meaning
    names = {outcomes.success.casefold(): 1, outcomes.failure.casefold(): 0}
    own = {word.casefold(): value for value, words in enumerate((meaning.failure, meaning.success)) for word in words}
    # Where the column is coded 1 and 2, a 1 means what it means there.
    if folded in (known := {"1": 1, "0": 0} | names | own):
        return known[folded], 1
    if not text and meaning.blank in ("success", "failure"):
        return int(meaning.blank == "success"), 1
    if not text or folded in (*_PENDING, *map(str.casefold, meaning.pending)):
        return BLANK, 1
    if len(started := {value for name, value in (names | own).items() if name.startswith(folded)}) == 1:
        return started.pop(), 1
    if ratio := read_ratio(text):
        return _checked(study, *ratio)
    raise Refusal(
        f"Type “{outcomes.success}”, “{outcomes.failure}”, a batch such as “14 of 26”, or “?” if it is pending."
    )
