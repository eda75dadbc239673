"""What a point null is tested against."""

import math

import numpy as np

from betadesk.core.distributions.distribution import Distribution
from betadesk.core.distributions.mixture import Mixture
from betadesk.core.distributions.numerical import Continuous, Numerical
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.rates import inside


def alternative_to(prior: Distribution, value: float, side: str) -> Distribution | None:
    """The prior given that the rate is "above", "below" or on "either" side of `value`. None if it rules that out.

    Truncation gives the one-sided Bayes factor of Morey and Wagenmakers (2014).
    """
    low, high = value if side == "above" else 0.0, value if side == "below" else 1.0
    kept: list[tuple[float, Distribution]] = []
    for weight, component in prior.flattened():
        for rate, share in component.atoms().items():
            if low <= rate <= high and rate != value:
                kept.append((math.log(weight * share), Point(rate)))
        for share, whole in component.continuous_components():
            start, end = whole.bounds()
            if low <= start and end <= high:
                kept.append((math.log(weight * share), whole))
            elif max(low, start) < min(high, end):
                cut = (whole if isinstance(whole, Continuous) else Numerical.like(whole)).truncated(low, high)
                kept.append((math.log(weight * share) + _log_share(whole, cut) if whole.is_proper else 0.0, cut))
    kept = [(log_weight, part) for log_weight, part in kept if log_weight > -math.inf]
    if len(kept) < 2:
        return kept[0][1] if kept else None
    logs, parts = zip(*kept, strict=True)
    return Mixture(np.exp(np.subtract(logs, max(logs))), parts)


def _log_share(whole: Distribution, cut: Distribution) -> float:
    """ln of the mass that a truncation keeps: the ratio of the two densities anywhere, which cannot underflow."""
    rate = inside(cut.median())
    return kept - cut.log_pdf_at(rate) if (kept := whole.log_pdf_at(rate)) > -math.inf else kept
