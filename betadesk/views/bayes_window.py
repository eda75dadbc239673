"""The Bayes' rule table: a small window for teaching."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QTabWidget, QVBoxLayout, QWidget

from betadesk.findings.finding import Finding, Table
from betadesk.questions.lessons import bayes_tables
from betadesk.refusal import Refusal
from betadesk.views.focus_ring import FocusRing
from betadesk.views.numbers_table import NumbersTable
from betadesk.views.text import LiveText, Note, Problem, named

_ROWS = 7
_COUNTS = (("", "Yes", "No", "", ""), ("First", "40", "30"), ("Second", "40", "40"), ("Third", "30", "22"))
_HYPOTHESES = (("Capacity of 3", "0.3", "0.5"), ("Capacity of 4", "0.7", "0.2"))


class _Sheet(QWidget):
    """Cells to type in, and what follows from them."""

    def __init__(
        self,
        instruction: str,
        start: tuple[tuple[str, ...], ...],
        work_out: Callable[[bayes_tables.Cells], Finding],
        headings: tuple[str, ...] = (),
    ) -> None:
        super().__init__()
        self._work_out = work_out
        self.cells = named(QTableWidget(_ROWS, len(start[0])), instruction)
        self.cells.setHorizontalHeaderLabels(list(headings))
        self.cells.horizontalHeader().setVisible(bool(headings))
        self.cells.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.cells.verticalHeader().hide()
        self.cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.cells.setTabKeyNavigation(False)
        for row, texts in enumerate(start):
            for column, text in enumerate(texts):
                self.cells.setItem(row, column, QTableWidgetItem(text))
        self.problem, self.numbers = Problem(), NumbersTable(most_rows=14)
        self.answer = LiveText(lines=2, scale=1.15, announced=True)
        column_layout = QVBoxLayout(self)
        for widget in (Note(instruction), self.cells, self.problem, self.answer, self.numbers):
            column_layout.addWidget(widget)
        self.cells.cellChanged.connect(self._show)
        self._show()

    def _show(self) -> None:
        items = ([self.cells.item(row, column) for column in range(self.cells.columnCount())] for row in range(_ROWS))
        try:
            finding = self._work_out([[item.text() if item else "" for item in row] for row in items])
            self.problem.say("")
        except Refusal as refusal:
            finding = Finding("")
            self.problem.say(str(refusal))
        self.answer.set_text(finding.answer)
        self.numbers.show_table(finding.table or Table((), ()))


class BayesWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Bayes' Rule Table")
        FocusRing(self)
        self.counts = _Sheet(
            "Type counts. The first row and the first column hold names.", _COUNTS, bayes_tables.two_way
        )
        self.hypotheses = _Sheet(
            "Name each hypothesis, say how probable it is beforehand, and how likely it makes the data.",
            _HYPOTHESES,
            bayes_tables.hypotheses,
            ("Hypothesis", "Prior", "Likelihood"),
        )
        self.tabs = named(QTabWidget(), "Kind of table")
        self.tabs.addTab(self.counts, "Two-way counts")
        self.tabs.addTab(self.hypotheses, "Hypotheses")
        QVBoxLayout(self).addWidget(self.tabs)
        self.resize(680, 600)
