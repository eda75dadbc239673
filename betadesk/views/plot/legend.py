"""The key to a figure. It has a strip of its own above the plot, so it never hides a curve."""

from typing import Any, Literal, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPalette

from betadesk.findings.figure import Band, Bars, Curve, Dots, Figure, Mark, Stems, Style, Whiskers
from betadesk.views import theme
from betadesk.views.plot.labels import labelled_curves
from betadesk.views.plot.symbols import paint_dot, paint_handle
from betadesk.views.text import short_name

_SAMPLE_WIDTH = 26
_GAP = 12

_Sample = Literal["line", "area", "bar", "whisker", "dot", "ring", "handle", "span"]


class Entry(NamedTuple):
    label: str
    style: Style
    sample: _Sample


def _sample_of(mark: Mark) -> _Sample:
    if isinstance(mark, Whiskers):
        return "ring" if mark.hollow else "whisker" if mark.pieces else "dot"
    if isinstance(mark, Bars) and not mark.is_faint:
        return "bar"
    if isinstance(mark, Dots):
        return "ring" if mark.hollow else "dot"
    return "area" if isinstance(mark, Band | Bars) else "whisker" if isinstance(mark, Stems) else "line"


def entries_of(figure: Figure) -> list[Entry]:
    """Marks that look alike and have the same label share one."""
    entries, in_the_plot = [], set(map(id, labelled_curves(figure)))
    for mark in figure.marks:
        if id(mark) not in in_the_plot:
            entries.append(Entry(mark.label, mark.style, _sample_of(mark)))
        if isinstance(mark, Curve):
            entries.append(Entry(mark.shade_label, mark.style, "area"))
    entries += [Entry(figure.span_label, "guide", "span")] if figure.span else []
    entries += [Entry("Drag to change the prior", "prior", "handle")] if figure.handle else []
    return [entry for entry in dict.fromkeys(entries) if entry.label]


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._palette, self._font = QPalette(), QFont()
        self._boxes: list[QRectF] = []

    def set_look(self, palette: QPalette, font: QFont) -> None:
        self._palette, self._font = palette, font
        self._arrange()

    def show_entries(self, entries: list[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self._arrange()

    def resizeEvent(self, _: Any) -> None:
        self._arrange()

    def _arrange(self) -> None:
        metrics = QFontMetricsF(self._font)
        x, y, line = 0.0, 0.0, metrics.height() + 3
        self._boxes = []
        for entry in self.entries:
            width = min(_SAMPLE_WIDTH + 6 + metrics.horizontalAdvance(short_name(entry.label)), self.width())
            if x and x + width > self.width():
                x, y = 0, y + line
            self._boxes.append(QRectF(x, y, width, line))
            x += width + _GAP
        self.setFixedHeight(y + line + metrics.height() / 2)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        for entry, box in zip(self.entries, self._boxes, strict=True):
            pen, y = theme.pen(entry.style, self._palette), box.center().y()
            near_label = QPointF(box.left() + _SAMPLE_WIDTH - 7, y)
            if entry.sample == "line":
                painter.setPen(pen)
                painter.drawLine(QLineF(box.left(), y, box.left() + _SAMPLE_WIDTH, y))
            elif entry.sample in ("area", "bar"):
                colour = theme.tint(pen.color(), 80 if entry.sample == "area" else 220)
                painter.fillRect(QRectF(box.left() + 8, y - 6, _SAMPLE_WIDTH - 8, 12), colour)
            elif entry.sample == "span":
                swatch = QRectF(box.left() + 8, y - 7, _SAMPLE_WIDTH - 9, 14)
                painter.fillRect(swatch, theme.tint(self._palette.text().color(), 15))
                for x in (swatch.left(), swatch.right()):
                    painter.fillRect(QRectF(x, swatch.top(), 1, swatch.height()), theme.quiet_text(self._palette))
            elif entry.sample == "handle":
                paint_handle(painter, near_label, self._palette)
            else:
                if entry.sample == "whisker":
                    painter.setPen(pen)
                    painter.drawLine(QLineF(QPointF(box.left(), y), near_label))
                paint_dot(painter, near_label, pen.color(), hollow=entry.sample == "ring")
            painter.setPen(self._palette.text().color())
            room = box.adjusted(_SAMPLE_WIDTH + 5, 0, 1, 0)
            name = short_name(entry.label)
            label = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, round(room.width()) + 1)
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, label)
