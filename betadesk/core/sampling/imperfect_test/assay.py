import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.arrays import Floats

Accuracy = Beta | Point

LEAST_ACCURACY_SHAPE = 0.1
_NEGLIGIBLE = -40.0


@dataclass(frozen=True)
class Assay:
    """A test, and the number of samples that are mixed for each use of it.

    A result is positive with chance q·Se + (1 − q)(1 − Sp), where q = 1 − (1 − rate)^pool is the chance that the pool
    holds a case. Se and Sp are independent, but for the condition that Se + Sp > 1.
    """

    sensitivity: Accuracy
    specificity: Accuracy
    pool: int = 1

    def __post_init__(self) -> None:
        if self.pool < 1:
            raise ValueError("A pool holds at least one sample.")
        if self.sensitivity.bounds()[1] + self.specificity.bounds()[1] <= 1:
            raise ValueError("Sensitivity and specificity must add up to more than 100%, or the test is no use.")
        if min(*self.sensitivity.shapes or (1,), *self.specificity.shapes or (1,), 1) < LEAST_ACCURACY_SHAPE:
            raise ValueError(f"The shapes of a test's accuracy are at least {LEAST_ACCURACY_SHAPE}.")

    @property
    def is_known(self) -> bool:
        """Whether there is no doubt about its accuracy."""
        return isinstance(self.sensitivity, Point) and isinstance(self.specificity, Point)

    def apparent_rate(self, rate: float) -> float:
        """The chance of a positive result, at the mean sensitivity and specificity."""
        clean = (1 - rate) ** self.pool
        return (1 - clean) * self.sensitivity.mean() + clean * (1 - self.specificity.mean())

    def roughly_corrected(self, apparent: float, error: float) -> tuple[float, float]:
        """q and its standard error, from a rate of positives and its own. It keeps that far from 0 and from 1."""
        se, sp = self.sensitivity, self.specificity
        gain = max(se.mean() + sp.mean() - 1, 0.1)
        q = min(max((apparent - 1 + sp.mean()) / gain, 0), 1)
        error = min(math.hypot(error, q * se.sd(), (1 - q) * sp.sd()) / gain, 0.25)
        return min(max(q, error), 1 - error), error

    def pool_log_odds(self, log_odds: Floats) -> Floats:
        """Those of q, from those of the rate."""
        return _compounded(log_odds, self.pool)

    def sample_log_odds(self, pool_log_odds: Floats) -> Floats:
        """Those of the rate, from those of q."""
        return _compounded(pool_log_odds, 1 / self.pool)

    def known_log_odds(self, pool_log_odds: Floats) -> Floats:
        """Those of a positive result, if the accuracy is known."""
        se, sp = self.sensitivity.mean(), self.specificity.mean()
        case, clean = log_expit(pool_log_odds), log_expit(-pool_log_odds)
        with np.errstate(divide="ignore"):
            found, missed, alarm, cleared = np.log([se, 1 - se, 1 - sp, sp])
        return np.asarray(np.logaddexp(case + found, clean + alarm) - np.logaddexp(case + missed, clean + cleared))

    def corners(self) -> Floats:
        """Of the convex region of possible accuracies, in order: a row of Se, 1 − Se, 1 − Sp and Sp for each."""
        (se_low, se_high), (sp_low, sp_high) = self.sensitivity.bounds(), self.specificity.bounds()
        se_low, sp_low = max(se_low, 1 - sp_high), max(sp_low, 1 - se_high)
        corners = [(se_high, sp_high), (se_low, sp_high), (se_low, max(sp_low, 1 - se_low))]
        corners += (max(se_low, 1 - sp_low), sp_low), (se_high, sp_low)
        distinct = {(round(se, 14), round(sp, 14)): (se, 1 - se, 1 - sp, sp) for se, sp in corners}
        return np.array(list(distinct.values()), float)


def chances_at(corners: Floats, pool_log_odds: Floats) -> Floats:
    """The corners' four columns, and then the chances of a positive and of a negative: by column, corner and q."""
    own = np.broadcast_to(corners.T[:, :, None], (*corners.T.shape, len(pool_log_odds)))
    return np.concatenate((own, own[:2] * expit(pool_log_odds) + own[2:] * expit(-pool_log_odds)))


def _compounded(log_odds: Floats, times: float) -> Floats:
    """The log odds of 1 − (1 − x)^times."""
    if times == 1:
        return log_odds
    log_rest = times * log_expit(-np.maximum(log_odds, _NEGLIGIBLE))
    return np.asarray(np.log(-np.expm1(log_rest)) - log_rest + np.minimum(log_odds - _NEGLIGIBLE, 0))
