"""The chances of every count of successes, from the ratio of each to the next."""

import math

import numpy as np

from betadesk.core.numerics.density import Floats
from betadesk.core.numerics.rates import TINY, log_ratios


def log_binomial(trials: int, rate: float) -> Floats:
    """ln P(k) for k = 0…n at one rate strictly between 0 and 1: P(k + 1)/P(k) = (n − k)/(k + 1) · x/(1 − x)."""
    k = np.arange(float(trials))
    return _normalised(_chain(np.log((trials - k) / (k + 1)) + (math.log(rate) - math.log1p(-rate)), rate))


def log_beta_binomial(trials: int, alpha: float, beta: float) -> Floats:
    """ln P(k) for k = 0…n under a Beta: P(k + 1)/P(k) = (n − k)/(k + 1) · (α + k)/(β + n − k − 1)."""
    return _normalised(_chain(_beta_steps(trials, alpha, beta), alpha / (alpha + beta)))


def log_cut_beta_binomial(
    shapes: tuple[float, float],
    bounds: tuple[float, float],
    mean: float,
    log_extremes: tuple[float, float],
    log_flows: tuple[Floats, Floats],
) -> Floats:
    """ln P(k) for k = 0…n under a cut Beta, given ln P(0) and ln P(n).

    With B the uncut chances and M = P/B, integration by parts gives M(k) − M(k + 1) = [E(k)] / ((α + k)·B(k)),
    where the flow E(k) = x·f(x)·P(k | x) is taken between the bounds. That difference changes sign once, so M is
    summed from each end up to there, and nothing cancels.
    """
    at_low, at_high = (flow[:-1] for flow in log_flows)
    trials = len(at_low)
    alpha, beta = (max(shape, TINY) for shape in shapes)
    uncut = _chain(_beta_steps(trials, alpha, beta), mean)
    gaps, k = at_high - at_low, np.arange(trials)
    if bounds[0] > 0 and bounds[1] < 1:
        # The flows at bounds that are close together share most of their digits.
        rates, rests = log_ratios(*bounds)
        gaps = -(alpha + k) * rates - (beta + (trials - k - 1)) * rests
    steps = np.maximum(at_low, at_high) + np.log(np.maximum(-np.expm1(-np.abs(gaps)), TINY))
    steps -= np.log(alpha + k) + uncut[:-1]
    turn = int(np.count_nonzero(gaps < 0))
    rising = np.logaddexp.accumulate(np.append(log_extremes[0] - uncut[0], steps[:turn]))
    falling = np.logaddexp.accumulate(np.append(log_extremes[1] - uncut[-1], steps[turn:][::-1]))
    return _normalised(uncut + np.concatenate((rising, falling[-2::-1] if turn < trials else [])))


def _beta_steps(trials: int, alpha: float, beta: float) -> Floats:
    k = np.arange(float(trials))
    return np.asarray(np.log((alpha + k) / (k + 1)) - np.log((beta + (trials - k - 1)) / (trials - k)))


def _chain(steps: Floats, rate: float) -> Floats:
    """Running sums of `steps`, outwards from the count nearest `rate` so that they are small where they matter."""
    start = round(rate * len(steps))
    return np.concatenate((-steps[:start][::-1].cumsum()[::-1], [0.0], steps[start:].cumsum()))


def _normalised(logs: Floats) -> Floats:
    top = float(logs.max())
    return logs - (top + math.log(np.exp(logs - top).sum()))
