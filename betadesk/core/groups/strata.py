"""Two groups compared within strata, by one odds ratio that all the strata share."""

import math
from functools import cached_property

import numpy as np
from scipy.special import chdtrc, log_expit

from betadesk.core import progress
from betadesk.core.distributions.distribution import Interval, outside
from betadesk.core.numerics import mesh
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.roots import find_root, find_root_near

# With these, the aliasing and the truncation in `_log_chance_of_total` are each about 10⁻¹¹ at most.
_FREQUENCIES, _LEAST_PERIOD, _PERIOD_IN_SDS = np.arange(1.0, 17.0)[:, None, None], 33.0, 9.5
# Beyond this log odds ratio the log likelihood of any table is a straight line.
_STRAIGHT = 120.0
# A density underflows before its logarithm is `_DEPTH` below the peak. A normal one gets there within `_REACH` SDs.
_DEPTH, _REACH = 760.0, 42.0
# The mesh keeps panels flat enough to integrate e^polynomial. To interpolate, they may be this many times as steep.
_FLATTENING = 128.0
_LEAST_EXPECTED = 2.0
_BENDS = np.array([-54.0, -18.0, -8.0, -3.0, 3.0, 8.0, 18.0, 54.0])


class CommonOddsRatio:
    """The posterior of the odds ratio ψ, first group over second. Each array has one entry for each stratum.

    Given a stratum's total of successes, the first group's share follows Fisher's noncentral hypergeometric
    distribution, which is free of the stratum's own rate (Cornfield, 1956; Breslow and Day, 1980, chapter 4).
    Beforehand ψ/(1 + ψ) is Beta(½, ½). Time grows with the number of distinct tables, and not with their size.
    """

    def __init__(self, first_successes: Ints, first_trials: Ints, second_successes: Ints, second_trials: Ints) -> None:
        cells = _informative_cells(first_successes, first_trials, second_successes, second_trials)
        self.informative: int = cells.shape[1]
        """How many strata have trials in both groups, and both outcomes."""
        self._tables, self._repeats = _distinct(cells)

    def median(self) -> float:
        return self._quantile(0.5, upper=False)

    def central_interval(self, level: float) -> Interval:
        tail = outside(level) / 2
        return self._quantile(tail, upper=False), self._quantile(tail, upper=True)

    def first_higher(self) -> float:
        """P(ψ > 1), accurate however small."""
        return self._tail(0.0, upper=True)

    def second_higher(self) -> float:
        """P(ψ < 1), accurate however small."""
        return self._tail(0.0, upper=False)

    def log_bayes_factor(self) -> float:
        """ln of the evidence for a common odds ratio from the prior, over that for one of exactly 1."""
        return self._posterior.log_area - self._null_log_likelihood if self.informative else 0.0

    def _tail(self, log_ratio: float, upper: bool) -> float:
        return min(float(self._posterior.tails(np.array([log_ratio]), upper)[0]), 1.0)

    def _quantile(self, tail: float, upper: bool) -> float:
        knots = self._posterior.knots()
        after = int(np.argmax((self._posterior.tails(knots, upper) > tail) != upper))
        low, high = knots[after - 1 : after + 1].tolist()
        return math.exp(find_root(lambda t: self._tail(t, upper) - tail, low, high, 1e-10 * (high - low)))

    @cached_property
    def _null_log_likelihood(self) -> float:
        return float(self._log_likelihood(np.zeros(1))[0])

    def _log_likelihood(self, log_ratios: Floats) -> Floats:
        total = np.zeros(len(log_ratios))
        for block in progress.blocks(len(self._repeats), 2 * len(_FREQUENCIES) * len(log_ratios)):
            total += _log_likelihoods(self._tables[:, block], log_ratios) @ self._repeats[block]
        return total

    def _log_joint(self, log_ratios: Floats) -> Floats:
        log_prior = (log_expit(log_ratios) + log_expit(-log_ratios)) / 2 - math.log(math.pi)
        return np.asarray(log_prior + self._log_likelihood(log_ratios))

    @cached_property
    def _posterior(self) -> Panels:
        """Quadrature asks for thousands of points, so it is given polynomials through a few dozen exact ones."""
        with progress.stage(0.0, 0.4):
            start, peak, end = self._span()
        with progress.stage(0.4, 1.0):
            knots, (logs,) = mesh.refine(
                lambda t: self._log_joint(t) / _FLATTENING, peak + _BENDS, start, end, _DEPTH / _FLATTENING
            )
        logs *= _FLATTENING
        first, last = np.flatnonzero(logs.max(axis=1) > logs.max() - _DEPTH)[[0, -1]]
        knots, powers = knots[first : last + 2], mesh.to_powers(logs[first : last + 1]).T

        def interpolated(log_ratios: Floats) -> Floats:
            within = np.clip(log_ratios, knots[0], knots[-1])
            panels = knots[1:-1].searchsorted(within)
            shares = (within - knots[panels]) / np.diff(knots)[panels]
            values = np.polynomial.polynomial.polyval(shares, powers[:, panels], tensor=False)
            return np.where(within == log_ratios, values, -math.inf)

        return Panels(interpolated, 0.0, 1.0, knots)

    def _span(self) -> tuple[float, float, float]:
        """Log odds ratios below, near and above the peak. The log density is concave, so none beyond them matters."""
        guess, error = _mantel_haenszel(self._tables, self._repeats) or (0.0, 1.0)
        sides = np.array([-1.0, 1.0])
        unit = min(_REACH * error, 4.0)

        def fall(steps: float) -> float:
            return float(-sides @ self._log_joint(guess + unit * (steps + sides / _REACH)))

        peak = guess + unit * find_root_near(fall, 0.0, -math.inf, math.inf, tolerance=0.05)
        reaches = sides * _REACH * min(error, 1.0)
        while True:
            logs = self._log_joint(peak + np.append(reaches, 0.0))
            falls = logs[2] - logs[:2]
            if falls.min() > _DEPTH:
                return peak + reaches[0], peak, peak + reaches[1]
            # From here on it falls at least as fast as a straight line.
            reaches *= np.where(falls > _DEPTH, 1.0, 1.05 * _DEPTH / np.maximum(falls, _DEPTH / 50))


