"""One prior, updated with many counts at once."""

import math
from functools import cached_property
from typing import cast

import numpy as np

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.distributions.point import Point
from betadesk.core.many.chances import Amounts, log_sequence_chances, posterior_shapes
from betadesk.core.many.tails import Cuts
from betadesk.core.numerics.arrays import Floats

_LOG_OF_NOTHING = -1e300


class ManyCounts:
    """The counts need not be whole. A single uncut Beta may be improper, as long as its evidence is not asked for."""

    def __init__(self, prior: Distribution, successes: Amounts, trials: Amounts | int) -> None:
        self.leaves = [cast(Beta | Point, leaf) for _, leaf in prior.leaves()]
        self._log_weights = np.array([[math.log(weight)] for weight, _ in prior.leaves()])
        self.successes, self.failures = successes, trials - successes

    def log_evidence(self) -> Floats:
        """Of one particular sequence with each of these counts."""
        return self._logs[0] if len(self.leaves) == 1 else self._weighed[0]

    def shares(self) -> Floats:
        """Each leaf's weight after each of these counts, with a row for each leaf."""
        return np.ones((1, len(self.successes))) if len(self.leaves) == 1 else self._weighed[1]

    def means(self) -> Floats:
        """The chance of one more success."""
        return np.asarray(sum(map(np.multiply, self.shares(), map(self._leaf_means, self.leaves))))

    def _leaf_means(self, leaf: Beta | Point) -> float | Floats:
        if isinstance(leaf, Point):
            return leaf.value
        if leaf.is_truncated:
            return Cuts(*posterior_shapes(leaf, self.successes, self.failures), leaf.low, leaf.high).means()
        return np.asarray((leaf.alpha + self.successes) / (leaf.effective_sample_size + self.successes + self.failures))

    @cached_property
    def _logs(self) -> list[Floats]:
        return [log_sequence_chances(leaf, self.successes, self.failures) for leaf in self.leaves]

    @cached_property
    def _weighed(self) -> tuple[Floats, Floats]:
        terms = self._log_weights + self._logs
        top = terms.max(axis=0)
        shares = np.exp(np.maximum(terms - np.maximum(top, _LOG_OF_NOTHING), -700))
        total = shares.sum(axis=0)
        return top + np.log(total), shares / total
