"""Descriptions of controls. The window builds its forms from these, so a form needs no Qt of its own."""

import math
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from betadesk.core import Distribution, Interval
from betadesk.findings import shown_numbers, typed_numbers

FINEST_POINTS = 1e-4
"""A smaller difference is shown in ppm."""


class Quantity(Struct, frozen=True, eq=False):
    """How one kind of number is typed, shown and stepped, and the stops of its slider."""

    read: Callable[[str], float]
    show: Callable[[float], str]
    step: Callable[[float, int], float]
    stops: tuple[float, ...]


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def rounded_rate(rate: float, digits: int = 2) -> float:
    """Rounded in its distance from the nearer edge, so that it never lands on that edge."""
    return rounded(rate, digits) if rate <= 0.5 else rounded(1 - rounded(1 - rate, digits), 15)


def rounded_to_step(value: float, step: float) -> float:
    """To the decimal place nearest to `step`, such as the width of a pixel."""
    return round(value, -round(math.log10(step)))


def _leading_unit(size: float, steps: int) -> float:
    """The unit of the first digit. Going down from 1 it is 0.1, so that steps never reach zero."""
    return 10.0 ** math.floor(math.log10(size) + math.copysign(1e-9, steps))


def _step_size(size: float, steps: int) -> float:
    unit = _leading_unit(size, steps) if size > 0 else 0.1
    return max(rounded(size + steps * max(min(unit, 1), unit / 100), 13), 0.0)


def _step_rate(rate: float, steps: int) -> float:
    gap, outwards = (rate, steps) if rate <= 0.5 else (rounded(1 - rate, 6), -steps)
    unit = min(_leading_unit(gap, outwards), 0.01) if gap > 0 else 0.01
    return min(max(rounded(rate + steps * unit, 14), 0.0), 1.0)


def _show_points(gap: float) -> str:
    points = shown_numbers.plain(abs(gap) * 100, 9)
    number = (
        RATE.show(abs(gap)) if 0 < abs(gap) < FINEST_POINTS else f"{points} {'point' if points == '1' else 'points'}"
    )
    return f"−{number}" if gap < 0 else number


def _geometric(first_power: int, last_power: int) -> tuple[float, ...]:
    powers = range(first_power * 24, last_power * 24 + 1)
    return tuple(sorted({rounded(10 ** (power / 24), 2) for power in powers}))


_PERCENTS = tuple(percent / 100 for percent in range(101))

RATE = Quantity(typed_numbers.read_percent, shown_numbers.percent, _step_rate, _PERCENTS)
INNER_RATE = Quantity(typed_numbers.read_inner_percent, RATE.show, RATE.step, _PERCENTS[1:-1])
SPREAD = Quantity(INNER_RATE.read, RATE.show, RATE.step, tuple(step / 200 for step in range(1, 100)))
POINTS = Quantity(typed_numbers.read_points, _show_points, RATE.step, _PERCENTS)
SIGNED_POINTS = Quantity(
    typed_numbers.read_signed_points,
    _show_points,
    lambda gap, steps: round(gap + steps / 100, 14),
    tuple(points / 100 for points in range(-50, 51)),
)
SIZE = Quantity(typed_numbers.read_number, shown_numbers.shape, _step_size, _geometric(-1, 3))
COUNT = Quantity(
    typed_numbers.read_count,
    "{:,}".format,
    lambda count, steps: max(count + steps, 0),
    (0, *sorted({round(stop) for stop in _geometric(0, 3)})),
)


class Input(Struct, frozen=True):
    """A control and its present value. A change to it is requested under `name`.

    `spoken` names it for a screen reader, where its label is only part of a sentence.
    """

    name: str
    label: str
    value: Any
    tip: str = ""
    spoken: str = ""


class Number(Input, frozen=True, kw_only=True):
    quantity: Quantity
    slider: bool = False


class Steps(Input, frozen=True, kw_only=True):
    """A position from 0 to `last`, with a slider and a play button."""

    last: int


class Text(Input, frozen=True):
    width: int = 13
    """In characters, where it does not fill a dock."""
    hint: str = ""
    """What the field shows while it is empty."""


class Toggle(Input, frozen=True):
    pass


class Action(Input, frozen=True):
    """A button, which requests its value when it is pressed."""

    is_enabled: bool = True


class Fold(Input, frozen=True):
    """The inputs after it are out of sight until it is opened. It opens by itself when its value turns true."""


class Option(Struct, frozen=True):
    value: Any
    label: str
    explanation: str = ""


class Choice(Input, frozen=True, kw_only=True):
    """A drop-down list."""

    options: tuple[Option, ...]


class OpenChoice(Choice, frozen=True):
    """A choice with every option and its explanation in view."""


class BriefChoice(Choice, frozen=True):
    """A few short options in view, of which none need be chosen."""


class LongText(Input, frozen=True):
    """A field as wide as its dock."""


class ColumnChoice(Choice, frozen=True):
    """One of the table's columns or groups, beside its label however long their names are."""


class Ticks(Input, frozen=True, kw_only=True):
    """Any number of some texts."""

    options: tuple[str, ...]


class Pairs(Input, frozen=True, kw_only=True):
    """A list of pairs of rates, each read as "first `link` second", and the pair that its add button adds."""

    link: str
    spare: tuple[float, float]


class Chips(Input, frozen=True, kw_only=True):
    """A count of chips, up to `most`, in each of some equal bins between 0 and 1."""

    most: int
    fitted: Distribution


def choice(name: str, label: str, value: Any, labels: dict[Any, str], tip: str = "", spoken: str = "") -> Choice:
    return Choice(name, label, value, tip, spoken, options=tuple(Option(*option) for option in labels.items()))


def more_settings(is_in_use: bool = False) -> Fold:
    return Fold("more", "More settings", is_in_use)


def span_inputs(span: Interval) -> tuple[Input, ...]:
    return (
        Number("from", "from", span[0], spoken="Lower end", quantity=RATE),
        Number("to", "to", span[1], spoken="Upper end", quantity=RATE),
    )


def moved_end(span: Interval, end: str, value: float) -> Interval:
    """An end that passes the other takes it along, so that the two can be typed in either order."""
    return (value, max(span[1], value)) if end == "from" else (min(span[0], value), value)