def mantel_haenszel(
    first_successes: Ints, first_trials: Ints, second_successes: Ints, second_trials: Ints
) -> tuple[float, float] | None:
    """The log of the common odds ratio and its standard error, or None if that ratio is 0, infinite or 0/0.

    The estimate is that of Mantel and Haenszel (1959), and the variance that of Robins, Breslow and Greenland (1986).
    """
    cells = _informative_cells(first_successes, first_trials, second_successes, second_trials)
    return _mantel_haenszel(cells.astype(float), 1.0)


def breslow_day(first_successes: Ints, first_trials: Ints, second_successes: Ints, second_trials: Ints) -> float:
    """The chance that the strata's odds ratios would look this unequal if they were one (Breslow and Day, 1980, 4.4).

    Strata too small for the chi-squared approximation are left out. It is 1 if fewer than two remain.
    """
    cells = _informative_cells(first_successes, first_trials, second_successes, second_trials).astype(float)
    a, b, c, d = cells
    cells = cells[:, np.minimum(a + b, c + d) * np.minimum(a + c, b + d) >= _LEAST_EXPECTED * (a + b + c + d)]
    if cells.shape[1] < 2 or not (common := _mantel_haenszel(cells, 1.0)):
        return 1.0
    (a, b, c, d), ratio = cells, np.exp(common[:1])
    fitted = np.array([*_fitted(a, b, c, d, ratio), *_fitted(b, a, d, c, 1 / ratio)])
    return float(chdtrc(len(a) - 1, (a - fitted[0]) ** 2 @ (1 / fitted).sum(axis=0)))


def _mantel_haenszel(tables: Floats, repeats: float | Floats) -> tuple[float, float] | None:
    a, b, c, d = tables
    trials = a + b + c + d
    ahead, behind = repeats * a * d / trials, repeats * b * c / trials
    numerator, denominator = float(ahead.sum()), float(behind.sum())
    if not (numerator and denominator):
        return None
    variances = (ahead / numerator + behind / denominator) * ((a + d) / numerator + (b + c) / denominator) / trials
    return math.log(numerator / denominator), math.sqrt(variances.sum() / 2)


