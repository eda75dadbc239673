"""Partial pooling: a unit's posterior is Beta(a + k, b + n − k), averaged over the posterior of a and b."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from betadesk.core import progress
from betadesk.core.distributions.distribution import Interval
from betadesk.core.numerics import mesh
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.density import log_rising_factorial
from betadesk.core.sampling.varying_rates.population import Population

_BATCH = 64
_DEPTH = 26.0


class UnitEstimate(NamedTuple):
    mean: float
    median: float
    interval: Interval


def means_and_quantiles(
    population: Population, successes: Ints, failures: Ints, chances: Floats
) -> tuple[Floats, Floats]:
    """A mean and a row of quantiles for each unit. Those with similar rates share their panels."""
    distinct, units = np.unique(np.column_stack((successes, failures)), axis=0, return_inverse=True)
    order = np.argsort((distinct[:, 0] + 1) / (distinct[:, 1] + 1))
    table = np.empty((len(order), 1 + len(chances)))
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        with progress.stage(start / len(order), start / len(order)):
            table[batch] = _batch(population, distinct[batch, :1], distinct[batch, 1:], chances)
    return table[units.ravel(), 0], table[units.ravel(), 1:]


def _batch(population: Population, k: Ints, f: Ints, chances: Floats) -> Floats:
    """A unit's density is its likelihood times the mixture of the Betas, each over the chance that it gave the unit."""
    a, b, log_masses = population
    log_weights, means = np.empty((len(k), len(a))), np.empty(len(k))
    for some in progress.blocks(len(k), len(a)):
        log_chances = log_rising_factorial(a, k[some], a + b) + log_rising_factorial(b, f[some], a + b)
        log_weights[some] = log_masses - log_chances + log_rising_factorial(a + b, k[some] + f[some], a + b)
        means[some] = np.average((a + k[some]) / (a + b + k[some] + f[some]), axis=1, weights=np.exp(log_masses))
    log_weights -= log_weights.max(axis=1, keepdims=True)
    # Units that favour such different Betas would underflow in one product.
    if np.ptp(log_weights, axis=0).max() > 300:
        halves = zip(np.array_split(k, 2), np.array_split(f, 2), strict=True)
        return np.concatenate([_batch(population, *half, chances) for half in halves])
    log_sums = population.mixer(log_weights)
    knots, logs = mesh.refine(
        lambda t: log_sums(t) + k * log_expit(t) + f * log_expit(-t), mesh.LADDER[1::3], -np.inf, np.inf, _DEPTH
    )
    return np.column_stack((means, *(expit(_quantiles(knots, logs, p)) for p in chances.tolist())))


def _quantiles(knots: Floats, logs: Floats, p: float) -> Floats:
    """The log odds with this chance below them, from log densities by unit, panel and node."""
    logs = logs - logs.max(axis=(1, 2), keepdims=True)
    widths, units = np.diff(knots), np.arange(len(logs))
    areas = np.exp(np.maximum(logs, -600)) @ mesh.WEIGHTS * widths
    running = areas.cumsum(axis=1)
    panels = (running < p * running[:, -1:]).sum(axis=1)
    wanted = (p * running[:, -1] - (running - areas)[units, panels]) / widths[panels]
    powers, shares = mesh.to_powers(logs[units, panels]), np.zeros(len(logs))
    for step in 0.5 ** np.arange(1, 33):
        reached = (shares + step) * (mesh.leading_heights(powers, shares + step) @ mesh.WEIGHTS)
        shares[reached < wanted] += step
    return np.asarray(knots[panels] + shares * widths[panels])
