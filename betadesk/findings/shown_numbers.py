"""Numbers as the user reads them. Digits follow the uncertainty, and only 0 and 1 themselves print as 0 and 1."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from scipy.special import expit

from betadesk.core import ABOVE_ZERO, BELOW_ONE, Counts, Distribution

PPM_BELOW = 1e-3
BETWEEN_ITEMS = "  ·  "
_FINEST_DECIMALS = 15
# Digits are added to tell a value from 0 or 1 down to this many decimals. Closer than that, a bound is given.
_EDGE_DECIMALS = 6
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class RateFormat(NamedTuple):
    """How to print the rates of one distribution."""

    decimals: int = 3
    in_ppm: bool = False

    @classmethod
    def of(cls, belief: Distribution) -> "RateFormat":
        mean, sd = belief.mean(), belief.sd()
        if max(belief.atoms().values(), default=0) > 0.5:
            # The SD shrinks without end as one exact value wins, but the values only have to be told apart.
            values = sorted({0.0, 1.0, *(low for low, high in belief.support() if low == high)})
            sd = max(sd, min(high - low for low, high in pairwise(values)) / 10)
        return cls.around(mean, sd)

    @classmethod
    def around(cls, mean: float, sd: float) -> "RateFormat":
        spread = max(sd or min(mean, 1 - mean) / 10 or 1, 1e-300)
        # Two digits of the SD, or three where it starts with a 1.
        decimals = min(max(math.ceil(math.log10(20 / spread)), 3), _FINEST_DECIMALS)
        return cls(decimals, in_ppm=0 < mean + 2 * sd < PPM_BELOW)

    def telling_apart(self, values: Iterable[float], marks: Iterable[float]) -> "RateFormat":
        """With the digits to show, even in a sentence, on which side of each mark each value lies."""
        marks = tuple(marks)
        gaps = [abs(value - mark) for value in values for mark in marks if value != mark]
        needed = 1 + math.ceil(-math.log10(min(gaps, default=1) * 2 * (1 - 1e-9)))
        return self._replace(decimals=min(max(self.decimals, needed), _FINEST_DECIMALS))

    def cell(self, rate: float) -> str:
        """For a table, with the digits that it has in a sentence: 30%, < 0.0001% or 35 ppm."""
        return "−" + self.cell(-rate) if rate < 0 else self.words(rate, ("< ", "> "))

    def proportion(self, rate: float) -> str:
        """For a formula or a paper: 0.304, −0.012 or 35 ppm."""
        if rate < 0:
            return "−" + self.proportion(-rate)
        shift, unit = (6, " ppm") if self.in_ppm else (0, "")
        if 0 < rate < 10.0 ** -max(self.decimals, _EDGE_DECIMALS):
            return "< 10⁻³⁰⁰" if rate < 1e-300 else scientific(rate * 10**shift) + unit
        return _apart_from_the_edges(rate, self.decimals, shift, ("< ", "> "), least_digits=1) + unit

    def words(self, rate: float, bounds: tuple[str, str] = ("less than ", "more than ")) -> str:
        """With one digit fewer than a proportion, but at least two: 30%, 7.8% or 35 ppm."""
        shift, unit = (6, " ppm") if self.in_ppm else (2, "%")
        return _apart_from_the_edges(rate, self.decimals - 1, shift, bounds, least_digits=2) + unit

    def points(self, gap: float, unit: bool = True) -> str:
        """A difference, for a sentence: −3.1 percentage points, or 12 ppm."""
        shift, name = (6, " ppm") if self.in_ppm else (2, " percentage points")
        return fixed(gap * 10**shift, max(self.decimals - 1 - shift, 0)) + (name if unit else "")


def _apart_from_the_edges(rate: float, decimals: int, shift: int, bounds: tuple[str, str], least_digits: int) -> str:
    """`least_digits` counts those of the distance to the nearer edge."""
    gap, bound = min(rate, 1 - rate), ""
    finest = max(decimals, _EDGE_DECIMALS)
    if gap == 0:
        decimals = 0
    elif gap < 10.0**-finest:
        decimals = finest
        rate, bound = (10.0**-finest, bounds[0]) if rate < 0.5 else (1 - 10.0**-finest, bounds[1])
    elif gap < 10.0 ** (least_digits - 1 - decimals) * (1 - 1e-9):
        decimals = min(1 - math.floor(math.log10(gap) + 1e-9), _FINEST_DECIMALS)
    # Halves go up, as at school: 13 of 40 is 33%.
    return f"{bound}{rate * (1 + 3e-16) * 10**shift:.{max(decimals - shift, 0)}f}"


def off_the_edges(value: float) -> float:
    """For a value that is known to be neither 0 nor 1, but may have been rounded to either."""
    return min(max(value, ABOVE_ZERO), BELOW_ONE)


def chance_decimals(probability: float) -> int:
    gap = min(probability, 1 - probability)
    return min(max(1 - math.floor(math.log10(gap)), 3), _EDGE_DECIMALS) if gap > 0 else 3


def chance_cell(probability: float) -> str:
    """56.4%, 5.3%, 99.922%."""
    return RateFormat(chance_decimals(probability) + 1).cell(probability)


def chance_words(probability: float, decimals: int = 3, beside: Iterable[float] = ()) -> str:
    """56.4%, 5.3%, 99.922%. It is never rounded onto a threshold that stands `beside` it."""
    digits = RateFormat(max(chance_decimals(probability), decimals) + 1)
    return digits.telling_apart([probability], beside).words(probability)


def rough_chance(probability: float) -> str:
    """For a label in a plot: 56%, <1%."""
    if not 0.005 <= probability <= 0.995:
        return "<1%" if probability < 0.005 else ">99%"
    return f"{probability:.0%}"


def scientific(value: float, digits: int = 2) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa} × {_ten_to(int(exponent))}"


def from_log(log_value: float) -> str:
    """A positive number given by its natural logarithm, so that none overflows: 0.0123, 39.67, 2.28 × 10¹⁵⁹⁶."""
    if math.isinf(log_value):
        return "0" if log_value < 0 else "unbounded"
    power = log_value / math.log(10)
    if -4 < power < 5:
        value = math.exp(log_value)
        return fixed(value, 0 if value >= 1000 else 2) if value >= 1 else plain(value, 3)
    exponent = math.floor(power + 0.0002)  # 9.996 rounds to 1.00 of the next power
    return f"{10 ** (power - exponent):.2f} × {_ten_to(exponent)}"


def count_from_log(log_count: float) -> str:
    return from_log(log_count).removesuffix(".00")


def factor_as_shown(log_factor: float) -> float:
    """The larger of a Bayes factor and its inverse, rounded as `from_log` prints it, for a verdict to go by."""
    return round(math.exp(min(abs(log_factor), 700)), 2)


def chance_from_log_odds(log_odds: float) -> float:
    chance = float(expit(log_odds))
    return chance if math.isinf(log_odds) else off_the_edges(chance)


def power_of_ten(exponent: int) -> str:
    """0.001, 1,000, 10⁶."""
    return f"{10**exponent:,}" if -4 < exponent < 5 else _ten_to(exponent)


def _ten_to(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def fixed(value: float, decimals: int) -> str:
    """1,234 or −0.50."""
    return ("−" if round(value, decimals) < 0 else "") + f"{abs(value):,.{decimals}f}"


def plain(value: float, digits: int = 4) -> str:
    """Without an exponent or trailing zeros, to about `digits` digits: 12, 0.5, 42.57, 0.000001, 1234567."""
    if value == 0:
        return "0"
    decimals = min(max(digits - 1 - math.floor(math.log10(abs(value))), 0), _FINEST_DECIMALS + 5)
    return f"{value:.{decimals}f}".rstrip("0").rstrip(".") if decimals else f"{value:.0f}"


def amount(value: float) -> str:
    """An expected count, or a worth: 0.08, 12.5, 1,234."""
    return fixed(value, 0) if value >= 100 else plain(value, 3)


def height(density: float) -> str:
    return "< 0.001" if density < 0.001 else plain(density, 3)


def quotient(value: float, spread: float) -> str:
    """A ratio. `spread` is the relative width of its interval, or its distance from 1 if that has to show."""
    if not 0 < value < math.inf:
        return "unbounded" if value else "< 10⁻³⁰⁰"
    digits = 3 if spread > 0.2 else min(2 - math.floor(math.log10(max(spread, 1e-9))), 10)
    return plain(value, digits) if 1e-4 < value < 1e5 else from_log(math.log(value))


def shape(value: float) -> str:
    """Alpha or beta. It keeps two decimals however large, so that 1130.5 is not mistaken for 1130."""
    if value < 0:
        return "−" + shape(-value)
    return plain(value) if value < 10 else f"{value:.2f}".rstrip("0").rstrip(".")


def percent(value: float, digits: int = 0) -> str:
    """A rate or a level as it was entered: 50%, 50.004%, 35 ppm, 99.9999%. One that was worked out gets 4 digits."""
    digits = digits or (9 if math.isclose(float(f"{value:.9g}"), value, rel_tol=1e-14) else 4)
    if 0 < value < PPM_BELOW:
        return plain(value * 1e6, digits) + " ppm"
    if 0.99 < value < 1:
        digits += -2 - math.floor(math.log10(1 - value))
    return plain(value * 100, min(digits, 14)) + "%"


def percentage_points(gap: float) -> str:
    """A margin as it was entered."""
    return percent(gap) if 0 < gap < PPM_BELOW else f"{plain(gap * 100, 9)} percentage points"


def fraction(counts: Counts) -> str:
    return f"{counts.successes:,} of {counts.trials:,}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def trials_worth(worth: float) -> str:
    number = amount(worth)
    return f"{number} trial{'' if number == '1' else 's'}"


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def sentences(*items: str) -> str:
    """Those that are not empty, as one text."""
    return " ".join(filter(None, items))


def joined(*items: str) -> str:
    return BETWEEN_ITEMS.join(filter(None, items))
