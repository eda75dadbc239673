"""The classical (frequentist) figures that auditors and regulators ask for.

Each end is the Bayesian one under a prior of a single outcome in its direction.
"""

from betadesk.core.counts import Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Interval
from betadesk.core.lots import LotCount


def clopper_pearson(seen: Counts, tail: float) -> Interval:
    """The least and the greatest rate that a one-sided binomial test at `tail` keeps (Clopper and Pearson, 1934)."""
    k, f = seen.successes, seen.failures
    return Beta(k, f + 1).quantile(tail) if k else 0.0, Beta(k + 1, f).quantile(1 - tail) if f else 1.0


def hypergeometric_interval(seen: Counts, size: int, tail: float) -> tuple[int, int]:
    """The same for the number of successes in a lot."""

    def ends(belief: Beta) -> tuple[int, int]:
        low, high = LotCount(belief, seen, size).central_interval(max(abs(1 - 2 * tail), 1e-12))
        return (low, high) if tail <= 0.5 else (high, low)

    k, f = seen.successes, seen.failures
    return ends(Beta(k, f + 1))[0] if k else 0, ends(Beta(k + 1, f))[1] if f else size
