"""The one dialog for a file that is not evident: a preview, the best guess, and the live result."""

from PySide6.QtGui import QFont, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from betadesk.views import speech
from betadesk.views.dialogs import button_row
from betadesk.views.focus import first_stop
from betadesk.views.focus_ring import FocusRing
from betadesk.views.fold import FoldButton
from betadesk.views.forms.form import Form
from betadesk.views.numbers_table import NumbersTable
from betadesk.views.scrolling import scrolling
from betadesk.views.text import Note, Problem, named, tab_stop


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import “{name}”")
        FocusRing(self)
        self.preview = named(NumbersTable(), "Preview")
        self.preview.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.form, self.further = Form(stacked=True), Form(stacked=True)
        self.further_button = FoldButton("More options")
        self.further_button.toggled.connect(self.further.setVisible)
        self.further.hide()
        self.result_line, self.problem = tab_stop(Note()), Problem()
        self.question = tab_stop(Note())
        bold = QFont()
        bold.setBold(True)
        self.question.setFont(bold)
        buttons = button_row(self, "Import")
        self.import_button = buttons.button(QDialogButtonBox.StandardButton.Ok)

        choices = QWidget()
        column = QVBoxLayout(choices)
        for widget in (self.form, self.further_button, self.further):
            column.addWidget(widget)
        column.addStretch()
        scroller = scrolling(choices, sideways=True)
        scroller.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 44)
        grid = QGridLayout(self)
        grid.addWidget(scroller, 0, 0)
        grid.addWidget(self.preview, 0, 1)
        for row, each in enumerate((self.question, self.problem, self.result_line, buttons), start=1):
            grid.addWidget(each, row, 0, 1, 2)
        grid.setRowStretch(0, 1)
        self.resize(900, 560)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # The questions are made after the preview, where Qt would start.
        if not event.spontaneous() and (first := first_stop(self.form)):
            first.setFocus()

    def show_result(self, summary: str, question: str = "", problem: str = "", ready: bool = False) -> None:
        self.question.setText(question)
        self.question.setVisible(bool(question))
        self.result_line.setText(summary)
        self.result_line.setEnabled(bool(summary))
        speech.announce_after_pause(self.result_line, f"{question} {summary}".strip())
        self.problem.say(problem)
        self.import_button.setEnabled(ready)
