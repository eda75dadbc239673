"""Fields that request a value and show only what they are given."""

import sys
from bisect import bisect_left

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleValueChangeEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLabel, QLineEdit, QSizePolicy, QSlider, QWidget

from betadesk.findings.inputs import Quantity
from betadesk.refusal import Refusal
from betadesk.views import speech
from betadesk.views.text import caption

_SHORTCUT_OVERRIDE = QEvent.Type.ShortcutOverride
_BOTH_WAYS = QAbstractSpinBox.StepEnabledFlag.StepUpEnabled | QAbstractSpinBox.StepEnabledFlag.StepDownEnabled


def is_undo_for_the_study(event: QEvent, is_being_typed_in: bool) -> bool:
    """Text fields claim Undo and Redo for themselves, even when nothing has been typed in them."""
    return (
        event.type() == _SHORTCUT_OVERRIDE
        and isinstance(event, QKeyEvent)
        and not is_being_typed_in
        and (event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo))
    )


class NumberField(QAbstractSpinBox):
    """What is typed is requested on Enter or on leaving the field, and a step at once."""

    value_requested = Signal(object, bool)
    """The value, and whether it continues a held key."""
    refused = Signal(str)
    _typed: str | None = None

    def __init__(self, quantity: Quantity, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._quantity = quantity
        self._value: float = 0
        self._held = False
        self._room, self._frame_width = len("99.99%"), 36
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.lineEdit().textEdited.connect(self._note_typing)
        self.editingFinished.connect(self._request_typed)

    def value(self) -> float:
        return self._value

    def hide_arrows(self) -> None:
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self._frame_width = 16

    def show_value(self, value: float) -> None:
        self._value, self._typed = value, None
        text = self._quantity.show(value)
        if text != self.lineEdit().text():
            self.lineEdit().setText(text)
        if len(text) > self._room:
            self._room = len(text)
            self.updateGeometry()

    def _note_typing(self, text: str) -> None:
        self._typed = text

    def _request_typed(self) -> None:
        if (text := self._typed) is None:
            return
        self.show_value(self._value)
        try:
            self.value_requested.emit(self._quantity.read(text), False)
        except Refusal as refusal:
            self.refused.emit(str(refusal))

    def stepBy(self, steps: int) -> None:
        self._request_typed()
        self.value_requested.emit(self._quantity.step(self._value, steps), self._held)
        self.selectAll()
        if speech.is_heard():
            # Qt gives a screen reader the property of this name, which only its own spin boxes have.
            self.setProperty("value", float(self._value))
            QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self, self.text()))

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return _BOTH_WAYS

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0") * self._room + self._frame_width
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.show_value(self._value)
        self._held = event.isAutoRepeat()
        super().keyPressEvent(event)
        self._held = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.selectAll()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if _takes_the_wheel(self, event):
            super().wheelEvent(event)

    def event(self, event: QEvent) -> bool:
        return not is_undo_for_the_study(event, self._typed is not None) and super().event(event)


class TextField(QLineEdit):
    text_requested = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._text = ""
        self.editingFinished.connect(self._request_typed)

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setText(text)

    def _request_typed(self) -> None:
        typed = self.text().strip()
        self.setText(self._text)
        if typed != self._text:
            self.text_requested.emit(typed)

    def event(self, event: QEvent) -> bool:
        return not is_undo_for_the_study(event, self.isModified()) and super().event(event)


class StopSlider(QSlider):
    value_requested = Signal(object, bool)
    """The value, and whether it continues a drag."""

    def __init__(self, stops: tuple[float, ...], name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setMaximum(len(stops) - 1)
        self._stops, self._shown, self._dragged = stops, 0, False
        # The field beside it takes the same keys, and a screen reader would give the stop's number as the value.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.actionTriggered.connect(self._request)
        self.sliderReleased.connect(self._settle)

    def show_value(self, value: float) -> None:
        above = min(bisect_left(self._stops, value), len(self._stops) - 1)
        self._shown = min({max(above - 1, 0), above}, key=lambda stop: abs(self._stops[stop] - value))
        if not self.isSliderDown():
            self.setValue(self._shown)

    def _request(self) -> None:
        continues, self._dragged = self._dragged, self.isSliderDown()
        self.value_requested.emit(self._stops[self.sliderPosition()], continues)
        if not self._dragged:
            self.setSliderPosition(self._shown)

    def _settle(self) -> None:
        self._dragged = False
        self.setValue(self._shown)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if _takes_the_wheel(self, event):
            super().wheelEvent(event)


class DropDown(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._name_label: QLabel | None = None

    def showEvent(self, event: QShowEvent) -> None:
        # On Linux, Qt gives the current option as the name. The real one has to come from a label beside the box.
        if not self._name_label:
            self._name_label = caption(QLabel(self.accessibleName(), self.parentWidget()), self)
            self._name_label.hide()
        super().showEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        super().keyPressEvent(event)
        if self.currentIndex() != before and sys.platform == "linux":
            # Orca says nothing when a closed list changes.
            speech.announce(self, self.currentText())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if _takes_the_wheel(self, event):
            super().wheelEvent(event)


def _takes_the_wheel(widget: QWidget, event: QWheelEvent) -> bool:
    """Scrolling past a control must not change it."""
    event.setAccepted(widget.hasFocus())
    return widget.hasFocus()
