"""A figure as the user's choices change it, and the controls for those choices."""

import math
from typing import Any

from msgspec.structs import replace

from betadesk.core import Interval
from betadesk.findings.figure import Axis, Dots, Figure, Mark
from betadesk.findings.inputs import COUNT, SIZE, Input, LongText, Number, Text, Toggle, choice
from betadesk.findings.shown_numbers import percent, plain
from betadesk.findings.typed_numbers import read_number, read_percent, read_signed_points
from betadesk.refusal import Refusal
from betadesk.study.figure_choices import AxisChoices, FigureChoices
from betadesk.views.plot.framing import framed

_USUAL = FigureChoices()
_SIZE_FIELDS = "width", "height", "text_size", "dpi"
_SIZES = {
    tuple(getattr(_USUAL, name) for name in _SIZE_FIELDS): "A document",
    (28, 14, 18, 150): "A slide",
    (8.5, 6.5, 7, 600): "A journal, one column",
    (17.5, 10, 8, 600): "A journal, two columns",
}
_NUMERIC = "rate", "plain", "count", "log"


def chosen_figure(figure: Figure, choices: FigureChoices) -> Figure:
    # Of several marks that look alike, only the first may have the label.
    looks = {(type(mark), mark.style) for mark in figure.marks if mark.label in choices.hidden}
    kept = (
        mark
        for mark in figure.marks
        if (mark.label not in choices.hidden if mark.label else (type(mark), mark.style) not in looks)
    )
    upright = chosen_range(figure.y, choices.y)
    return replace(
        figure,
        x=replace(figure.x, label=choices.x.label or figure.x.label),
        y=replace(figure.y, label=choices.y.label or figure.y.label),
        marks=tuple(_within(mark, *upright) if upright else mark for mark in kept),
        handle=None,
        prefers_legend=figure.prefers_legend or choices.is_black_and_white,
    )


def _within(mark: Mark, low: float, high: float) -> Mark:
    """A dot beyond the range would be drawn at its edge, where it would pass for another value."""
    if not isinstance(mark, Dots):
        return mark
    inside = (low <= mark.y) & (mark.y <= high)
    return replace(mark, x=mark.x[inside], y=mark.y[inside], rows=None)


def names_in_view(axis: Axis, choices: AxisChoices) -> int:
    shown = chosen_range(axis, choices)
    return round(shown[1] - shown[0]) if axis.names and shown else len(axis.names)


def at_usual_size(choices: FigureChoices) -> FigureChoices:
    return replace(choices, **{name: getattr(_USUAL, name) for name in _SIZE_FIELDS})


def chosen_range(axis: Axis, choices: AxisChoices, shown: Interval | None = None) -> Interval | None:
    """None if the user has chosen neither end. If the data have since moved past the only one, it is set aside."""
    if choices.scale != axis.scale or (choices.low, choices.high) == (None, None):
        return None
    low, high = shown or framed(axis)
    low = max(low if choices.low is None else choices.low, axis.limits[0])
    high = min(high if choices.high is None else choices.high, axis.limits[1])
    return (low, high) if low < high else None


def curve_labels(figure: Figure) -> list[str]:
    return list(dict.fromkeys(mark.label for mark in figure.marks if mark.label))


def inputs(figure: Figure, choices: FigureChoices) -> tuple[Input, ...]:
    size = tuple(getattr(choices, name) for name in _SIZE_FIELDS)
    sizes = _SIZES if size in _SIZES else _SIZES | {size: "My own size"}
    return (
        LongText("title", "Title", choices.title),
        *_axis_inputs("x", "Bottom axis", figure.x, choices.x),
        *_axis_inputs("y", "Side axis", figure.y, choices.y),
        choice("size", "Sized for", size, sizes),
        Number("width", "Width, in cm", choices.width, quantity=SIZE),
        Number("height", "Height, in cm", choices.height, quantity=SIZE),
        Number("text_size", "Text, in points", choices.text_size, quantity=SIZE),
        Number("dpi", "Dots per inch", choices.dpi, "For a PNG or a copy. SVG and PDF stay sharp.", quantity=COUNT),
        Toggle("is_black_and_white", "Black and white", choices.is_black_and_white),
    )


def _axis_inputs(name: str, title: str, axis: Axis, choices: AxisChoices) -> list[Input]:
    found: list[Input] = (
        [] if axis.names else [LongText(f"{name} label", f"{title} label", choices.label or axis.label)]
    )
    if axis.scale in _NUMERIC:
        ends = (choices.low, choices.high) if choices.scale == axis.scale else (None, None)
        for end, word, value in zip(("low", "high"), ("from", "to"), ends, strict=True):
            text = "" if value is None else _shown(axis, value)
            found.append(Text(f"{name} {end}", f"{title} {word}", text, "Leave it empty to follow the screen."))
    return found


def _shown(axis: Axis, value: float) -> str:
    if axis.scale == "log":
        return plain(10 ** min(value, 300), 9)
    size = percent(abs(value)) if axis.scale == "rate" else plain(abs(value), 9)
    return f"−{size}" if value < 0 else size


def _read(axis: Axis, text: str) -> float:
    if axis.scale == "rate":
        return read_signed_points(text) if axis.limits[0] < 0 else read_percent(text)
    value = read_number(text, comma_means="thousands" if axis.scale == "count" else "")
    if axis.scale == "log" and value <= 0:
        raise Refusal("This axis is logarithmic, so its ends must be above 0.")
    return math.log10(value) if axis.scale == "log" else value


def edited(figure: Figure, shown: Interval, choices: FigureChoices, name: str, value: Any) -> FigureChoices:
    if name == "size":
        return replace(choices, **dict(zip(_SIZE_FIELDS, value, strict=True)))
    if " " not in name:
        return replace(choices, **{name: value})
    side, field = name.split()
    axis, own = getattr(figure, side), getattr(choices, side)
    if field == "label":
        return replace(choices, **{side: replace(own, label="" if value == axis.label else value)})
    own = own if own.scale == axis.scale else AxisChoices(own.label, scale=axis.scale)
    own = replace(own, **{field: _read(axis, value) if value else None})
    if value and not chosen_range(axis, own, shown if side == "x" else None):
        raise Refusal("An axis must start below where it ends. Change its other end first.")
    return replace(choices, **{side: own})
