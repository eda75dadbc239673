"""One widget for each kind of input."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLabel,
    QPushButton,
    QRadioButton,
    QWidget,
)

from betadesk.findings.inputs import Action, BriefChoice, Choice, Fold, Input, Number, OpenChoice, Option, Text, Toggle
from betadesk.views import theme
from betadesk.views.fold import FoldButton
from betadesk.views.forms.fields import DropDown, NumberField, StopSlider, TextField
from betadesk.views.text import Note, as_tooltip, caption, without_mnemonics

_SHORT_OPTION = 12
# Measuring thousands of options would stall the window.
_MANY_OPTIONS = 100


class Control(QWidget):
    """`stacked` controls stand one above another in a dock. The others flow along a line."""

    value_requested = Signal(object, bool)
    refused = Signal(str)

    def __init__(self, described: Any, stacked: bool) -> None:
        super().__init__(toolTip=as_tooltip(described.tip))
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(1)
        self.stacked, self.shown = stacked, described
        self.build(described)
        self.show_input(described)

    def build(self, described: Any) -> None:
        raise NotImplementedError

    def show_input(self, described: Any) -> None:
        raise NotImplementedError

    def request(self, value: Any) -> None:
        self.value_requested.emit(value, False)
        # If that was refused, the widget has to go back to the value that holds.
        self.show_input(self.shown)

    def add_label(self, described: Input, span: int = 1) -> None:
        if described.label:
            label = QLabel(described.label, textFormat=Qt.TextFormat.PlainText, wordWrap=self.stacked)
            self.grid.addWidget(caption(label, self), 0, 0, 1, span)


def spoken_name(described: Input) -> str:
    return described.spoken or described.label or described.tip


class NumberControl(Control):
    def build(self, described: Number) -> None:
        self.add_label(described)
        self.field = NumberField(described.quantity, spoken_name(described))
        self.field.value_requested.connect(self.value_requested)
        self.field.refused.connect(self.refused)
        self.grid.addWidget(self.field, 0, 1)
        self.slider: StopSlider | None = None

    def show_input(self, described: Number) -> None:
        self.field.show_value(described.value)
        if described.slider and not self.slider:
            self.slider = StopSlider(described.quantity.stops, f"{spoken_name(described)} slider")
            self.slider.value_requested.connect(self.value_requested)
            self.grid.addWidget(self.slider, 0, 2)
            for column, share in ((0, 5), (2, 4)) if self.stacked else ():
                self.grid.setColumnStretch(column, share)
        if self.slider:
            self.slider.setVisible(described.slider)
            self.slider.show_value(described.value)


class TextControl(Control):
    def build(self, described: Text) -> None:
        self.add_label(described)
        self.field = TextField(spoken_name(described))
        self.field.setPlaceholderText(described.hint)
        if self.stacked:
            self.grid.setColumnStretch(0, 2)
            self.grid.setColumnStretch(1, 3)
        else:
            self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * described.width)
        self.field.text_requested.connect(self.request)
        self.grid.addWidget(self.field, 0, 1)

    def show_input(self, described: Text) -> None:
        self.field.show_text(described.value)


class LongTextControl(TextControl):
    def build(self, described: Text) -> None:
        self.add_label(described)
        self.field = TextField(spoken_name(described))
        self.field.text_requested.connect(self.request)
        self.grid.addWidget(self.field, 1, 0)


class ToggleControl(Control):
    def build(self, described: Toggle) -> None:
        self.box = QCheckBox(without_mnemonics(described.label))
        self.box.clicked.connect(self.request)
        self.grid.addWidget(self.box)

    def show_input(self, described: Toggle) -> None:
        self.box.setChecked(described.value)


class ActionControl(Control):
    def build(self, described: Action) -> None:
        self.button = QPushButton(without_mnemonics(described.label))
        self.button.clicked.connect(lambda: self.request(self.shown.value))
        self.grid.addWidget(self.button)

    def show_input(self, described: Action) -> None:
        self.button.setEnabled(described.is_enabled)


class FoldControl(Control):
    def build(self, described: Fold) -> None:
        self.button = FoldButton(described.label)
        self.grid.addWidget(self.button)

    def show_input(self, described: Fold) -> None:
        if described.value:
            self.button.setChecked(True)


class ChoiceControl(Control):
    def build(self, described: Choice) -> None:
        self.box = DropDown(spoken_name(described))
        self.box.activated.connect(lambda index: self.request(self._options[index].value))
        self._options: tuple[Option, ...] = ()
        longest = max(len(option.label) for option in described.options)
        below_label = self.stacked and longest > _SHORT_OPTION
        if below_label or longest > 3 * _SHORT_OPTION or len(described.options) > _MANY_OPTIONS:
            self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.box.setMinimumContentsLength(min(longest, _SHORT_OPTION * (1 if self.stacked else 2)))
        else:
            self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.add_label(described)
        self.grid.addWidget(self.box, *((1, 0) if below_label else (0, 1)))
        self.grid.setColumnStretch(0, 1)

    def show_input(self, described: Choice) -> None:
        if described.options != self._options:
            self._options = described.options
            self.box.clear()
            self.box.addItems([option.label for option in self._options])
            for index, option in enumerate(self._options):
                if option.explanation:
                    self.box.setItemData(index, as_tooltip(option.explanation), Qt.ItemDataRole.ToolTipRole)
        self.box.setCurrentIndex([option.value for option in self._options].index(described.value))


class OpenChoiceControl(Control):
    def build(self, described: OpenChoice) -> None:
        self.buttons = QButtonGroup(self)
        self.buttons.idClicked.connect(lambda index: self.request(self.shown.options[index].value))
        for index, option in enumerate(described.options):
            button = QRadioButton(option.label)
            button.setAccessibleDescription(option.explanation)
            explanation = Note(option.explanation, theme.quiet_text)
            explanation.setContentsMargins(20, 0, 0, 4)
            self.buttons.addButton(button, index)
            self.grid.addWidget(button)
            self.grid.addWidget(caption(explanation, self))

    def show_input(self, described: OpenChoice) -> None:
        self.buttons.button([option.value for option in described.options].index(described.value)).setChecked(True)


class BriefChoiceControl(Control):
    def build(self, described: BriefChoice) -> None:
        self.add_label(described, span=2)
        self.buttons = QButtonGroup(self)
        self.buttons.idClicked.connect(lambda index: self.request(self.shown.options[index].value))
        self.grid.setVerticalSpacing(3)
        for index, option in enumerate(described.options):
            button = QRadioButton(option.label)
            button.setToolTip(as_tooltip(option.explanation))
            button.setAccessibleDescription(option.explanation)
            self.buttons.addButton(button, index)
            self.grid.addWidget(button, 1 + index // 2, index % 2)

    def show_input(self, described: BriefChoice) -> None:
        self.buttons.setExclusive(False)
        for index, option in enumerate(described.options):
            self.buttons.button(index).setChecked(option.value == described.value)
        self.buttons.setExclusive(True)
