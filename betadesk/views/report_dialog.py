"""A study's title, purpose and notes, and the paragraph for a paper."""

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from betadesk.views.dialogs import button_row
from betadesk.views.focus_ring import FocusRing
from betadesk.views.text import named


class NotesDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, purpose: str, notes: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Title and Notes")
        FocusRing(self)
        self.title = named(QLineEdit(title), "Title")
        self.purpose = named(QLineEdit(purpose), "Purpose")
        self.purpose.setPlaceholderText("What was studied, and why. It opens the report.")
        self.purpose.setCursorPosition(0)
        self.notes = named(QPlainTextEdit(tabChangesFocus=True), "Notes")
        self.notes.setPlaceholderText("Your own summary or recommendation. It is printed first, above the conclusions.")
        self.notes.setPlainText(notes)
        form = QFormLayout(self)
        form.addRow("&Title", self.title)
        form.addRow("&Purpose", self.purpose)
        form.addRow("&Notes", self.notes)
        form.addRow(button_row(self, "OK"))
        self.resize(560, 320)
        self.title.setFocus()


class ParagraphDialog(QDialog):
    def __init__(self, parent: QWidget, plain_html: str, apa_html: str, is_apa: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paragraph for a Paper")
        FocusRing(self)
        self.text = named(QTextBrowser(openLinks=False), "Paragraph")
        self.apa = QCheckBox("APA style")
        self.apa.setChecked(is_apa)
        self.apa.toggled.connect(lambda ticked: self.text.setHtml(apa_html if ticked else plain_html))
        self.text.setHtml(apa_html if is_apa else plain_html)
        column = QVBoxLayout(self)
        for widget in (self.text, self.apa, button_row(self, "Copy")):
            column.addWidget(widget)
        self.resize(620, 420)
