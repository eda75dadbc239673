"""What a one-arm design has to achieve, and what a single look can."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from betadesk.core.limits import MAX_DESIGNED
from betadesk.core.numerics.arrays import Floats
from betadesk.core.planning.monitoring import binomial_chances

_ROUNDING = 1e-12


class Design(NamedTuple):
    """It gives up at `looks[j]` with at most `bounds[j]` successes, and `en0` is its expected size at the null rate."""

    looks: tuple[int, ...]
    bounds: tuple[int, ...]
    en0: float
    is_proven: bool = True


@dataclass(frozen=True)
class Requirements:
    """To succeed with a chance of at most `alpha` at the `null` rate, and at least `power` at the `hoped` one."""

    null: float
    hoped: float
    alpha: float
    power: float

    def __post_init__(self) -> None:
        if not (0 < self.null < self.hoped < 1 and 0 < self.alpha < 1 and 0 < self.power < 1):
            raise ValueError("A design needs a hoped rate above the null rate, and chances between 0 and 1.")

    @property
    def most_alpha(self) -> float:
        """With room for rounding, so that a design exactly on the limit counts."""
        return self.alpha * (1 + _ROUNDING)

    @property
    def least_power(self) -> float:
        return self.power * (1 - _ROUNDING)

    def chances(self, trials: int) -> Floats:
        """Of 0 … `trials` successes: a row for the null rate, and one for the hoped."""
        return _chances(self.null, self.hoped, trials)

    def tails(self, trials: int) -> Floats:
        """The same for more than 0 … `trials` successes."""
        return sums_above(self.chances(trials))

    def highest_bound(self, trials: int) -> int:
        """The highest last bound that leaves the power, or −1. Earlier stops can only lower it."""
        return int(np.count_nonzero(self.tails(trials)[1] >= self.least_power)) - 1

    def single_look(self, trials: int) -> tuple[int, float]:
        """The lowest bound that keeps to alpha with no early stop, and its power."""
        tails = self.tails(trials)
        bound = int(np.argmax(tails[0] <= self.most_alpha))
        return bound, float(tails[1, bound])

    def could_be_met(self, trials: int) -> bool:
        """Whether the randomised test has the power. No design does better, by the Neyman–Pearson lemma."""
        if self.null**trials > self.most_alpha:
            # Even nothing but successes could be luck.
            return False
        bound, power = self.single_look(trials)
        null, hoped = self.chances(trials)[:, bound]
        spare = self.most_alpha - self.tails(trials)[0, bound]
        return bool(power + hoped * spare / max(null, spare, 1e-300) >= self.least_power)


def sums_above(terms: Floats) -> Floats:
    """For each place along the last axis, the sum of the terms after it."""
    sums = np.zeros(terms.shape)
    sums[..., :-1] = terms[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return sums


@lru_cache(maxsize=MAX_DESIGNED + 1)
def _chances(null: float, hoped: float, trials: int) -> Floats:
    return binomial_chances(np.arange(trials + 1.0), np.full(trials + 1, float(trials)), np.array([null, hoped])).T
