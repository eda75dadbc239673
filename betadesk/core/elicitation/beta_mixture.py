"""A mixture of Betas to stand in for a distribution that has no closed form (Schmidli et al., 2014)."""

from collections.abc import Callable

import numpy as np
from scipy.special import logit, ndtr, ndtri, softmax

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.distributions.mixture import Mixture
from betadesk.core.elicitation.statements import LEAST_SHAPE, MOST_SHAPE
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.incomplete import lower_tails
from betadesk.core.numerics.rates import inside

_SCORES = np.arange(-12, 13) / 8 * ndtri(0.975)
# The median and the ends of the 95% interval are what people compare, so they count most.
_EMPHASIS = np.sqrt(softmax(np.where(np.arange(-12, 13) % 8 == 0, 3, -(_SCORES**2) / 4)))
# Another component must cut the mean squared miss by this much, which is that of a shift by 0.02 SD.
_PRICE = 0.02**2
# The centres and log spreads of the components, relative to the whole: side by side, or one inside another.
_STARTS = (
    ((0,), (0,)),
    ((-0.7, 0.7), (-0.5, -0.5)),
    ((0, 0), (-0.7, 0.5)),
    ((-1, 0, 1), (-1, -1, -1)),
    ((0, 0, 0), (-1, 0, 0.7)),
)


def beta_mixture_like(distribution: Distribution) -> Distribution:
    """The Beta, or mixture of two or three with the heaviest first, whose CDF is closest to this one.

    The fit is by least squares on normal scores at quantiles from 0.2% to 99.8%, so the tails count at any rate.
    """
    rates = inside(np.array([distribution.quantile(p) for p in ndtr(_SCORES).tolist()]))
    low, centre, high = logit(np.interp([-1, 0, 1], _SCORES, rates))
    spread = max((high - low) / 2, 1e-5)

    def parts(parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """Weights and shapes, from the centres, log spreads and log weights along the last axis."""
        centres, log_spreads, log_weights = np.split(parameters, 3, axis=-1)
        odds = np.exp(np.clip(centre + spread * centres, -36, 36))
        alphas = (1 + odds) / (spread * np.exp(log_spreads)) ** 2
        shapes = np.array([alphas, alphas / odds])
        # Both shapes shrink together at the limit, which keeps the mean.
        alphas, betas = np.clip(shapes / np.maximum(shapes.max(axis=0) / MOST_SHAPE, 1), LEAST_SHAPE, MOST_SHAPE)
        return softmax(log_weights, axis=-1), alphas, betas

    def misses(parameters: Floats) -> Floats:
        weights, alphas, betas = (each[..., None] for each in parts(parameters))
        below = (weights * lower_tails(alphas, betas, rates)).sum(axis=-2)
        return np.asarray(_EMPHASIS * (ndtri(inside(below)) - _SCORES))

    best, least_cost = np.zeros(3), np.inf
    for centres, log_spreads in _STARTS:
        if (price := _PRICE * len(centres)) < least_cost:
            fit = _least_squares(misses, np.concatenate((centres, log_spreads, np.zeros(len(centres)))))
            if (cost := price + (misses(fit) ** 2).sum()) < least_cost:
                best, least_cost = fit, cost
    found = sorted(np.transpose(parts(best)).tolist(), reverse=True)
    components = [Beta(alpha, beta) for _, alpha, beta in found]
    return Mixture([weight for weight, _, _ in found], components) if len(found) > 1 else components[0]


def _least_squares(misses: Callable[[Floats], Floats], parameters: Floats) -> Floats:
    """The Levenberg–Marquardt method, trying several dampings at each step. `misses` takes a row for each trial."""
    nudge, identity = 1e-5, np.eye(len(parameters))
    dampings = np.logspace(-7, 1, 5)[:, None, None] * identity
    here = misses(parameters)
    for _ in range(40):
        slopes = (misses(parameters + nudge * identity) - here) / nudge
        trials = parameters - np.clip(np.linalg.inv(slopes @ slopes.T + dampings) @ (slopes @ here), -1, 1)
        there = misses(trials)
        best = (there**2).sum(axis=1).argmin()
        if there[best] @ there[best] > here @ here - _PRICE / 1000:
            break
        parameters, here = trials[best], there[best]
    return parameters
