"""What goes into a report, and the paragraph for a paper."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from betadesk.views.dialogs import button_row
from betadesk.views.focus_ring import FocusRing
from betadesk.views.text import named

_CHECKED = Qt.CheckState.Checked


class ReportDialog(QDialog):
    """The title and the notes, and the `sections` to tick if there are any."""

    def __init__(self, parent: QWidget, heading: str, title: str, notes: str, sections: dict[str, bool]) -> None:
        super().__init__(parent)
        self.setWindowTitle(heading)
        FocusRing(self)
        self.title = named(QLineEdit(title), "Title")
        self.notes = named(QPlainTextEdit(tabChangesFocus=True), "Notes")
        self.notes.setPlainText(notes)
        self.sections = named(QListWidget(self), "Findings to include")
        for section, ticked in sections.items():
            QListWidgetItem(section, self.sections).setCheckState(_CHECKED if ticked else Qt.CheckState.Unchecked)

        form = QFormLayout(self)
        form.addRow("&Title", self.title)
        form.addRow("&Notes", self.notes)
        if sections:
            self.notes.setMaximumHeight(6 * self.fontMetrics().height())
            form.addRow("&Include", self.sections)
        else:
            self.sections.hide()
        form.addRow(button_row(self, "Continue…" if sections else "OK"))
        self.resize(560, 620 if sections else 320)
        self.title.setFocus()

    def ticked(self) -> list[bool]:
        return [self.sections.item(row).checkState() == _CHECKED for row in range(self.sections.count())]


class ParagraphDialog(QDialog):
    def __init__(self, parent: QWidget, paragraph: Callable[[bool], str], with_test: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paragraph for a Paper")
        FocusRing(self)
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Paragraph")
        self.with_test = QCheckBox("Include the Bayes factor from the Test tab")
        self.with_test.setChecked(with_test)
        self.with_test.toggled.connect(lambda ticked: self.text.setPlainText(paragraph(ticked)))
        self.text.setPlainText(paragraph(with_test))
        self.accepted.connect(lambda: QApplication.clipboard().setText(self.text.toPlainText()))
        column = QVBoxLayout(self)
        for widget in (self.text, self.with_test, button_row(self, "Copy")):
            column.addWidget(widget)
        self.resize(560, 280)
