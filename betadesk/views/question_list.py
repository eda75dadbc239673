from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from betadesk.views import theme


class QuestionList(QListWidget):
    """The questions, under headings that cannot be chosen."""

    question_requested = Signal(int)

    def __init__(self, headings: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self.setAccessibleName("Questions")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(6, 0, 6, 0)
        self.viewport().setAutoFillBackground(False)
        self._headings: list[QListWidgetItem] = []
        self._questions: list[QListWidgetItem] = []
        for heading, titles in headings.items():
            self._headings.append(QListWidgetItem(heading, self))
            self._headings[-1].setFlags(Qt.ItemFlag.NoItemFlags)
            self._headings[-1].setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            self._questions += [QListWidgetItem(title, self) for title in titles]
        self._follow_the_look()
        self.currentItemChanged.connect(self._request)
        self.itemClicked.connect(self._request)

    def show_question(self, index: int) -> None:
        self.blockSignals(True)
        self.setCurrentItem(self._questions[index])
        self.blockSignals(False)

    def _request(self, item: QListWidgetItem, *_: object) -> None:
        if item in self._questions:
            self.question_requested.emit(self._questions.index(item))

    def _follow_the_look(self) -> None:
        line, bold = self.fontMetrics().height(), QFont(self.font())
        bold.setBold(True)
        for item in self._headings:
            item.setFont(bold)
            item.setForeground(theme.quiet_text(self.palette()))
            item.setSizeHint(QSize(0, round(1.9 * line)))
        for item in self._questions:
            item.setSizeHint(QSize(0, round(1.55 * line)))
        widest = max(self.fontMetrics().horizontalAdvance(item.text()) for item in self._questions)
        self.setFixedWidth(widest + 24 + self.verticalScrollBar().sizeHint().width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A digit starts a batch of trials, and is no search.
        if event.text().isdecimal():
            event.ignore()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self._follow_the_look()
