"""Adding trials to a study, in whatever columns its roles keep them."""

from datetime import datetime
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from betadesk.core import Ints
from betadesk.refusal import Refusal
from betadesk.study.reading import arm_names
from betadesk.study.roles import Arm
from betadesk.study.rows import BLANK
from betadesk.study.study import Study
from betadesk.study.table.cells import Cells, Dictionary
from betadesk.study.table.piece import Piece


def current_arm(study: Study) -> Arm:
    return dict(zip(arm_names(study.table, study.roles), study.roles.arms, strict=True)).get(
        study.current_group, study.roles.arms[0]
    )


def trial_cells(study: Study, arm: Arm, successes: Ints, trials: Ints) -> tuple[Study, dict[int, Cells]]:
    """The cells that say these counts, and the study, which may have had to learn a word for an outcome."""
    if arm.outcome is None:
        failures = np.where(np.minimum(successes, trials) > BLANK, trials - successes, BLANK)
        counts = {arm.successes: successes, arm.failures: failures, arm.trials: trials}
        unknown = study.roles.meaning.pending_text
        return study, {id: Cells.of_counts(each, unknown) for id, each in counts.items() if id is not None}
    meaning, weight = study.roles.meaning, study.roles.weight
    if meaning.threshold and (successes > BLANK).any():
        raise Refusal(f"Here the outcome follows from a number. Type it into “{study.table.column(arm.outcome).name}”.")
    meaning = replace(
        meaning,
        success=meaning.success or (study.outcomes.success,),
        failure=meaning.failure or (study.outcomes.failure,),
    )
    weights = np.where(((successes == 0) | (successes == trials)) & (weight is not None), trials, 1)
    kinds, codes = np.unique(np.array([successes, trials]) // np.maximum(weights, 1), return_inverse=True, axis=1)
    words = {(1, 1): meaning.success[0], (0, 1): meaning.failure[0]}
    texts = [
        words.get((k, n), meaning.pending_text if min(k, n) <= BLANK else f"{k} of {n}") for k, n in kinds.T.tolist()
    ]
    cells = {arm.outcome: Cells(Dictionary(texts), codes.ravel().astype(np.int32))}
    cells |= {} if weight is None else {weight: Cells.of_counts(weights)}
    return replace(study, roles=replace(study.roles, meaning=meaning)), cells


def with_group_column(study: Study) -> tuple[Study, int]:
    if study.roles.is_wide:
        raise Refusal("Here the columns that stand side by side are the groups. Change them under Columns.")
    if study.roles.group is not None:
        return study, study.roles.group
    table = study.table.with_column("Group")
    return replace(study, table=table, roles=replace(study.roles, group=table.columns[-1].id)), table.columns[-1].id


def new_rows(study: Study, size: int, group: str | None = None, **marks: Any) -> tuple[Study, Piece]:
    """Rows without outcomes, in the current group, with the time, and with what it takes to pass the filters."""
    roles, group = study.roles, study.current_group if group is None else group
    texts = {each.column: each.values[0] if each.values else each.low or each.high for each in roles.only}
    texts = {id: text for id, text in texts.items() if id not in roles.trial_columns}
    if roles.stamp is not None:
        texts[roles.stamp] = datetime.now().isoformat(" ", "seconds")
    if group and not roles.is_wide:
        study, column = with_group_column(study)
        texts[column] = group
    ones = (current_arm(study).trials if roles.has_counts else roles.weight,)
    texts |= {id: "1" for id in ones if id is not None}
    return study, Piece.of({}, size, **marks).with_texts(texts)


def with_trials(study: Study, successes: ArrayLike, trials: ArrayLike = 1, **marks: Any) -> Study:
    """With a row for each at the end of the table."""
    counts = np.broadcast_arrays(np.array(successes, np.int64, ndmin=1), np.array(trials, np.int64))
    study, cells = trial_cells(study, current_arm(study), *counts)
    study, rows = new_rows(study, len(counts[0]), **marks)
    return replace(study, table=study.table.appended(rows.with_cells(cells)))
