"""Words inside the plot: each curve's name where it runs, and the estimate and the ends of its interval."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPen

from betadesk.core import Floats
from betadesk.findings.figure import Curve, Figure
from betadesk.views import theme

COLUMNS = 80
_MOST_LABELLED = 3
_LONGEST = 30
_GAP = 3


def labelled_curves(figure: Figure) -> list[Curve]:
    """Those that are named in the plot, the most important first. Many or long names go in the legend instead."""
    curves = [mark for mark in figure.marks if isinstance(mark, Curve) and mark.label]
    fits = len(curves) <= _MOST_LABELLED and all(len(each.label) <= _LONGEST for each in curves)
    return sorted(curves, key=lambda curve: curve.style != "posterior") if fits else []


class Labels:
    """Paints texts so that none covers another. `courses` has every curve's height in pixels, at even steps."""

    def __init__(self, painter: QPainter, size: QSizeF, palette: QPalette, courses: Sequence[Floats]) -> None:
        self._painter, self._size, self._palette = painter, size, palette
        self._courses, self._metrics = np.array(courses), painter.fontMetrics()
        self._taken: list[QRectF] = []
        self._crossed: list[QRectF] = []

    def keep_clear(self, box: QRectF, firmly: bool = True) -> None:
        (self._taken if firmly else self._crossed).append(box)

    def flag(self, text: str, x: float, top: float, side: int, colour: QColor) -> None:
        """A line up to the curve. The text goes above it, or at its foot on the left (−1) or the right (1)."""
        width, height, floor = self._metrics.horizontalAdvance(text) + 4, self._metrics.height(), self._size.height()
        if not 0 <= x <= self._size.width():
            return
        self._painter.setPen(QPen(colour, 1))
        self._painter.drawLine(QLineF(x, floor, x, max(min(top, floor - 6), 0)))
        left = x - width / 2 + side * (width / 2 + 4 * _GAP)
        box = QRectF(min(max(left, 0), self._size.width() - width), 0, width, height)
        box.moveBottom(max(min(top, floor - height / 2) if side else self._top_over(box, top), height + _GAP) - _GAP)
        if not any(box.intersects(other) for other in self._taken):
            self._write(box, text, colour)

    def _top_over(self, box: QRectF, top: float) -> float:
        first, last = (round(edge / self._size.width() * (COLUMNS - 1)) for edge in (box.left(), box.right()))
        near = self._courses[:, first : last + 1].min(axis=1)
        return float(near[np.abs(near - top) < 2 * box.height()].min(initial=top))

    def name(self, text: str, index: int, colour: QColor) -> None:
        """Resting on its own curve, where it crosses the fewest others, and by choice on the upper flank."""
        width, height, floor = self._metrics.horizontalAdvance(text) + 4, self._metrics.height(), self._size.height()
        step = self._size.width() / (COLUMNS - 1)
        windows = sliding_window_view(self._courses, min(int(width / step) + 2, COLUMNS), axis=1)
        highest, lowest = windows.min(axis=2), windows.max(axis=2)
        lefts, own = np.arange(highest.shape[1]) * step, highest[index]
        bottoms = np.clip(own - _GAP, height, floor - _GAP)
        crossings = ((highest < bottoms) & (lowest > bottoms - height)).sum(axis=0)
        peak = max(self._courses[index].min(), height)
        costs = (
            2.0 * crossings + np.abs(own - (0.7 * peak + 0.3 * floor)) / floor + 4 * (own > floor) - lefts / floor / 50
        )
        for cost, box in (*((9, each) for each in self._taken), *((1, each) for each in self._crossed)):
            across = (lefts < box.right()) & (lefts + width > box.left())
            costs += cost * (across & (bottoms > box.top()) & (bottoms - height < box.bottom()))
        best = int(costs.argmin())
        self._write(QRectF(lefts[best], bottoms[best] - height, width, height), text, colour)

    def _write(self, box: QRectF, text: str, colour: QColor) -> None:
        self._taken.append(box)
        self._painter.fillRect(box, theme.tint(self._palette.base().color(), 200))
        self._painter.setPen(colour)
        self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
