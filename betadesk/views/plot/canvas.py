"""The area between the axes, and how each kind of mark is painted on it."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPalette, QPen, QPolygonF

from betadesk.core import Floats
from betadesk.findings.figure import Band, Bars, Curve, Dots, Figure, Mark, Rule, Stems, Whiskers
from betadesk.findings.shown_numbers import rough_chance
from betadesk.views import theme
from betadesk.views.plot.labels import COLUMNS, Labels, labelled_curves
from betadesk.views.plot.symbols import HANDLE_RADIUS, paint_dot, paint_handle

_OVERSHOOT = 20
_STEM_GAP = 7
_ACROSS = np.linspace(0, 1, COLUMNS)
_MANY_DOTS = 1000
_MOST_SMOOTH, _MOST_CLIMBS, _STRIP_POINTS = 200, 8, 60


class Canvas(pg.ViewBox):  # type: ignore[misc]
    """Paints a figure's marks in pixels, so that they neither vanish at a deep zoom nor cost an item each."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.setMouseEnabled(x=True, y=False)
        self.figure: Figure | None = None
        self.colours, self.typeface = QPalette(), QFont()
        self.pointer_x: float | None = None
        self._label_columns: dict[str, tuple[int, float]] = {}
        self.has_grips = True
        self._samples: dict[int, tuple[Floats, Floats]] = {}
        self.sigXRangeChanged.connect(self._forget_samples)

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self._forget_samples()
        self.update()

    def samples(self, curve: Curve) -> tuple[Floats, Floats]:
        """The points of a curve for the stretch in view."""
        if id(curve) not in self._samples:
            self._samples[id(curve)] = curve.sample(*self.state["viewRange"][0])
        return self._samples[id(curve)]

    def pixel_x(self, x: Any) -> Any:
        low, high = self.state["viewRange"][0]
        return (x - low) / (high - low) * self.width()

    def pixel_y(self, y: Any) -> Any:
        low, high = self.state["viewRange"][1]
        return (high - y) / (high - low) * self.height()

    def value_at(self, pixel: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top) = self.state["viewRange"]
        return left + pixel.x() / self.width() * (right - left), top - pixel.y() / self.height() * (top - bottom)

    def handle_pixel(self) -> QPointF | None:
        """Where the handle is drawn: kept inside the plot vertically, and None if it is off to the side."""
        if not (self.figure and self.figure.handle and 0 <= (x := self.pixel_x(self.figure.handle[0])) <= self.width()):
            return None
        margin = HANDLE_RADIUS + 1
        return QPointF(x, min(max(self.pixel_y(self.figure.handle[1]), margin), self.height() - margin))

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not self.figure:
            return
        painter.save()
        painter.setFont(self.typeface)
        painter.setClipRect(self.rect(), Qt.ClipOperation.IntersectClip)
        if self.figure.span:
            self._paint_span(painter, *self.figure.span)
        for mark in self.figure.marks:
            self._paint_fills(painter, mark)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The solid line goes underneath, so that a dashed one on the same course still shows.
        for mark in sorted(
            self.figure.marks, key=lambda mark: not (mark.style == "posterior" and isinstance(mark, Curve))
        ):
            self._paint_lines(painter, mark)
        self._paint_stems(painter, [mark for mark in self.figure.marks if isinstance(mark, Stems)])
        self._paint_labels(painter, self.figure)
        if handle := self.handle_pixel():
            paint_handle(painter, handle, self.colours)
        if self.pointer_x is not None:
            painter.setPen(theme.tint(self.colours.text().color(), 90))
            painter.drawLine(QLineF(self.pointer_x, 0, self.pointer_x, self.height()))
        painter.restore()

    def _paint_labels(self, painter: QPainter, figure: Figure) -> None:
        curves = [mark for mark in figure.marks if isinstance(mark, Curve)]
        named, flagged = labelled_curves(figure), [curve for curve in curves if curve.flags]
        if not (named or flagged):
            return
        low, high = self.state["viewRange"][0]
        places = low + (high - low) * _ACROSS
        courses = [self._course(curve, places) for curve in curves]
        labels = Labels(painter, self.size(), self.colours, courses, self._label_columns)
        if handle := self.handle_pixel():
            labels.keep_clear(QRectF(handle.x() - 8, handle.y() - 8, 16, 16))
        for edge in figure.span or ():
            labels.keep_clear(QRectF(self._near_x(edge), 0, 1, self.height()), firmly=False)
        for rule in figure.marks:
            if isinstance(rule, Rule) and rule.upright:
                labels.keep_clear(QRectF(self._near_x(rule.at), 0, 1, self.height()), firmly=False)
        for curve in flagged:
            values = np.array([value for value, _ in curve.flags])
            tops, colour = self._course(curve, values), theme.pen(curve.style, self.colours).color()
            for (value, text), top, side in zip(curve.flags, tops, (0, -1, 1), strict=False):
                labels.flag(text, self.pixel_x(value), top, side, colour)
        for curve in named:
            index = next(at for at, each in enumerate(curves) if each is curve)
            labels.name(curve.label, index, theme.pen(curve.style, self.colours).color())

    def _course(self, curve: Curve, places: Floats) -> list[float]:
        """Its height in pixels, which is far below the plot where it does not run."""
        (x, y), (bottom, top) = self.samples(curve), self.state["viewRange"][1]
        away = 2 * bottom - top
        heights: list[float] = self.pixel_y(
            np.interp(places, x, y, away, away) if len(x) else 0 * places + away
        ).tolist()
        return heights

    def _forget_samples(self, *_: Any) -> None:
        self._samples.clear()

    def _polygon(self, x: Floats, y: Floats) -> QPolygonF:
        # Points far outside would make dashed lines very slow, and an infinite peak would not be drawn at all.
        height = self.height()
        across = np.minimum(np.maximum(self.pixel_x(x), -1e5), 1e5)
        down = np.minimum(np.maximum(self.pixel_y(y), -2 * height), 3 * height)
        polygon: QPolygonF = pg.functions.arrayToQPolygonF(across, down)
        return polygon

    def _is_jagged(self, y: Floats) -> bool:
        """Qt takes tenths of a second over a shape that goes up and down this much, unless it comes in pieces."""
        low, high = self.state["viewRange"][1]
        return len(y) > _MOST_SMOOTH and np.abs(np.diff(y.clip(low, high))).sum() > _MOST_CLIMBS * (high - low)

    def _paint_fills(self, painter: QPainter, mark: Mark) -> None:
        outlines = []
        if isinstance(mark, Band):
            x, lower, upper = mark.sample(*self.state["viewRange"][0])
            size = _STRIP_POINTS if self._is_jagged(lower) or self._is_jagged(upper) else max(len(x), 1)
            for strip in (slice(start, start + size + 1) for start in range(0, len(x), size)):
                outlines.append((np.append(x[strip], x[strip][::-1]), np.append(lower[strip], upper[strip][::-1])))
        elif isinstance(mark, Curve):
            x, y = self.samples(mark)
            for low, high in mark.shaded:
                if (under := (x >= low) & (x <= high)).any():
                    part = x[under]
                    outlines.append((np.concatenate([part[:1], part, part[-1:]]), np.concatenate([[0], y[under], [0]])))
        elif isinstance(mark, Bars):
            colour = theme.tint(theme.pen(mark.style, self.colours).color(), 70 if mark.is_faint else 220)
            starts, ends, heights = mark.sample(*self.state["viewRange"][0])
            for left, right, top in zip(self.pixel_x(starts), self.pixel_x(ends), self.pixel_y(heights), strict=True):
                gap = min(0.1 * (right - left), 6) if right - left > 4 else 0
                painter.fillRect(QRectF(left + gap, top, max(right - left - 2 * gap, 1), self.pixel_y(0) - top), colour)
        for outline in outlines:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(theme.pen(mark.style, self.colours).color()))
            painter.drawPolygon(self._polygon(*outline))

    def _paint_lines(self, painter: QPainter, mark: Mark) -> None:
        pen = theme.pen(mark.style, self.colours)
        painter.setPen(pen)
        if isinstance(mark, Curve):
            points = self.samples(mark)
            if self._is_jagged(points[1]):
                painter.drawLines(self._polygon(*(each.repeat(2)[1:-1] for each in points)).toList())
            else:
                painter.drawPolyline(self._polygon(*points))
        elif isinstance(mark, Rule) and mark.upright:
            x = self._near_x(mark.at)
            painter.drawLine(QLineF(x, 0, x, self.height()))
        elif isinstance(mark, Rule):
            painter.drawLine(QLineF(0, self.pixel_y(mark.at), self.width(), self.pixel_y(mark.at)))
        elif isinstance(mark, Dots):
            for place in self._places(mark):
                paint_dot(painter, QPointF(place.real, place.imag), pen.color(), mark.hollow)
        elif isinstance(mark, Whiskers):
            y = self.pixel_y(mark.y)
            painter.setPen(QPen(pen.color(), theme.LINE_WIDTH))
            for low, high in mark.pieces:
                painter.drawLine(QLineF(self._near_x(low), y, self._near_x(high), y))
            if 0 <= (x := self.pixel_x(mark.estimate)) <= self.width():
                paint_dot(painter, QPointF(min(max(x, 4), self.width() - 4), y), pen.color(), mark.hollow)
                self._paint_over(painter, mark.text, x, y)

    def _paint_over(self, painter: QPainter, text: str, x: float, y: float) -> None:
        """Where the rows are far enough apart."""
        metrics = painter.fontMetrics()
        if text and self.pixel_y(0) - self.pixel_y(1) > metrics.height() + 12:
            width = metrics.horizontalAdvance(text)
            left = min(max(x - width / 2, 2), self.width() - width - 2)
            painter.fillRect(QRectF(left, y - 8 - metrics.ascent(), width, metrics.height()), self.colours.base())
            painter.setPen(self.colours.text().color())
            painter.drawText(QPointF(left, y - 8), text)

    def _places(self, dots: Dots) -> list[complex]:
        """In pixels. Of many dots, one stands for all those near it."""
        x, y = self.pixel_x(dots.x), self.pixel_y(dots.y)
        places = (x + 1j * np.clip(y, 4, self.height() - 4))[(x >= 0) & (x <= self.width())]
        grain = 1 + len(places) ** 0.25 / 2 if len(places) > _MANY_DOTS else 0
        found: list[complex] = (
            np.unique(np.round(places / min(grain, 6))) * min(grain, 6) if grain else places
        ).tolist()
        return found

    def row_at(self, pixel: QPointF) -> int | None:
        """That of the nearest dot, if it is near."""
        marks = self.figure.marks if self.figure else ()
        near = []
        for dots in marks:
            if isinstance(dots, Dots) and dots.rows is not None and len(dots.rows):
                gaps = np.hypot(self.pixel_x(dots.x) - pixel.x(), self.pixel_y(dots.y) - pixel.y())
                near.append((float(gaps.min()), int(dots.rows[gaps.argmin()])))
        return min(near)[1] if near and min(near)[0] <= 2 * HANDLE_RADIUS else None

    def _near_x(self, x: float) -> float:
        return float(min(max(self.pixel_x(x), -_OVERSHOOT), self.width() + _OVERSHOOT))

    def _paint_stems(self, painter: QPainter, marks: list[Stems]) -> None:
        """Side by side where they share a value, each with its probability written at its tip if there is room."""
        metrics, taken = painter.fontMetrics(), list[QRectF]()
        reach = self.height() - 2 * metrics.height()
        for order, mark in reversed(list(enumerate(marks))):
            pen, shift = theme.pen(mark.style, self.colours), (order - (len(marks) - 1) / 2) * _STEM_GAP
            for value, chance in zip(mark.x, mark.chances, strict=True):
                x = self._near_x(value) + shift
                if 0 <= self.pixel_x(value) <= self.width():
                    x = min(max(x, 4 + order * _STEM_GAP), self.width() - 4 - (len(marks) - 1 - order) * _STEM_GAP)
                tip = QPointF(x, self.height() - chance * reach)
                painter.setPen(pen)
                painter.drawLine(QLineF(QPointF(x, self.height()), tip))
                paint_dot(painter, tip, pen.color())
                text = rough_chance(chance)
                box = QRectF(x + 6, tip.y() - metrics.height(), metrics.horizontalAdvance(text), metrics.height())
                if (shift < 0 and x > box.width() + 6) or (x < self.width() < box.right()):
                    box.moveRight(x - 6)
                # A prior of one value needs no “100%”.
                if (chance < 1 or len(mark.x) > 1) and not any(box.intersects(other) for other in taken):
                    taken.append(box)
                    painter.setPen(pen.color())
                    painter.drawText(box, text)

    def _paint_span(self, painter: QPainter, low: float, high: float) -> None:
        ink, height = self.colours.text().color(), self.height()
        left, right = self._near_x(low), self._near_x(high)
        painter.fillRect(QRectF(left, 0, right - left, height), theme.mixed(self.colours.base().color(), ink, 0.06))
        for x in (left, right):
            painter.fillRect(QRectF(x - 0.5, 0, 1, height), theme.quiet_text(self.colours))
            if self.has_grips:
                painter.fillRect(QRectF(x - 3, 8, 7, 22), theme.quiet_text(self.colours))
