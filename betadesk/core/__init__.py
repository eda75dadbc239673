"""Distributions of a rate, and inference from yes/no trials."""

from betadesk.core.beta import Beta
from betadesk.core.counts import MAX_TRIALS, Counts
from betadesk.core.density import Floats, Ints
from betadesk.core.distribution import ContradictionError, Distribution, ImproperError, Interval
from betadesk.core.mixture import Mixture
from betadesk.core.point import Point
from betadesk.core.rates import ABOVE_ZERO, BELOW_ONE

__all__ = [
    "ABOVE_ZERO",
    "BELOW_ONE",
    "MAX_TRIALS",
    "Beta",
    "ContradictionError",
    "Counts",
    "Distribution",
    "Floats",
    "ImproperError",
    "Interval",
    "Ints",
    "Mixture",
    "Point",
]
