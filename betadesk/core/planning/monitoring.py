"""Stopping rules for interim looks, and how they behave at each true rate (Lee and Liu, 2008)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from betadesk.core import progress
from betadesk.core.counts import Counts, check_trials
from betadesk.core.distributions.distribution import Distribution, check_probability
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.counting import first_true
from betadesk.core.planning.goal import Goal, trials_left

MAX_MONITORED = 100_000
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


@dataclass(frozen=True)
class Characteristics:
    """One value for each true rate. A stop for success counts as success, and `expected_trials` includes those seen."""

    success: Floats
    early_futility: Floats
    early_success: Floats
    expected_trials: Floats

    @property
    def early_stop(self) -> Floats:
        return np.minimum(self.early_futility + self.early_success, 1.0)


@dataclass(frozen=True)
class Monitoring:
    """`needed` is the least number of successes in `total` that meets the goal (the most, if not `above`), or None."""

    total: int
    needed: int | None
    looks: tuple[Look, ...]
    above: bool

    def characteristics(self, rates: Floats, counts: Counts = _NONE_SEEN) -> Characteristics:
        """What the plan does from `counts` on. Earlier looks are past, but one at exactly `counts.trials` applies.

        The share of the orderings of k in n that reach a stop does not depend on the rate, so it is found once, and
        then weighted by each rate's binomial chance of k in n.
        """
        rates = np.asarray(rates, dtype=float)
        if not ((rates >= 0) & (rates <= 1)).all():
            raise ValueError("A true rate lies between 0 and 1.")
        left = trials_left(counts, self.total)
        with progress.stage(0, 0.8):
            trials, successes, shares, wins = self._endings(counts)
        early, failures = trials < left, trials - successes
        outcomes = shares * np.array([wins, early * (1 - wins), early * wins, counts.trials + trials])
        terms = np.array([successes, failures, gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)])
        flat = rates.ravel()
        with np.errstate(divide="ignore"):
            logs = np.maximum([np.log(flat), np.log1p(-flat), np.ones(len(flat))], -1e4)
        totals = np.zeros((4, len(flat)))
        with progress.stage(0.8, 1):
            for block in progress.blocks(len(trials), len(flat)):
                totals += outcomes[:, block] @ np.exp(terms[:, block].T @ logs)
        totals[:3] = np.minimum(totals[:3], 1)
        return Characteristics(*totals.reshape(4, *rates.shape))

    def _endings(self, counts: Counts) -> Floats:
        """Rows of further trials, further successes, the share of orderings that end there, and whether they win."""
        left, looks = self.total - counts.trials, {look.trials - counts.trials: look for look in self.looks}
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
            look = looks.get(n) if n < left else self._last_look()
            if look:
                lower, upper = (look.futility, look.success) if self.above else (look.success, look.futility)
                if lower is not None and (cut := min(lower - counts.successes + 1, high)) > low:
                    end(n, low, cut, not self.above)
                    low = cut
                if upper is not None and (cut := max(upper - counts.successes, low)) < high:
                    end(n, cut, high, self.above)
                    high = cut
                if low == high:
                    break
        with progress.stage(1, 1):
            parts = [np.array(endings[block], dtype=float) for block in progress.blocks(len(endings), 8)]
        return np.concatenate(parts).T

    def _last_look(self) -> Look:
        if self.needed is None:
            return Look(self.total, self.total if self.above else 0, None)
        return Look(self.total, self.needed + (-1 if self.above else 1), self.needed)


def plan_monitoring(
    prior: Distribution,
    total: int,
    target: float,
    certainty: float,
    looks: Iterable[int],
    futility: float | None,
    success: float | None = None,
    *,
    above: bool = True,
) -> Monitoring:
    """The table that stops when `chance_of_success` is under `futility`, or over `success`. None turns either off.

    It holds for any data, so it needs no counts. Looks at or beyond `total` are dropped. An improper prior stands
    for its limit.
    """
    looks = sorted({look for look in looks if look < total})
    _check(total, looks, futility, success)
    goal = Goal(prior, target, certainty, above)
    needed = first_true(lambda favourable: goal.is_met(favourable, total), 0, total + 1)
    with progress.stage(0, 0):
        outlook = _Outlook(goal, total, needed)

    def successes(favourable: int, trials: int) -> int | None:
        return None if not 0 <= favourable <= trials else favourable if above else trials - favourable

    def boundary(threshold: float | None, inclusive: bool) -> list[int]:
        """At each look, the least favourable count whose chance passes the threshold. A trial raises it by 0 or 1."""
        found, least, before, limit = [], 0, -1, threshold or 0.0
        for index, n in enumerate(looks):

            def passes(k: int, n: int = n, done: float = index / len(looks)) -> bool:
                progress.tell(done)
                return outlook.chance(k, n) >= limit if inclusive else outlook.chance(k, n) > limit

            least, before = -1 if threshold is None else first_true(passes, least, least + n - before), n
            found.append(least)
        return found

    with progress.stage(0, 0.5):
        going_on = boundary(futility, inclusive=True)
    with progress.stage(0.5, 1):
        winning = boundary(success, inclusive=False)
    table = (
        Look(n, successes(go - 1, n), successes(win, n)) for n, go, win in zip(looks, going_on, winning, strict=True)
    )
    return Monitoring(total, successes(needed, total), tuple(table), above)


def _check(total: int, looks: list[int], futility: float | None, success: float | None) -> None:
    if total > MAX_MONITORED:
        raise ValueError(f"A monitored plan can have up to {MAX_MONITORED:,} trials.")
    for trials in (total, *looks):
        check_trials(trials)
    for threshold in (futility, success):
        check_probability(threshold or 0.0)
    if futility is not None and success is not None and futility > success:
        raise ValueError("The chance at which to give up cannot be above the chance at which to declare success.")


class _Outlook:
    """The chance of final success from any counts, by one table for all of them.

    After k in n, a final count K has a chance in proportion to C(N − n, K − k) · P(K)/C(N, K), under any prior.
    """

    def __init__(self, goal: Goal, total: int, needed: int) -> None:
        self._total, self._needed = total, needed
        counts, logs = np.arange(total + 1.0), np.empty(total + 1)
        for block in progress.blocks(total + 1, 4):
            logs[block] = goal.prior.log_evidences(counts[block], total - counts[block])
        self._log_factorials = gammaln(counts + 1)
        self._log_orderings = logs[:: 1 if goal.above else -1]

    def chance(self, favourable: int, trials: int) -> float:
        left, short = self._total - trials, self._needed - favourable
        if not 0 < short <= left:
            return float(short <= 0)
        logs = self._log_orderings[favourable : favourable + left + 1] - self._log_factorials[: left + 1]
        logs -= self._log_factorials[left::-1]
        if (top := logs[logs.argmax()]) == -math.inf:
            return 0.0
        logs -= top
        # The floor spares the processor slow arithmetic on subnormal numbers.
        losing, winning = np.add.reduceat(np.exp(np.maximum(logs, -700, out=logs), out=logs), (0, short)).tolist()
        return float(winning / (losing + winning))