def _informative_cells(first_successes: Ints, first_trials: Ints, second_successes: Ints, second_trials: Ints) -> Ints:
    """A column for each stratum with no empty margin: the first group's successes and failures, then the second's."""
    cells = np.array([first_successes, first_trials, second_successes, second_trials], np.int64)
    cells[1::2] -= cells[::2]
    if (cells < 0).any():
        raise ValueError("A stratum's successes lie between 0 and its trials.")
    a, b, c, d = cells > 0
    return cells.compress((a | b) & (c | d) & (a | c) & (b | d), axis=1)


def _distinct(cells: Ints) -> tuple[Floats, Floats]:
    """The distinct columns, and how often each occurs. `np.unique` with an axis would hold the GIL throughout."""
    cells = cells.take(np.lexsort(cells), axis=1)
    starts = np.flatnonzero(np.diff(cells, prepend=-1).any(axis=0))
    return cells.take(starts, axis=1).astype(float), np.diff(starts, append=cells.shape[1]).astype(float)


def _log_likelihoods(tables: Floats, log_ratios: Floats) -> Floats:
    """ln P(table | its margins) up to a constant, by log odds ratio and table.

    For any two rates with that odds ratio, it is the chance of both binomial counts over the chance of their total.
    The rates that expect the observed total put it at the peak of its distribution, where nothing cancels.
    """
    a, b, c, d = seen = tables[:, None, :]
    bent = np.clip(log_ratios, -_STRAIGHT, _STRAIGHT)[:, None]
    (fit_a, fit_d), (fit_b, fit_c) = _fitted(a, b, c, d, np.exp(bent)), _fitted(b, a, d, c, np.exp(-bent))
    fitted = np.array([fit_a, fit_b, fit_c, fit_d])
    ratios = fitted / np.maximum(seen, 1)
    binomials = np.where(seen > 0, seen * (np.log(ratios) - (ratios - 1)), -fitted).sum(axis=0)
    beyond = log_ratios[:, None] - bent
    straight = beyond * np.where(beyond < 0, np.minimum(a, d), -np.minimum(b, c))
    return np.asarray(binomials - _log_chance_of_total(fitted[::2], fitted[1::2]) + straight)


def _fitted(a: Floats, b: Floats, c: Floats, d: Floats, odds_ratio: Floats) -> tuple[Floats, Floats]:
    """The cells a and d of the table with the same margins and this ad/bc: a quadratic, solved with no subtraction."""
    least, gap = np.minimum(a, d), np.abs(a - d)
    product, total = odds_ratio * ((least + b) * (least + c)), odds_ratio * (2 * least + b + c)
    smaller = 2 * product / (gap + total + np.sqrt(gap * (gap + 2 * total) + (odds_ratio * (b - c)) ** 2 + 4 * product))
    return smaller + (a - least), smaller + (d - least)


def _log_chance_of_total(successes: Floats, failures: Floats) -> Floats:
    """ln P(X + Y = its mean, a whole number), for two binomials that expect these counts along the first axis.

    The trapezoidal rule inverts the characteristic function (Abate and Whitt, 1992). Its error is the chance of a
    total one period away. As the period grows with the SD the function narrows, so 16 terms serve any size.
    """
    trials = successes + failures
    rare = np.minimum(successes, failures) / trials
    spread = rare * (1 - rare)
    period = np.maximum(_PERIOD_IN_SDS * np.sqrt((trials * spread).sum(axis=0)), _LEAST_PERIOD)
    angles = _FREQUENCIES * (2 * math.pi / period)
    tangents = np.tan(angles / 2)
    sines = 2 * tangents / (1 + tangents * tangents)
    versines = sines * tangents
    log_moduli, phases = np.zeros((2, *angles.shape))
    # Counting the rarer outcome keeps the digits of the phase, and only turns its sign.
    for n, signed, p, pq in zip(trials, np.copysign(trials, failures - successes), rare, spread, strict=True):
        log_moduli += n / 2 * np.log1p(-2 * pq * versines)
        phases += signed * (np.arctan2(p * sines, 1 - p * versines) - p * angles)
    return np.asarray(np.log((1 + 2 * (np.exp(log_moduli) * np.cos(phases)).sum(axis=0)) / period))
