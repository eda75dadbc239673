"""Which batches stand out, and where the rate of the others shifted.

One bad batch can mimic a shift or hide one, and a shift makes ordinary batches look odd. So the odd ones are set aside,
the rest are cut into stretches, and all are judged again against their own stretch, until nothing changes. No prior of
the user's enters, so that a change of prior never changes the diagnosis.
"""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr, stdtrit

from betadesk.core import sequences
from betadesk.core.distributions.beta import Beta
from betadesk.core.numerics.arrays import Floats, Ints
from betadesk.core.quality.limits import THREE_SIGMA, Expectation, binomial_sides
from betadesk.core.sampling import VaryingRates

SHORTEST_STRETCH = 3
# The chance, on each side, that any batch at all of a steady process stands out.
_FALSE_ALARM = 0.005
_LOG_FACTOR_TO_SHIFT = math.log(5)
_LEAST_TAIL = 1e-9
_NEIGHBOURS = 10
_MOST_SHIFTS = 8
_MOST_ROUNDS = 4


class Shift(NamedTuple):
    """`start` is the first batch at the new rate. With 95% probability it is from `earliest` to `latest`."""

    start: int
    earliest: int
    latest: int
    log_factor: float


class Diagnosis(NamedTuple):
    """There is one stretch more than there are shifts. `odd` is 1 for a batch far above its stretch, −1 far below."""

    shifts: list[Shift]
    stretches: list[Expectation]
    odd: Ints

    @property
    def spans(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([0, *(each.start for each in self.shifts), len(self.odd)])]

    @property
    def varies(self) -> bool:
        return any(each.varies for each in self.stretches)


def diagnose(successes: Ints, trials: Ints) -> Diagnosis:
    """Of batches in order."""
    size, tail = len(trials), min(_FALSE_ALARM / len(trials), THREE_SIGMA)
    aside = _few_worst(*_against_neighbours(successes, trials, tail))
    for _ in range(_MOST_ROUNDS):
        kept = np.flatnonzero(~_isolated(aside))
        shifts = [
            Shift(kept.item(each.start), kept.item(each.earliest), kept.item(each.latest), each.log_factor)
            for each in _shifts(successes[kept], trials[kept])
        ]
        found, scores = Diagnosis(shifts, [], np.zeros(size, np.int64)), np.empty(size)
        for span in found.spans:
            own = kept[slice(*kept.searchsorted((span.start, span.stop)))]
            found.stretches.append(expected := Expectation.of(successes[own], trials[own]))
            found.odd[span] = _far_out(expected, len(own), successes[span], trials[span], tail)
            scores[span] = expected.scores(successes[span], trials[span])
        aside, before = _few_worst(found.odd, scores), aside
        if (aside == before).all():
            break
    return found


def funnel(successes: Ints, trials: Ints) -> tuple[Expectation, Ints]:
    """Of groups in no order: what those that do not stand out lead one to expect, and the side that each is out on.

    The limits widen where the rates vary (Spiegelhalter, 2005). They are three sigma's, but a group is left out of
    them only if it is further out than any should be, or else each cut would narrow them for the next.
    """
    tail = min(_FALSE_ALARM / len(trials), THREE_SIGMA)
    others = successes.sum() - successes, trials.sum() - trials
    aside = _few_worst(*_against(successes, trials, *others, tail))
    for _ in range(_MOST_ROUNDS):
        expected = Expectation.of(successes[aside == 0], trials[aside == 0])
        far = _far_out(expected, int((aside == 0).sum()), successes, trials, tail)
        aside, before = _few_worst(far, expected.scores(successes, trials)), aside
        if (aside == before).all():
            break
    return expected, expected.sides(successes, trials)


def _far_out(expected: Expectation, sources: int, k: Ints, n: Ints, tail: float) -> Ints:
    """A spread that comes from few batches is itself in doubt, which gives it the long tails of Student's t."""
    if expected.varies:
        freedom = max(sources - 1, 3)
        tail = max(float(ndtr(stdtrit(freedom, tail) * math.sqrt(1 - 2 / freedom))), _LEAST_TAIL)
    return expected.sides(k, n, tail)


def _against(k: Ints, n: Ints, other_k: Ints, other_n: Ints, tail: float) -> tuple[Ints, Floats]:
    """The side on which each batch is outside the limits of some others, and by how many SDs it differs from them."""
    rates, pooled = (other_k + 0.5) / (other_n + 1), (k + other_k + 0.5) / (n + other_n + 1)
    scores = (k / n - rates) / np.sqrt(pooled * (1 - pooled) * (1 / n + 1 / np.maximum(other_n, 1)))
    return binomial_sides(k, n, rates, tail), scores


