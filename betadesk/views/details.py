"""What lies under an answer: its meaning, its numbers and its working."""

from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QStackedLayout, QTabBar, QVBoxLayout, QWidget

from betadesk.findings.finding import Finding, Table
from betadesk.views import theme
from betadesk.views.focus import order_by_layout
from betadesk.views.formulas import FormulaView
from betadesk.views.numbers_table import NumbersTable
from betadesk.views.scrolling import scrolling
from betadesk.views.text import LiveText, named, tool_button

_NO_TABLE = Table((), ())
MEANING, NUMBERS, WORKING = range(3)


def _pane(*widgets: QWidget) -> tuple[QScrollArea, QVBoxLayout]:
    content = QWidget()
    column = QVBoxLayout(content)
    column.setContentsMargins(0, 2, 0, 0)
    column.setSpacing(4)
    for widget in widgets:
        column.addWidget(widget, 1000)
    column.addStretch(1)
    area = scrolling(content)
    area.setBackgroundRole(theme.PAGE)
    return area, column


class Details(QWidget):
    """Only the part on show follows the finding."""

    def __init__(self) -> None:
        super().__init__()
        self._finding = Finding("")
        self.tabs = named(QTabBar(expanding=False, documentMode=True), "Details")
        for title in ("Meaning", "Numbers", "Working"):
            self.tabs.addTab(title)
        self.meaning, self.basis, self.in_full = LiveText(), LiveText(colour=theme.quiet_text), LiveText()
        self.numbers, self.workings = NumbersTable(most_rows=100), named(NumbersTable(most_rows=100), "Working")
        self.formulas = FormulaView()
        self._is_beside = False
        meaning, self._meaning_column = _pane(self.meaning, self.basis)
        numbers, self._numbers_column = _pane(self.numbers)
        self._parts = QStackedLayout()
        for part in (meaning, numbers, _pane(self.formulas, self.in_full, self.workings)[0]):
            self._parts.addWidget(part)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        tip = "Keeps this finding, with its settings, prior and filter. It goes on following the data."
        self.add_to_report, row = tool_button("+ Add to report", "Add to report", tip, flat=True), QHBoxLayout()
        row.addWidget(self.tabs, 1)
        row.addWidget(self.add_to_report)
        column.addLayout(row)
        column.addLayout(self._parts, 1)
        self.tabs.currentChanged.connect(self._parts.setCurrentIndex)
        self.tabs.currentChanged.connect(self._fill)

    @property
    def table(self) -> Table | None:
        """The one on show, or else the numbers."""
        is_working = self.tabs.currentIndex() == WORKING and self.workings.table.rows
        return self.workings.table if is_working else self._finding.table

    def stand_beside(self, is_beside: bool) -> None:
        """Beside the plot there is room for the numbers under the meaning."""
        self._is_beside = is_beside
        if is_beside and self.tabs.currentIndex() == NUMBERS:
            self.tabs.setCurrentIndex(MEANING)
        self.tabs.setTabVisible(NUMBERS, not is_beside)
        self.tabs.setTabText(MEANING, "Meaning and numbers" if is_beside else "Meaning")
        column = self._meaning_column if is_beside else self._numbers_column
        column.insertWidget(column.count() - 1, self.numbers, 1000)
        order_by_layout(self.window())
        self._fill()

    def meaning_height(self) -> int:
        """At which it need not scroll."""
        return self.tabs.sizeHint().height() + self.meaning.maximumHeight() + self.basis.maximumHeight() + 12

    def show_finding(self, finding: Finding) -> None:
        self._finding = finding
        self._fill()

    def _fill(self) -> None:
        finding, part = self._finding, self.tabs.currentIndex()
        if part == MEANING:
            self.basis.set_text(finding.basis)
        if part == (MEANING if self._is_beside else NUMBERS):
            self.numbers.show_table(finding.table or _NO_TABLE)
        if part == WORKING:
            self.formulas.show_formulas(finding.formulas())
            self.in_full.set_text(f"{finding.answer}\n{finding.basis}".strip())
            self.workings.show_table(finding.workings() if finding.workings else _NO_TABLE)
            self.workings.setFixedHeight(self.workings.sizeHint().height())
            self.workings.setVisible(bool(finding.workings))
