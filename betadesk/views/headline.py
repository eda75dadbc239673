from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from betadesk.views import theme
from betadesk.views.text import abridged


class HeadlineView(QWidget):
    """One large number and its words. It is painted, since labels would lay out the window again at every change.

    Screen readers get the whole answer from the verdict beneath it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.number = self.words = ""
        self._fit()

    def show_headline(self, number: str, words: str) -> None:
        if (number, words) != (self.number, self.words):
            self.number, self.words = number, words
            self.update()

    def _fit(self) -> None:
        self._large, self._medium = (
            theme.sized(self.font(), theme.LARGE, bold=True),
            theme.sized(self.font(), theme.MEDIUM),
        )
        self.setFixedHeight(QFontMetrics(self._large).height())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def paintEvent(self, _: QPaintEvent) -> None:
        large, right = QFontMetrics(self._large), Qt.TextElideMode.ElideRight
        number = large.elidedText(self.number, right, self.width())
        left = large.horizontalAdvance(f"{number} ")
        words = QFontMetrics(self._medium).elidedText(abridged(self.words), right, self.width() - left)
        with QPainter(self) as painter:
            painter.setFont(self._large)
            if self.isEnabled():
                painter.setPen(theme.pen("posterior", self.palette()).color())
            painter.drawText(0, large.ascent(), number)
            painter.setFont(self._medium)
            painter.setPen(self.palette().windowText().color())
            painter.drawText(left, large.ascent(), words)
