"""Chips stacked in bins, with the fitted curve over them."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from betadesk.findings.inputs import Chips
from betadesk.questions.common.densities import density
from betadesk.views import theme
from betadesk.views.forms.controls import Control

_RATES = np.linspace(0.002, 0.998, 120)


class ChipsControl(Control):
    def build(self, described: Chips) -> None:
        self.add_label(described)
        self.board = ChipBoard(described)
        self.board.chips_requested.connect(self.value_requested)
        self.grid.addWidget(self.board, 1, 0)

    def show_input(self, described: Chips) -> None:
        self.board.show_chips(described)


class ChipBoard(QWidget):
    chips_requested = Signal(object, bool)

    def __init__(self, chips: Chips) -> None:
        super().__init__(accessibleName="Chips in bins", minimumHeight=170)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._chips, self._bin = chips, len(chips.value) // 2
        self._pressed = 0, 0

    def show_chips(self, chips: Chips) -> None:
        self._chips, share = chips, 100 // len(chips.value)
        self.setAccessibleDescription(
            f"{self._bin * share}% to {(self._bin + 1) * share}% holds {chips.value[self._bin]} chips. {chips.tip}"
        )
        self.update()

    def slot(self, index: int, level: int) -> QRectF:
        """The place of the chip at `level`, from 1 up, in a bin."""
        width = self.width() / len(self._chips.value)
        height = (self.height() - self.fontMetrics().height()) / self._chips.most
        return QRectF(index * width, (self._chips.most - level) * height, width, height)

    def _request(self, count: int, continues: bool) -> None:
        chips = list(self._chips.value)
        chips[self._bin] = min(max(count, 0), self._chips.most)
        self.chips_requested.emit(tuple(chips), continues)
        self.show_chips(self._chips)

    def _aim(self, event: QMouseEvent) -> int:
        slot = self.slot(0, 0)
        self._bin = min(max(int(event.position().x() / slot.width()), 0), len(self._chips.value) - 1)
        return math.ceil((slot.top() - event.position().y()) / slot.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        level = self._aim(event)
        # A click on the top chip takes it away.
        self._request(level - 1 if level == self._chips.value[self._bin] else level, False)
        self._pressed = self._bin, level

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        level = self._aim(event)
        if (self._bin, level) != self._pressed:
            self._pressed = self._bin, level
            self._request(level, True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._bin = (self._bin + (1 if key == Qt.Key.Key_Right else -1)) % len(self._chips.value)
            self.show_chips(self._chips)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._request(self._chips.value[self._bin] + (1 if key == Qt.Key.Key_Up else -1), event.isAutoRepeat())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        counts, palette, floor = self._chips.value, self.palette(), self.slot(0, 0)
        pen = theme.pen("prior", palette)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, count in enumerate(counts):
                column = self.slot(index, 1).united(self.slot(index, self._chips.most)).adjusted(1, 0, -1, 0)
                picked = self.hasFocus() and index == self._bin
                painter.fillRect(
                    column,
                    theme.tint(palette.highlight().color(), 90) if picked else theme.tint(palette.text().color(), 16),
                )
                painter.setBrush(theme.tint(pen.color(), 130))
                for level in range(1, count + 1):
                    painter.drawRoundedRect(self.slot(index, level).adjusted(3, 1, -3, -1), 5, 5)
            heights = density(self._chips.fitted, _RATES) * sum(counts) / len(counts) * floor.height()
            tops = np.maximum(floor.top() - heights, -self.height())
            painter.setPen(pen)
            painter.drawPolyline([QPointF(x, y) for x, y in zip(_RATES * self.width(), tops, strict=True)])
            painter.setPen(palette.windowText().color())
            labels = QRectF(0, floor.top(), self.width(), self.height() - floor.top())
            align = Qt.AlignmentFlag
            for side, text in ((align.AlignLeft, "0%"), (align.AlignHCenter, "50%"), (align.AlignRight, "100%")):
                painter.drawText(labels, side, text)
