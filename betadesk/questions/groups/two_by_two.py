"""A study read as a 2×2 table of the truth against a test's result, and the controls that say how."""

import re
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from betadesk.core import MAX_TRIALS, Counts
from betadesk.findings.inputs import COUNT, Action, Input, Number, choice
from betadesk.findings.shown_numbers import listed
from betadesk.questions.common.basis import group_name
from betadesk.questions.common.control_group import group_names
from betadesk.questions.common.needs import Needs
from betadesk.refusal import Refusal
from betadesk.study.analysis import Analysis
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import GROUP, SUCCESSES, TRIALS, TYPED_COLUMNS, TYPED_ROLES
from betadesk.study.study import Study
from betadesk.study.table.cells import Cells
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import Table

_CELLS = {
    "true_positives": ("Has it, tests positive", "True positives"),
    "false_negatives": ("Has it, tests negative", "False negatives"),
    "false_positives": ("Does not, tests positive", "False positives"),
    "true_negatives": ("Does not, tests negative", "True negatives"),
}
_TYPED_GROUPS = "With the condition", "Without it"
_MOST_OFFERED = 3
_NO = re.compile(
    r"\b(no|not|non|without|healthy|well|controls?|absent|neg|negative|normal|benign|free|false|0)\b|[-−]$"
)
_YES = re.compile(r"\b(yes|with|ill|sick|diseased?|infected|cases?|present|pos|positive|abnormal|true|1)\b|\+$")
_A_RESULT = re.compile(r"\b(test\w*|results?|screen\w*|rapid|predict\w*|pos|positive|neg|negative)\b")
_THE_TRUTH = re.compile(r"\b(truth|true|gold|reference|actual|status|condition|diseased?|diagnosis|biopsy|pcr)\b")


class TwoByTwo(NamedTuple):
    """`groups` hold the truth, the one with the condition first. If `is_turned` they hold the test's results instead,
    the positive first. `success_first` says the same of the outcomes, which hold whatever the groups do not."""

    groups: tuple[str, str]
    success_first: bool
    is_turned: bool

    def names(self, study: Study) -> tuple[str, str]:
        """Of the condition, and of a positive result."""
        outcome = study.outcomes.success if self.success_first else study.outcomes.failure
        return (outcome, group_name(self.groups[0])) if self.is_turned else (group_name(self.groups[0]), outcome)

    def counts(self, study: Study) -> tuple[Counts, Counts]:
        """The positives among those with the condition, and among the others."""
        cells = np.array([(k, n - k) for k, n in map(study.trials.groups.__getitem__, self.groups)])
        cells = cells if self.success_first else cells[:, ::-1]
        cases, others = (Counts(a, a + b) for a, b in (cells.T if self.is_turned else cells).tolist())
        return cases, others


def read(study: Study) -> TwoByTwo | None:
    """What the user has not said goes by the names, or else so that the test is better than a coin."""
    settings, outcomes, names = study.settings.accuracy, study.outcomes, group_names(study)
    if len(names) < 2:
        return None
    keys = _outcome_keys(study)
    is_turned = len(names) == 2 and settings.condition not in names
    is_turned = is_turned and (settings.condition in keys or _looks_turned(study, names))
    group, outcome = (settings.positive, settings.condition) if is_turned else (settings.condition, settings.positive)
    success_first = outcome == keys[0] if outcome in keys else _sign(outcomes.success) >= _sign(outcomes.failure)

    def rank(name: str) -> tuple[int, float]:
        successes, trials = study.trials.groups[name]
        return _sign(name), (successes if success_first else -successes) / max(trials, 1)

    first = group if group in names else max(names, key=rank)
    rest = [name for name in names if name != first]
    return TwoByTwo(
        (first, settings.others if settings.others in rest else min(rest, key=rank)), success_first, is_turned
    )


def is_a_guess(study: Study, table: TwoByTwo) -> bool:
    """Whether neither the user nor the groups' names say who has the condition."""
    return study.settings.accuracy.condition is None and not table.is_turned and not any(map(_sign, table.groups))


def need_table(study: Study) -> TwoByTwo:
    if table := read(study):
        return table
    if not len(study.table):
        raise Needs("Type the four counts. Or paste a 2×2 table, or open a file with the truth and the results.")
    free = [each for each in study.table.columns if each.id not in study.roles.columns and not study.roles.is_wide]
    columns = [each for each in free if study.table.variety(each.id) in (2, 3)][:_MOST_OFFERED]
    raise Needs(
        "This needs the test's results for two groups: those who have the condition, and those who do not.",
        *(Action("role group", f"Compare with “{each.name[:24]}”", each.id) for each in columns),
        Action("true_positives", "Replace the trials with an empty 2×2 table", 0, "Undo brings them back"),
    )


