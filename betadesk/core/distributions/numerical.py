"""Densities that are known by quadrature."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.special import logit

from betadesk.core.counts import Counts, check_trials
from betadesk.core.distributions.curve import Run, find_modes, find_runs, scan_rates
from betadesk.core.distributions.distribution import (
    Distribution,
    ImproperError,
    Interval,
    check_bounds,
    check_probability,
    outside,
)
from betadesk.core.distributions.hdi import highest_density_set
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.density import binomial_landmarks, log_binomial_chance, log_choose
from betadesk.core.numerics.mesh import LogDensity
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.rates import find_rate, within


class Continuous(Distribution):
    """A density from `low` to `high`, with no atoms, that answers from its `panels` unless it has a closed form."""

    low: float
    high: float

    @abstractmethod
    def truncated(self, low: float, high: float) -> "Continuous":
        """The same density on the part of its range that lies between these rates."""

    @cached_property
    def is_truncated(self) -> bool:
        return self.low > 0 or self.high < 1

    @property
    def is_proper(self) -> bool:
        return not any(self._diverges)

    def support(self) -> tuple[Interval, ...]:
        return ((self.low, self.high),)

    def predictive(self, trials: int) -> Floats:
        check_trials(trials)
        self._check_proper()
        successes = np.arange(trials + 1.0)
        return np.exp(log_choose(successes, trials) + self.log_evidences(successes, trials - successes))

    def mean(self) -> float:
        """If the area is infinite at one edge only, the limit: that edge."""
        at_zero, at_one = self._diverges
        if at_zero and at_one:
            raise ImproperError("A density whose area is infinite at both edges has no mean.")
        return float(at_one) if at_zero or at_one else self.panels.moments[0]

    def sd(self) -> float:
        return self._proper_panels.moments[1]

    def modes(self) -> tuple[float, ...]:
        return find_modes(self._runs)

    def cdf(self, x: float) -> float:
        return self._proper_panels.tail(x, upper=False)

    def sf(self, x: float) -> float:
        return self._proper_panels.tail(x, upper=True)

    def mass_below(self, x: float) -> float:
        return self.cdf(x)

    def mass_between(self, low: float, high: float) -> float:
        """P(low ≤ rate ≤ high), from whichever tail is smaller so that nothing cancels."""
        below = self.cdf(low)
        return max(self.cdf(high) - below if below < 0.5 else self.sf(low) - self.sf(high), 0.0)

    def quantile(self, p: float) -> float:
        check_probability(p)
        panels = self._proper_panels
        if p in (0, 1):
            return self.high if p else self.low
        return find_rate(lambda x: self.cdf(x) - p if p <= 0.5 else (1 - p) - self.sf(x), panels.bracket(p))

    def hdi(self, level: float) -> tuple[Interval, ...]:
        outside(level)
        if len(self._runs) == 1 and self._runs[0].direction:
            return (self._from_edge(level, falls=self._runs[0].direction < 0),)
        return highest_density_set(self._runs, self.cdf, level)

    def _from_edge(self, level: float, falls: bool) -> Interval:
        return (self.low, self.quantile(level)) if falls else (self.quantile(1 - level), self.high)

    @property
    def _diverges(self) -> tuple[bool, bool]:
        """Whether the area is infinite next to 0, and next to 1."""
        return self.panels.diverges

    def _check_proper(self) -> None:
        if not self.is_proper:
            raise ImproperError("This distribution is improper: its area is infinite.")

    @cached_property
    def _proper_panels(self) -> Panels:
        self._check_proper()
        return self.panels

    @cached_property
    def _runs(self) -> list[Run]:
        self._check_proper()
        return find_runs([(1.0, self)], scan_rates([self]))


class Numerical(Continuous):
    """Any density on the rates from `low` to `high`, to 6 digits or better. It is equal only to itself.

    `log_density` is that of the log odds, up to a constant: for a Beta, α·ln x + β·ln(1 − x). It takes and gives flat
    arrays, is asked about log odds out to ±2·10¹⁰, and may be −∞. `landmarks` are log odds at which to look: any
    peak that is narrow and stands beside another needs one on its slope, and a jump is quickest with one on it.
    A density that does not die away towards an edge is improper, and behaves like a Beta with a shape of zero.
    """

    def __init__(
        self, log_density: LogDensity, low: float = 0.0, high: float = 1.0, landmarks: Iterable[float] = ()
    ) -> None:
        check_bounds(low, high)
        self._given, self.low, self.high, self._hints = log_density, low, high, np.fromiter(landmarks, float)
        # Updates add up here, so that a long chain of them costs no more than one.
        self._seen = Counts(0, 0)

    @classmethod
    def like(cls, distribution: Distribution) -> "Numerical":
        """The density of any distribution, without its atoms."""
        return cls(distribution.log_odds_density, *distribution.bounds(), distribution.landmarks())

    @property
    def log_area(self) -> float:
        """ln of the integral of the density as given, over the log odds; −∞ if it is zero throughout."""
        return self._proper_panels.log_area

    @cached_property
    def panels(self) -> Panels:
        hints = np.append(self._hints, binomial_landmarks(self._seen)) if self._seen.trials else self._hints
        return Panels(self._log_density, self.low, self.high, hints)

    def truncated(self, low: float, high: float) -> "Numerical":
        return self._with(self._seen, max(low, self.low), min(high, self.high))

    def update(self, counts: Counts) -> "Numerical":
        seen = Counts(self._seen.successes + counts.successes, self._seen.trials + counts.trials)
        return self._with(seen, self.low, self.high) if counts.trials else self

    def log_evidence(self, counts: Counts) -> float:
        def joint(log_odds: Floats) -> Floats:
            return self._log_density(log_odds) + log_binomial_chance(counts, log_odds)

        self._check_proper()
        hints = np.append(self.panels.hints, binomial_landmarks(counts))
        return Panels(joint, self.low, self.high, hints).log_area - self.log_area

    def landmarks(self) -> Floats:
        return self.panels.knots()

    def log_odds_density(self, log_odds: Floats) -> Floats:
        logs = self._log_density(log_odds.ravel()).reshape(log_odds.shape) - self.panels.log_area
        return within(self.low, self.high, log_odds, logs)

    def log_pdf(self, rates: Floats) -> Floats:
        logs = self._log_density(np.ravel(logit(rates))).reshape(np.shape(rates)) - self.log_area
        return np.where((rates >= self.low) & (rates <= self.high), logs - np.log(rates) - np.log1p(-rates), -math.inf)

    def _log_density(self, log_odds: Floats) -> Floats:
        logs = self._given(log_odds)
        return logs + log_binomial_chance(self._seen, log_odds) if self._seen.trials else logs

    def _with(self, seen: Counts, low: float, high: float) -> "Numerical":
        changed = Numerical(self._given, low, high, self._hints)
        changed._seen = seen
        return changed
