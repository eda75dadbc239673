"""Two groups side by side within each value of another column: departments, days, or the same people twice."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from betadesk.core import Floats, Ints, progress
from betadesk.core.groups import CommonOddsRatio, PairedDifference, mantel_haenszel
from betadesk.study.dataset import Dataset, Labels

# A few people who happen to be in both groups must not put all the others out of the comparison.
_LEAST_SHARE_IN_BOTH = 0.5
_MOST_STRATA_TRIED = 50
# A column that nearly fixes the group or the outcome leaves too little to compare.
_MOST_ERROR_GROWTH = 3.0
_CLEAR_LEAD = 1.28


class Strata(NamedTuple):
    """`counts` has the successes and the trials of the first group, then of the second, in each stratum that has both.

    `name` is that of one stratum. They are `units` if the same people or items are in both groups.
    """

    name: str
    label: Callable[[int], str]
    counts: tuple[Ints, Ints, Ints, Ints]
    odds_ratio: CommonOddsRatio
    are_units: bool
    left_out: int
    """The trials in strata that have only one of the groups."""

    def paired_difference(self) -> PairedDifference | None:
        """Where each unit has one trial in each group."""
        first, first_trials, second, second_trials = self.counts
        if not (self.are_units and len(first) and (first_trials == 1).all() and (second_trials == 1).all()):
            return None
        neither, second_only, first_only, both = np.bincount(2 * first + second, minlength=4).tolist()
        return PairedDifference(both, first_only, second_only, neither)


@lru_cache(maxsize=1)
def _own_counts(dataset: Dataset, pair: tuple[str, str]) -> list[tuple[Ints, Floats, Floats]]:
    """Each group's rows, with their successes and trials as bincount wants them."""
    rows = dataset.rows()
    successes, trials = rows.counts()
    positions = (np.flatnonzero(rows.is_in(name) & (trials > 0)) for name in pair)
    return [(own, successes[own].astype(float), trials[own].astype(float)) for own in positions]


def _counted(dataset: Dataset, pair: tuple[str, str], codes: Ints) -> tuple[Ints, tuple[Ints, Ints, Ints, Ints], int]:
    """The codes that occur in both groups, their counts, and the trials under other codes."""
    size, sums = int(codes.max(initial=0)) + 1, []
    for positions, *counts in _own_counts(dataset, pair):
        own = codes[positions]
        sums += [np.bincount(own, each, size).astype(np.int64) for each in counts]
    in_both = np.flatnonzero(np.minimum(sums[1], sums[3]))
    first, first_trials, second, second_trials = (each[in_both] for each in sums)
    left_out = int(sums[1].sum() + sums[3].sum() - first_trials.sum() - second_trials.sum())
    return in_both, (first, first_trials, second, second_trials), left_out


def _column_labels(dataset: Dataset, column: int) -> Labels:
    names, codes = dataset.table.labels(column)
    return Labels([name or "(blank)" for name in names], np.tile(codes, len(dataset.roles.arms)).astype(np.int64))


def _strata(
    dataset: Dataset, pair: tuple[str, str], name: str, label: Callable[[int], str], codes: Ints, are_units: bool
) -> Strata:
    used, counts, left_out = _counted(dataset, pair, codes)
    return Strata(name, lambda at: label(int(used[at])), counts, CommonOddsRatio(*counts), are_units, left_out)


def within_column(dataset: Dataset, pair: tuple[str, str], column: int) -> Strata:
    labels = _column_labels(dataset, column)
    return _strata(dataset, pair, f"“{dataset.table.column(column).name}”", labels.name, labels.codes, False)


@lru_cache(maxsize=1)
def strata_of(dataset: Dataset, pair: tuple[str, str]) -> Strata | None:
    """Units that occur in both groups are strata, unasked. Otherwise the values of the column to allow for are."""
    within = dataset.roles.within
    if dataset.unit:
        units = dataset.labels(dataset.roles.unit)
        _, (_, first, _, second), left_out = _counted(dataset, pair, units.codes)
        if len(first) and left_out <= (1 - _LEAST_SHARE_IN_BOTH) * (first.sum() + second.sum() + left_out):
            if within is None:
                return _strata(dataset, pair, dataset.unit, units.name, units.codes, True)
            others = _column_labels(dataset, within)
            _, firsts, crossed = np.unique(units.codes * len(others.names) + others.codes, True, True)

            def label(code: int) -> str:
                return ", ".join(each.name(int(each.codes[firsts[code]])) for each in (units, others))

            name = f"{dataset.unit} and “{dataset.table.column(within).name}”"
            return _strata(dataset, pair, name, label, crossed, True)
    return None if within is None else within_column(dataset, pair, within)


@lru_cache(maxsize=1)
def reversing_column(dataset: Dataset, pair: tuple[str, str]) -> int | None:
    """The column within which the comparison points most clearly the other way than the totals do (Simpson, 1951)."""
    totals = [np.array([count]) for name in pair for count in dataset.trials.groups[name]]
    crude = mantel_haenszel(totals[0], totals[1], totals[2], totals[3])
    if not crude or abs(crude[0]) < _CLEAR_LEAD * crude[1]:
        return None
    table, roles, scores = dataset.table, dataset.roles, {}
    for column in table.columns:
        progress.tell(0)
        if column.id in (*roles.trial_columns, roles.group) or table.variety(column.id) > _MOST_STRATA_TRIED:
            continue
        found = mantel_haenszel(*_counted(dataset, pair, _column_labels(dataset, column.id).codes)[1])
        if found and found[0] * crude[0] < 0 and found[1] < _MOST_ERROR_GROWTH * crude[1]:
            scores[column.id] = abs(found[0]) / found[1]
    return max(scores, key=scores.__getitem__, default=None)
