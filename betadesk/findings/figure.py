"""A description of a figure. One plot widget draws any of them."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from betadesk.core import Floats, Interval, Ints

Style = Literal["prior", "likelihood", "posterior", "guide"] | int
"""A colour and line style: one of the fixed roles, or the number of a series."""


class Axis(Struct, frozen=True):
    """`low` to `high` has to be in view. The plot may show more, but nothing beyond `limits`.

    On a "log" axis these and the marks' coordinates are powers of ten. A "names" axis has `names` at 0, 1, 2 …
    A "date" axis counts seconds since 1970, and a "bare" one has no ticks.
    """

    label: str
    low: float
    high: float
    scale: Literal["rate", "plain", "bare", "count", "log", "names", "date"] = "plain"
    limits: Interval = (-1e300, 1e300)
    names: tuple[str, ...] = ()
    ticks: tuple[tuple[float, str], ...] = ()
    """Places in rising order, with their texts. They stand in for the names wherever there is room."""

    def taking_in(self, *places: float) -> "Axis":
        return replace(self, low=min([self.low, *places]), high=max([self.high, *places]))


class Mark(Struct, frozen=True):
    """Something drawn. It is in the legend if it has a label."""

    label: str
    style: Style


class Curve(Mark, frozen=True):
    """`sample(low, high)` gives well-placed points for that stretch of x. `shaded` stretches are filled beneath."""

    sample: Callable[[float, float], tuple[Floats, Floats]]
    shaded: tuple[Interval, ...] = ()
    shade_label: str = ""
    flags: tuple[tuple[float, str], ...] = ()
    """The estimate, and then the ends of its interval, each with its text."""


class Band(Mark, frozen=True):
    """`sample(low, high)` gives the x, the lower y and the upper y."""

    sample: Callable[[float, float], tuple[Floats, Floats, Floats]]


class Stems(Mark, frozen=True):
    """Probabilities of single values. They have a scale of their own, apart from the y axis."""

    x: tuple[float, ...]
    chances: tuple[float, ...]


class Whiskers(Mark, frozen=True):
    """An estimate and the pieces of its interval, lying at height `y`. Any `text` stands over it, if there is room."""

    y: float
    estimate: float
    pieces: tuple[Interval, ...]
    hollow: bool = False
    text: str = ""


class Dots(Mark, frozen=True):
    """A click on one selects its row of the table, counted from 0, if it has `rows`."""

    x: Floats
    y: Floats
    hollow: bool = False
    rows: Ints | None = None


class Bars(Mark, frozen=True):
    """`sample(low, high)` gives the left ends, the right ends and the heights of those in that stretch of x."""

    sample: Callable[[float, float], tuple[Floats, Floats, Floats]]
    is_faint: bool = False


class Rule(Mark, frozen=True):
    """A line right across the plot."""

    at: float
    upright: bool = True


class Figure(Struct, frozen=True):
    """`span` is a stretch of x, and `handle` a point, that the user can drag. `readout` says what lies at an x."""

    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    span: Interval | None = None
    handle: tuple[float, float] | None = None
    readout: Callable[[float], str] | None = None
    prefers_legend: bool = False
    """For where a name written beside a curve could be taken for another's."""
    span_label: str = ""

    def without_handle(self) -> "Figure":
        return replace(self, handle=None)


def line(label: str, style: Style, x: Floats, y: Floats) -> Curve:
    """A curve through fixed points."""
    return Curve(label, style, lambda low, high: (x, y))


def names_axis(names: list[str]) -> Axis:
    """The names from the bottom up."""
    ends = -0.6, len(names) - 0.4
    return Axis("", *ends, "names", ends, tuple(names))
