"""Trials split into units, and the choice of the sampling model that fits them."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from betadesk.core import Counts, Ints
from betadesk.core.sampling import Assay, Binomial, ImperfectTest, SamplingModel, VaryingRates
from betadesk.core.sampling.varying_rates import LEAST_UNITS, LOG_FACTOR_TO_VARY
from betadesk.study.dataset import By, Dataset, Split
from betadesk.study.settings.shared import Rates, SamplingSettings
from betadesk.study.table.caches import table_cache


class Sample:
    """`split` is None where there is nothing that rates could vary between. `unit` is the word for one such thing.

    Weighing the models can be slow, so it is done when first needed, and once.
    """

    def __init__(
        self,
        counts: Counts,
        rates: Rates = "one",
        split: Callable[[], Split] | None = None,
        by: By = "row",
        unit: str = "",
    ) -> None:
        self.counts, self.rates, self.by, self._split = counts, rates, by, split
        self.unit = {"row": "batch", "group": "group", "unit": unit}[by]
        self._one_rate = Binomial(counts)
        # functools.cached_property would hold one lock for all samples, and so stall the window behind a worker.
        self._resolved: tuple[Split, VaryingRates, float] | None = None

    def _resolve(self) -> tuple[Split, VaryingRates, float]:
        if not self._resolved:
            units = (
                self._split()
                if self._split
                else Split(np.array([self.counts.successes]), np.array([self.counts.trials]))
            )
            varying = VaryingRates(units.successes, units.trials)
            self._resolved = units, varying, varying.log_bayes_factor()
        return self._resolved

    @property
    def is_resolved(self) -> bool:
        """Whether the model is known without further work."""
        return self._split is None or self._resolved is not None

    @property
    def units(self) -> Split:
        return self._resolve()[0]

    @property
    def varying(self) -> VaryingRates:
        """The model in which each unit has a rate of its own, whether or not it is the one in use."""
        return self._resolve()[1]

    @property
    def log_bf_varying(self) -> float | None:
        """Of varying rates against one rate, both under Jeffreys."""
        return self._resolve()[2] if self._split else None

    @property
    def looks_uneven(self) -> bool:
        """Whether the units differ by more than chance explains."""
        return (self.log_bf_varying or 0) > LOG_FACTOR_TO_VARY and self._has_units(LEAST_UNITS)

    @property
    def should_vary(self) -> bool:
        """Trials from one person are alike by their nature, whether or not these few show it."""
        return self.looks_uneven or (self._split is not None and self.units.repeats and self._has_units(LEAST_UNITS))

    @property
    def varies(self) -> bool:
        if self.rates == "varying":
            return self._split is not None and self._has_units(1)
        return self.rates == "auto" and self.should_vary

    @property
    def model(self) -> SamplingModel:
        return self.varying if self.varies else self._one_rate

    @property
    def between(self) -> str:
        """To follow "varies"."""
        return f"from one {self.unit} to another" if self.by == "unit" else f"from {self.unit} to {self.unit}"

    def _has_units(self, least: int) -> bool:
        return len(self.units.trials) >= least


@lru_cache(maxsize=16)
def tested_model(counts: Counts, assay: Assay) -> SamplingModel:
    """For the results of an imperfect test, or of pools. It is kept, so that a change of prior finds it tabulated."""
    return ImperfectTest(counts, assay)


def _sample(dataset: Dataset, counts: Counts, rates: Rates, by: By, positions: Callable[[], Ints | slice]) -> Sample:
    return Sample(counts, rates, lambda: dataset.split(by, positions()), by, dataset.unit or "")


def _rows_can_vary(dataset: Dataset, sampling: SamplingSettings, rows: int, counts: Counts) -> bool:
    """Single trials say nothing about it: whatever their rates, each is a success at the mean rate. And the rows of a
    tally are kinds of outcome, not batches."""
    least = 1 if sampling.rates == "varying" else LEAST_UNITS
    return not sampling.is_tally(dataset.roles) and least <= rows < counts.trials


@table_cache(maxsize=3)
def sample_of(dataset: Dataset, sampling: SamplingSettings, group: str | None) -> Sample:
    """The units are those that the table names, or else the groups if there are enough of them, or else the rows."""
    trials = dataset.trials.of_group(group)
    by: By = "unit" if dataset.unit else "row"
    if by == "row" and sum(counted > 0 for _, counted in trials.groups.values()) >= LEAST_UNITS:
        by = "group"
    if by == "row" and not _rows_can_vary(dataset, sampling, trials.tally.counted, trials.counts):
        return Sample(trials.counts)
    own = partial(slice, None) if group is None else lambda: np.flatnonzero(dataset.rows().is_in(group))
    return _sample(dataset, trials.counts, sampling.rates, by, own)


@table_cache(maxsize=1)
def group_samples(dataset: Dataset, sampling: SamplingSettings) -> dict[str, Sample]:
    """Each group on its own."""
    trials, by = dataset.trials, "unit" if dataset.unit else "row"
    if by == "row" and not _rows_can_vary(dataset, sampling, trials.tally.counted, trials.counts):
        return {name: Sample(Counts(*totals)) for name, totals in trials.groups.items()}
    rows = dataset.rows()
    positions = np.flatnonzero(rows.counts()[1])
    positions = positions[np.argsort(rows.group_codes[positions], kind="stable")]
    starts = rows.group_codes[positions].searchsorted(np.arange(1, len(rows.group_names)))
    own = dict(zip(rows.group_names, np.split(positions, starts), strict=True))

    def sample(name: str, counts: Counts) -> Sample:
        if dataset.unit:
            return _sample(dataset, counts, sampling.rates, "unit", lambda: own[name])
        can_vary = _rows_can_vary(dataset, sampling, len(own[name]), counts)
        return _sample(dataset, counts, sampling.rates, "row", lambda: own[name]) if can_vary else Sample(counts)

    return {name: sample(name, Counts(*totals)) for name, totals in trials.groups.items()}


@table_cache(maxsize=1)
def pooled_sample(dataset: Dataset, by: By, group: str | None) -> Sample:
    """With a rate for each unit, whatever the data say."""
    series = dataset.series(group)
    return _sample(dataset, series.trials.counts, "varying", by, lambda: np.sort(series.positions))


@table_cache(maxsize=16)
def later_rows_sample(dataset: Dataset, sampling: SamplingSettings, group: str | None, table_row: int) -> Sample:
    """Of the rows in order from this one of the table on, under the model that fits those."""
    positions = dataset.series(group).positions
    positions = positions[np.argmax(positions % len(dataset.table) == table_row) :]
    successes, trials = dataset.rows()[positions].counts()
    counts = Counts(int(successes.sum()), int(trials.sum()))
    if not (dataset.unit or _rows_can_vary(dataset, sampling, int(np.count_nonzero(trials)), counts)):
        return Sample(counts)
    return _sample(dataset, counts, sampling.rates, "unit" if dataset.unit else "row", lambda: positions)


@table_cache(maxsize=64)
def first_rows_sample(dataset: Dataset, group: str | None, rows: int, by: By | None) -> Sample:
    """Of the first so many rows in order: with one rate, or with one for each unit."""
    series = dataset.series(group)
    counts = Counts(*(int(totals[rows]) for totals in series.trials.running_totals()))
    return _sample(dataset, counts, "varying", by, lambda: series.positions[:rows]) if by else Sample(counts)
