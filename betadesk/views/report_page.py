"""The report as a page of the window: its findings, the user's words for each, and a preview."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QColor, QImage, QPalette, QResizeEvent, QTextDocument
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from betadesk.findings.shown_numbers import sentences
from betadesk.views import theme
from betadesk.views.forms.flow_layout import FlowLayout
from betadesk.views.text import Note, abridged, named

_NONE_ADDED = (
    "This report shows the answer that you last looked at. To choose its contents instead, click “+ Add to report” "
    "under each answer that you want, this one included."
)
_PAPER_MARGIN, _WIDEST_PICTURE = 20, 620


class Preview(QTextBrowser):
    """On white whatever the theme, like the report."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Preview of the report")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        paper = QPalette()
        paper.setColor(QPalette.ColorRole.Base, QColor("white"))
        paper.setColor(QPalette.ColorRole.Text, QColor("black"))
        self.setPalette(paper)
        self._html, self._pictures, self._width = "", dict[str, QImage](), 0

    def show_report(self, html: str, pictures: Mapping[str, QImage]) -> None:
        """`pictures` go by their addresses in the `html`. The reader's place is kept."""
        self._html, self._pictures, self._width = html, dict(pictures), self._picture_width()
        place, ratio, document = self.verticalScrollBar().value(), self.devicePixelRatioF(), self.document()
        document.clear()
        for address, picture in pictures.items():
            fitted = picture.scaledToWidth(round(self._width * ratio), Qt.TransformationMode.SmoothTransformation)
            fitted.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(address), fitted)
        document.setDocumentMargin(_PAPER_MARGIN)
        document.setHtml(html)
        # Asking for the size finishes the layout, without which there is nowhere to scroll to yet.
        document.size()
        self.verticalScrollBar().setValue(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._pictures and self._picture_width() != self._width:
            self.show_report(self._html, self._pictures)

    def _picture_width(self) -> int:
        """In steps, so that dragging the window's edge seldom scales them."""
        return max(min(self.viewport().width() - 2 * _PAPER_MARGIN, _WIDEST_PICTURE) // 40 * 40, 40)


class Listed(NamedTuple):
    title: str
    is_included: bool
    has_earlier_prior: bool


class Notice(QWidget):
    """A line of advice, with the button that follows it."""

    def __init__(self, command: str) -> None:
        super().__init__()
        self.words, self.button = Note(), QPushButton(command)
        self.words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.words, 1)
        row.addWidget(self.button)
        self.hide()

    def say(self, words: str, has_button: bool = True) -> None:
        self.words.setText(words)
        self.button.setVisible(has_button)
        self.setVisible(bool(words))


class ReportPage(QWidget):
    move_requested = Signal(int)
    """By how many places the chosen finding is to move down."""
    comment_requested = Signal(str)
    inclusion_requested = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self.title = Note("Report")
        self.title.setFont(theme.sized(self.font(), theme.MEDIUM, bold=True))
        self.title.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.title.setFixedHeight(round(2.1 * self.fontMetrics().height()))
        self.save, self.print, self.notes = map(QPushButton, ("Save report…", "Print…", "Title and summary…"))
        self.save.setToolTip("As PDF, Word or HTML")
        self.is_short = QCheckBox("Short")
        self.is_short.setToolTip("Leaves out the tables, the methods and the references")
        self.apa, self.lists_trials = QCheckBox("APA style"), QCheckBox("List the trials")
        self.findings = named(QListWidget(), "Findings in the report")
        self.findings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.up, self.down, self.remove = map(QPushButton, ("Move up", "Move down", "Remove"))
        self.caption = named(QLineEdit(placeholderText="A caption for this finding", maxLength=300), "Caption")
        self.comment = QPlainTextEdit(placeholderText="Your own words about it", tabChangesFocus=True)
        named(self.comment, "Your text")
        self.hint, self.preview = Note(colour=theme.quiet_text), Preview()
        self.earlier_prior, self.absent_page = Notice("Update its prior"), Notice("Add it")

        commands, moves, self._editor = FlowLayout(), QHBoxLayout(), QWidget()
        for control in (self.save, self.print, self.notes, self.is_short, self.apa, self.lists_trials):
            commands.addWidget(control)
        for button in (self.up, self.down, self.remove):
            moves.addWidget(button)
        grid = QGridLayout(self._editor)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.findings, 0, 0, 2, 1)
        grid.addLayout(moves, 2, 0)
        grid.addWidget(self.caption, 0, 1)
        grid.addWidget(self.comment, 1, 1, 2, 1)
        for side in (0, 1):
            grid.setColumnStretch(side, 1)
        self._editor.setFixedHeight(8 * self.fontMetrics().height())
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 4, 12, 8)
        column.addWidget(self.title)
        column.addLayout(commands)
        for part in (self._editor, self.earlier_prior, self.absent_page, self.hint):
            column.addWidget(part)
        column.addWidget(self.preview, 1)

        self.findings.itemChanged.connect(self._request_inclusion)
        self.up.clicked.connect(lambda: self.move_requested.emit(-1))
        self.down.clicked.connect(lambda: self.move_requested.emit(1))
        self.comment.textChanged.connect(lambda: self.comment_requested.emit(self.comment.toPlainText()))

    def _request_inclusion(self, item: QListWidgetItem) -> None:
        self.inclusion_requested.emit(self.findings.row(item), item.checkState() == Qt.CheckState.Checked)

    def show_findings(self, findings: Sequence[Listed], chosen: int) -> None:
        """The items are reused, since one of them may be in the middle of a click."""
        self._editor.setVisible(bool(findings))
        self.findings.blockSignals(True)
        while self.findings.count() > len(findings):
            self.findings.takeItem(len(findings))
        self.findings.addItems(["" for _ in findings[self.findings.count() :]])
        numbers = count(1)
        for row, each in enumerate(findings):
            number = f"{next(numbers)}." if each.is_included else ""
            item = self.findings.item(row)
            item.setText(sentences(number, "(Earlier prior)" if each.has_earlier_prior else "", abridged(each.title)))
            item.setCheckState(Qt.CheckState.Checked if each.is_included else Qt.CheckState.Unchecked)
        self.findings.setCurrentRow(chosen)
        self.findings.blockSignals(False)
        for button, is_possible in ((self.up, chosen > 0), (self.down, chosen < len(findings) - 1)):
            if button.hasFocus() and not is_possible:
                self.findings.setFocus()
            button.setEnabled(is_possible)

    def show_words(self, caption: str, comment: str) -> None:
        """A field that has them already keeps its cursor."""
        if self.caption.text() != caption:
            self.caption.setText(caption)
        if self.comment.toPlainText() != comment:
            self.comment.blockSignals(True)
            self.comment.setPlainText(comment)
            self.comment.blockSignals(False)

    def show_hint(self, hint: str) -> None:
        self.hint.setText(_NONE_ADDED if self._editor.isHidden() and not hint else hint)
        self.hint.setVisible(bool(self.hint.text()))
