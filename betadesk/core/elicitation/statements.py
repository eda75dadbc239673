"""Beta distributions from statements about a rate."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from betadesk.core.distributions.beta import Beta
from betadesk.core.elicitation.fitting import closest, maximum_entropy, through_two
from betadesk.core.numerics.incomplete import lower_tails
from betadesk.core.numerics.rates import to_log_odds
from betadesk.core.numerics.roots import find_root, find_root_near

LEAST_SHAPE, MOST_SHAPE = 1e-6, 1e10
"""The limits on a prior's shapes."""
_LOG_STRENGTHS = np.concatenate(([-25.0, -12, -8, -6], np.arange(-4, 8, 0.125), np.arange(8, 23.5, 1.0)))


class StatementError(ValueError):
    """No Beta matches what was said. The message is for the person who said it, and has a {} for each of `rates`."""

    def __init__(self, template: str, *rates: float) -> None:
        self.template, self.rates = template, rates
        super().__init__(template.format(*rates))

    def worded(self, shown: Callable[[float], str]) -> str:
        return self.template.format(*map(shown, self.rates))


def from_mean_worth(mean: float, worth: float) -> Beta:
    """The Beta with this mean and α + β = worth."""
    _check_inside("The mean", mean)
    if not 0 < worth < math.inf:
        raise StatementError("The belief must be worth more than 0 trials.")
    return Beta(mean * worth, (1 - mean) * worth)


def from_median_worth(median: float, worth: float) -> Beta:
    """The Beta with this median and α + β = worth."""

    def with_odds(odds: float) -> Beta:
        return Beta(worth / (1 + math.exp(-odds)), worth / (1 + math.exp(odds)))

    return with_odds(find_root_near(lambda odds: 0.5 - with_odds(odds).cdf(median), to_log_odds(median), -40, 40))


def from_mean_sd(mean: float, sd: float) -> Beta:
    """The Beta with these moments: α + β = mean·(1 − mean)/sd² − 1."""
    _check_inside("The mean", mean)
    largest = math.sqrt(mean * (1 - mean))
    if not 1e-100 < sd < largest:
        raise StatementError("With a mean of {}, the SD must be above 0% and below {}.", mean, largest)
    return from_mean_worth(mean, (mean / sd) * ((1 - mean) / sd) - 1)


def from_mean_density(mean: float, density: float, least_worth: float, most_worth: float) -> Beta:
    """The Beta with this mean whose density there is as near to `density` as the limits on its worth allow."""
    at_mean = np.array([mean])

    def miss(log_worth: float) -> float:
        return math.exp(from_mean_worth(mean, math.exp(log_worth)).log_pdf(at_mean)[0]) - density

    log_worth = find_root(miss, math.log(least_worth), math.log(most_worth), tolerance=1e-9)
    return from_mean_worth(mean, math.exp(log_worth))


def from_quantiles(probabilities: Sequence[float], values: Sequence[float]) -> Beta:
    """The Beta with P(rate ≤ value) = probability: exact for two pairs, least squares on the CDF for more.

    Both are as in O'Hagan et al. (2006).
    """
    if len(probabilities) != len(values):
        raise StatementError("Give one chance for each rate.")
    _check_inside("Each chance", *probabilities)
    _check_inside("Each rate", *values)
    pairs = sorted(set(zip(values, probabilities, strict=True)))
    if len(pairs) < 2:
        raise StatementError("Give at least two different rates, each with the chance that the true rate is below it.")
    for (lower, chance), (higher, next_chance) in pairwise(pairs):
        if lower == higher:
            raise StatementError("There are two different chances of being below {}. Keep one.", lower)
        if next_chance <= chance:
            raise StatementError(
                "The chance of being below {} must be more than {}, "
                "which is the chance that you gave for being below {}.",
                higher,
                chance,
                lower,
            )
    rates, chances = zip(*pairs, strict=True)
    return _within_limits((through_two if len(pairs) == 2 else closest)(chances, rates))


