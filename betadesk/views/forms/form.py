from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QVBoxLayout, QWidget

from betadesk.findings import inputs
from betadesk.views.focus import order_by_layout
from betadesk.views.forms import controls
from betadesk.views.forms.chips import ChipsControl
from betadesk.views.forms.column_controls import ColumnChoiceControl, TicksControl
from betadesk.views.forms.flow_layout import FlowLayout
from betadesk.views.forms.pairs import PairsControl
from betadesk.views.forms.player import StepsControl
from betadesk.views.text import Problem

_CONTROLS: dict[type[inputs.Input], type[controls.Control]] = {
    inputs.Number: controls.NumberControl,
    inputs.Text: controls.TextControl,
    inputs.Toggle: controls.ToggleControl,
    inputs.Action: controls.ActionControl,
    inputs.Fold: controls.FoldControl,
    inputs.Choice: controls.ChoiceControl,
    inputs.OpenChoice: controls.OpenChoiceControl,
    inputs.ColumnChoice: ColumnChoiceControl,
    inputs.Ticks: TicksControl,
    inputs.BriefChoice: controls.BriefChoiceControl,
    inputs.LongText: controls.LongTextControl,
    inputs.Pairs: PairsControl,
    inputs.Chips: ChipsControl,
    inputs.Steps: StepsControl,
}


class Form(QWidget):
    """Shows a list of inputs. A control lives on while it is hidden, so none loses focus or dies in mid-signal."""

    change_requested = Signal(str, object, bool)
    """An input's name, its new value, and whether this continues a drag."""

    def __init__(self, stacked: bool) -> None:
        super().__init__()
        self._stacked = stacked
        self._controls: dict[tuple[Any, ...], controls.Control] = {}
        self._on_show: list[controls.Control] = []
        self._described: tuple[inputs.Input, ...] = ()
        self.problem = Problem()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._places: QLayout = self._column
        if not stacked:
            self._places = FlowLayout()
            self._column.addLayout(self._places)
        self._column.addWidget(self.problem)

    def show_inputs(self, described: tuple[inputs.Input, ...]) -> None:
        self.problem.say("")
        self._described, wanted = described, []
        for each in described:
            wanted.append(control := self._control_for(each))
            if isinstance(control, controls.FoldControl) and not control.button.isChecked():
                break
        if wanted == self._on_show:
            return
        for control in self._on_show:
            self._places.removeWidget(control)
            if control not in wanted:
                control.hide()
        for control in wanted:
            self._places.addWidget(control)
            control.show()
        self._on_show = wanted
        order_by_layout(self.window())

    def refuse(self, name: str, reason: str) -> None:
        """Say why a change was refused, beneath the control that it came from."""
        if self._stacked:
            self._column.removeWidget(self.problem)
            causes = [self._column.indexOf(control) for control in self._on_show if control.shown.name == name]
            self._column.insertWidget(causes[0] + 1 if causes else -1, self.problem)
        self.problem.say(reason)

    def _control_for(self, described: inputs.Input) -> controls.Control:
        key = type(described), described.name, described.label, described.tip, getattr(described, "quantity", None)
        control = self._controls.get(key)
        if control is None:
            control = self._controls[key] = _CONTROLS[type(described)](described, self._stacked)
            control.value_requested.connect(partial(self._pass_on, described.name))
            control.refused.connect(partial(self.refuse, described.name))
            if isinstance(control, controls.FoldControl):
                control.button.clicked.connect(lambda: self.show_inputs(self._described))
        elif control.shown != described:
            control.shown = described
            control.show_input(described)
        return control

    def _pass_on(self, name: str, value: Any, continues: bool) -> None:
        self.problem.say("")
        self.change_requested.emit(name, value, continues)
