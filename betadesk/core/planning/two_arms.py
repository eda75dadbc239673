"""Studies with two arms, which succeed if P(first rate − second rate > margin) exceeds a certainty at the end."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, ndtri, xlog1py, xlogy

from betadesk.core import progress
from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution, ImproperError
from betadesk.core.limits import MAX_ARM
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.counting import first_true_near, round_sizes
from betadesk.core.planning.count_blocks import Arm, Block, lead_factors
from betadesk.core.planning.goal import belief_so_far, trials_left

MOST_SCANNED = 500
"""Up to this size of the smaller arm, the size for a power is the very smallest."""
_NEGLIGIBLE = 1e-10
# A chance that equals the certainty, as small counts can give, must not pass by rounding.
_TIE = 1e-9


class FinalCounts(NamedTuple):
    """The probable counts of successes in an arm at the end: the `chances` of `least`, of one more, and so on."""

    least: int
    chances: Floats

    @classmethod
    def at_rate(cls, size: int, rate: float) -> "FinalCounts":
        reach = 7 * math.sqrt(size * rate * (1 - rate)) + 15
        k = np.arange(max(math.floor(size * rate - reach), 0), min(math.ceil(size * rate + reach), size) + 1)
        logs = gammaln(size + 1) - gammaln(k + 1) - gammaln(size - k + 1) + xlogy(k, rate) + xlog1py(size - k, -rate)
        return cls._trimmed(int(k[0]), np.exp(logs))

    @classmethod
    def predicted(cls, arm: Arm, seen: Counts) -> "FinalCounts":
        return cls._trimmed(seen.successes, belief_so_far(arm.prior, seen).predictive(trials_left(seen, arm.size)))

    @classmethod
    def _trimmed(cls, least: int, chances: Floats) -> "FinalCounts":
        start, end = (int(np.cumsum(each).searchsorted(_NEGLIGIBLE)) for each in (chances, chances[::-1]))
        kept = chances[start : len(chances) - end]
        return cls(least + start, kept / kept.sum())


class TwoArms:
    """Under any priors, the least count of the first arm that succeeds never falls as the second's count rises.

    So one walk along that boundary finds it, a block of counts at a time, and only where it is asked for.
    """

    def __init__(self, first: Arm, second: Arm, margin: float, certainty: float) -> None:
        if not (first.prior.is_proper and second.prior.is_proper):
            raise ImproperError("A study with two arms cannot be planned under an improper prior.")
        if not all(1 <= arm.size <= MAX_ARM for arm in (first, second)):
            raise ValueError(f"An arm has from 1 to {MAX_ARM:,} trials.")
        self.first, self.second, self.margin, self.certainty = first, second, margin, certainty
        self._firsts, self._seconds = first.blocks(), second.blocks()
        self._needed: dict[int, Ints] = {}

    def needed(self, counts: range) -> Ints:
        """For these counts of the second arm, the least of the first that succeeds: its size + 1 if none does."""
        start, end = (_block_of(self._seconds, count) for count in (counts[0], counts[-1]))
        block_at = lru_cache(maxsize=3)(lambda at: Block(self.first, self._firsts[at]))
        for index in progress.each([each for each in range(start, end + 1) if each not in self._needed]):
            self._needed[index] = self._walk(index, block_at)
        found = np.concatenate([self._needed[index] for index in range(start, end + 1)])
        return found[counts[0] - self._seconds[start][0] :][: len(counts)]

    def chance(self, first: FinalCounts, second: FinalCounts, spared: int = 0) -> float:
        """Of success, or with `spared` of coming within so many counts of it."""
        needed = self.needed(range(second.least, second.least + len(second.chances))) - spared
        at_least = np.append(first.chances[::-1].cumsum()[::-1], 0)
        return min(float(second.chances @ at_least[np.clip(needed - first.least, 0, len(first.chances))]), 1.0)

    def power(self, first_rate: float, second_rate: float, spared: int = 0) -> float:
        """The chance of success at these true rates."""
        first, second = self.first.size, self.second.size
        return self.chance(FinalCounts.at_rate(first, first_rate), FinalCounts.at_rate(second, second_rate), spared)

    def chance_of_success(self, first: Counts, second: Counts) -> float:
        """Predicted from the trials so far."""
        return self.chance(FinalCounts.predicted(self.first, first), FinalCounts.predicted(self.second, second))

    def _walk(self, index: int, block_at: Callable[[int], Block]) -> Ints:
        second = Block(self.second, self._seconds[index])

        @cache
        def failing(at: int) -> Ints:
            progress.tell(0)
            return _failing(*lead_factors(block_at(at), second, self.margin), self.certainty + _TIE)

        if index - 1 in self._needed:
            at = _block_of(self._firsts, int(self._needed[index - 1][-1]))
        else:
            guess = _block_of(self._firsts, self._guess(second.counts[0]))
            at = max(first_true_near(lambda at: not failing(at)[0], guess, len(self._firsts)) - 1, 0)
        needed = self._firsts[at][0] + failing(at)
        while needed[-1] > self._firsts[at][-1] and at + 1 < len(self._firsts):
            at += 1
            needed = needed + failing(at)
        return needed

    def _guess(self, count: int) -> int:
        rate, sizes = count / self.second.size, (self.first.size, self.second.size)
        error = math.sqrt(rate * (1 - rate) * sum(1 / size for size in sizes))
        return round(self.first.size * (rate + self.margin + ndtri(self.certainty) * error))


def _block_of(blocks: list[range], count: int) -> int:
    return max(bisect_right(blocks, count, key=lambda block: block[0]) - 1, 0)


def _failing(firsts: Floats, seconds: Floats, certainty: float) -> Ints:
    """For each of the second arm's counts, how many of the first's fall short, by bisecting them all at once."""
    failing = np.zeros(len(seconds), np.int64)
    for power in reversed(range(len(firsts).bit_length())):
        tried = np.minimum(failing + 2**power, len(firsts))
        failing = np.where(np.einsum("ij,ij->i", firsts[tried - 1], seconds) > certainty, failing, tried)
    return failing


def size_for_power(
    priors: tuple[Distribution, Distribution],
    rates: tuple[float, float],
    margin: float,
    certainty: float,
    power: float,
    ratio: float = 1.0,
) -> TwoArms | None:
    """A study with that power and `ratio` trials in the first arm for each in the second, if one is within the limit.

    Power is a sawtooth in the size. Bisection finds a size that has it where the one before does not, to three digits.
    For a small study the teeth before it are then scanned, until even one count spared would not give the power.
    """
    shares = max(ratio, 1), max(1 / ratio, 1)
    sizes = round_sizes(math.floor(MAX_ARM / max(shares)), 3)
    tried: dict[int, TwoArms] = {}

    def has_power(at: int, spared: int = 0) -> bool:
        if at not in tried:
            first, second = (
                Arm(prior, math.ceil(sizes[at] * share - 1e-9)) for prior, share in zip(priors, shares, strict=True)
            )
            tried[at] = TwoArms(first, second, margin, certainty)
        with progress.stage(1 - 0.9 ** (len(tried) - 1), 1 - 0.9 ** len(tried)):
            return tried[at].power(*rates, spared) >= power

    variance = sum(rate * (1 - rate) / share for rate, share in zip(rates, shares, strict=True))
    normal = variance * (max(ndtri(certainty) + ndtri(power), 0) / max(rates[0] - rates[1] - margin, 1e-9)) ** 2
    best = first_true_near(has_power, min(bisect_left(sizes, normal), len(sizes) - 1), len(sizes), step=4)
    if best == len(sizes):
        return None
    if sizes[best] <= MOST_SCANNED:
        for at in reversed(range(best)):
            if has_power(at):
                best = at
            elif not has_power(at, spared=math.ceil(max(ratio, 1))):
                break
    return tried[best]
