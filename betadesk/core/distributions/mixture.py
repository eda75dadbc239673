import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce

import numpy as np

from betadesk.core.counts import Counts
from betadesk.core.distributions.curve import Run, find_modes, find_runs, scan_rates
from betadesk.core.distributions.distribution import (
    ContradictionError,
    Distribution,
    ImproperError,
    Interval,
    Weighted,
    check_probability,
    outside,
)
from betadesk.core.distributions.hdi import highest_density_set, merged
from betadesk.core.numerics.arrays import Amounts, Floats
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.rates import find_rate, spanning, to_log_odds

# Weights such as 0.1 + 0.2 and 0.3 are meant to be equal.
_ROUNDING = 1e-14


@dataclass(frozen=True, init=False)
class Mixture(Distribution):
    """Σ wᵢ·componentᵢ, for proper components of any kind. The weights are scaled to sum to 1.

    `log_weights` remembers a weight too small for a float, which later data can still revive.
    """

    weights: tuple[float, ...] = field(compare=False)
    components: tuple[Distribution, ...]
    log_weights: tuple[float, ...] = field(repr=False)

    def __init__(self, weights: Iterable[float], components: Iterable[Distribution]) -> None:
        weights, components = tuple(map(float, weights)), tuple(components)
        if len(weights) != len(components):
            raise ValueError("A mixture has one weight for each part.")
        if not (all(0 <= weight < math.inf for weight in weights) and any(weights)):
            raise ValueError("The weights of a mixture are finite and not negative, and at least one is positive.")
        if not all(component.is_proper for component in components):
            raise ImproperError("An improper prior cannot be part of a mixture: its area is infinite.")
        total = math.fsum(weights)
        shares = tuple(weight / total for weight in weights)
        log_weights = tuple(math.log(share) if share else -math.inf for share in shares)
        vars(self).update(weights=shares, components=components, log_weights=log_weights)

    def flattened(self) -> Weighted:
        return self._flattened

    def atoms(self) -> dict[float, float]:
        return self._atoms

    def support(self) -> tuple[Interval, ...]:
        pairs = zip(self.components, self.log_weights, strict=True)
        return tuple(piece for part, log_weight in pairs if log_weight > -math.inf for piece in part.support())

    def continuous_components(self) -> Weighted:
        return self._continuous

    @property
    def has_pole(self) -> bool:
        return any(part.has_pole for _, part in self._continuous)

    def update(self, counts: Counts) -> "Mixture":
        """Each component updated. A contradicted one stays as it is, with no weight."""
        if not counts.trials:
            return self
        log_evidences = [component.log_evidence(counts) for component in self.components]
        pairs = zip(self.components, log_evidences, strict=True)
        return self.reweighted(log_evidences, (part.update(counts) if log > -math.inf else part for part, log in pairs))

    def reweighted(self, log_evidences: Sequence[float], posteriors: Iterable[Distribution]) -> "Mixture":
        """The mixture of the components' posteriors, with wᵢ′ ∝ wᵢ·evidenceᵢ (Diaconis and Ylvisaker, 1985)."""
        joint = np.add(self.log_weights, log_evidences)
        if joint.max() == -math.inf:
            raise ContradictionError
        joint -= joint.max()
        posterior = Mixture(np.exp(joint), posteriors)
        vars(posterior)["log_weights"] = tuple((joint - np.logaddexp.reduce(joint)).tolist())
        return posterior

    def after_each(self, successes: Amounts, failures: Amounts) -> tuple[Floats, Floats]:
        logs, means = np.array([each.after_each(successes, failures) for _, each in self._flattened]).swapaxes(0, 1)
        logs += np.log([[weight] for weight, _ in self._flattened])
        top = logs.max(axis=0)
        shares = np.exp(np.maximum(logs - np.maximum(top, -1e300), -700))
        total = shares.sum(axis=0)
        return top + np.log(total), (shares * means).sum(axis=0) / total

    def log_evidence(self, counts: Counts) -> float:
        """ln Σ wᵢ·evidenceᵢ."""
        log_evidences = [component.log_evidence(counts) for component in self.components]
        return float(np.logaddexp.reduce(np.add(self.log_weights, log_evidences)))

    def predictive(self, trials: int) -> Floats:
        return np.asarray(sum(weight * each.predictive(trials) for weight, each in self._flattened))

    def mean(self) -> float:
        return self._average(lambda each: each.mean())

    def sd(self) -> float:
        """√Σ wᵢ·(sdᵢ² + (meanᵢ − mean)²)."""
        if len(self._atoms) == 1 and not self._continuous:
            return 0.0
        mean = self.mean()
        return math.sqrt(self._average(lambda each: each.sd() ** 2 + (each.mean() - mean) ** 2))

    def modes(self) -> tuple[float, ...]:
        most = max(self._atoms.values(), default=0.0)
        likeliest = {value for value, weight in self._atoms.items() if weight >= most * (1 - _ROUNDING)}
        return tuple(sorted(likeliest.union(find_modes(self._runs))))

    def log_pdf(self, rates: Floats) -> Floats:
        total = np.full(np.shape(rates), -math.inf)
        for log_weight, component in zip(self.log_weights, self.components, strict=True):
            total = np.logaddexp(total, log_weight + component.log_pdf(rates))
        return total

    def log_odds_density(self, log_odds: Floats) -> Floats:
        logs = [math.log(weight) + part.log_odds_density(log_odds) for weight, part in self._continuous]
        return reduce(np.logaddexp, logs, np.full(log_odds.shape, -math.inf))

    @cached_property
    def panels(self) -> Panels:
        return self._continuous[0][1].panels if len(self._continuous) == 1 else super().panels

    def landmarks(self) -> Floats:
        ends = [to_log_odds(end) for end in self._stops if 0 < end < 1]
        return np.unique(np.concatenate((ends, *(part.landmarks() for _, part in self._continuous))))

    def cdf(self, x: float) -> float:
        return self._average(lambda each: each.cdf(x))

    def sf(self, x: float) -> float:
        return self._average(lambda each: each.sf(x))

    def mass_below(self, x: float) -> float:
        return self._average(lambda each: each.mass_below(x))

    def mass_between(self, low: float, high: float) -> float:
        return self._average(lambda each: each.mass_between(low, high))

    def quantile(self, p: float) -> float:
        check_probability(p)
        if p in (0, 1):
            return self._stops[-1 if p else 0]
        excess = cache(lambda x: self._excess(x, p))
        slack = _ROUNDING * min(p, 1 - p)
        # The CDF may jump or stand still at an atom or a bound, so those are settled before any search.
        index = bisect_left(self._stops, -slack, hi=len(self._stops) - 1, key=excess)
        stop = self._stops[index]
        if not index or excess(stop) - self._atoms.get(stop, 0.0) <= slack:
            return stop
        start, before = self._stops[index - 1], math.nextafter(stop, 0.0) if stop in self._atoms else stop
        found = find_rate(excess, spanning(self._landmarks, start, before))
        return stop if found == before else found

    def hdi(self, level: float) -> tuple[Interval, ...]:
        """Atoms first, the most probable first, as they have no length; then the rates of highest density."""
        needed = 1 - outside(level)
        pieces: list[Interval] = []
        for value, weight in sorted(self._atoms.items(), key=lambda atom: (-atom[1], atom[0])):
            pieces.append((value, value))
            needed -= weight
            if needed <= _ROUNDING:
                return merged(pieces)

        def area_below(x: float) -> float:
            return sum([weight * part.cdf(x) for weight, part in self._continuous])

        if self._continuous:
            pieces += highest_density_set(self._runs, area_below, needed)
        return merged(pieces)

    def _average(self, answer: Callable[[Distribution], float]) -> float:
        """Divided by the rounded sum of the weights, so that a certainty comes out as exactly 1."""
        return math.fsum([weight * answer(each) for weight, each in self._flattened]) / self._total

    def _excess(self, x: float, p: float) -> float:
        """cdf(x) − p, to the digits of the components' tails even when those are all that is left to decide it."""
        total = tails = 0.0
        for weight, each in self._flattened:
            below = each.cdf(x)
            total += weight * below
            tails += weight * below * (1 - below)
        if tails > 1e-5:
            return total - p
        passed = ahead = tails = 0.0
        for weight, each in self._flattened:
            if (below := each.cdf(x)) > 0.5:
                passed, tails = passed + weight, tails - weight * each.sf(x)
            else:
                ahead, tails = ahead + weight, tails + weight * below
        return (passed - p if p <= 0.5 else (1 - p) - ahead) + tails

    @cached_property
    def _flattened(self) -> Weighted:
        parts = zip(self.weights, self.components, strict=True)
        return tuple(
            (weight * share, each) for weight, part in parts for share, each in part.flattened() if weight * share
        )

    @cached_property
    def _total(self) -> float:
        return math.fsum(weight for weight, _ in self._flattened)

    @cached_property
    def _atoms(self) -> dict[float, float]:
        atoms: dict[float, float] = {}
        for weight, each in self._flattened:
            for value, share in each.atoms().items():
                atoms[value] = min(atoms.get(value, 0.0) + weight * share, 1.0)
        return atoms

    @cached_property
    def _continuous(self) -> Weighted:
        return tuple(
            (weight * share, part) for weight, each in self._flattened for share, part in each.continuous_components()
        )

    @cached_property
    def _stops(self) -> list[float]:
        return sorted({*self._atoms, *(end for _, part in self._continuous for end in part.bounds())})

    @cached_property
    def _landmarks(self) -> Sequence[float]:
        return scan_rates([part for _, part in self._continuous]) if self._continuous else []

    @cached_property
    def _runs(self) -> list[Run]:
        return find_runs(self._continuous, self._landmarks)
