"""Trials split into units, and the choice of the sampling model that fits them."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from betadesk.core import Counts, Ints
from betadesk.core.sampling import Binomial, SamplingModel, VaryingRates
from betadesk.study.settings import Rates, SamplingSettings
from betadesk.study.trials import TrialTable

LEAST_UNITS = 3
# Rates vary once the Bayes factor for that exceeds 2. The manual gives the coverage that this rule achieves.
_LOG_FACTOR_TO_VARY = math.log(2)

Units = Callable[[], tuple[Ints, Ints]]
"""Gives the successes and the trials of each unit."""


class Sample:
    """`units` is None where there is nothing that rates could vary between. `unit` is the word for one of them.

    Weighing the models can be slow, so it is done when first needed, and once.
    """

    def __init__(self, counts: Counts, rates: Rates = "one", units: Units | None = None, unit: str = "batch") -> None:
        self.counts, self.rates, self.unit, self._units = counts, rates, unit, units
        self._one_rate = Binomial(counts)
        # functools.cached_property would hold one lock for all samples, and so stall the window behind a worker.
        self._varying: VaryingRates | None = None
        self._unit_count = 0
        self._log_factor: float | None = None

    @property
    def is_resolved(self) -> bool:
        """Whether the model is known without further work."""
        return self._units is None or self._log_factor is not None

    @property
    def varying(self) -> VaryingRates:
        """The model in which each unit has a rate of its own, whether or not it is the one in use."""
        if not self._varying:
            successes, trials = (
                self._units() if self._units else np.array([[self.counts.successes], [self.counts.trials]])
            )
            self._unit_count, self._varying = int(np.count_nonzero(trials)), VaryingRates(successes, trials)
        return self._varying

    @property
    def log_bf_varying(self) -> float | None:
        """Of varying rates against one rate, both under Jeffreys."""
        if self._units and self._log_factor is None:
            self._log_factor = self.varying.log_bayes_factor()
        return self._log_factor

    @property
    def looks_uneven(self) -> bool:
        """Whether the units differ by more than chance explains."""
        return (self.log_bf_varying or 0) > _LOG_FACTOR_TO_VARY and self._unit_count >= LEAST_UNITS

    @property
    def varies(self) -> bool:
        if self.rates == "varying":
            return self.log_bf_varying is not None and self._unit_count > 0
        return self.rates == "auto" and self.looks_uneven

    @property
    def model(self) -> SamplingModel:
        return self.varying if self.varies else self._one_rate


@lru_cache(maxsize=16)
def sample_of(table: TrialTable, sampling: SamplingSettings) -> Sample:
    """The units are the groups if there are enough of them, and otherwise the rows."""
    if sum(trials > 0 for _, trials in table.groups.values()) >= LEAST_UNITS:
        return Sample(table.counts, sampling.rates, table.group_counts, "group")
    if not _rows_can_vary(table.tally.counted, table.counts, sampling):
        return Sample(table.counts)
    return Sample(table.counts, sampling.rates, table.counted_rows)


@lru_cache(maxsize=2)
def group_samples(table: TrialTable, sampling: SamplingSettings) -> dict[str, Sample]:
    """Each group on its own, with its rows as the units."""
    if not _rows_can_vary(table.tally.counted, table.counts, sampling):
        return {name: Sample(Counts(*totals)) for name, totals in table.groups.items()}
    rows = table.rows()
    rows = rows[rows.counted() & (rows.trials > 0)]
    rows = rows[np.argsort(rows.group_codes, kind="stable")]
    starts = rows.group_codes.searchsorted(np.arange(len(rows.group_names) + 1)).tolist()
    places = {name: slice(*starts[code : code + 2]) for code, name in enumerate(rows.group_names)}

    def units(place: slice) -> tuple[Ints, Ints]:
        return rows.successes[place], rows.trials[place]

    def sample(counts: Counts, place: slice) -> Sample:
        if not _rows_can_vary(place.stop - place.start, counts, sampling):
            return Sample(counts)
        return Sample(counts, sampling.rates, partial(units, place))

    return {name: sample(Counts(*totals), places[name]) for name, totals in table.groups.items()}


def _rows_can_vary(rows: int, counts: Counts, sampling: SamplingSettings) -> bool:
    """Single trials say nothing about it: whatever their rates, each is a success at the mean rate."""
    least = 1 if sampling.rates == "varying" else LEAST_UNITS
    return not sampling.tallied and least <= rows < counts.trials
