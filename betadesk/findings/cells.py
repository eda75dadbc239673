"""The typed values in a finding's table, and the one place where they become text."""

import math
from collections.abc import Callable

from msgspec import Struct

from betadesk.core import Counts
from betadesk.findings import shown_numbers
from betadesk.findings.shown_numbers import RateFormat

NO_NUMBER = "—"


class Value(Struct, frozen=True, gc=False):
    """Cells hold no cycles, and searching 100,000 of them for one would stall the window."""

    def text(self) -> str:
        raise NotImplementedError

    def precise(self) -> str:
        """With rates and chances as proportions, which have one digit more."""
        return self.text()

    def number(self) -> float | None:
        """For a spreadsheet, if the cell is a single number that a float can hold."""
        return None


Cell = Value | str | None
"""None stands where there is no number to give."""


class Scalar(Value, frozen=True):
    value: float

    def number(self) -> float | None:
        return float(self.value) if math.isfinite(self.value) else None


class Rate(Scalar, frozen=True):
    format: RateFormat

    def text(self) -> str:
        return self.format.cell(self.value)

    def precise(self) -> str:
        return self.format.proportion(self.value)


class Gap(Rate, frozen=True):
    """A difference between rates."""

    def text(self) -> str:
        return self.format.points(self.value, unit=False) + (" ppm" if self.format.in_ppm else " points")


class Chance(Scalar, frozen=True):
    """`accuracy` is the size below which it has not been worked out."""

    accuracy: float = 0.0

    def text(self) -> str:
        if self.value < self.accuracy:
            return f"< {shown_numbers.plain(100 * self.accuracy)}%"
        return shown_numbers.chance_cell(self.value)

    def precise(self) -> str:
        if self.value < self.accuracy:
            return f"< {shown_numbers.plain(self.accuracy)}"
        return RateFormat(shown_numbers.chance_decimals(self.value)).proportion(self.value)


class Count(Scalar, frozen=True):
    def text(self) -> str:
        return shown_numbers.fixed(self.value, 0)


class Amount(Scalar, frozen=True):
    """Without `decimals`, about three digits."""

    decimals: int | None = None

    def text(self) -> str:
        if self.decimals is None:
            return shown_numbers.amount(self.value)
        return shown_numbers.fixed(self.value, self.decimals)


class Quotient(Scalar, frozen=True):
    """`spread` is the relative width of its interval, which sets the digits."""

    spread: float

    def text(self) -> str:
        return shown_numbers.quotient(self.value, self.spread)


class Lift(Scalar, frozen=True):
    """A change as a share of what it started from: +18%. `finest` is the smallest such share that has to show."""

    finest: float

    def text(self) -> str:
        if self.value > 100:
            return f"× {shown_numbers.quotient(self.value + 1, 1)}"
        decimals = min(max(math.ceil(-math.log10(max(100 * self.finest, 1e-9))), 0), 6)
        number = shown_numbers.fixed(100 * self.value, decimals)
        return f"+{number}%" if round(100 * self.value, decimals) > 0 else f"{number}%"


class Logarithm(Value, frozen=True):
    """An evidence or a Bayes factor, held as its natural logarithm because it may overflow."""

    log: float

    def text(self) -> str:
        return shown_numbers.from_log(self.log)

    def number(self) -> float | None:
        return math.exp(self.log) if abs(self.log) < 700 else None


class Fraction(Value, frozen=True):
    counts: Counts

    def text(self) -> str:
        return shown_numbers.fraction(self.counts)


class Ranges(Value, frozen=True):
    """An interval, in one piece or several."""

    pieces: tuple[tuple[Value, Value], ...]

    def text(self) -> str:
        return self._joined(text_of)

    def precise(self) -> str:
        return self._joined(precise_text_of)

    def _joined(self, write: Callable[[Value], str]) -> str:
        return " and ".join(" to ".join(dict.fromkeys(map(write, piece))) for piece in self.pieces) or NO_NUMBER


class Phrase(Value, frozen=True):
    """A number between words, as in "28 or more"."""

    before: str
    value: Value
    after: str = ""

    def text(self) -> str:
        return f"{self.before}{self.value.text()}{self.after}"

    def precise(self) -> str:
        return f"{self.before}{self.value.precise()}{self.after}"


def span(low: Value, high: Value) -> Ranges:
    return Ranges(((low, high),))


def text_of(cell: Cell) -> str:
    return NO_NUMBER if cell is None else cell if isinstance(cell, str) else cell.text()


def precise_text_of(cell: Cell) -> str:
    return cell.precise() if isinstance(cell, Value) else text_of(cell)
