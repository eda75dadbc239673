"""Rates and probabilities that are 0 or 1 only where the possible rates make them exactly that."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from betadesk.core import Distribution
from betadesk.findings.shown_numbers import off_the_edges, percent


def honest(belief: Distribution, rate: float) -> float:
    """`rate`, kept off an edge that it can only have reached by rounding."""
    return rate if rate in (0, 1) and (rate, rate) in belief.support() else off_the_edges(rate)


def honest_chance(belief: Distribution, chance: float, low: float, high: float, closed: bool = False) -> float:
    """`chance`, which is that of the range from `low` to `high`, kept off 0 and 1 unless it is exactly either."""
    within = beyond = False
    for start, end in belief.support():
        if start == end:
            inside = low <= start <= high if closed else low < start < high
            within, beyond = within or inside, beyond or not inside
        else:
            within = within or max(low, start) < min(high, end)
            beyond = beyond or start < low or end > high
    return off_the_edges(chance) if within and beyond else float(within)


def span_chances(belief: Distribution, low: float, high: float) -> tuple[float, float, float]:
    """Below, inside and above a range."""
    return (
        honest_chance(belief, belief.mass_below(low), -1, low),
        honest_chance(belief, belief.mass_between(low, high), low, high, closed=True),
        honest_chance(belief, belief.sf(high), high, 2),
    )


def span_names(low: float, high: float) -> tuple[str, str, str]:
    """Of those three chances, for a table."""
    start, end = percent(low), percent(high)
    return f"Chance below {start}", f"Chance of {start} to {end}", f"Chance above {end}"


def span_values(chances: Sequence[float]) -> dict[str, float]:
    return dict(zip(("below", "inside", "above"), chances, strict=True)) if chances else {}


def shares(weights: Sequence[float], log_evidences: Sequence[float] | float = 0.0) -> list[float]:
    """The probabilities of rivals with these weights beforehand, once each has met the data."""
    logs = np.add([math.log(weight) if weight else -math.inf for weight in weights], log_evidences)
    is_open = np.count_nonzero(logs > -math.inf) > 1
    pairs = zip(softmax(logs).tolist(), logs.tolist(), strict=True)
    return [off_the_edges(share) if is_open and log > -math.inf else share for share, log in pairs]


def sureness(chance: float) -> str:
    """A chance in everyday words. They go by the digits that are shown."""
    steps = {0.01: "all but ruled out", 0.05: "very unlikely", 0.2: "unlikely", 0.8: "still open", 0.95: "likely"}
    words = next((words for end, words in (steps | {0.99: "very likely"}).items() if round(chance, 3) < end), None)
    return f"That is {words or 'all but certain'}."
