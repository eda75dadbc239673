"""What typing into a cell of the table does to its row."""

from enum import IntEnum

from betadesk.core import MAX_TRIALS
from betadesk.findings.typed_numbers import read_count, read_ratio
from betadesk.refusal import Refusal
from betadesk.study.outcomes import LONGEST_NAME, Outcomes
from betadesk.study.rows import BLANK, Row, Rows

_PENDING = ("?", "na", "n/a", "pending", "missing")


class Column(IntEnum):
    INCLUDED = 0
    OUTCOME = 1
    SUCCESSES = 2
    TRIALS = 3
    GROUP = 4
    NOTE = 5


def cell_texts(row: Row, outcomes: Outcomes) -> tuple[str, ...]:
    """One text for each column."""
    single = row.trials == 1 and row.successes != BLANK
    outcome = (outcomes.failure, outcomes.success)[row.successes] if single else ""
    successes, trials = ("" if count == BLANK else f"{count:,}" for count in (row.successes, row.trials))
    return "", outcome, successes, trials, row.group, row.note


def typed_into(row: Row, column: Column, text: str, outcomes: Outcomes) -> Row:
    typed = text.strip()
    if column == Column.NOTE:
        return row._replace(note=typed)
    if column == Column.GROUP:
        if len(typed) > LONGEST_NAME:
            raise Refusal(f"A group's name can have up to {LONGEST_NAME} characters.")
        return row._replace(group=typed)

    successes, trials = row.successes, row.trials
    if column == Column.OUTCOME:
        successes, trials = _read_outcome(typed, outcomes) if typed else (BLANK, trials)
    elif ratio := read_ratio(typed):
        successes, trials = ratio
    elif column == Column.TRIALS:
        trials = read_count(typed) if typed else BLANK
    else:
        successes = read_count(typed) if typed else BLANK
        # A batch is typed from left to right, so its trials are still to come.
        if (row.successes, trials) == (BLANK, 1) and successes > 1:
            trials = BLANK

    if max(successes, trials) > MAX_TRIALS:
        raise Refusal(f"BetaDesk handles up to {MAX_TRIALS:,} trials.")
    if BLANK < trials < successes:
        raise Refusal(f"{successes:,} “{outcomes.success}” in {trials:,} is more successes than trials.")
    return row._replace(successes=successes, trials=trials)


def typed_at_the_end(column: Column, text: str, outcomes: Outcomes) -> Rows:
    """The new rows. A run of the outcomes' keys gives one for each, as those keys would outside the table."""
    typed, keys = text.strip().upper(), outcomes.keys()
    try:
        return Rows.of(typed_into(Row(), column, text, outcomes)) if typed else Rows.of()
    except Refusal:
        if column == Column.OUTCOME and set(typed) <= set(keys):
            return Rows.from_counts([key == keys[0] for key in typed])
        raise


def cleared(rows: Rows, columns: set[Column]) -> Rows:
    blanks = {
        Column.OUTCOME: ("successes", BLANK),
        Column.SUCCESSES: ("successes", BLANK),
        Column.TRIALS: ("trials", BLANK),
        Column.NOTE: ("notes", ""),
    }
    emptied = rows.filled(**dict(blanks[column] for column in columns if column in blanks))
    return emptied.in_group("") if Column.GROUP in columns else emptied


def _read_outcome(typed: str, outcomes: Outcomes) -> tuple[int, int]:
    folded = typed.casefold()
    names = {outcomes.success.casefold(): 1, outcomes.failure.casefold(): 0}
    if folded in (known := {"1": 1, "0": 0} | names):
        return known[folded], 1
    if len(started := [value for name, value in names.items() if name.startswith(folded)]) == 1:
        return started[0], 1
    if folded in _PENDING:
        return BLANK, 1
    if ratio := read_ratio(typed):
        return ratio
    raise Refusal(
        f"Type “{outcomes.success}”, “{outcomes.failure}”, a batch such as “14 of 26”, or “?” if it is pending."
    )
