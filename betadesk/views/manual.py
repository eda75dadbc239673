"""The manual, shown offline."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

from betadesk.manual import Page
from betadesk.views import speech
from betadesk.views.focus_ring import FocusRing
from betadesk.views.text import Note, named

_PICTURE_WIDTH = 690


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        resource = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return resource
        return QImage.fromData(resource).scaledToWidth(_PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)


class ManualWindow(QDialog):
    def __init__(self, pages: list[Page], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        FocusRing(self)
        self._pages = pages
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the manual")
        self.contents = named(QListWidget(), "Pages")
        self.contents.addItems([page.title for page in pages])
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 30)
        self.browser = named(_Browser(openLinks=False), "Page")
        # A screen reader follows the caret.
        self.browser.setTextInteractionFlags(
            self.browser.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.browser.document().setDocumentMargin(14)
        self.nothing_found = Note("No page has those words.")
        self.nothing_found.hide()
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.contents.currentRowChanged.connect(self._show)
        self.browser.anchorClicked.connect(lambda url: self.turn_to(Path(url.path()).stem))

        layout = QGridLayout(self)
        layout.addWidget(self.search, 0, 0)
        layout.addWidget(self.nothing_found, 1, 0)
        layout.addWidget(self.contents, 2, 0)
        layout.addWidget(self.browser, 0, 1, 3, 1)
        layout.setColumnStretch(1, 1)
        self.resize(1000, 640)

    def turn_to(self, name: str) -> None:
        names = [page.path.stem for page in self._pages]
        if name in names:
            self.search.clear()
            self.contents.setCurrentRow(names.index(name))

    def scroll_to(self, heading: str) -> None:
        """Puts it at the top, with the caret, if the page has such a heading."""
        block = self.browser.document().begin()
        while block.isValid() and not (block.blockFormat().headingLevel() and block.text() == heading):
            block = block.next()
        if block.isValid():
            self.browser.moveCursor(QTextCursor.MoveOperation.End)
            self.browser.setTextCursor(QTextCursor(block))

    def _show(self, row: int) -> None:
        if row >= 0:
            self.browser.setSource(
                QUrl.fromLocalFile(self._pages[row].path), QTextDocument.ResourceType.MarkdownResource
            )
            self._find_next()

    def _narrow(self, words: str) -> None:
        found = [all(word in page.text.casefold() for word in words.casefold().split()) for page in self._pages]
        for row, is_found in enumerate(found):
            self.contents.setRowHidden(row, not is_found)
        self.nothing_found.setVisible(not any(found))
        speech.announce_after_pause(self.nothing_found, self.nothing_found.text())
        if any(found) and not found[self.contents.currentRow()]:
            self.contents.setCurrentRow(found.index(True))
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        for word in self.search.text().split()[:1]:
            if not self.browser.find(word):
                self.browser.moveCursor(QTextCursor.MoveOperation.Start)
                self.browser.find(word)
