"""The classical (frequentist) figures that auditors and regulators ask for."""

from betadesk.core.counts import Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Interval
from betadesk.core.lots import LotCount


def clopper_pearson(seen: Counts, level: float) -> Interval:
    """The rates that neither one-sided binomial test rejects at (1 − level)/2 (Clopper and Pearson, 1934).

    Each end is the Bayesian one under a prior of a single outcome in its direction.
    """
    k, f = seen.successes, seen.failures
    low = Beta(k, f + 1).central_interval(level)[0] if k else 0.0
    return low, Beta(k + 1, f).central_interval(level)[1] if f else 1.0


def hypergeometric_interval(seen: Counts, size: int, level: float) -> tuple[int, int]:
    """The same for the number of successes in a lot."""
    k, f = seen.successes, seen.failures
    low = LotCount(Beta(k, f + 1), seen, size).central_interval(level)[0] if k else 0
    return low, LotCount(Beta(k + 1, f), seen, size).central_interval(level)[1] if f else size
