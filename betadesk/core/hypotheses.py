"""What a point null is tested against."""

import math

import numpy as np

from betadesk.core.counts import Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, Interval
from betadesk.core.distributions.mixture import Mixture
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.density import log_likelihood
from betadesk.core.numerics.rates import find_rate, inside


def alternative_to(prior: Distribution, value: float, side: str) -> Distribution | None:
    """The prior given that the rate is "above", "below" or on "either" side of `value`. None if it rules that out."""
    low, high = value if side == "above" else 0.0, value if side == "below" else 1.0
    kept: list[tuple[float, Beta | Point, Beta | Point]] = []
    for weight, leaf in prior.leaves():
        if isinstance(leaf, Point):
            kept += [(weight, leaf, leaf)] * (low <= leaf.value <= high and leaf.value != value)
        elif (start := max(low, leaf.low)) < (end := min(high, leaf.high)):
            kept.append((weight, leaf, Beta(leaf.alpha, leaf.beta, start, end)))
    if len(kept) < 2:
        return kept[0][2] if kept else None
    logs = np.array([math.log(weight) + log_share(whole, cut) for weight, whole, cut in kept])
    return Mixture(np.exp(logs - logs.max()).tolist(), [cut for _, _, cut in kept])


def log_share(whole: Beta | Point, cut: Beta | Point) -> float:
    """ln of the mass that the cut keeps: the ratio of the two densities anywhere, which cannot underflow."""
    if cut == whole:
        return 0.0
    rate = np.array([inside(cut.mean())])
    return float((whole.log_pdf(rate) - cut.log_pdf(rate))[0])


def support_interval(prior: Distribution, counts: Counts) -> Interval:
    """The rates that the data made more plausible: those whose likelihood is at least the evidence."""
    log_evidence, best = prior.log_evidence(counts), counts.successes / counts.trials

    def gain(rate: float) -> float:
        return float(log_likelihood(counts, np.array([inside(rate)]))[0]) - log_evidence

    reach = 4 * Beta(1, 1).update(counts).sd()
    low = find_rate(gain, [0.0, max(best - reach, 0.0), best]) if best > 0 else 0.0
    high = find_rate(lambda rate: -gain(rate), [best, min(best + reach, 1.0), 1.0]) if best < 1 else 1.0
    return low, high
