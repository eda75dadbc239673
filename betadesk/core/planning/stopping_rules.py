"""Rules that make a stopping table from a prior: on the predicted chance of success (Lee and Liu, 2008), or on the
posterior (Thall and Simon, 1994)."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from scipy.special import gammaln

from betadesk.core import progress
from betadesk.core.counts import check_trials
from betadesk.core.distributions.distribution import Distribution, check_probability
from betadesk.core.limits import MAX_MONITORED
from betadesk.core.numerics.counting import first_true
from betadesk.core.planning.goal import Goal
from betadesk.core.planning.monitoring import Look, Monitoring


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

    with progress.stage(0, 0.5):
        going_on = _boundary(looks, lambda k, n: outlook.chance(k, n) >= futility) if futility else None
    with progress.stage(0.5, 1):
        winning = None if success is None else _boundary(looks, lambda k, n: outlook.chance(k, n) > success)
    return _table(total, needed, looks, going_on, winning, above)


def posterior_monitoring(
    prior: Distribution,
    total: int,
    target: float,
    certainty: float,
    looks: Iterable[int],
    futility: float | None = None,
    *,
    above: bool = True,
) -> Monitoring:
    """The table that stops once P(rate > target), or P(rate < target), exceeds `certainty` or is at most `futility`."""
    looks = sorted({look for look in looks if look < total})
    _check(total, looks, futility, certainty)
    with progress.stage(0, 0.5):
        going_on = _boundary(looks, Goal(prior, target, futility, above).is_met) if futility else None
    with progress.stage(0.5, 1):
        *winning, needed = _boundary([*looks, total], Goal(prior, target, certainty, above).is_met)
    return _table(total, needed, looks, going_on, winning, above)


def _boundary(looks: list[int], passes: Callable[[int, int], bool]) -> list[int]:
    """At each look, the least favourable count that passes. A trial raises it by 0 or 1."""
    found, least, before = [], 0, -1
    for index, n in enumerate(looks):

        def holds(k: int, n: int = n, done: float = index / len(looks)) -> bool:
            progress.tell(done)
            return passes(k, n)

        least, before = first_true(holds, least, least + n - before), n
        found.append(least)
    return found


def _table(
    total: int, needed: int, looks: list[int], going_on: list[int] | None, winning: list[int] | None, above: bool
) -> Monitoring:
    never = [-1] * len(looks)
    table = (
        Look.of_favourable(n, go - 1, win, above)
        for n, go, win in zip(looks, going_on or never, winning or never, strict=True)
    )
    return Monitoring(total, Look.of_favourable(total, -1, needed, above).success, tuple(table), above)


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
