"""The content of the Trials dock."""

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QScrollArea, QSizePolicy, QWidget

from betadesk.findings.inputs import Input
from betadesk.study.outcomes import Outcomes
from betadesk.views.fold import FoldButton
from betadesk.views.forms.fields import TextField
from betadesk.views.forms.form import Form
from betadesk.views.text import LiveText, Problem, as_tooltip, caption, named, tool_button, without_mnemonics
from betadesk.views.trials.grid import TrialsGrid

_MARGIN = 5
_SIDES = ("success", "failure")
_LONGEST_ON_A_BUTTON = 16


class TrialsPanel(QWidget):
    trial_requested = Signal(bool)
    """Whether it is a success."""
    rename_requested = Signal(str, str)
    """The outcome ("success" or "failure") and its new name."""
    group_column_changed = Signal()

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__()
        # Being opaque spares the dock behind it a repaint at every trial.
        self.setAutoFillBackground(True)
        self.names = [TextField(f"Word for a {side}") for side in _SIDES]
        self.buttons = [named(QPushButton(), f"Add a {side}") for side in _SIDES]
        self.problem = Problem()
        self.group_form = Form(stacked=True)
        self.group_form.hide()
        self.grid = TrialsGrid(model)
        self.totals = LiveText(scale=1.1, announced=True)
        self.offers, self.roles_form = Form(stacked=True), Form(stacked=True)
        self.offers.hide()
        self.columns_button = FoldButton("Columns")
        self.columns_button.setToolTip("Which column is the outcome, who gave the trials, and which rows count")
        self.widen_button = tool_button("↔", "Widen the table", "Widen the table, or narrow it again", flat=True)
        self.widen_button.setCheckable(True)
        roles = QScrollArea(widgetResizable=True)
        roles.setFrameShape(QFrame.Shape.NoFrame)
        roles.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        roles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        roles.setWidget(self.roles_form)
        roles.hide()
        self.columns_button.toggled.connect(roles.setVisible)
        foot = QHBoxLayout()
        foot.setSpacing(0)
        foot.addWidget(self.totals, 1)
        for tool in (self.columns_button, self.widen_button):
            foot.addWidget(tool, alignment=Qt.AlignmentFlag.AlignTop)

        layout = QGridLayout(self)
        layout.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
        for column, side in enumerate(_SIDES):
            layout.addWidget(caption(QLabel(f"Word for a {side}"), self), 0, column)
            layout.addWidget(self.names[column], 1, column)
            layout.setColumnStretch(column, 1)
            self.names[column].text_requested.connect(lambda name, side=side: self.rename_requested.emit(side, name))
        layout.addWidget(self.problem, 2, 0, 1, 2)
        layout.addWidget(self.group_form, 3, 0, 1, 2)
        for column, button in enumerate(self.buttons):
            button.setMinimumHeight(3 * self.fontMetrics().height() + 8)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            button.clicked.connect(lambda _, success=column == 0: self.trial_requested.emit(success))
            layout.addWidget(button, 4, column)
        layout.addWidget(self.grid, 5, 0, 1, 2)
        layout.setRowStretch(5, 2)
        layout.addLayout(foot, 6, 0, 1, 2)
        layout.addWidget(self.offers, 7, 0, 1, 2)
        layout.addWidget(roles, 8, 0, 1, 2)
        self.columns_button.toggled.connect(lambda is_open: layout.setRowStretch(8, 3 if is_open else 0))

    def least_width(self) -> int:
        """At which the table need not scroll sideways."""
        return self.grid.least_width(has_groups=not self.group_form.isHidden()) + 2 * _MARGIN

    def show_group_inputs(self, inputs: tuple[Input, ...]) -> None:
        """Without any, there is no sign of groups."""
        self.group_form.show_inputs(inputs)
        if self.group_form.isHidden() == bool(inputs):
            self.group_form.setVisible(bool(inputs))
            self.group_column_changed.emit()

    def show_offers(self, inputs: tuple[Input, ...]) -> None:
        if inputs or not self.offers.isHidden():
            self.offers.show_inputs(inputs)
            self.offers.setVisible(bool(inputs))

    def show_outcomes(self, outcomes: Outcomes) -> None:
        names = outcomes.success, outcomes.failure
        for field, button, name, key in zip(self.names, self.buttons, names, outcomes.keys(), strict=True):
            field.show_text(name)
            short = name if len(name) <= _LONGEST_ON_A_BUTTON else name[: _LONGEST_ON_A_BUTTON - 1] + "…"
            button.setText(f"+ {without_mnemonics(short)}\n(key {key})")
            button.setToolTip(as_tooltip(f"Add one trial with the outcome “{name}”"))
            button.setAccessibleDescription(f"{name}, key {key}")
