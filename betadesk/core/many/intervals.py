"""The central intervals of many posteriors at once, to about 5 digits of their width."""

import math

import numpy as np
from scipy.special import betaln, expit, logit, ndtri

from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import outside
from betadesk.core.distributions.point import Point
from betadesk.core.many.chances import NEXT_TO_ZERO
from betadesk.core.many.tails import Cuts
from betadesk.core.many.updates import ManyCounts
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.incomplete import lower_tails
from betadesk.core.numerics.rates import BELOW_ONE, TINY

_NEGLIGIBLE = 1e-13
# Newton's method squares this miss, in normal scores, with its last step.
_SETTLED = 1e-3
_PATIENCE, _MOST_STEPS = 6, 120
_LOWEST, _HIGHEST = logit(TINY), logit(BELOW_ONE)
_ROOT_TWO_PI = math.sqrt(2 * math.pi)


def central_intervals(updates: ManyCounts, level: float, near: Floats | None = None) -> tuple[Floats, Floats]:
    """`near` may give a row of lower ends and one of upper ends to start from."""
    tail, count = outside(level) / 2, len(updates.successes)
    ends = _Searches(updates, np.tile(np.arange(count), 2), np.repeat([tail, 1 - tail], count)).solve(near)
    return ends[:count], ends[count:]