def inputs(study: Study) -> tuple[Input, ...]:
    table, names = read(study), group_names(study)
    if not len(study.table) or _is_typed(study):
        fields = zip(_CELLS.items(), _typed_cells(study), strict=True)
        return tuple(Number(name, label, n, spoken, spoken, quantity=COUNT) for (name, (label, spoken)), n in fields)
    if not table:
        return ()
    groups, keys = {name: group_name(name) for name in names}, _outcome_keys(study)
    outcomes = dict(zip(keys, (study.outcomes.success, study.outcomes.failure), strict=True))
    group, outcome = table.groups[0], keys[0 if table.success_first else 1]
    truths = groups | ({key: f"{name} (outcome)" for key, name in outcomes.items()} if len(names) == 2 else {})
    return (
        choice("condition", "Has the condition", outcome if table.is_turned else group, truths),
        *([choice("others", "Does not", table.groups[1], groups)] if len(names) > 2 else []),
        choice("positive", "Positive result", *((group, groups) if table.is_turned else (outcome, outcomes))),
    )


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study = analysis.study
    if name in _CELLS:
        cells = dict(zip(_CELLS, _typed_cells(study), strict=True)) | {name: value}
        return _with_cells(study, *cells.values())
    known = [*group_names(study), *_outcome_keys(study)]
    if name in ("condition", "others", "positive") and value not in (*known, None):
        raise Refusal(f"Give {listed([f'“{each}”' for each in known[:20]], 'or')}.")
    return None


def _outcome_keys(study: Study) -> list[str]:
    """Their names, unless a group has the same."""
    names = study.outcomes.success, study.outcomes.failure
    return [f"outcome {name}" if name in study.trials.groups else name for name in names]


def _words(text: str) -> str:
    return text.lower().replace("_", " ")


def _sign(name: str) -> int:
    """1 if the name says present or positive, and −1 if it says absent or negative."""
    return -1 if _NO.search(_words(name)) else 1 if _YES.search(_words(name)) else 0


def _looks_turned(study: Study, groups: list[str]) -> bool:
    def like_a_result(column: int | None, *names: str) -> int:
        text = _words(" ".join((*names, "" if column is None else study.table.column(column).name)))
        return len(set(_A_RESULT.findall(text))) - 3 * bool(_THE_TRUTH.search(text))

    outcomes = study.roles.arms[0].outcome, study.outcomes.success, study.outcomes.failure
    return like_a_result(study.roles.group, *groups) > max(like_a_result(*outcomes), 0)


def _is_typed(study: Study) -> bool:
    """Whether the table holds nothing but what the four fields put there."""
    table = study.table
    if len(table) != 2 or study.roles != TYPED_ROLES or table.columns != TYPED_COLUMNS:
        return False
    return tuple(study.trials.groups) == _TYPED_GROUPS and not study.trials.tally.unticked


def _typed_cells(study: Study) -> list[int]:
    return [each for k, n in study.trials.groups.values() for each in (k, n - k)] if _is_typed(study) else [0] * 4


def _with_cells(study: Study, found: int, missed: int, alarms: int, cleared: int) -> Study:
    counts = {SUCCESSES: [found, alarms], TRIALS: [found + missed, alarms + cleared]}
    if sum(counts[TRIALS]) > MAX_TRIALS:
        raise Refusal(f"BetaDesk handles up to {MAX_TRIALS:,} trials.")
    cells = {id: Cells.of_counts(np.array(each, np.int64)) for id, each in counts.items()}
    if _is_typed(study):
        table = study.table.changed(
            np.arange(2), lambda piece, which: piece.with_cells({id: each[which] for id, each in cells.items()})
        )
        return replace(study, table=table)
    table = Table(TYPED_COLUMNS, Piece.of(cells | {GROUP: Cells.of(_TYPED_GROUPS)}))
    study = replace(
        study, table=table, roles=TYPED_ROLES, outcomes=Outcomes("Positive", "Negative"), is_simulation=False
    )
    study = study.without_group_choices()
    return study.with_settings("accuracy", condition=_TYPED_GROUPS[0], others=None, positive=None)
