"""Searches for the Beta whose CDF passes through, or closest to, given points."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import digamma, expit, ndtri

from betadesk.core.distributions.beta import Beta
from betadesk.core.numerics.incomplete import lower_tail, lower_tails
from betadesk.core.numerics.rates import to_log_odds
from betadesk.core.numerics.roots import find_peak_near, find_root_near

# The log odds of the mean and the log of the worth. In α and β themselves, a good fit lies along a thin ridge.
_Place = tuple[float, float]
_Misses = Callable[[_Place], list[float]]

_REACH = 40.0
_UNIFORM = 0.0, math.log(2)


def through_two(probabilities: Sequence[float], values: Sequence[float]) -> Beta:
    """The Beta with P(rate ≤ value) = probability for two rising pairs."""
    return Beta(*_shapes(_through_two(probabilities, values, _rough_fit(probabilities, values))))


def closest(probabilities: Sequence[float], values: Sequence[float]) -> Beta:
    """The Beta that minimises Σ (CDF(value) − probability)², for sorted pairs of which two lie inside 0 to 1."""
    rates, wanted = np.array(values), np.array(probabilities)

    def misses(place: _Place) -> list[float]:
        return list((lower_tails(*_shapes(place), rates) - wanted).tolist())

    def cost(place: _Place) -> float:
        return math.hypot(*misses(place))

    # Statements at odds with each other leave several local minima, each near a fit to some two of them.
    inner = [(p, value) for p, value in zip(probabilities, values, strict=True) if 0 < p < 1]
    pairs = [(inner[0], inner[-1]), *pairwise(inner)]
    widest, *others = (_rough_fit((p, q), (x, y)) for (p, x), (q, y) in pairs if p < q)
    starts = [widest, _UNIFORM, *sorted(others, key=cost)[:2]]
    return Beta(*_shapes(min((_descend(misses, start) for start in starts), key=cost)))


def maximum_entropy(low: float, high: float, mass: float) -> Beta:
    """The Beta of maximum entropy with `mass` between `low` and `high`, which are not both at an edge."""
    if low == 0:
        return _maximum_entropy_below(high, mass)
    if high == 1:
        return _maximum_entropy_below(low, 1 - mass)
    latest: _Place | None = None

    def fit(split: float) -> Beta:
        """`split` is the log odds by which the remaining mass goes to the left rather than the right."""
        nonlocal latest
        left = (1 - mass) * float(expit(split))
        ends = (left, left + mass), (low, high)
        latest = _through_two(*ends, latest or _rough_fit(*ends))
        return Beta(*_shapes(latest))

    # Asked for less mass than a flat density has there, the rest can go mostly left or mostly right.
    guesses = (0.0,) if mass > high - low else (-4.0, 0.0, 4.0)
    splits = [find_peak_near(lambda split: entropy(fit(split)), guess, -25, 25, 1e-3, 1e-6) for guess in guesses]
    return max(map(fit, splits), key=entropy)


def entropy(belief: Beta) -> float:
    """−E ln f of an unbounded Beta, written around the mean m so that huge shapes do not cancel.

    −ln f(m) − (α − 1)·(d(α) − d(α + β)) − (β − 1)·(d(β) − d(α + β)), where d(z) = ψ(z) − ln z.
    """
    small, large = sorted((belief.alpha, belief.beta))
    whole = _digamma_less_log(small + large)
    at_mean = float(Beta(small, large).log_pdf(np.array([small / (small + large)]))[0])
    return -at_mean - sum((shape - 1) * (_digamma_less_log(shape) - whole) for shape in (small, large))


def _digamma_less_log(z: float) -> float:
    return float(digamma(z)) - math.log(z) if z < 1000 else -(0.5 + 1 / (12 * z)) / z


def _maximum_entropy_below(value: float, probability: float) -> Beta:
    """The Beta of maximum entropy with P(rate ≤ value) = probability."""
    centre = to_log_odds(value)

    def fit(log_worth: float) -> Beta:
        nonlocal centre

        def miss(centre: float) -> float:
            return probability - lower_tail(*_shapes((centre, log_worth)), value)

        centre = find_root_near(miss, centre, -_REACH, _REACH)
        return Beta(*_shapes((centre, log_worth)))

    guess = math.log(1 + max(probability / value, (1 - probability) / (1 - value)))
    return fit(find_peak_near(lambda log_worth: entropy(fit(log_worth)), guess, -_REACH, _REACH, 1e-3, 1e-6))


def _shapes(place: _Place) -> tuple[float, float]:
    centre, worth = place[0], math.exp(place[1])
    return worth / (1 + math.exp(-centre)), worth / (1 + math.exp(centre))


def _rough_fit(probabilities: Sequence[float], values: Sequence[float]) -> _Place:
    """Through two points, as if the log odds were normal with mean ln(α/β) and variance 1/α + 1/β."""
    (first, second), (left, right) = ndtri(probabilities).tolist(), map(to_log_odds, values)
    spread = max(right - left, 1e-15) / max(second - first, 1e-15)
    centre = min(max(left - spread * first, min(left, 0) - 2), max(right, 0) + 2)
    return _limited((centre, math.log((2 + 2 * math.cosh(min(abs(centre), _REACH))) / spread**2)))


def _limited(place: _Place) -> _Place:
    return min(max(place[0], -_REACH), _REACH), min(max(place[1], -_REACH), _REACH)


def _through_two(probabilities: Sequence[float], values: Sequence[float], start: _Place) -> _Place:
    """Newton's method on normal scores, in which the CDF is nearly straight; failing that, one root inside another."""
    (first, second), (left, right) = ndtri(probabilities).tolist(), values

    def misses(place: _Place) -> list[float]:
        alpha, beta = _shapes(place)
        return [_score(alpha, beta, left) - first, _score(alpha, beta, right) - second]

    place = _descend(misses, start)
    if math.hypot(*misses(place)) < 1e-9:
        return place

    def through_first(log_worth: float) -> _Place:
        centre = find_root_near(
            lambda centre: -misses((centre, log_worth))[0], to_log_odds(left), -_REACH, _REACH, 1e-15
        )
        return centre, log_worth

    return through_first(find_root_near(lambda worth: misses(through_first(worth))[1], start[1], -_REACH, _REACH))


