"""The content of the Trials dock."""

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from betadesk.findings.inputs import Input
from betadesk.study import observing
from betadesk.study.outcome_words import opposite
from betadesk.study.outcomes import Outcomes
from betadesk.views.fold import FoldButton
from betadesk.views.forms.fields import TextField
from betadesk.views.forms.form import Form
from betadesk.views.icons import set_icon
from betadesk.views.scrolling import scrolling
from betadesk.views.text import LiveText, Problem, as_tooltip, named, tool_button, without_mnemonics
from betadesk.views.trials.grid import TrialsGrid

_MARGIN = 5
_SIDES = ("success", "failure")
_LONGEST_ON_A_BUTTON = 15


def _icon_toggle(icon: str, name: str, tip: str) -> QToolButton:
    button = tool_button("", name, tip, flat=True)
    button.setCheckable(True)
    set_icon(button, icon)
    return button


class TrialsPanel(QWidget):
    trial_requested = Signal(bool)
    """Whether it is a success."""
    rename_requested = Signal(str, str)
    """A field of `Outcomes`, and its new words."""
    group_column_changed = Signal()

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__()
        # Being opaque spares the dock behind it a repaint at every trial.
        self.setAutoFillBackground(True)
        self.names = [TextField(f"Word for a {side}") for side in _SIDES]
        self.subject = TextField("What the trials are")
        self.subject.setPlaceholderText("What the trials are, such as patients")
        self.subject.text_requested.connect(lambda text: self.rename_requested.emit("subject", text))
        self.buttons = [named(QPushButton(), f"Add a {side}") for side in _SIDES]
        self.problem = Problem()
        self.group_form = Form(stacked=True)
        self.group_form.hide()
        self.grid = TrialsGrid(model)
        self.totals = LiveText(announced=True)
        self.offers, self.roles_form = Form(stacked=True), Form(stacked=True)
        self.offers.hide()
        self.columns_button = FoldButton("Columns")
        self.columns_button.setToolTip("Which column is the outcome, who gave the trials, and which rows count")
        self.observing_button, self.observing_form = FoldButton(observing.TITLE), Form(stacked=True)
        self.observing_button.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.observing_button.setMinimumWidth(1)
        self.widen_button = _icon_toggle("maximize-2", "Widen the table", "Widen the table, or narrow it again")
        self.rename_button = _icon_toggle(
            "pencil", "Rename the outcomes", "Give the two outcomes, and the trials, your own words"
        )
        roles = scrolling(self.roles_form)
        foot = QHBoxLayout()
        foot.setSpacing(0)
        foot.addWidget(self.totals, 1)
        foot.addWidget(self.columns_button)
        foot.addWidget(self.widen_button)
        self.grid.setMinimumHeight(4 * self.fontMetrics().height())

        column = QVBoxLayout(self)
        column.setContentsMargins(_MARGIN, 2, _MARGIN, 0)
        column.setSpacing(4)
        column.addLayout(self._entry_rows())
        for widget in (self.problem, self.group_form):
            column.addWidget(widget)
        column.addWidget(self.grid, 2)
        column.addLayout(foot)
        column.addWidget(self.offers)
        column.addWidget(roles, 3)
        column.addWidget(self.observing_button)
        column.addWidget(self.observing_form)
        folds = (self.columns_button, roles), (self.observing_button, self.observing_form)
        for button, content in (*folds, *((self.rename_button, name) for name in (*self.names, self.subject))):
            content.hide()
            button.toggled.connect(content.setVisible)
        self.rename_button.clicked.connect(self._start_renaming)

    def _entry_rows(self) -> QGridLayout:
        rows = QGridLayout()
        for column, (side, button, name) in enumerate(zip(_SIDES, self.buttons, self.names, strict=True)):
            button.setMinimumHeight(2 * self.fontMetrics().height() + 2)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            button.clicked.connect(lambda _, success=column == 0: self.trial_requested.emit(success))
            name.text_requested.connect(lambda text, side=side: self.rename_requested.emit(side, text))
            rows.addWidget(button, 0, column)
            rows.setColumnStretch(column, 1)
        rows.addWidget(self.rename_button, 0, 2)
        for column, name in enumerate(self.names):
            rows.addWidget(name, 1, column)
        rows.addWidget(self.subject, 2, 0, 1, 2)
        return rows

    def _start_renaming(self, is_on: bool) -> None:
        if is_on:
            self.names[0].setFocus()
            self.names[0].selectAll()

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
        self.subject.show_text(outcomes.subject)
        names = outcomes.success, outcomes.failure
        for field, button, name, key in zip(self.names, self.buttons, names, outcomes.keys(), strict=True):
            field.show_text(name)
            if len(name) > _LONGEST_ON_A_BUTTON and name == opposite(outcomes.success):
                name = name[: name.lower().index("not") + len("not")]
            short = name if len(name) <= _LONGEST_ON_A_BUTTON else name[: _LONGEST_ON_A_BUTTON - 1] + "…"
            button.setText(f"+ {without_mnemonics(short)}  ({key})")
            button.setToolTip(as_tooltip(f"Add one trial with the outcome “{name}”, or press {key}"))
            button.setAccessibleDescription(f"{name}, key {key}")
