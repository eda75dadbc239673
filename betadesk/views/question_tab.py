"""The form that every tab has: a few controls, a plot, the answer in words, and the numbers."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from betadesk.findings.finding import Finding, Table
from betadesk.views import theme
from betadesk.views.fold import FoldButton
from betadesk.views.forms.form import Form
from betadesk.views.numbers_table import NumbersTable
from betadesk.views.plot.figure_plot import FigurePlot
from betadesk.views.text import LiveText, named

_NO_TABLE = Table((), ())
_LINES_FOR_A_TABLE = 42
_MOST_FOR_THE_TABLE = 0.26
_ANSWER_SCALE, _CRAMPED_ANSWER_SCALE = 1.25, 1.05


class QuestionTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.finding = Finding("")
        self._subject: object = None
        self._parts: tuple[bool, ...] = ()
        self._is_cramped = False
        self.form = Form(stacked=False)
        self.offers = Form(stacked=False)
        self.plot = FigurePlot()
        self.answer = LiveText(lines=2, scale=_ANSWER_SCALE, announced=True)
        self.basis = LiveText(colour=theme.quiet_text)
        self.numbers = NumbersTable(most_rows=16)
        self.numbers_button = FoldButton("Numbers", unfolded=True)
        self.workings_button = FoldButton("How this was worked out")
        self.numbers_button.toggled.connect(lambda unfolded: self._unfold(unfolded, self.workings_button))
        self.workings_button.toggled.connect(lambda unfolded: self._unfold(unfolded, self.numbers_button))
        self.progress = named(QProgressBar(self, textVisible=False), "Working")
        self.progress.hide()

        folds = QHBoxLayout()
        folds.addWidget(self.numbers_button)
        folds.addWidget(self.workings_button)
        folds.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 4)
        column.setSpacing(4)
        # On top, the controls stay under the hand while the answer and the table grow and shrink.
        column.addWidget(self.form)
        column.addWidget(self.plot, 1000)
        column.addWidget(self.answer)
        column.addWidget(self.offers)
        column.addWidget(self.basis)
        column.addLayout(folds)
        column.addWidget(self.numbers, alignment=Qt.AlignmentFlag.AlignTop)
        column.addStretch(1)

    def show_finding(self, finding: Finding, subject: object) -> None:
        """The user's zoom lasts for as long as the `subject` stays the same."""
        self.finding = finding
        self.answer.set_text(finding.answer)
        self.basis.set_text(finding.basis)
        if finding.offers or not self.offers.isHidden():
            self.offers.show_inputs(finding.offers)
            self.offers.setVisible(bool(finding.offers))
        self._show_table()
        if finding.figure:
            self.plot.show_figure(finding.figure)
            self.plot.setAccessibleDescription(finding.answer)
            if subject != self._subject:
                self._subject = subject
                self.plot.zoom_to_fit()

    def show_progress(self, fraction: float | None) -> None:
        """While this shows, the finding is out of date, and is greyed."""
        for widget in (self.answer, self.numbers):
            # Disabling would pass the focus on, perhaps to a field that the next key overwrites.
            widget.setEnabled(fraction is None or widget.isAncestorOf(self.window().focusWidget()))
        self.progress.setVisible(fraction is not None)
        if fraction is not None:
            self.progress.setGeometry(6, self.form.geometry().bottom() + 2, self.width() - 12, 8)
            self.progress.setMaximum(100 if fraction else 0)
            self.progress.setValue(round(100 * fraction))
            self.progress.raise_()

    def resizeEvent(self, _: QResizeEvent) -> None:
        # The plot gets the most room. The table can scroll.
        self.numbers.setMaximumHeight(round(self.height() * _MOST_FOR_THE_TABLE))
        self._make_room_for_the_plot()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._make_room_for_the_plot()

    def showEvent(self, _: QShowEvent) -> None:
        self._make_room_for_the_plot()

    def _make_room_for_the_plot(self) -> None:
        """In a window of few lines, the answer is smaller and the numbers start folded."""
        is_cramped = self.window().height() < _LINES_FOR_A_TABLE * self.fontMetrics().height()
        if is_cramped != self._is_cramped:
            self._is_cramped = is_cramped
            self.answer.set_scale(_CRAMPED_ANSWER_SCALE if is_cramped else _ANSWER_SCALE)
            self.numbers_button.setChecked(not (is_cramped or self.workings_button.isChecked()))

    def _unfold(self, unfolded: bool, other: FoldButton) -> None:
        if unfolded:
            other.setChecked(False)
        self._show_table()

    def _show_table(self) -> None:
        finding = self.finding
        table = finding.table if self.numbers_button.isChecked() else None
        if finding.workings and self.workings_button.isChecked():
            table = finding.workings()
        self.numbers.show_table(table or _NO_TABLE)
        parts = tuple(map(bool, (finding.figure, finding.table, finding.workings, table)))
        if parts != self._parts:
            self._parts = parts
            widgets: tuple[QWidget, ...] = self.plot, self.numbers_button, self.workings_button, self.numbers
            for widget, visible in zip(widgets, parts, strict=True):
                widget.setVisible(visible)
