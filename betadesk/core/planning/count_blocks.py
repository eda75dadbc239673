"""P(first rate − second rate > margin) after each of many counts at once.

Posteriors after neighbouring counts overlap, so one quadrature rule serves a whole block of counts, and the integral
of `core.groups.Difference` becomes a product of matrices.
"""

import math
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre
from scipy.special import log_expit, logit

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.groups.log_odds import GAUSS_ORDER, SHALLOW
from betadesk.core.groups.measures import moved_by
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule

_BLOCK_SDS = 4.0
# Stands in for the infinite log odds of an atom at 0 or 1.
_EDGE = 1e30
_ROUNDING = 1e-15


class Arm(NamedTuple):
    prior: Distribution
    size: int

    def blocks(self) -> list[range]:
        """Every count, in runs of a few standard deviations: evenly spaced on the arcsine scale."""
        steps = math.ceil(math.pi * math.sqrt(self.size) / _BLOCK_SDS)
        ends = np.round((self.size + 1) * np.sin(np.linspace(0, math.pi / 2, steps + 1)) ** 2).astype(int)
        return [range(start, stop) for start, stop in pairwise(ends.tolist()) if start < stop]


class Block:
    """The posteriors of an arm after each of a run of `counts`."""

    def __init__(self, arm: Arm, counts: range) -> None:
        self.arm, self.counts, atoms = arm, counts, arm.prior.atoms()
        self.atoms, self._atom_logs = np.array([*atoms], float), np.log([*atoms.values()])
        self.places = np.clip(logit(self.atoms), -_EDGE, _EDGE)
        # After no successes or no failures the tail is far longer than after one.
        ends = {counts[0], counts[-1], *(count for count in (1, arm.size - 1) if count in counts)}
        knots = (
            component.update(Counts(count, arm.size)).panels.knots(SHALLOW)
            for _, component in arm.prior.continuous_components()
            for count in ends
        )
        self.knots = np.unique(np.concatenate((np.zeros(0), *knots)))

    def masses(self, knots: Floats) -> tuple[Floats, Floats]:
        """The log odds of the nodes between these knots and of the atoms, and each count's probabilities of them."""
        nodes, weights = (each.ravel() for each in panel_rule(knots, GAUSS_ORDER))
        densities = self.arm.prior.log_odds_density(nodes) + np.log(weights) if len(nodes) else nodes
        places, successes = np.append(nodes, self.places), np.array(self.counts, float)
        terms = np.array(
            [np.append(np.maximum(densities, -1e300), self._atom_logs), log_expit(places), log_expit(-places)]
        )
        logs = np.column_stack((np.ones(len(successes)), successes, self.arm.size - successes)) @ terms
        logs -= logs.max(axis=1, keepdims=True)
        # Subnormal numbers would slow every product down.
        masses = np.exp(np.maximum(logs, -100, out=logs), out=logs)
        masses /= masses.sum(axis=1, keepdims=True)
        return places, masses

    @cached_property
    def own_masses(self) -> Floats:
        return self.masses(self.knots)[1]


def lead_factors(first: Block, second: Block, margin: float) -> tuple[Floats, Floats]:
    """Row i of the one times row j of the other is the chance of a lead after those counts of the two blocks."""

    def moved(t: Floats, gap: float) -> Floats:
        return moved_by(t, gap) if gap else t

    knots = second.knots
    if len(knots):
        knots = np.union1d(knots, np.clip(moved(np.append(first.knots, first.places), -margin), knots[0], knots[-1]))
    places, masses = second.masses(knots)
    hurdles = moved(places, margin)
    atoms_above = first.places > hurdles[:, None]
    atoms_above[len(places) - len(second.atoms) :] = first.atoms - second.atoms[:, None] > margin + _ROUNDING
    return first.own_masses, masses @ np.hstack((_shares_above(first.knots, hurdles), atoms_above))


def _shares_above(knots: Floats, hurdles: Floats) -> Floats:
    """For each hurdle, the share of each node's mass that counts towards the area above it."""
    if not len(knots):
        return np.zeros((len(hurdles), 0))
    hurdles = np.clip(hurdles, knots[0], knots[-1])
    panels = np.minimum(knots.searchsorted(hurdles, "right"), len(knots) - 1) - 1
    shares = np.zeros((len(hurdles), len(knots) - 1, GAUSS_ORDER))
    shares[np.arange(len(knots) - 1) > panels[:, None]] = 1
    within = 2 * (hurdles - knots[panels]) / np.diff(knots)[panels] - 1
    shares[np.arange(len(hurdles)), panels] = legendre.legvander(within, GAUSS_ORDER) @ _partial_areas()
    return shares.reshape(len(hurdles), -1)


@cache
def _partial_areas() -> Floats:
    """Legendre series in s of ∫ from s to 1 of each node's Lagrange polynomial, over that node's weight."""
    nodes, _ = legendre.leggauss(GAUSS_ORDER)
    series = (legendre.legvander(nodes, GAUSS_ORDER - 1) * (np.arange(GAUSS_ORDER) + 0.5)).T
    return -np.asarray(legendre.legint(series, lbnd=1), float)