class _Searches:
    """For the `p` quantile of each of the `chosen` posteriors.

    The Betas that carry any weight stand in flat arrays, each with the number of the search that owns it. A place t
    is the log odds of a rate's position between the outermost bounds.
    """

    def __init__(self, updates: ManyCounts, chosen: Ints, p: Floats) -> None:
        self._p, shares = p, updates.shares()[:, chosen]
        points = sorted((leaf.value, index) for index, leaf in enumerate(updates.leaves) if isinstance(leaf, Point))
        self._atoms = np.array([value for value, _ in points])
        self._atom_totals = np.vstack((np.zeros(len(p)), shares[[index for _, index in points]])).cumsum(axis=0)

        betas = {index: leaf for index, leaf in enumerate(updates.leaves) if isinstance(leaf, Beta)}
        shares = shares[list(betas)]
        kinds, self._owners = np.nonzero(shares > _NEGLIGIBLE)
        self._weights = shares[kinds, self._owners]
        table = np.array([(leaf.alpha, leaf.beta, leaf.low, leaf.high) for leaf in betas.values()]).reshape(-1, 4)
        alpha, beta, self._low, self._high = table.T[:, kinds]
        self._alpha = np.maximum(alpha + updates.successes[chosen[self._owners]], NEXT_TO_ZERO)
        self._beta = np.maximum(beta + updates.failures[chosen[self._owners]], NEXT_TO_ZERO)
        self._first = min((leaf.low for leaf in betas.values()), default=0.0)
        self._last = max((leaf.high for leaf in betas.values()), default=1.0)
        self._log_areas = betaln(self._alpha, self._beta)
        self._cuts = None
        if any(leaf.is_truncated for leaf in betas.values()):
            self._cuts = Cuts(self._alpha, self._beta, self._low, self._high)
            self._log_areas += self._cuts.log_masses

    def solve(self, near: Floats | None) -> Floats:
        """Newton's method within a bracket, on normal scores against places, where a CDF is nearly straight."""
        exact, low, high, passed = self._between_atoms()
        is_open, wanted = np.isnan(exact), self._p - passed
        # The atoms are settled, which leaves a quantile of the Betas alone.
        total = np.maximum(self._total(self._weights), TINY)
        wanted = np.minimum(np.maximum(wanted / total, 1e-16), 1 - 1e-16)
        scores = ndtri(wanted)
        t, stride = self._guesses(wanted, scores, total)
        t = np.minimum(np.maximum(t if near is None else self._places(near.ravel()), low), high)
        for turn in range(_MOST_STEPS):
            if not len(which := np.flatnonzero(is_open[self._owners])):
                break
            rates = self._rates(t)
            reached = ndtri(np.minimum(np.maximum(self._cdf(rates, which) / total, TINY), BELOW_ONE))
            miss = reached - scores
            low, high = np.where(miss < 0, t, low), np.where(miss < 0, high, t)
            slope = self._density(rates, which) / total * _ROOT_TWO_PI * np.exp(np.minimum(reached * reached / 2, 40))
            step = miss / np.maximum(slope, 1e-200)
            onward, size = t - np.minimum(np.maximum(step, -stride), stride), np.abs(step)
            is_sound = (low <= onward) & (onward <= high)
            if turn > _PATIENCE:
                # Where rounding has flattened a tail, the steps only creep, so every other one halves the bracket.
                is_sound &= (turn % 2 == 0) | (np.abs(miss) < _SETTLED)
            t = np.where(is_open, np.where(is_sound, onward, (low + high) / 2), t)
            is_settled = is_sound & (np.abs(miss) < _SETTLED) & (size < 2 * _SETTLED * np.minimum(stride, 1))
            is_open &= ~is_settled & (high - low > 1e-12)
            stride = np.where(size > stride, 3 * stride, stride)
        return np.where(np.isnan(exact), self._rates(t), exact)

    def _rates(self, t: Floats) -> Floats:
        return np.minimum(self._first + (self._last - self._first) * expit(t), BELOW_ONE)

    def _places(self, rates: Floats) -> Floats:
        shares = (rates - self._first) / (self._last - self._first)
        return np.asarray(logit(np.minimum(np.maximum(shares, TINY), BELOW_ONE)))

    def _between_atoms(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each quantile that is an atom, or else NaN, the places that bracket it, and the atoms' weight below."""
        exact, low, high, passed = (np.full(len(self._p), value) for value in (np.nan, _LOWEST, _HIGHEST, 0.0))
        is_beyond = np.ones(len(self._p), bool)
        places, totals = self._places(self._atoms), self._atom_totals
        for value, t, before, after in zip(self._atoms, places, totals, totals[1:], strict=False):
            smooth = self._cdf(np.full(len(self._p), value), np.flatnonzero(is_beyond[self._owners]))
            arrives = is_beyond & (smooth + after >= self._p * (1 - 1e-14))
            exact[arrives & (smooth + before < self._p)], high[arrives] = value, t
            is_beyond &= ~arrives
            low[is_beyond], passed[is_beyond] = t, after[is_beyond]
        return exact, low, high, passed

    def _guesses(self, p: Floats, scores: Floats, total: Floats) -> tuple[Floats, Floats]:
        """The places to start from, which are the Betas' own, averaged, and how far a first step may go."""
        a, b, z = self._alpha, self._beta, scores[self._owners]
        spread = np.sqrt(1 / a + 1 / b)
        t = np.log(a / b) + z * spread + (1 / b - 1 / a) * (z * z + 2) / 6
        if self._cuts:
            # Pressed against a bound, a density falls exponentially from it.
            up, down = (
                -np.log(beyond)[self._owners] / (np.abs(a - (a + b) * bound) + 1 / spread)
                for bound, beyond in ((self._low, 1 - p), (self._high, p))
            )
            first, last = logit(self._low), logit(self._high)
            share = np.minimum((last - first) / (up + down), 1)
            t = self._places(expit(np.minimum(np.maximum(t, first + share * up), last - share * down)))
            spread = np.maximum(spread, 0.5)
        t = np.minimum(np.maximum(t, _LOWEST), _HIGHEST)
        return self._total(self._weights * t) / total, self._total(self._weights * np.minimum(spread, 30)) / total

    def _cdf(self, x: Floats, which: Ints) -> Floats:
        """The weight of the Betas below x."""
        rates = x[self._owners[which]]
        below = (
            self._cuts.cdf(rates, which) if self._cuts else lower_tails(self._alpha[which], self._beta[which], rates)
        )
        return self._total(self._weights[which] * below, which)

    def _density(self, x: Floats, which: Ints) -> Floats:
        """Of the places."""
        owners, log_rates, log_rests = self._owners[which], np.log(x), np.log1p(-x)
        logs = self._alpha[which] * log_rates[owners] + self._beta[which] * log_rests[owners] - self._log_areas[which]
        if not self._cuts:
            return self._total(self._weights[which] * np.exp(logs), which)
        logs[(x[owners] < self._low[which]) | (x[owners] > self._high[which])] = -np.inf
        stretch = (x - self._first) / x * (self._last - x) / (1 - x) / (self._last - self._first)
        return self._total(self._weights[which] * np.exp(logs), which) * stretch

    def _total(self, values: Floats, which: Ints | slice = slice(None)) -> Floats:
        return np.asarray(np.bincount(self._owners[which], values, len(self._p)), dtype=float)
