"""Words inside the plot: each curve's name where it runs, and the estimate and the ends of its interval."""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPalette

from betadesk.findings.figure import Curve, Figure
from betadesk.views import theme

COLUMNS = 60
_MOST_LABELLED = 3
_LONGEST = 30
_GAP = 3
_COVERING, _SLACK = 9, 0.25


def labelled_curves(figure: Figure) -> list[Curve]:
    """Those that are named in the plot, the most important first. Many or long names go in the legend instead."""
    curves = [mark for mark in figure.marks if isinstance(mark, Curve) and mark.label]
    fits = len(curves) <= _MOST_LABELLED and all(len(each.label) <= _LONGEST for each in curves)
    return sorted(curves, key=lambda curve: curve.style != "posterior") if fits and not figure.prefers_legend else []


class Labels:
    """Paints texts so that none covers another. `courses` has every curve's height in pixels, at even steps.

    `columns` has where each name was put, and at what cost. It stays while that holds, which spares the search.
    """

    def __init__(
        self,
        painter: QPainter,
        size: QSizeF,
        palette: QPalette,
        courses: list[list[float]],
        columns: dict[str, tuple[int, float]],
    ) -> None:
        self._painter, self._courses, self._columns = painter, courses, columns
        self._metrics, self._backing = painter.fontMetrics(), theme.tint(palette.base().color(), 200)
        self._width, self._floor, self._line = size.width(), size.height(), self._metrics.height()
        self._step = self._width / (COLUMNS - 1)
        self._obstacles: list[tuple[float, QRectF]] = []

    def keep_clear(self, box: QRectF, firmly: bool = True) -> None:
        self._obstacles.append((_COVERING if firmly else 1, box))

    def flag(self, text: str, x: float, top: float, side: int, colour: QColor) -> None:
        """A line up to the curve. The text goes above it, or at its foot on the left (−1) or the right (1)."""
        if not 0 <= x <= self._width:
            return
        self._painter.fillRect(
            QRectF(round(x), (tip := max(min(top, self._floor - 6), 0)), 1, self._floor - tip), colour
        )
        width = self._metrics.horizontalAdvance(text) + 4
        left = min(max(x - width / 2 + side * (width / 2 + 4 * _GAP), 0), self._width - width)
        if side:
            bottom = min(top, self._floor - self._line / 2)
        else:
            span = slice(round(left / self._step), round((left + width) / self._step) + 1)
            near = (min(course[span], default=top) for course in self._courses)
            bottom = min([top, *(each for each in near if abs(each - top) < 2 * self._line)])
        box = QRectF(left, max(bottom - _GAP - self._line, 0), width, self._line)
        # The prior's handle may be in the way.
        for place in (box, box.translated(0, -min(self._line, box.top()))):
            if self._cost_of_covering(place) < _COVERING:
                self._write(place, text, colour)
                return

    def name(self, text: str, index: int, colour: QColor) -> None:
        """Resting on its own curve, where it crosses the fewest others, and by choice on the upper flank."""
        width = self._metrics.horizontalAdvance(text) + 4
        reach, own = min(int(width / self._step) + 2, COLUMNS), self._courses[index]
        flank = 0.7 * max(min(own), self._line) + 0.3 * self._floor

        def placed(column: int) -> tuple[float, int, QRectF]:
            spans = [course[column : column + reach] for course in self._courses]
            rest = min(spans[index])
            # Along the top there is room only beneath it.
            is_high = max(spans[index]) < self._line and rest >= 0
            bottom = max(spans[index]) + _GAP + self._line if is_high else max(rest - _GAP, self._line)
            bottom = min(bottom, self._floor - _GAP)
            box = QRectF(column * self._step, bottom - self._line, width, self._line)
            crossings = sum(min(span) < bottom and max(span) > bottom - self._line for span in spans)
            others = spans[:index] + spans[index + 1 :]
            near = sum(min(span) < bottom + self._line and max(span) > bottom - 2 * self._line for span in others)
            cost = 2 * crossings + 0.2 * near + abs(rest - flank) / self._floor + 4 * (rest > self._floor)
            return cost + self._cost_of_covering(box) - column / 2000, column, box

        last, least = self._columns.get(text, (COLUMNS, 0))
        found = placed(last) if last <= COLUMNS - reach else None
        if not found or found[0] > min(least, 1) + _SLACK:
            found = min(map(placed, range(COLUMNS - reach + 1)), key=lambda each: each[0])
            self._columns[text] = found[1], found[0]
        self._write(found[2], text, colour)

    def _cost_of_covering(self, box: QRectF) -> float:
        return sum(cost for cost, other in self._obstacles if box.intersects(other))

    def _write(self, box: QRectF, text: str, colour: QColor) -> None:
        self.keep_clear(box)
        self._painter.fillRect(box, self._backing)
        self._painter.setPen(colour)
        self._painter.drawText(QPointF(box.left() + 2, box.top() + self._metrics.ascent()), text)
