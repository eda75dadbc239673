"""Two groups side by side within each value of another column: departments, days, or the same people twice."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from betadesk.core import Beta, Floats, Ints, progress
from betadesk.core.groups import (
    CommonOddsRatio,
    Difference,
    MeanDifference,
    PairedDifference,
    breslow_day,
    mantel_haenszel,
    standardised_rates,
)
from betadesk.core.sampling.varying_rates import LEAST_UNITS
from betadesk.study.dataset import Dataset, Labels
from betadesk.study.settings.shared import Rates
from betadesk.study.table.caches import table_cache

# A few people who happen to be in both groups must not put all the others out of the comparison.
_LEAST_SHARE_IN_BOTH = 0.5
_MOST_STRATA_TRIED = 50
# A column that nearly fixes the group or the outcome leaves too little to compare.
_MOST_ERROR_GROWTH = 3.0
_CLEAR_LEAD = 1.28
_UNEVEN_BELOW = 0.05


class Average(NamedTuple):
    """Two groups' rates over all the strata, and the posterior of the first minus the second."""

    model: Literal["pairs", "units", "strata"]
    rates: tuple[float, float]
    gap: PairedDifference | MeanDifference | Difference
    estimate: float


class Strata(NamedTuple):
    """`counts` has the successes and the trials of the first group, then of the second, in each stratum that has both.

    `name` is that of one stratum. If the same people or items are in both groups, `unit` is the word for one of them,
    and `owners` numbers the one to whom each stratum belongs.
    """

    name: str
    label: Callable[[int], str]
    counts: tuple[Ints, Ints, Ints, Ints]
    odds_ratio: CommonOddsRatio
    left_out: int
    """The trials in strata that have only one of the groups."""
    unit: str = ""
    owners: Ints = np.zeros(0, np.int64)

    @property
    def are_units(self) -> bool:
        return bool(self.unit)

    @property
    def units(self) -> int:
        return int(self.owners.max(initial=-1)) + 1

    def looks_uneven(self) -> bool:
        """Whether the odds ratios differ by more than chance explains."""
        return breslow_day(*self.counts) < _UNEVEN_BELOW

    def average(self, rates: Rates) -> Average:
        """Units stand for others like them, unless the user assumes one rate. Other strata stand for themselves."""
        successes, trials = np.array(self.counts[::2]), np.array(self.counts[1::2])
        if self.units == trials.shape[1] and (trials == 1).all():
            neither, second_only, first_only, both = np.bincount(2 * successes[0] + successes[1], minlength=4).tolist()
            paired = PairedDifference(both, first_only, second_only, neither)
            first_rate, second_rate = ((successes.sum(axis=1) + 1) / (self.units + 2)).tolist()
            return Average("pairs", (first_rate, second_rate), paired, paired.mean())
        if self.units >= LEAST_UNITS and rates != "one":
            mean = MeanDifference(successes, trials, self.owners)
            return Average("units", mean.rates, mean, mean.median())
        first, second = standardised_rates(successes, trials)
        return Average("strata", (first.mean(), second.mean()), Difference(first, second), first.mean() - second.mean())


@table_cache(maxsize=1)
def _own_counts(dataset: Dataset, pair: tuple[str, ...]) -> list[tuple[Ints, Floats, Floats]]:
    """Each group's rows, with their successes and trials as bincount wants them."""
    rows = dataset.rows()
    successes, trials = rows.counts()
    positions = (np.flatnonzero(rows.is_in(name) & (trials > 0)) for name in pair)
    return [(own, successes[own].astype(float), trials[own].astype(float)) for own in positions]


def _sums(dataset: Dataset, groups: tuple[str, ...], codes: Ints) -> list[Ints]:
    """Each group's successes, and then its trials, under each code."""
    size, sums = int(codes.max(initial=0)) + 1, []
    for positions, *counts in _own_counts(dataset, groups):
        own = codes[positions]
        sums += [np.bincount(own, each, size).astype(np.int64) for each in counts]
    return sums


def _counted(dataset: Dataset, pair: tuple[str, str], codes: Ints) -> tuple[Ints, tuple[Ints, Ints, Ints, Ints], int]:
    """The codes that occur in both groups, their counts, and the trials under other codes."""
    sums = _sums(dataset, pair, codes)
    in_both = np.flatnonzero(np.minimum(sums[1], sums[3]))
    first, first_trials, second, second_trials = (each[in_both] for each in sums)
    left_out = int(sums[1].sum() + sums[3].sum() - first_trials.sum() - second_trials.sum())
    return in_both, (first, first_trials, second, second_trials), left_out


def _column_labels(dataset: Dataset, column: int) -> Labels:
    names, codes = dataset.table.labels(column)
    return Labels([name or "(blank)" for name in names], np.tile(codes, len(dataset.roles.arms)).astype(np.int64))


def _strata(
    dataset: Dataset,
    pair: tuple[str, str],
    name: str,
    label: Callable[[int], str],
    codes: Ints,
    owners: Ints | None = None,
) -> Strata:
    """`owners` has the unit of each code."""
    used, counts, left_out = _counted(dataset, pair, codes)
    strata = Strata(name, lambda at: label(int(used[at])), counts, CommonOddsRatio(*counts), left_out)
    if owners is None:
        return strata
    return strata._replace(unit=dataset.unit or "", owners=np.unique(owners[used], return_inverse=True)[1])


def within_column(dataset: Dataset, pair: tuple[str, str], column: int) -> Strata:
    labels = _column_labels(dataset, column)
    return _strata(dataset, pair, f"“{dataset.table.column(column).name}”", labels.name, labels.codes)


def rates_in_one_mix(dataset: Dataset, groups: tuple[str, ...], column: int) -> list[Beta]:
    """Of any number of groups, over the column's values that they all have. There are none if they share none."""
    sums = np.array(_sums(dataset, groups, _column_labels(dataset, column).codes))
    sums = sums[:, sums[1::2].all(axis=0)]
    return standardised_rates(sums[::2], sums[1::2]) if sums.size else []


@table_cache(maxsize=1)
def strata_of(dataset: Dataset, pair: tuple[str, str]) -> Strata | None:
    """Units that occur in both groups are strata, unasked. Otherwise the values of the column to allow for are."""
    within = dataset.roles.within
    if dataset.unit:
        units = dataset.labels(dataset.roles.unit)
        _, (_, first, _, second), left_out = _counted(dataset, pair, units.codes)
        if len(first) and left_out <= (1 - _LEAST_SHARE_IN_BOTH) * (first.sum() + second.sum() + left_out):
            if within is None:
                return _strata(dataset, pair, dataset.unit, units.name, units.codes, np.arange(units.codes.max() + 1))
            others = _column_labels(dataset, within)
            values = len(others.names)
            crossed = units.codes * values + others.codes
            # Only codes that are spread thinly are worth a sort to close their gaps.
            is_dense = crossed.max() < len(crossed)
            kinds, crossed = (np.arange(crossed.max() + 1), crossed) if is_dense else np.unique(crossed, False, True)

            def label(code: int) -> str:
                unit, value = divmod(int(kinds[code]), values)
                return f"{units.name(unit)}, {others.name(value)}"

            name = f"{dataset.unit} and “{dataset.table.column(within).name}”"
            return _strata(dataset, pair, name, label, crossed, kinds // values)
    return None if within is None else within_column(dataset, pair, within)


@table_cache(maxsize=1)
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