def from_range(low: float, high: float, mass: float) -> Beta:
    """The Beta of maximum entropy with P(low ≤ rate ≤ high) = mass (Jaynes, 1957)."""
    if not 0 <= low < high <= 1:
        raise StatementError("The range must run from a lower rate to a higher one, between 0% and 100%.")
    if low == 0 and high == 1:
        raise StatementError("Every rate lies between 0% and 100%. Choose a narrower range.")
    _check_inside("How sure you are", mass)
    if math.isclose(mass, high - low, rel_tol=1e-12):
        return Beta(1.0, 1.0)
    return _within_limits(maximum_entropy(low, high, mass))


def from_mode(mode: float, bound: float, mass_above: float) -> Beta:
    """The Beta(1 + s·mode, 1 + s·(1 − mode)) with P(rate > bound) = mass_above; the stronger one if two fit."""
    if not 0 <= mode <= 1:
        raise StatementError("The most likely rate must be between 0% and 100%.")
    _check_inside("The rate that you compare with", bound)
    _check_inside("How sure you are", mass_above)
    if mode == bound == 0.5:
        raise StatementError("A most likely rate of 50% always leaves half above 50%. Compare with another rate.")

    def belief(log_strength: float) -> Beta:
        strength = math.exp(log_strength)
        return Beta(1 + strength * mode, 1 + strength * (1 - mode))

    # As the belief grows stronger the mass can first move away from the mode's side, so look for the last crossing.
    strengths = np.exp(_LOG_STRENGTHS)
    above = 1 - lower_tails(1 + strengths * mode, 1 + strengths * (1 - mode), bound)
    crossings = np.flatnonzero(np.diff(above > mass_above))
    if crossings.size:
        weaker, stronger = _LOG_STRENGTHS[crossings[-1] :][:2].tolist()
        return belief(find_root(lambda log_strength: belief(log_strength).sf(bound) - mass_above, weaker, stronger))
    if math.isclose(mass_above, 1 - bound, rel_tol=1e-9):
        return Beta(1.0, 1.0)
    raise _what_a_mode_allows(mode, bound, float(above.min()), float(above.max()))


def from_chips(chips: Sequence[int]) -> Beta:
    """The Beta whose CDF is closest, in least squares, to the share of chips below each edge of equal bins on 0 to 1.

    With one or two bins filled, ever sharper curves fit ever better. The Beta then has the mean and SD of the chips,
    each spread evenly over its bin.
    """
    if any(count < 0 for count in chips):
        raise StatementError("A bin cannot hold fewer than no chips.")
    total, bins = sum(chips), len(chips)
    if not total:
        raise StatementError("Place at least one chip, on the rates that you find most believable.")
    if sum(count > 0 for count in chips) > 2:
        shares = [below / total for below in accumulate(chips[:-1])]
        return closest(shares, [edge / bins for edge in range(1, bins)])
    centres = (np.arange(bins) + 0.5) / bins
    mean = float(np.average(centres, weights=chips))
    return from_mean_sd(mean, math.sqrt(np.average((centres - mean) ** 2, weights=chips) + 1 / (12 * bins**2)))


def _what_a_mode_allows(mode: float, bound: float, least_above: float, most_above: float) -> StatementError:
    side, least, most = (
        ("above", least_above, most_above) if bound <= mode else ("below", 1 - most_above, 1 - least_above)
    )
    if most > 1 - 1e-9:
        template = f"If the most likely rate is {{}}, you must be more than {{}} sure that it is {side} {{}}."
        return StatementError(template, mode, least, bound)
    template = f"If the most likely rate is {{}}, you must be between {{}} and {{}} sure that it is {side} {{}}."
    return StatementError(template, mode, least, most, bound)


def _check_inside(subject: str, *shares: float) -> None:
    if not all(0 < share < 1 for share in shares):
        raise StatementError(f"{subject} must be above 0% and below 100%.")


def _within_limits(belief: Beta) -> Beta:
    if max(belief.alpha, belief.beta) > 1.001 * MOST_SHAPE:
        raise StatementError("That is more certain than ten billion trials could make you. Allow a wider range.")
    if min(belief.alpha, belief.beta) < 0.999 * LEAST_SHAPE:
        raise StatementError("That leaves almost no chance for the rates in between. Give them a larger one.")
    return belief