def _against_neighbours(k: Ints, n: Ints, tail: float) -> tuple[Ints, Floats]:
    """Beside a shift a batch is like those on one side of it. An odd one is like neither."""
    totals, at = [np.append(0, each.cumsum()) for each in (k, n)], np.arange(len(n))
    windows = (np.maximum(at - _NEIGHBOURS, 0), at), (at + 1, np.minimum(at + 1 + _NEIGHBOURS, len(n)))
    (before, early), (after, late) = (
        _against(k, n, totals[0][stop] - totals[0][start], totals[1][stop] - totals[1][start], tail)
        for start, stop in windows
    )
    before[0], early[0], after[-1], late[-1] = after[0], late[0], before[-1], early[-1]
    return np.where(before == after, before, 0), np.minimum(abs(early), abs(late))


def _few_worst(sides: Ints, scores: Floats) -> Ints:
    """More than a few are no exceptions: then the rate varies."""
    most, out = min(max(2, len(sides) // 20), (len(sides) - 1) // 3), np.flatnonzero(sides)
    worst, few = out[np.argsort(-abs(scores[out]), kind="stable")[:most]], np.zeros(len(sides), np.int64)
    few[worst] = sides[worst]
    return few


def _isolated(sides: Ints) -> Ints:
    """Which are out, and not in a run that is long enough to be a stretch."""
    lengths = np.diff(np.flatnonzero(np.diff(sides, prepend=2, append=2)))
    return np.asarray((sides != 0) & (lengths < SHORTEST_STRETCH).repeat(lengths))


def _shifts(k: Ints, n: Ints) -> list[Shift]:
    """Binary segmentation cuts freely, so that a rise and a later fall are both found. Then each cut that is not
    worth its place between its neighbours is taken back, the weakest first."""

    @cache
    def proposed(start: int, stop: int) -> tuple[Shift, float] | None:
        return _best_cut(k[start:stop], n[start:stop], start) if stop - start >= 2 * SHORTEST_STRETCH else None

    @cache
    def log_gain_if_varying(start: int, stop: int) -> float:
        """Each stretch is, at even odds, steady or varying."""
        return float(np.logaddexp(0, VaryingRates(k[start:stop], n[start:stop]).log_bayes_factor())) - math.log(2)

    def weighed(start: int, stop: int) -> Shift:
        shift, log_factor = proposed(start, stop) or (Shift(start, start, start, 0), -math.inf)
        if log_factor > 0:
            log_factor += log_gain_if_varying(start, shift.start) + log_gain_if_varying(shift.start, stop)
            log_factor -= log_gain_if_varying(start, stop)
        return shift._replace(log_factor=log_factor)

    edges = [0, len(n)]
    while len(edges) - 2 < _MOST_SHIFTS and (cuts := [cut[0] for ends in pairwise(edges) if (cut := proposed(*ends))]):
        best = max(cuts, key=lambda each: each.log_factor)
        if best.log_factor < 0 and len(edges) > 2:
            break
        edges = sorted([*edges, best.start])
    while len(edges) > 2:
        shifts = []
        for at in range(1, len(edges) - 1):
            shifts.append(weighed(edges[at - 1], edges[at + 1]))
            edges[at] = shifts[-1].start
        weakest = min(shifts, key=lambda each: each.log_factor)
        if weakest.log_factor > _LOG_FACTOR_TO_SHIFT:
            return shifts
        edges.remove(weakest.start)
    return []


def _best_cut(k: Ints, n: Ints, offset: int) -> tuple[Shift, float]:
    """The most probable shift, and the log Bayes factor for two steady rates against one.

    The prior is Jeffreys' moved to the overall rate, so that a rare outcome is no handicap. The place is found from
    counts that are worth less where neighbours differ by more than chance (Williams, 1982).
    """
    rate, margin = (k.sum() + 0.5) / (n.sum() + 1), SHORTEST_STRETCH - 1
    prior = Beta(0.5 * max(rate / (1 - rate), 1), 0.5 * max((1 - rate) / rate, 1))
    noise = 1 / n[1:] + 1 / n[:-1]
    excess = (np.diff(k / n) ** 2 / noise).sum() / (rate * (1 - rate)) - len(noise)
    weights = 1 / (1 + (n - 1) * np.clip(excess / max((2 / noise - 1).sum(), 1), 0, 1))
    logs = sequences.log_change_factors(prior, k * weights, n * weights)[margin:-margin]
    at, log_mean = int(logs.argmax()), float(logsumexp(logs)) - math.log(len(logs))
    ends = np.exp(logs - log_mean - math.log(len(logs))).cumsum().searchsorted((0.025, 0.975)).tolist()
    start, earliest, latest = (offset + SHORTEST_STRETCH + each for each in (at, min(ends[0], at), max(ends[1], at)))
    sides = (np.add.reduceat(each, [0, start - offset]) for each in (k, n))
    # The factor at the best place, less the price of having looked for it.
    log_factor = sequences.log_change_factors(prior, *sides)[0] - (logs[at] - log_mean)
    return Shift(start, earliest, latest, log_mean), float(log_factor)
