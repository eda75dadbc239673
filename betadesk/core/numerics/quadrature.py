"""Gauss–Legendre rules for integrals, and for sums with too many terms to add up."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from betadesk.core.numerics.arrays import Floats


@cache
def unit_rule(order: int) -> tuple[Floats, Floats]:
    """The nodes and weights for an integral from 0 to 1."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


def panel_rule(knots: Floats, order: int) -> tuple[Floats, Floats]:
    """The nodes and weights between sorted knots, one row for each panel."""
    nodes, weights = unit_rule(order)
    widths = (knots[1:] - knots[:-1])[:, None]
    return knots[:-1, None] + widths * nodes, widths * weights


def sum_rule(first: int, last: int, knots: Iterable[float], edge: int, order: int) -> tuple[Floats, Floats]:
    """Nodes and weights for Σ g(k) over first ≤ k ≤ last, where g is smooth between `knots`.

    The `edge` terms at each end are added one by one. The rest is the Euler–Maclaurin formula,
    ∫g − [g′]/24 between half counts, on panels that widen geometrically from both ends.
    """
    if last - first < 6 * edge:
        return np.arange(first, last + 1.0), np.ones(last - first + 1)
    start, end = first + edge - 0.5, last - edge + 0.5
    cuts = {start, end, *(knot for knot in knots if start < knot < end)}
    reach = 3.0 * edge
    while reach < (last - first) / 2:
        cuts.update((first + reach, last - reach))
        reach *= 3
    nodes, weights = panel_rule(np.array(sorted(cuts)), order)
    steps, edge_weights = np.arange(edge + 1.0), np.ones(edge + 1)
    edge_weights[-2:] = 23 / 24, 1 / 24
    return (
        np.concatenate((first + steps, nodes.ravel(), last - steps)),
        np.concatenate((edge_weights, weights.ravel(), edge_weights)),
    )
