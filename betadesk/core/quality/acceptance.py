"""Single sampling plans by attributes: inspect so many items, and accept the lot if few enough are defective."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from betadesk.core import progress
from betadesk.core.distributions.beta_binomial import TIE, hypergeometric_below
from betadesk.core.lots import items_at
from betadesk.core.numerics.counting import first_true
from betadesk.core.numerics.incomplete import lower_tail

MOST_ALLOWED = 10_000


class Plan(NamedTuple):
    trials: int
    allowed: int


class Quality(NamedTuple):
    """A rate of defects, in an endless supply or in a lot of this size, where it stands for a whole number of items."""

    rate: float
    lot: int | None = None

    def accepted(self, plan: Plan) -> float:
        """P(at most the allowed number of defects)."""
        return self._at_most(plan.allowed, plan.trials, self.rate)

    def rejected(self, plan: Plan) -> float:
        return self._at_most(plan.trials - plan.allowed - 1, plan.trials, 1 - self.rate)

    def _at_most(self, count: int, trials: int, rate: float) -> float:
        if not 0 <= count < trials:
            return float(count >= 0)
        if self.lot is None:
            return lower_tail(trials - count, count + 1, 1 - rate)
        marked = round(rate * self.lot)
        if not trials + marked - self.lot <= count < marked:
            return float(count >= marked)
        return float(hypergeometric_below(count + 1, trials, marked, self.lot)[0])


def qualities(good: float, bad: float, lot: int | None) -> tuple[Quality, Quality]:
    """In a lot, the most defects that are still good and the fewest that are already bad."""
    if lot is None:
        return Quality(good), Quality(bad)
    return Quality(math.floor(items_at(good, lot)) / lot, lot), Quality(math.ceil(items_at(bad, lot)) / lot, lot)


@lru_cache(maxsize=8)
def smallest_plan(good: Quality, bad: Quality, producer_risk: float, consumer_risk: float, most: int) -> Plan | None:
    """The fewest trials, up to `most`, that meet both risks. None also where it would allow over `MOST_ALLOWED`.

    The consumer's risk sets the least trials for the number allowed, and the producer's the least number allowed for
    those trials. Neither step can pass a valid plan, so taking them in turn ends on the smallest (Guenther, 1969).
    """

    def next_plan(plan: Plan) -> Plan | None:
        def protects_consumer(trials: int) -> bool:
            return bad.accepted(Plan(trials, plan.allowed)) <= consumer_risk * TIE

        def protects_producer(allowed: int) -> bool:
            return good.rejected(Plan(trials, allowed)) <= producer_risk * TIE

        if (trials := _first_from(protects_consumer, plan.trials, most + 1)) > most:
            return None
        return Plan(trials, _first_from(protects_producer, plan.allowed, trials))

    plan = Plan(1, 0)
    while (following := next_plan(plan)) and following.allowed <= MOST_ALLOWED:
        if following.allowed == plan.allowed:
            return following
        progress.tell(following.allowed / MOST_ALLOWED)
        plan = following
    return None


def stretched(plan: Plan, trials: int, bad: Quality) -> Plan:
    """For more trials than were planned: the most defects that keep the consumer's risk where the plan had it."""
    risk = bad.accepted(plan) * TIE
    if trials <= plan.trials or not 0 < risk < 1:
        return Plan(trials, plan.allowed)
    return Plan(trials, _first_from(lambda each: bad.accepted(Plan(trials, each)) > risk, plan.allowed + 1, trials) - 1)


def _first_from(holds: Callable[[int], bool], low: int, high: int) -> int:
    """`first_true`, in steps that double, for an answer that is near `low`."""
    step = 1
    while low + step <= high and not holds(low + step - 1):
        low, step = low + step, 2 * step
    return first_true(holds, low, min(low + step - 1, high))
