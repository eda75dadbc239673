"""Each group's chance of having the best rate."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from betadesk.core import progress
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.groups.log_odds import GAUSS_ORDER, LogOdds
from betadesk.core.numerics import mesh
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.quadrature import panel_rule
from betadesk.core.numerics.rates import TINY, to_log_odds

_DEPTH = 25.0


class _Contender:
    """`copies` groups with one belief, over log odds whose sign is turned so that higher is better."""

    def __init__(self, belief: Distribution, copies: int, sign: int) -> None:
        self.copies, self.sign, self.spread = copies, sign, LogOdds(belief)
        self.atoms = dict(zip((sign * self.spread.places).tolist(), self.spread.weights.tolist(), strict=True))
        self.knots = sign * self.spread.knots[::sign]
        self.jumps = [sign * to_log_odds(end) for piece in belief.support() for end in piece]
        places = [*self.atoms, *self.knots[:1], *self.knots[-1:]]
        self.worst, self.best = min(places), max(places)

    def worse(self, t: Floats) -> Floats:
        return np.maximum(self.spread.beyond(self.sign * t, upper=self.sign < 0), TINY)


def chances_of_best(beliefs: Sequence[Distribution], higher_is_better: bool = True) -> Floats:
    """P(group i is best) = ∫ fᵢ(x)·∏ⱼ≠ᵢ Fⱼ(x) dx for independent rates (Thompson, 1933). Under 10⁻¹⁰ it can be 0.

    A tie at an atom is shared equally, as if each atom were spread evenly over a stretch of its own.
    """
    if not beliefs:
        return np.zeros(0)
    tally, sign = list(Counter(beliefs).items()), 1 if higher_is_better else -1
    with progress.stage(0, 0.5):
        field = {belief: _Contender(belief, copies, sign) for belief, copies in progress.each(tally)}
    floor = max(contender.worst for contender in field.values())
    field = {belief: contender for belief, contender in field.items() if contender.best >= floor}
    contenders = list(field.values())
    with progress.stage(0.5, 0.5):
        nodes, weights = _rule(contenders, floor)
    atoms = sorted({atom for contender in contenders for atom in contender.atoms if atom >= floor})
    # A tie among many is nearly always won at the very top of the stretch.
    grading = np.append(1 - 0.5 ** np.arange(len(beliefs).bit_length() + 1), 1.0)
    shares, share_weights = (a.ravel() for a in panel_rule(grading, 8))

    log_all_worse, hazards = np.zeros(len(nodes) + len(atoms) * len(shares)), []
    with progress.stage(0.5, 1):
        for contender in progress.each(contenders):
            worse, masses = contender.worse(nodes), weights * contender.spread.density(sign * nodes)
            if atoms:
                tied = np.array([contender.atoms.get(atom, 0.0) for atom in atoms])[:, None]
                worse = np.append(worse, contender.worse(np.array(atoms))[:, None] + tied * shares)
                masses = np.append(masses, tied * share_weights)
            log_all_worse += contender.copies * np.log(worse)
            hazards.append(masses / worse)
    all_worse = np.exp(log_all_worse)
    found = {belief: min(float(hazard @ all_worse), 1.0) for belief, hazard in zip(field, hazards, strict=True)}
    return np.array([found.get(belief, 0.0) for belief in beliefs])


def _rule(contenders: list[_Contender], floor: float) -> tuple[Floats, Floats]:
    """Nodes and weights that suit every density, and the CDF of the best, which many groups make far steeper."""

    def log_all_worse(t: Floats) -> Floats:
        return np.asarray(sum(each.copies * np.log(each.worse(t)) for each in progress.each(contenders)))

    knots = _shared_knots([each.knots for each in contenders if len(each.knots)], floor)
    if len(knots) < 2:
        return np.zeros(0), np.zeros(0)
    start = knots[np.count_nonzero(log_all_worse(knots[1:-1]) < -_DEPTH)]
    hints = np.append(knots, [jump for each in contenders for jump in each.jumps])
    knots, (logs,) = mesh.refine(log_all_worse, hints, start, knots[-1], _DEPTH, tolerance=1e-3)
    matters = logs[:, -1] > -_DEPTH
    nodes, weights = panel_rule(knots, GAUSS_ORDER)
    return nodes[matters].ravel(), weights[matters].ravel()


def _shared_knots(own_knots: Sequence[Floats], floor: float) -> Floats:
    """Few knots from `floor` on, whose panels are nowhere wider than those of any one set."""
    if not own_knots:
        return np.zeros(0)
    starts, ends = (np.concatenate([knots[side] for knots in own_knots]) for side in (slice(-1), slice(1, None)))
    widths = ends - starts
    # A sliver between two wide panels is an accident of where the hints fell.
    between = np.flatnonzero((ends[:-2] == starts[1:-1]) & (ends[1:-1] == starts[2:])) + 1
    widths[between] = np.maximum(widths[between], np.minimum(widths[between - 1], widths[between + 1]) / 2)
    knots, last = [max(floor, starts.min())], ends.max()
    while (t := knots[-1]) < last:
        progress.tell(0)
        ahead = ends > t
        starts, ends, widths = starts[ahead], ends[ahead], widths[ahead]
        knots.append(max(np.maximum(t + widths, starts).min(initial=last), math.nextafter(t, math.inf)))
    return np.array(knots)
