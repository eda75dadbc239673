"""The futility bounds on given looks that need the fewest trials at the null rate, by branch and bound.

For prices p and q, backward induction over (look, successes) minimises en0 + p·alpha − q·power. Less the price of
the alpha and the power that are asked for, that is a lower bound on the en0 of every design that meets them, and of
every completion of a partial design (Lagrangian relaxation).

A partial design is held as the share of the orderings of each count that it has not stopped, which is the same at
every rate. The shares pass from look to look by the hypergeometric distribution.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import gammaln

from betadesk.core import progress
from betadesk.core.limits import MAX_DESIGNED
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.planning.one_arm.requirements import Design, Requirements, sums_above

_MOST_PROVEN_LOOKS = 25
_BEAM = 50
# A proof is given up where its partial designs would hold more numbers than this.
_MOST_SHARES = 2_000_000
_TIE = 1e-9
_GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 7)] * 2), axis=-1).reshape(-1, 2)
# How far each grid of prices reaches, in logarithms, around the best of the grid before it.
_REACHES = (6.0, 2.0, 0.7, 0.25)


def best_bounds(wanted: Requirements, looks: Sequence[int], prove: bool = True) -> Design | None:
    """The last look ends the study. None if no bounds meet the requirements, or if none were found without a proof."""
    if not 0 < looks[0] <= looks[-1] <= MAX_DESIGNED or any(a >= b for a, b in pairwise(looks)):
        raise ValueError(f"The looks of a design rise from 1 to at most {MAX_DESIGNED} trials.")
    if not wanted.could_be_met(looks[-1]):
        return None
    return _Search(wanted, tuple(looks)).run(prove and len(looks) <= _MOST_PROVEN_LOOKS)


def first_workable(wanted: Requirements, schedules: Iterable[Sequence[int]]) -> Sequence[int] | None:
    """The first of these lists of looks on which a design is found."""
    return next((looks for looks in schedules if best_bounds(wanted, looks, prove=False)), None)


def _hypergeometric(before: int, after: int) -> Floats:
    """The share of the orderings of each count (column) in `after` trials that had each count (row) in `before`."""
    log_factorials = gammaln(np.arange(after + 1.0) + 1)

    def log_ways(trials: int) -> Floats:
        return np.asarray(log_factorials[trials] - log_factorials[: trials + 1] - log_factorials[trials::-1])

    earlier = np.arange(before + 1)[:, None]
    later = earlier + np.arange(after - before + 1)
    shares = np.zeros((before + 1, after + 1))
    shares[earlier, later] = np.exp(log_ways(before)[:, None] + log_ways(after - before) - log_ways(after)[later])
    return shares


class _Search:
    def __init__(self, wanted: Requirements, looks: tuple[int, ...]) -> None:
        self._wanted, self._looks, self._total = wanted, looks, looks[-1]
        self._steps = [_hypergeometric(*pair) for pair in pairwise(looks)]
        self._tolls = [(after - before) * wanted.chances(before)[0] for before, after in pairwise(looks)]
        self._best: Design | None = None
        self._is_complete = True

    @property
    def _to_beat(self) -> float:
        return self._best.en0 - _TIE if self._best else self._total + 0.5

    def run(self, prove: bool) -> Design | None:
        """Each last bound is searched on its own, the most promising first."""
        wanted = self._wanted
        lasts = np.arange(wanted.highest_bound(self._total), -1, -1)
        if len(lasts) and (single := wanted.single_look(self._total))[1] >= wanted.least_power:
            self._best = self._curtailed(single[0])
        floors, searched = np.zeros(len(lasts)), []
        while len(floors) and floors.min() < self._to_beat:
            progress.tell(0.5 * float(np.mean(floors >= self._to_beat)))
            last = int(lasts[at := floors.argmin()])
            prices, floor = self._prices(last)
            floors = np.maximum(floors, self._floors(lasts, np.tile(prices[0], (len(lasts), 1))))
            floors[at] = np.inf
            if floor < self._to_beat:
                searched.append((floor, last, prices))
                self._branch(last, prices, _BEAM)
        # Good designs are known by now, and rule out most of the others early.
        if prove and not self._is_complete:
            self._is_complete = True
            for index, (floor, last, prices) in enumerate(sorted(searched, key=lambda each: each[0])):
                with progress.stage(0.5 + index / len(searched) / 2, 0.5 + (index + 1) / len(searched) / 2):
                    if floor < self._to_beat:
                        self._branch(last, prices, _MOST_SHARES // (self._total + 1))
        return self._best._replace(is_proven=self._is_complete) if self._best else None

    def _curtailed(self, last: int) -> Design:
        """The design that stops only where success has become impossible."""
        bounds = tuple(max(last - self._total + trials, -1) for trials in self._looks)
        tolls = (toll[bound + 1 :].sum() for toll, bound in zip(self._tolls, bounds, strict=False))
        return Design(self._looks, bounds, float(self._looks[0] + sum(tolls)))

    def _costs(self, lasts: Ints, prices: Floats) -> list[Floats]:
        """For each look, the least cost of going on from each count (column), for each last bound and prices (row)."""
        passes = np.arange(self._total + 1) > lasts[:, None]
        costs = [(prices * (1, -1)) @ self._wanted.chances(self._total) * passes]
        ahead = costs[0]
        for step, toll in zip(self._steps[::-1], self._tolls[::-1], strict=True):
            costs.append(ahead @ step.T + toll)
            ahead = np.where(passes[:, : len(toll)], costs[-1], np.minimum(costs[-1], 0))
        return costs[::-1]

    def _allowance(self, prices: Floats) -> Floats:
        return np.asarray(prices @ np.array([-self._wanted.most_alpha, self._wanted.least_power]))

    def _floors(self, lasts: Ints, prices: Floats) -> Floats:
        costs = self._costs(lasts, prices)[0]
        least = np.where(np.arange(costs.shape[1]) > lasts[:, None], costs, np.minimum(costs, 0))
        return np.asarray(self._looks[0] + least.sum(axis=1) + self._allowance(prices))

    def _prices(self, last: int) -> tuple[Floats, float]:
        """Pairs of prices that give high floors, the best first, and its floor. Any prices give a true floor."""
        best, tried = np.full(2, 3.0 * self._total), []
        for reach in _REACHES:
            tried.append(prices := best * np.exp(reach * _GRID))
            floors = self._floors(np.array([last]), prices)
            best = prices[floors.argmax()]
            if floors.max() >= self._to_beat:
                break
        return np.vstack([best, *tried[1:]]), float(floors.max())

    def _branch(self, last: int, prices: Floats, width: int) -> None:
        """Extends the `width` most promising partial designs by one look at a time."""
        wanted, costs, allowance = self._wanted, self._costs(np.array([last]), prices), self._allowance(prices)
        # The chances of success from each count, at both rates, if nothing stops the study again.
        passing = [wanted.chances(self._total) * (np.arange(self._total + 1) > last)]
        for step in self._steps[::-1]:
            passing.insert(0, passing[0] @ step.T)
        shares, sizes = np.ones((1, self._looks[0] + 1)), np.array([float(self._looks[0])])
        bounds = np.full((1, 1), -1)
        for look, trials in enumerate(progress.each(self._looks[:-1])):
            # A bound under the one before stops nothing, and one that lets hopeless counts go on only wastes trials.
            options = np.arange(max(last - self._total + trials, -1), min(last, trials - 1) + 1)
            power, cost = (_kept(shares * terms, options) for terms in (passing[look][1], costs[look][0]))
            is_open = (power >= wanted.least_power) & (sizes[:, None] + cost + allowance[0] < self._to_beat)
            parents, chosen = np.nonzero(is_open & (options >= bounds[:, -1:]))
            goes_on = np.arange(trials + 1) > options[:, None]
            floors = sizes[parents]
            for start in range(0, len(parents), size := progress.block_size(len(prices) // 8)):
                progress.tell(look / len(self._steps))
                block = slice(start, start + size)
                children = shares[parents[block]] * goes_on[chosen[block]]
                floors[block] += (children @ costs[look].T + allowance).max(axis=1)
            kept = np.argsort(floors, kind="stable")[: np.count_nonzero(floors < self._to_beat)]
            self._is_complete &= len(kept) <= width
            parents, chosen = parents[kept[:width]], chosen[kept[:width]]
            if not len(parents):
                return
            shares = shares[parents] * goes_on[chosen]
            sizes = sizes[parents] + shares @ self._tolls[look]
            bounds = np.column_stack([bounds[parents], options[chosen]])
            shares = shares @ self._steps[look]
        alpha, power = passing[-1] @ shares.T
        sizes[(alpha > wanted.most_alpha) | (power < wanted.least_power)] = np.inf
        if sizes[at := sizes.argmin()] < self._to_beat:
            self._best = Design(self._looks, (*bounds[at, 1:].tolist(), last), float(sizes[at]))


def _kept(terms: Floats, bounds: Ints) -> Floats:
    """Each row's sum over the counts above each of the bounds, which start at −1 or more."""
    return sums_above(np.pad(terms, ((0, 0), (1, 0))))[:, bounds + 1]
