"""Distributions of a rate, and inference from yes/no trials."""

from betadesk.core.counts import MAX_TRIALS, Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import ContradictionError, Distribution, ImproperError, Interval
from betadesk.core.distributions.mixture import Mixture
from betadesk.core.distributions.numerical import Numerical
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.rates import ABOVE_ZERO, BELOW_ONE
from betadesk.core.numerics.roots import find_root
from betadesk.core.posterior_predictive import PosteriorPredictive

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
    "Numerical",
    "Point",
    "PosteriorPredictive",
    "find_root",
]
