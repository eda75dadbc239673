"""The numbers behind a figure."""

from collections.abc import Iterator

from betadesk.core import Interval
from betadesk.findings.dates import moment
from betadesk.findings.figure import Axis, Band, Bars, Curve, Dots, Figure, Mark, Rule, Stems, Whiskers
from betadesk.findings.finding import Table


def numbers_of(figure: Figure, shown: Interval) -> Table:
    """One row for each point, in the stretch of x that is `shown`."""
    rows = [
        (name, _cell(figure.x, x), "" if y is None else repr(y) if isinstance(mark, Stems) else _cell(figure.y, y))
        for mark in figure.marks
        for name, x, y in _points(mark, shown)
    ]
    return Table(("Series", _heading(figure.x, "x"), _heading(figure.y, "y")), tuple(rows))


def _heading(axis: Axis, otherwise: str) -> str:
    if axis.scale == "bare":
        return "Density"
    return f"log10 of {axis.label}" if axis.scale == "log" else axis.label or otherwise


def _cell(axis: Axis, value: float | None) -> str:
    if value is None:
        return ""
    if axis.scale == "date":
        return moment(value).isoformat(" ", "seconds")
    return axis.names[round(value)] if axis.names else repr(float(value))


def _points(mark: Mark, shown: Interval) -> Iterator[tuple[str, float | None, float | None]]:
    name = mark.label
    match mark:
        case Curve():
            yield from ((name, x, y) for x, y in zip(*mark.sample(*shown), strict=True))
            yield from _ends(mark.shade_label, mark.shaded if mark.shade_label else (), None)
        case Band():
            xs, lower, upper = mark.sample(*shown)
            for side, ys in (("lower", lower), ("upper", upper)):
                yield from ((f"{name}, {side} end", x, y) for x, y in zip(xs, ys, strict=True))
        case Bars():
            starts, ends, heights = mark.sample(*shown)
            yield from ((name, x, y) for x, y in zip((starts + ends) / 2, heights, strict=True))
        case Dots():
            yield from ((name, x, y) for x, y in zip(mark.x, mark.y, strict=True))
        case Stems():
            yield from ((f"{name} (probability)", x, y) for x, y in zip(mark.x, mark.chances, strict=True))
        case Whiskers():
            yield name or "Estimate", mark.estimate, mark.y
            yield from _ends(name or "Interval", mark.pieces, mark.y)
        case Rule():
            yield (name or "Line", mark.at, None) if mark.upright else (name or "Line", None, mark.at)


def _ends(name: str, pieces: tuple[Interval, ...], y: float | None) -> Iterator[tuple[str, float, float | None]]:
    for low, high in pieces:
        yield from ((f"{name}, lower end", low, y), (f"{name}, upper end", high, y))
