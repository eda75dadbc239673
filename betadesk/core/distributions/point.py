import math
from dataclasses import dataclass

import numpy as np
from scipy.special import xlog1py, xlogy

from betadesk.core.counts import Counts, check_trials
from betadesk.core.distributions.distribution import (
    ContradictionError,
    Distribution,
    Interval,
    check_probability,
)
from betadesk.core.distributions.predictive import log_binomial
from betadesk.core.numerics.arrays import Amounts, Floats
from betadesk.core.numerics.density import log_likelihood


@dataclass(frozen=True)
class Point(Distribution):
    """Certainty that the rate is `value`. No data move it, though a failure contradicts 1 and a success 0."""

    value: float

    def __post_init__(self) -> None:
        if not 0 <= self.value <= 1:
            raise ValueError("A rate lies between 0 and 1.")

    @property
    def has_pole(self) -> bool:
        return False

    def atoms(self) -> dict[float, float]:
        return {self.value: 1.0}

    def update(self, counts: Counts) -> "Point":
        if self._rules_out(counts):
            raise ContradictionError
        return self

    def log_evidence(self, counts: Counts) -> float:
        """ln of the binomial chance C(n, k)·x^k·(1 − x)^(n − k)."""
        if self.value in (0, 1) or not counts.trials:
            return -math.inf if self._rules_out(counts) else 0.0
        return float(log_likelihood(counts, np.array([self.value]))[0])

    def after_each(self, successes: Amounts, failures: Amounts) -> tuple[Floats, Floats]:
        logs = xlogy(successes, self.value) + xlog1py(failures, -self.value)
        return np.asarray(logs), np.full(len(successes), float(self.value))

    def predictive(self, trials: int) -> Floats:
        check_trials(trials)
        if self.value in (0, 1):
            return np.asarray(np.arange(trials + 1) == self.value * trials, dtype=float)
        return np.exp(log_binomial(trials, self.value))

    def mean(self) -> float:
        return self.value

    def sd(self) -> float:
        return 0.0

    def modes(self) -> tuple[float, ...]:
        return (self.value,)

    def log_pdf(self, rates: Floats) -> Floats:
        return np.full(np.shape(rates), -math.inf)

    def cdf(self, x: float) -> float:
        return float(self.value <= x)

    def sf(self, x: float) -> float:
        return float(self.value > x)

    def mass_below(self, x: float) -> float:
        return float(self.value < x)

    def mass_between(self, low: float, high: float) -> float:
        return float(low <= self.value <= high)

    def quantile(self, p: float) -> float:
        check_probability(p)
        return self.value

    def hdi(self, level: float) -> tuple[Interval, ...]:
        return (self.central_interval(level),)

    def _rules_out(self, counts: Counts) -> bool:
        return (self.value == 0 and counts.successes > 0) or (self.value == 1 and counts.failures > 0)
