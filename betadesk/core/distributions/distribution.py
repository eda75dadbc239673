"""The questions that every belief about a rate answers."""

import math
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Self

from betadesk.core.counts import Counts
from betadesk.core.numerics.density import Floats

if TYPE_CHECKING:
    from betadesk.core.distributions.beta import Beta
    from betadesk.core.distributions.point import Point

Interval = tuple[float, float]
Leaves = tuple[tuple[float, "Beta | Point"], ...]


class ImproperError(ValueError):
    """The question has no answer for a density whose area is infinite."""


class ContradictionError(ValueError):
    """The prior gives the data no chance at all, so there is no posterior."""

    def __init__(self, message: str = "The prior says that these results cannot happen.") -> None:
        super().__init__(message)


class Distribution(ABC):
    """An immutable belief about a rate: a density, atoms (single rates with a probability of their own), or both."""

    @property
    def is_proper(self) -> bool:
        return True

    @property
    def effective_sample_size(self) -> float:
        """The trials that this belief weighs as much as: α + β of the Beta with the same mean and SD."""
        mean, sd = self.mean(), self.sd()
        return max((mean / sd) * ((1 - mean) / sd) - 1, 0.0) if sd else math.inf

    @abstractmethod
    def leaves(self) -> Leaves:
        """The Betas and points that make this up, each with its weight. None has a weight of zero."""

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

    def possibilities(self) -> tuple["Beta | Point", ...]:
        """The leaves, and also those whose weight is too small for a float without being zero."""
        return tuple(leaf for _, leaf in self.leaves())

    def support(self) -> tuple[Interval, ...]:
        """The range of each component that is still possible, however improbable. An atom is (v, v)."""
        return tuple((leaf.quantile(0), leaf.quantile(1)) for leaf in self.possibilities())

    def continuous_components(self) -> tuple[tuple[float, "Distribution"], ...]:
        """The components that have a density, each with its weight."""
        return tuple((weight, leaf) for weight, leaf in self.leaves() if not leaf.atoms())

    @property
    def has_pole(self) -> bool:
        """Whether the density is infinite at 0 or at 1."""
        return any(leaf.has_pole for _, leaf in self.continuous_components())

    @property
    def shapes(self) -> tuple[float, float] | None:
        """α and β, if this is known to be a single Beta, truncated or not."""
        return None

    def atoms(self) -> dict[float, float]:
        """The single rates that have a probability of their own."""
        return {}

    def median(self) -> float:
        return self.quantile(0.5)

    def central_interval(self, level: float) -> Interval:
        """The interval that leaves at most (1 − level)/2 on each side."""
        tail = outside(level) / 2
        return self.quantile(tail), self.quantile(1 - tail)


def outside(level: float) -> float:
    """The probability that an interval at this level leaves out."""
    if not 0 < level < 1:
        raise ValueError("The level of an interval lies strictly between 0 and 1.")
    return 1 - level


def check_probability(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError("A probability lies between 0 and 1.")
