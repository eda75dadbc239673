"""The joint posterior of a population's mean μ and worth κ, as a quadrature rule.

The rule is a set of rows, one for each κ and each part of the prior. Each row has its own panels over the log odds
of μ, because μ is known far better when κ is large.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, log_expit

from betadesk.core.counts import Counts
from betadesk.core.distributions.beta import Beta
from betadesk.core.distributions.distribution import Distribution, ImproperError
from betadesk.core.distributions.point import Point
from betadesk.core.groups.knots import WIDEST, march
from betadesk.core.groups.likelihood import Likelihood
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule, unit_rule
from betadesk.core.numerics.rates import to_log_odds
from betadesk.core.numerics.roots import find_root_near, remembering
from betadesk.core.stages import Progress, reporting, stage

ROW_ORDER = 10
DEPTH = 19.0
# How far the log ratio of two priors may vary over shared rows. It comes out of their depth.
_MOST_TILT = 6.0


@dataclass(frozen=True)
class Row:
    """The nodes for one κ, with a line for each panel between the knots. A point has one knot and one node."""

    worth: float
    knots: Floats
    log_odds: Floats
    log_masses: Floats


def population_rows(prior: Distribution, likelihood: Likelihood, progress: Progress) -> list[Row]:
    """Rows whose masses sum to 1, for p(μ, κ) ∝ prior(μ) · (1 + κ)⁻² · likelihood."""
    any_success, any_failure = int(likelihood.successes > 0), int(likelihood.failures > 0)
    kinds_seen = Counts(any_success, any_success + any_failure)
    if not prior.update(kinds_seen).is_proper:
        raise ImproperError("Pooling with an improper prior needs at least one success and one failure.")
    leaves = [
        (w, leaf)
        for w, leaf in prior.leaves()
        if isinstance(leaf, Beta) or (isinstance(leaf, Point) and leaf.log_evidence(kinds_seen) > -1e300)
    ]
    parts: list[_Part] = []
    for index, (weight, leaf) in enumerate(leaves):
        part = _Part(weight, leaf, likelihood)
        if host := next((earlier for earlier in parts if earlier.suits(part)), None):
            host.guests.append(part)
        else:
            part.lay_rows(stage(progress, index / len(leaves), (index + 1) / len(leaves)))
            parts.append(part)
    rows = [row for part in parts for row in part.rows()]
    totals = np.array([np.logaddexp.reduce(row.log_masses, axis=None) for row in rows])
    totals_sum = np.logaddexp.reduce(totals)
    return [
        Row(row.worth, row.knots, row.log_odds, row.log_masses - totals_sum)
        for row, total in zip(rows, totals, strict=True)
        if total > totals_sum - DEPTH - 3
    ]


class _Part:
    """The posterior under one Beta or point of the prior."""

    def __init__(self, weight: float, leaf: Beta | Point, likelihood: Likelihood) -> None:
        self._leaf, self._likelihood, self._log_scale = leaf, likelihood, math.log(weight)
        self._rows: list[Row] = []
        self.guests: list[_Part] = []
        if isinstance(leaf, Beta):
            self._anchor = leaf.anchor
            self._bounds = to_log_odds(leaf.low), to_log_odds(leaf.high)
            self._last_peak = 0.0
            if leaf.is_proper:
                self._log_scale += leaf.log_pdf(np.array([self._anchor]))[0] + math.log(
                    self._anchor * (1 - self._anchor)
                )

    def lay_rows(self, progress: Progress) -> None:
        self._rows = [self._row(worth, log_weight) for worth, log_weight in reporting(self._worth_rule(), progress)]

    def suits(self, other: "_Part") -> bool:
        """Whether another Beta can share these rows, as the data leave the two with nearly the same posterior."""
        if not (isinstance(self._leaf, Beta) and isinstance(other._leaf, Beta) and self._bounds == other._bounds):
            return False
        t = np.concatenate([row.log_odds for row in self._rows], axis=None)
        masses = np.concatenate([row.log_masses for row in self._rows], axis=None)
        t = t[masses > masses.max() - DEPTH]
        return bool(np.ptp(other._log_prior(t) - self._log_prior(t)) < _MOST_TILT)

    def rows(self) -> list[Row]:
        def with_guests(row: Row) -> Row:
            priors = np.logaddexp.reduce([part._log_prior(row.log_odds) for part in (self, *self.guests)])
            return replace(row, log_masses=row.log_masses + priors - self._log_prior(row.log_odds))

        return list(map(with_guests, self._rows)) if self.guests else self._rows

    def _worth_rule(self) -> list[tuple[float, float]]:
        """Values of κ and the logarithms of their weights, prior included."""
        least, most = math.log(0.01 / (self._likelihood.groups + 1)), math.log(self._greatest_worth())
        profile = remembering(self._rough_log_density)
        knots = np.linspace(least, most, math.ceil((most - least) / WIDEST) + 1)
        while True:
            logs, widths = np.array([profile(v) for v in knots.tolist()]), np.diff(knots)
            slopes = np.diff(logs) / widths
            bends = np.pad(2 * np.abs(np.diff(slopes)) / (widths[1:] + widths[:-1]), 1, mode="edge")
            bulges = np.maximum(bends[1:], bends[:-1]) * widths**2
            falls = logs.max() - np.maximum(logs[1:], logs[:-1])
            # A panel far from the peak needs fewer digits, but a peak may hide inside a wide one.
            live = falls - bulges / 8 < DEPTH
            coarse = live & (bulges > 10 + 2 * falls) & (widths > 1e-3)
            if not coarse.any():
                break
            knots = np.union1d(knots, (knots[:-1] + widths / 2)[coarse])
        nodes, weights = panel_rule(knots, 8)
        worths = np.exp(nodes[live].ravel())
        spans = weights[live].ravel() * worths
        # The ends are smooth in κ and in 1/κ, so that no row need have a Beta much narrower than the posterior of μ.
        shares, share_weights = unit_rule(5)
        if live[0]:
            worths, spans = (
                np.append(worths, math.exp(least) * shares),
                np.append(spans, math.exp(least) * share_weights),
            )
        if live[-1]:
            worths = np.append(worths, math.exp(most) / shares)
            spans = np.append(spans, math.exp(most) * share_weights / shares**2)
        return list(zip(worths.tolist(), (np.log(spans) - 2 * np.log1p(worths)).tolist(), strict=True))

    def _row(self, worth: float, log_weight: float) -> Row:
        if isinstance(self._leaf, Point):
            knots = np.array([to_log_odds(self._leaf.value)])
            return Row(worth, knots, knots[None], self._log_density(knots, worth)[None] + log_weight)

        def shape(t: float) -> tuple[float, float]:
            slope, bend = self._slope_and_bend(t, worth)
            # The panels must also resolve a group's Beta as μ moves it along.
            return slope, max(bend, 0.3 * worth * float(expit(t) * expit(-t))) / 1.5

        knots = march(shape, self._peak(worth), *self._bounds, DEPTH)
        nodes, weights = panel_rule(knots, ROW_ORDER)
        logs = self._log_density(nodes.ravel(), worth).reshape(nodes.shape)
        return Row(worth, knots, nodes, logs + np.log(weights) + log_weight)

    def _greatest_worth(self) -> float:
        """The κ above which the groups differ by less than the uncertainty in μ."""
        trials: float = self._likelihood.successes + self._likelihood.failures + 1
        if isinstance(self._leaf, Point):
            return 1e3 * trials
        trials += self._leaf.alpha + self._leaf.beta
        # A bound is an edge that only narrow Betas resolve.
        leaf, seen = self._leaf, self._likelihood
        shared = Beta(leaf.alpha + seen.successes, leaf.beta + seen.failures)
        is_clear = not leaf.is_truncated or (shared.is_proper and shared.mass_between(leaf.low, leaf.high) > 1 - 1e-12)
        return trials if is_clear else 100 * trials

    def _rough_log_density(self, log_worth: float) -> float:
        """Of ln κ, by Laplace's method. It only places the panels."""
        worth = math.exp(log_worth)
        if isinstance(self._leaf, Point):
            peak, pace = to_log_odds(self._leaf.value), 1.0
        else:
            peak = self._peak(worth)
            slope, bend = self._slope_and_bend(peak, worth)
            pace = math.sqrt(slope**2 + bend + 1)
        return float(self._log_density(np.array([peak]), worth)[0]) - math.log(pace) + log_worth - 2 * math.log1p(worth)

    def _log_density(self, t: Floats, worth: float) -> Floats:
        return self._likelihood.log(t, worth) + self._log_prior(t)

    def _log_prior(self, t: Floats) -> Floats:
        logs = np.full(t.shape, self._log_scale)
        if isinstance(self._leaf, Beta):
            logs += self._leaf.alpha * (log_expit(t) - math.log(self._anchor))
            logs += self._leaf.beta * (log_expit(-t) - math.log1p(-self._anchor))
        return logs

    def _peak(self, worth: float) -> float:
        """There is only one, because the log density is concave in μ."""
        low, high = max(self._bounds[0], -600), min(self._bounds[1], 600)
        self._last_peak = find_root_near(lambda t: -self._slope(t, worth), self._last_peak, low, high, 1e-7)
        return self._last_peak

    def _slope(self, t: float, worth: float) -> float:
        assert isinstance(self._leaf, Beta)
        up, down = self._likelihood.pulls(t, worth)
        return float((self._leaf.alpha + up) * expit(-t) - (self._leaf.beta + down) * expit(t))

    def _slope_and_bend(self, t: float, worth: float) -> tuple[float, float]:
        slope = self._slope(t, worth)
        return abs(slope), abs(self._slope(t + 0.01, worth) - slope) / 0.01