def _score(alpha: float, beta: float, value: float) -> float:
    """The normal score of P(rate ≤ value), kept finite."""
    return min(max(float(ndtri(lower_tail(alpha, beta, value))), -_REACH), _REACH)


def _descend(misses: _Misses, place: _Place) -> _Place:
    """Gauss–Newton steps on the sum of squared misses, each shortened until it helps."""
    here = misses(place)
    for _ in range(60):
        size = math.hypot(*here)
        scale = 1 / math.sqrt(1 + min(_shapes(place)))
        along, across = _newton_step(misses, place, here, scale)
        length = math.hypot(along / scale, across)
        share = 1 / max(1.0, math.hypot(along, across) / 2)
        while share * length > 1e-9:
            trial = _limited((place[0] + share * along, place[1] + share * across))
            there = misses(trial)
            if math.hypot(*there) < size:
                break
            share /= 3
        else:
            break
        place, here = trial, there
        if math.hypot(*here) < 1e-11:
            break
    return place


def _newton_step(misses: _Misses, place: _Place, here: list[float], scale: float) -> _Place:
    """The least-squares step for misses that change linearly. `scale` is how far the centre can move unnoticed."""
    nudge = 1e-6
    moved = misses((place[0] + nudge * scale, place[1])), misses((place[0], place[1] + nudge))
    aa = ab = bb = a_miss = b_miss = 0.0
    for miss, first, second in zip(here, *moved, strict=True):
        a, b = (first - miss) / nudge, (second - miss) / nudge
        aa, ab, bb, a_miss, b_miss = aa + a * a, ab + a * b, bb + b * b, a_miss + a * miss, b_miss + b * miss
    determinant = aa * bb - ab * ab
    if not determinant > 1e-200:
        return 0.0, 0.0
    return scale * (ab * b_miss - bb * a_miss) / determinant, (ab * a_miss - aa * b_miss) / determinant
