"""Beta distributions from statements about a rate."""

import math

import numpy as np

from betadesk.core.beta import Beta
from betadesk.core.roots import find_root


def largest_sd(mean: float) -> float:
    """√(mean·(1 − mean)), which a Beta with this mean approaches but never reaches."""
    return math.sqrt(mean * (1 - mean))


def from_mean_worth(mean: float, worth: float) -> Beta:
    """The Beta with this mean and α + β = worth."""
    if not 0 < mean < 1 or worth <= 0:
        raise ValueError("The mean lies strictly between 0 and 1, and the worth is positive.")
    return Beta(mean * worth, (1 - mean) * worth)


def from_mean_sd(mean: float, sd: float) -> Beta:
    """The Beta with these moments: α + β = mean·(1 − mean)/sd² − 1."""
    if not (0 < mean < 1 and 0 < sd < largest_sd(mean)):
        raise ValueError("The mean lies strictly between 0 and 1, and the SD between 0 and √(mean·(1 − mean)).")
    return from_mean_worth(mean, (mean / sd) * ((1 - mean) / sd) - 1)


def from_mean_density(mean: float, density: float, least_worth: float, most_worth: float) -> Beta:
    """The Beta with this mean whose density there is as near to `density` as the limits on its worth allow."""
    at_mean = np.array([mean])

    def miss(log_worth: float) -> float:
        return math.exp(from_mean_worth(mean, math.exp(log_worth)).log_pdf(at_mean)[0]) - density

    log_worth = find_root(miss, math.log(least_worth), math.log(most_worth), tolerance=1e-9)
    return from_mean_worth(mean, math.exp(log_worth))
