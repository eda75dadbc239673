import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit

from betadesk.core.counts import Counts
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.density import binomial_landmarks, log_binomial_chance, log_choose
from betadesk.core.numerics.interpolant import Interpolant
from betadesk.core.sampling.imperfect_test.assay import Assay, chances_at
from betadesk.core.sampling.imperfect_test.simplex import log_segment_means, log_triangle_means
from betadesk.core.sampling.model import SamplingModel

_NONE = Counts(0, 0)


class _SoftLogOdds(NamedTuple):
    """ln((q + low)/(1 − q + high)). The likelihood is a polynomial in q, so its table needs no long tails."""

    low: float
    high: float

    def softened(self, log_odds: Floats) -> Floats:
        return np.asarray(np.log((expit(log_odds) + self.low) / (expit(-log_odds) + self.high)))

    def log_odds(self, softened: Floats) -> Floats:
        whole = 1 + self.low + self.high
        q = np.maximum(whole * expit(softened) - self.low, 1e-14 * self.low)
        return np.asarray(np.log(q / np.maximum(whole * expit(-softened) - self.high, 1e-14 * self.high)))


class ImperfectTest(SamplingModel):
    """`counts` are the positive results of an assay, and the rate is that of true cases (Gelman and Carpenter, 2020).

    The likelihood is averaged over the sensitivity and the specificity. No prior of the rate enters that, so it is
    tabulated once.
    """

    def __init__(self, counts: Counts, assay: Assay) -> None:
        self.counts, self.assay = counts, assay

    def log_likelihood(self, log_odds: Floats) -> Floats:
        if not self.counts.trials:
            return np.zeros(len(log_odds))
        pooled = self.assay.pool_log_odds(log_odds)
        if self.assay.is_known:
            return log_binomial_chance(self.counts, self.assay.known_log_odds(pooled))
        return self._marginal(self._scale.softened(pooled)) + self._log_vanishing(pooled)

    def landmarks(self) -> Floats:
        pooled = self._corrected(binomial_landmarks(self.counts))
        if self.counts.trials and not self.assay.is_known:
            pooled = np.append(pooled, self._scale.log_odds(self._marginal.knots[1:-1]))
        return self.assay.sample_log_odds(pooled)

    def _corrected(self, apparent_log_odds: Floats) -> Floats:
        """The log odds of q at which these are expected, where there are any (Rogan and Gladen, 1978)."""
        apparent = expit(apparent_log_odds)
        above, below = apparent - (1 - self.assay.specificity.mean()), self.assay.sensitivity.mean() - apparent
        is_possible = (above > 0) & (below > 0)
        return np.asarray(np.log(above[is_possible] / below[is_possible]))

    @cached_property
    def _marginal(self) -> Interpolant:
        """Over the softened log odds of q, and without the factor that vanishes at an edge."""
        counts = self.counts
        constant = log_choose(np.array(counts.successes), counts.trials) - self._log_integrals(_NONE, np.zeros(1))

        def log_marginal(softened: Floats) -> Floats:
            pooled = self._scale.log_odds(softened)
            return np.asarray(self._log_integrals(counts, pooled) + constant - self._log_vanishing(pooled))

        peak, knots = self._first_knots()
        top, rounding = log_marginal(peak), 1e-14 * (counts.trials + self._powers(_NONE).sum())
        return Interpolant(log_marginal, knots, tolerance=lambda logs: rounding + 1e-6 * (2 + abs(top - logs) / 5))

    def _log_vanishing(self, pooled: Floats) -> Floats:
        """With no false alarms the likelihood has a factor qᵏ, and with no misses a factor (1 − q)ⁿ⁻ᵏ."""
        logs = np.zeros(len(pooled))
        if self.counts.successes and self.assay.specificity.bounds() == (1, 1):
            logs += self.counts.successes * log_expit(pooled)
        if self.counts.failures and self.assay.sensitivity.bounds() == (1, 1):
            logs += self.counts.failures * log_expit(-pooled)
        return logs

    @cached_property
    def _scale(self) -> _SoftLogOdds:
        """A change in q is lost once it is small beside both the test's errors and the data's."""
        errors = (1 - each.mean() or 1 for each in (self.assay.specificity, self.assay.sensitivity))
        return _SoftLogOdds(*(min(error, self._apparent[1]) for error in errors))

    def _first_knots(self) -> tuple[Floats, Floats]:
        """The corrected rate, and knots that crowd around it."""
        q, sd = self.assay.roughly_corrected(*self._apparent)
        low, centre, high = self._scale.softened(logit(np.array([0, q, 1]))).tolist()
        spread = 2 * sd / (q * (1 - q))
        first, last = math.asinh((low - centre) / spread), math.asinh((high - centre) / spread)
        inner = centre + spread * np.sinh(np.linspace(first, last, math.ceil((last - first) / 0.9) + 1)[1:-1])
        return np.array([centre]), np.array([low, *inner, high])

    @property
    def _apparent(self) -> tuple[float, float]:
        """The rate of positives, and its standard error."""
        rate = (self.counts.successes + 1) / (self.counts.trials + 2)
        return rate, math.sqrt(rate * (1 - rate) / (self.counts.trials + 3))

    def _powers(self, counts: Counts) -> Floats:
        """Of Se, 1 − Se, 1 − Sp, Sp, and the chances of a positive and of a negative, in the integrand."""
        se, sp = self.assay.sensitivity.shapes or (1, 1), self.assay.specificity.shapes or (1, 1)
        return np.array([se[0] - 1, se[1] - 1, sp[1] - 1, sp[0] - 1, counts.successes, counts.failures], float)

    def _log_integrals(self, counts: Counts, pooled: Floats) -> Floats:
        """Over the possible accuracies, at each of these log odds of q. Factors that never change are left out."""
        corners, powers = self.assay.corners(), self._powers(counts)
        chances, used = chances_at(corners, pooled), powers != 0
        if len(corners) == 2:
            return log_segment_means(chances[used], powers[used])
        sds = np.array([self.assay.sensitivity.sd(), self.assay.specificity.sd(), self._apparent[1]])
        if not counts.trials:
            sds[2] = math.inf
        totals = np.full(len(pooled), -math.inf)
        for index in range(1, len(corners) - 1):
            vertices = [0, index, index + 1]
            (a, b), (c, d) = corners[vertices[1:]][:, [0, 3]] - corners[0, [0, 3]]
            halves, shares = _halved(chances[:, vertices], sds)
            logs, kept = np.full(len(shares), -math.inf), shares > 0
            logs[kept] = log_triangle_means(halves[used][..., kept], powers[used]) + np.log(shares[kept])
            totals = np.logaddexp(totals, np.logaddexp(*logs.reshape(2, -1)) + math.log(abs(a * d - b * c)))
        return totals


def _halved(triangles: Floats, sds: Floats) -> tuple[Floats, Floats]:
    """Each triangle as two, and their shares of its area.

    The cut runs along the integrand's thinnest ridge: a line of equal Se, equal Sp or equal chance of a positive.
    Slices across that ridge would meet it as a cliff where it leaves the triangle.
    """
    each = np.arange(triangles.shape[2])
    thinnest = 2 * (np.ptp(triangles[::2], axis=1) / sds[:, None]).argmax(axis=0)
    rising = triangles[thinnest, :, each].argsort(axis=1).T
    low, middle, high = (triangles[:, vertex, each] for vertex in rising)
    # A difference is taken from whichever of a chance and its complement is smaller, to keep its digits.
    below, above = (
        np.where(b[thinnest, each] < 0.5, (b - a)[thinnest, each], (a - b)[thinnest + 1, each]).clip(0)
        for a, b in ((low, middle), (middle, high))
    )
    below, above = below / (below + above), above / (below + above)
    cut = above * low + below * high
    for row in (thinnest, thinnest + 1):
        cut[row, each] = middle[row, each]
    halves = [np.stack((apex, middle, cut), axis=1) for apex in (low, high)]
    return np.concatenate(halves, axis=2), np.append(below, above)
