"""The form that every tab has: a few controls, a plot, the answer in words, and the numbers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from betadesk.study.finding import Finding, Table
from betadesk.views import theme
from betadesk.views.fold import FoldButton
from betadesk.views.forms.form import Form
from betadesk.views.numbers_table import NumbersTable
from betadesk.views.plot.figure_plot import FigurePlot
from betadesk.views.text import LiveText

_NO_TABLE = Table((), ())


class QuestionTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.finding = Finding("")
        self.plot = FigurePlot()
        self.answer = LiveText(lines=2, scale=1.25)
        self.basis = LiveText(colour=theme.quiet_text)
        self.form = Form(stacked=False)
        self.numbers = NumbersTable()
        self.numbers_button = FoldButton("Numbers", self.numbers, unfolded=True)

        footing = QHBoxLayout()
        footing.addWidget(self.basis, 1)
        footing.addWidget(self.numbers_button, alignment=Qt.AlignmentFlag.AlignBottom)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 6)
        # On top, the controls stay under the hand while the answer and the table grow and shrink.
        column.addWidget(self.form)
        column.addWidget(self.plot, 1000)
        column.addWidget(self.answer)
        column.addLayout(footing)
        column.addWidget(self.numbers)
        column.addStretch(1)

    def show_finding(self, finding: Finding) -> None:
        before, self.finding = self.finding, finding
        self.answer.set_text(finding.answer)
        self.basis.set_text(finding.basis)
        self.numbers.show_table(finding.table or _NO_TABLE)
        if finding.figure:
            self.plot.show_figure(finding.figure)
            self.plot.setAccessibleDescription(finding.answer)
        if not before.answer or (bool(finding.figure), bool(finding.table)) != (
            bool(before.figure),
            bool(before.table),
        ):
            self.plot.setVisible(bool(finding.figure))
            self.numbers_button.setVisible(bool(finding.table))
            self.numbers.setVisible(bool(finding.table) and self.numbers_button.isChecked())
