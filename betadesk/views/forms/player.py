"""A position in a sequence, with a slider and a play button."""

import math

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider

from betadesk.findings.inputs import COUNT, Steps
from betadesk.views.forms.controls import Control
from betadesk.views.forms.fields import NumberField
from betadesk.views.text import named, tool_button

_PLAY, _PAUSE = "▶ Play", "■ Stop"
_FRAME_MS = 80
_SLOWEST_FRAME_MS = 600
_FRAMES = 100


class StepsControl(Control):
    def build(self, described: Steps) -> None:
        self.add_label(described)
        self.field = NumberField(COUNT, described.label)
        self.field.value_requested.connect(self.value_requested)
        self.field.refused.connect(self.refused)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), f"{described.label} slider")
        self.slider.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 22)
        self.slider.actionTriggered.connect(self._slide)
        self.slider.sliderReleased.connect(self._stop)
        self.button = tool_button(_PLAY, "Play", "Replay the trials one after another")
        self.button.setMinimumWidth(self.button.sizeHint().width() + 4)
        self.button.clicked.connect(self._play_or_stop)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self._dragged = False
        for column, widget in enumerate((self.field, self.slider, self.button), start=1):
            self.grid.addWidget(widget, 0, column)

    def show_input(self, described: Steps) -> None:
        self.field.show_value(described.value)
        self.slider.setMaximum(described.last)
        self.slider.setPageStep(max(described.last // 10, 1))
        self.slider.setValue(described.value)
        self.setEnabled(described.last > 0)

    def _slide(self) -> None:
        continues = self._dragged
        self._stop()
        self._dragged = self.slider.isSliderDown()
        self.value_requested.emit(self.slider.sliderPosition(), continues)

    def _play_or_stop(self) -> None:
        if self._timer.isActive():
            self._stop()
            return
        self.value_requested.emit(0 if self.shown.value == self.shown.last else self.shown.value + 1, False)
        self.button.setText(_PAUSE)
        self._timer.start(min(max(_FRAME_MS * _FRAMES // self.shown.last, _FRAME_MS), _SLOWEST_FRAME_MS))

    def _advance(self) -> None:
        step, last = self.shown.value, self.shown.last
        # A long table starts row by row, where the posterior moves most, and then takes longer strides.
        stride = min(math.ceil((step + 1) / 10), math.ceil(last / _FRAMES))
        self.value_requested.emit(min(step + stride, last), True)
        if self.shown.value in (step, last):
            self._stop()

    def _stop(self) -> None:
        self._dragged = False
        self._timer.stop()
        self.button.setText(_PLAY)

    def hideEvent(self, _: QHideEvent) -> None:
        self._stop()
