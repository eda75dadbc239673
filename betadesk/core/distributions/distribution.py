"""The questions that every belief about a rate answers."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit, logit

from betadesk.core.counts import Counts
from betadesk.core.numerics.arrays import Amounts, Floats
from betadesk.core.numerics.batches import evidences_and_means, quantiles
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.rates import BELOW_ONE, TINY, inside, within

Interval = tuple[float, float]
Weighted = tuple[tuple[float, "Distribution"], ...]

_LANDMARK_CHANCES = (1e-12, 1e-6, 0.01, 0.2, 0.5, 0.8, 0.99, 1 - 1e-6, 1 - 1e-12)
_LAST_RATES = np.array([TINY, 1e10 * TINY, 2 * BELOW_ONE - 1, BELOW_ONE])


class ImproperError(ValueError):
    """The question has no answer for a density whose area is infinite."""


class ContradictionError(ValueError):
    """The prior gives the data no chance at all, so there is no posterior."""

    def __init__(self, message: str = "The prior says that these results cannot happen.") -> None:
        super().__init__(message)


class Distribution(ABC):
    """An immutable belief about a rate: a density, atoms (single rates with a probability of their own), or both.

    A subclass needs only the abstract methods, and `atoms` if it has any. If it has atoms beside a density, or a
    density that jumps, it also lists its smooth parts in `continuous_components`. The defaults work by quadrature.
    """

    @property
    def is_proper(self) -> bool:
        return True

    @property
    def effective_sample_size(self) -> float:
        """The trials that this belief weighs as much as: α + β of the Beta with the same mean and SD."""
        mean, sd = self.mean(), self.sd()
        return max((mean / sd) * ((1 - mean) / sd) - 1, 0.0) if sd else math.inf

    @abstractmethod
    def update(self, counts: Counts) -> Self:
        """The posterior. Raises `ContradictionError` if the counts are impossible."""

    @abstractmethod
    def log_evidence(self, counts: Counts) -> float:
        """ln P(k successes in n), binomial coefficient included; −∞ if the counts are impossible."""

    @abstractmethod
    def predictive(self, trials: int) -> Floats:
        """The chances of 0, 1, … `trials` successes."""

    @abstractmethod
    def mean(self) -> float: ...

    @abstractmethod
    def sd(self) -> float: ...

    @abstractmethod
    def modes(self) -> tuple[float, ...]:
        """Every peak of the density, and the most probable atom (all of them in a tie), in rising order."""

    @abstractmethod
    def log_pdf(self, rates: Floats) -> Floats:
        """ln of the density at rates strictly between 0 and 1. Atoms add nothing, and where there is none it is −∞."""

    @abstractmethod
    def cdf(self, x: float) -> float:
        """P(rate ≤ x)."""

    @abstractmethod
    def sf(self, x: float) -> float:
        """P(rate > x), accurate however small."""

    @abstractmethod
    def mass_below(self, x: float) -> float:
        """P(rate < x)."""

    @abstractmethod
    def mass_between(self, low: float, high: float) -> float:
        """P(low ≤ rate ≤ high)."""

    @abstractmethod
    def quantile(self, p: float) -> float:
        """The least possible rate x with P(rate ≤ x) ≥ p. It is 0 where it is too small for a float."""

    @abstractmethod
    def hdi(self, level: float) -> tuple[Interval, ...]:
        """The shortest set that holds at least `level`, as separate pieces in rising order. An atom is (v, v)."""

    def flattened(self) -> Weighted:
        """The components that are not mixtures themselves, each with its weight. None has a weight of zero."""
        return ((1.0, self),)

    def support(self) -> tuple[Interval, ...]:
        """The range of each component that is still possible, however improbable. An atom is (v, v)."""
        return ((self.quantile(0), self.quantile(1)),)

    def bounds(self) -> Interval:
        """The least and the greatest possible rate."""
        lows, highs = zip(*self.support(), strict=True)
        return min(lows), max(highs)

    def continuous_components(self) -> Weighted:
        """The components that have a density, each with its weight."""
        return () if self.atoms() else ((1.0, self),)

    @property
    def has_pole(self) -> bool:
        """Whether the density is infinite at 0 or at 1."""
        far, near = (np.maximum(self.log_odds_density(np.array([-t, t])), -1e300) + t for t in (700.0, 600.0))
        return bool((far - near > 1e-5).any())

    @cached_property
    def is_flat(self) -> bool:
        """Whether the density is the same throughout its range."""
        slopes, errors = self.panels.slopes(self.panels.knots())
        return bool((np.abs(slopes) <= errors).all())

    @property
    def shapes(self) -> tuple[float, float] | None:
        """α and β, if this is known to be a single Beta, truncated or not."""
        return None

    @property
    def plain_shapes(self) -> tuple[float, float] | None:
        """The same, only if it is not truncated."""
        return self.shapes if self.shapes and self.bounds() == (0, 1) else None

    def atoms(self) -> dict[float, float]:
        """The single rates that have a probability of their own."""
        return {}

    def median(self) -> float:
        return self.quantile(0.5)

    def central_interval(self, level: float) -> Interval:
        """The interval that leaves at most (1 − level)/2 on each side."""
        tail = outside(level) / 2
        return self.quantile(tail), self.quantile(1 - tail)

    def log_pdf_at(self, rate: float) -> float:
        """`log_pdf` for the searches that ask about one rate at a time."""
        # A flat density must be flat to every digit, which an interpolant is not.
        quick = None if self.atoms() or self.is_flat else self.panels.log_pdf_at(rate)
        return float(self.log_pdf(np.array([rate]))[0]) if quick is None else quick

    def log_pdf_slope(self, rates: float | Floats) -> tuple[float | Floats, float | Floats]:
        """Of `log_pdf` against the log odds, and how far off that may be."""
        slopes, errors = self.panels.slopes(logit(np.atleast_1d(rates)))
        return slopes.reshape(np.shape(rates)), errors.reshape(np.shape(rates))

    def log_odds_density(self, log_odds: Floats) -> Floats:
        """ln of the density of the log odds, at finite ones. For an improper distribution, up to a constant."""

        def at(rates: Floats) -> Floats:
            return np.asarray(self.log_pdf(rates) + np.log(rates) + np.log1p(-rates))

        # Next to an edge floats run out, and the log density goes on as a straight line.
        ends = np.diff(np.maximum(at(_LAST_RATES), -1e100))[::2] / np.diff(logit(_LAST_RATES))[::2]
        low, high = self.bounds()
        rates = inside(np.clip(expit(log_odds), low, high))
        logs = at(rates) + np.where(log_odds < 0, *ends) * (log_odds - logit(rates))
        return within(low, high, log_odds, logs)

    def landmarks(self) -> Floats:
        """Rising log odds around which the density changes."""
        return np.unique(logit(inside(np.array([*map(self.quantile, _LANDMARK_CHANCES), *self.modes()]))))

    @cached_property
    def panels(self) -> Panels:
        """The density, scaled to unit area, for quadrature."""
        return Panels(self.log_odds_density, *self.bounds(), self.landmarks())

    def log_evidences(self, successes: Amounts, failures: Amounts) -> Floats:
        """ln of the chance of one particular sequence with each of these counts."""
        return self.after_each(successes, failures)[0]

    def after_each(self, successes: Amounts, failures: Amounts) -> tuple[Floats, Floats]:
        """The `log_evidences` and the posterior means. An improper prior stands for its limit, up to a constant."""
        return evidences_and_means(self.panels, successes, failures)

    def central_intervals_after(self, successes: Amounts, failures: Amounts, level: float) -> tuple[Floats, Floats]:
        """The lower and the upper ends, after each of these counts."""
        tail, weight = outside(level) / 2, sum(weight for weight, _ in self.continuous_components())
        panels, chances = self.panels if weight else None, np.array([tail, 1 - tail])
        lows, highs = quantiles(panels, weight or 1.0, self.atoms(), (successes, failures), chances)
        return lows, highs


def outside(level: float) -> float:
    """The probability that an interval at this level leaves out."""
    if not 0 < level < 1:
        raise ValueError("The level of an interval lies strictly between 0 and 1.")
    return 1 - level


def check_probability(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError("A probability lies between 0 and 1.")


def check_bounds(low: float, high: float) -> None:
    if not 0 <= low < high <= 1:
        raise ValueError("The bounds lie between 0 and 1, and the lower is less than the upper.")
