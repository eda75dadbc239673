"""The chances of every count of successes, from the ratio of each to the next.

Log-gamma terms would leave only 4 or 5 digits under shapes of billions.
"""

import math

import numpy as np

from betadesk.core.numerics.arrays import Floats


def log_binomial(trials: int, rate: float) -> Floats:
    """ln P(k) for k = 0…n at one rate strictly between 0 and 1: P(k + 1)/P(k) = (n − k)/(k + 1) · x/(1 − x)."""
    k = np.arange(float(trials))
    return _normalised(_chain(np.log((trials - k) / (k + 1)) + (math.log(rate) - math.log1p(-rate)), rate))


def log_beta_binomial(trials: int, alpha: float, beta: float) -> Floats:
    """ln P(k) for k = 0…n under a Beta: P(k + 1)/P(k) = (n − k)/(k + 1) · (α + k)/(β + n − k − 1)."""
    k = np.arange(float(trials))
    steps = np.log((alpha + k) / (k + 1)) - np.log((beta + (trials - k - 1)) / (trials - k))
    return _normalised(_chain(steps, alpha / (alpha + beta)))


def _chain(steps: Floats, rate: float) -> Floats:
    """Running sums of `steps`, outwards from the count nearest `rate` so that they are small where they matter."""
    start = round(rate * len(steps))
    return np.concatenate((-steps[:start][::-1].cumsum()[::-1], [0.0], steps[start:].cumsum()))


def _normalised(logs: Floats) -> Floats:
    top = float(logs.max())
    return logs - (top + math.log(np.exp(logs - top).sum()))
