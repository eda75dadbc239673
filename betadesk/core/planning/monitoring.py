"""Stopping tables for interim looks, whatever rule made them, and how they behave at each true rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import bdtr, gammaln

from betadesk.core import progress
from betadesk.core.counts import Counts
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.counting import first_true
from betadesk.core.planning.goal import trials_left

_NONE_SEEN = Counts(0, 0)


@dataclass(frozen=True)
class Look:
    """The numbers of successes in `trials` at which to stop, or None where no number would stop.

    For a goal above the target, stop for futility at or below `futility` and for success at or above `success`.
    For a goal below it, the other way round.
    """

    trials: int
    futility: int | None
    success: int | None

    @classmethod
    def of_favourable(cls, trials: int, futility: int, success: int, above: bool) -> "Look":
        """From counts of the favourable outcome, which is the failure if not `above`. One out of range never stops."""
        counts = (None if not 0 <= each <= trials else each if above else trials - each for each in (futility, success))
        return cls(trials, *counts)


@dataclass(frozen=True)
class Characteristics:
    """One value for each true rate. A stop for success counts as success, and `expected_trials` includes those seen."""

    success: Floats
    early_stop: Floats
    harm: Floats
    expected_trials: Floats


@dataclass(frozen=True)
class Monitoring:
    """`needed` is the least number of successes in `total` that meets the goal (the most, if not `above`), or None."""

    total: int
    needed: int | None
    looks: tuple[Look, ...]
    above: bool

    @classmethod
    def of_bounds(cls, looks: Sequence[int], bounds: Sequence[int], above: bool = True) -> "Monitoring":
        """It gives up at `looks[j]` with at most `bounds[j]` favourable outcomes, and succeeds past the last."""
        table = (Look.of_favourable(n, bound, -1, above) for n, bound in zip(looks[:-1], bounds[:-1], strict=True))
        return cls(looks[-1], Look.of_favourable(looks[-1], -1, bounds[-1] + 1, above).success, tuple(table), above)

    @property
    def last_look(self) -> Look:
        if self.needed is None:
            return Look(self.total, self.total if self.above else 0, None)
        return Look(self.total, self.needed + (-1 if self.above else 1), self.needed)

    @property
    def all_looks(self) -> tuple[Look, ...]:
        return *self.looks, self.last_look

    def overrun(self, trials: int, null: float) -> Look:
        """For a table without early success: the last look at or before `trials`, carried on to that many.

        The count on its own is then no likelier, at the `null` rate, to give up early or to succeed in the end.
        """
        look = next(each for each in reversed(self.all_looks) if each.trials <= trials)
        if look.trials == trials or look.futility is None:
            return Look(trials, look.futility, look.success)
        bound, rate = (look.futility, null) if self.above else (look.trials - look.futility, 1 - null)
        tail = bdtr(bound, look.trials, rate)
        least = first_true(lambda k: bool(bdtr(k, trials, rate) >= tail), bound, bound + trials - look.trials)
        if look.trials < self.total:
            return Look.of_favourable(trials, max(least - 1, bound), -1, self.above)
        return Look.of_favourable(trials, least, least + 1, self.above)

    def characteristics(
        self, rates: Floats, counts: Counts = _NONE_SEEN, harm: Floats | None = None
    ) -> Characteristics:
        """What the plan does from `counts` on. Earlier looks are past, but one at exactly `counts.trials` applies.

        `harm` is the chance that an independent rule stops the study after 0, 1 … `total` trials. It goes first.

        The share of the orderings of k in n that reach a stop does not depend on the rate, so it is found once, and
        then weighted by each rate's binomial chance of k in n.
        """
        rates = np.asarray(rates, dtype=float)
        if not ((rates >= 0) & (rates <= 1)).all():
            raise ValueError("A true rate lies between 0 and 1.")
        with progress.stage(0, 0.8):
            trials, successes, shares, wins = _endings(self, counts)
        harm = np.zeros(self.total + 1) if harm is None else harm
        ends = counts.trials + trials.astype(int)
        harmed, harmed_after = harm.cumsum()[ends], (harm * np.arange(self.total + 1)).cumsum()[ends]
        early = np.where(ends < self.total, 1, harm[:-1].sum())
        outcomes = shares * np.array([wins * (1 - harmed), early, harmed, harmed_after + ends * (1 - harmed)])
        totals = np.zeros((4, rates.size))
        with progress.stage(0.8, 1):
            for block in progress.blocks(len(trials), rates.size):
                totals += outcomes[:, block] @ binomial_chances(successes[block], trials[block], rates.ravel())
        totals[:3] = np.clip(totals[:3], 0, 1)
        return Characteristics(*totals.reshape(4, *rates.shape))

    def crossings(self, rate: float) -> Floats:
        """The chance of first reaching the boundary called `success` after 0, 1 … `total` trials."""
        trials, successes, shares, wins = _endings(self, _NONE_SEEN)
        chances = shares * wins * binomial_chances(successes, trials, np.array([rate]))[:, 0]
        return np.asarray(np.bincount(trials.astype(int), chances, self.total + 1), float)


# A page weights one table's endings by several sets of rates.
@lru_cache(maxsize=4)
def _endings(plan: Monitoring, counts: Counts) -> Floats:
    """Rows of further trials, further successes, the share of orderings that end there, and whether they win."""
    left, looks = trials_left(counts, plan.total), {look.trials - counts.trials: look for look in plan.looks}
    ramp = np.arange(left + 2.0)
    # Only low ≤ k < high can still be running, and the shares outside are 0.
    shares, low, high = np.zeros(left + 2), 0, 1
    shares[0] = 1.0
    endings: list[tuple[int, int, float, bool]] = []

    def end(n: int, start: int, stop: int, wins: bool) -> None:
        endings.extend((n, k, share, wins) for k, share in enumerate(shares[start:stop].tolist(), start))
        shares[start:stop] = 0

    for n in progress.each(range(left + 1)):
        if n:
            # The last of n trials was a success in k/n of the orderings.
            steps = shares[low:high] - shares[low + 1 : high + 1]
            shares[low] *= 1 - low / n
            steps *= ramp[low + 1 : high + 1]
            steps /= n
            shares[low + 1 : high + 1] += steps
            high += 1
        look = looks.get(n) if n < left else plan.last_look
        if look:
            lower, upper = (look.futility, look.success) if plan.above else (look.success, look.futility)
            if lower is not None and (cut := min(lower - counts.successes + 1, high)) > low:
                end(n, low, cut, not plan.above)
                low = cut
            if upper is not None and (cut := max(upper - counts.successes, low)) < high:
                end(n, cut, high, plan.above)
                high = cut
            if low == high:
                break
    with progress.stage(1, 1):
        parts = [np.array(endings[block], dtype=float) for block in progress.blocks(len(endings), 8)]
    return np.concatenate(parts).T


def binomial_chances(successes: Floats, trials: Floats, rates: Floats) -> Floats:
    """A row for each pair of counts, and a column for each rate."""
    failures = trials - successes
    terms = np.array([successes, failures, gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)])
    with np.errstate(divide="ignore"):
        logs = np.maximum([np.log(rates), np.log1p(-rates), np.ones(len(rates))], -1e4)
    return np.asarray(np.exp(terms.T @ logs))
