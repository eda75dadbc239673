"""An axis whose ticks read as percentages, ppm, counts, powers of ten, names or dates."""

import math
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPalette, QPen

from betadesk.findings import dates
from betadesk.findings.figure import Axis
from betadesk.findings.shown_numbers import PPM_BELOW, amount, fixed, plain, power_of_ten, scientific
from betadesk.views import theme
from betadesk.views.text import abridged, short_name

_TICK = 4
_HALF_DECADES = (0, math.log10(3))
_LONGEST_NAME = 22


class FigureAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        self._axis = Axis("", 0, 1)
        self._metrics = QFontMetrics(QFont())
        self.room_for_names = 0
        """In pixels, where there is more than usual."""
        super().__init__(side, maxTickLength=_TICK)
        self.enableAutoSIPrefix(False)
        # Ticks are spaced to suit their labels, and those at the ends have room to overhang.
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 2)])

    def set_look(self, palette: QPalette, font: QFont) -> None:
        self._metrics = QFontMetrics(font)
        self.setPen(QPen(theme.quiet_text(palette), 1))
        self.setTextPen(palette.text().color())
        self.setTickFont(font)
        self._arrange()

    def show_axis(self, axis: Axis) -> None:
        before, self._axis = self._axis, axis
        if (axis.label, axis.names, axis.ticks) != (
            before.label,
            before.names,
            before.ticks,
        ) or axis.scale != before.scale:
            self._arrange()

    def _arrange(self) -> None:
        # A fixed size keeps the plot still while the tick labels change.
        line = self._metrics.height()
        if self.orientation == "bottom":
            self.setHeight(2 * line + 16)
        elif self._axis.scale == "bare":
            self.setWidth(line + 10)
        elif self._axis.names:
            texts = *self._axis.names[:1000], *(text for _, text in self._axis.ticks)
            widest = max(self._metrics.horizontalAdvance(short_name(text)) for text in texts)
            self.setWidth(min(widest, self._name_width()) + 16)
        else:
            self.setWidth(
                line + self._metrics.horizontalAdvance("0000 ppm" if self._axis.scale == "rate" else "50,000") + 20
            )
        self.update()

    def _name_width(self) -> int:
        return max(_LONGEST_NAME * self._metrics.averageCharWidth(), self.room_for_names)

    def paint(self, painter: QPainter, *_: Any) -> None:
        # pyqtgraph goes through a QPicture, which comes out at the wrong scale on a device of another resolution.
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
        # pyqtgraph's own label is HTML, and is not centred again when its text changes.
        length, depth, edge = self.width(), self.height() - 2, Qt.AlignmentFlag.AlignBottom
        painter.save()
        if self.orientation == "left":
            length, depth, edge = self.height(), self.width(), Qt.AlignmentFlag.AlignTop
            painter.translate(0, length)
            painter.rotate(-90)
        painter.setPen(self.textPen())
        painter.setFont(self.style["tickFont"] or QFont())
        whole = abridged(self._axis.label)
        fits = self._metrics.horizontalAdvance(whole) <= length
        label = self._metrics.elidedText(
            whole if fits else whole.partition(" (")[0],
            Qt.TextElideMode.ElideRight,
            round(length),
        )
        painter.drawText(QRectF(0, 0, length, depth), Qt.AlignmentFlag.AlignHCenter | edge, label)
        painter.restore()

    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a tick label that overhangs this, and allows too little for "100%".
        bounds: QRectF = super().boundingRect()
        room = max(15, self._metrics.height())
        return bounds.adjusted(-room, 0, room, 0) if self.orientation == "bottom" else bounds

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """One level of round ticks, as close together as their labels allow."""
        low, high = sorted((low, high))
        if not high > low or size <= 0 or self._axis.scale == "bare":
            return []
        places = [at for at, _ in self._axis.ticks if low <= at <= high]
        if places and all((b - a) / (high - low) * size >= self._metrics.height() for a, b in pairwise(places)):
            return [(0, places)]
        if self._axis.scale == "date":
            roomy = (
                gap for gap in dates.TICK_SPACINGS if gap / (high - low) * size >= self._room_for_a_label(high, gap)
            )
            gap = next(roomy, dates.TICK_SPACINGS[-1])
            return [(gap, dates.ticks(low, high, gap))]
        if self._axis.scale == "log" and max(-low, high) < 4 and size / (high - low) > 8 * self._metrics.height():
            halves = (power + half for power in range(math.floor(low), math.ceil(high) + 1) for half in _HALF_DECADES)
            return [(0.5, [value for value in halves if low <= value <= high])]
        decade = math.floor(math.log10((high - low) / size * self._metrics.height()))
        whole = self._axis.scale in ("count", "names", "log")
        for spacing in (unit * 10.0**power for power in range(decade, decade + 3) for unit in (1, 2, 5)):
            spacing = max(spacing, 1) if whole else spacing
            if spacing / (high - low) * size >= self._room_for_a_label(high, spacing):
                break
        steps = range(math.ceil(low / spacing - 1e-6), math.floor(high / spacing + 1e-6) + 1)
        # pyqtgraph drops a tick that rounding has put just outside.
        return [(spacing, [min(max(step * spacing, low), high) for step in steps])]

    def _room_for_a_label(self, value: float, spacing: float) -> float:
        if self.orientation == "bottom":
            return self._metrics.horizontalAdvance(self._tick_text(value, spacing)) + 2 * self._metrics.height()
        return self._metrics.height() * (1 if self._axis.names else 2.6)

    def tickStrings(self, values: list[float], _scale: Any, spacing: float) -> list[str]:
        return [self._tick_text(value, spacing) for value in values]

    def _tick_text(self, value: float, spacing: float) -> str:
        match self._axis.scale:
            case "names" if not spacing:
                text = short_name(dict(self._axis.ticks).get(value, ""))
                return self._metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, self._name_width())
            case "rate":
                is_gap = self._axis.limits[0] <= -1
                in_ppm = max(map(abs, self.range)) < 2 * PPM_BELOW
                factor, unit = (1e6, " ppm") if in_ppm else (100, " points" if is_gap else "%")
                decimals = max(-math.floor(math.log10(spacing * factor) + 1e-9), 0)
                number = fixed(value * factor, decimals)
                return number + (" point" if unit == " points" and number in ("1", "−1") else unit)
            case "log":
                return power_of_ten(round(value)) if value % 1 == 0 else amount(float(plain(10**value, 1)))
            case "date":
                return dates.tick_text(value, spacing)
            case "names":
                name = self._axis.names[round(value)] if 0 <= round(value) < len(self._axis.names) else ""
                return self._metrics.elidedText(short_name(name), Qt.TextElideMode.ElideRight, self._name_width())
            case _ if self.orientation == "left" and value and not 1e-4 <= abs(value) < 1e5:
                return scientific(value).replace(".0 ", " ").replace(" ", "")
            case _:
                return fixed(value, 0) if spacing >= 1 else plain(value, 10)
