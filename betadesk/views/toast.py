"""A word of confirmation that needs no answer and moves nothing."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from betadesk.views import speech
from betadesk.views.text import Overlay

_SHOWN_MS = 3000


class Toast(Overlay):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, margin=10)
        self._room = parent
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)

    def say(self, text: str) -> None:
        self.setText(text)
        self.adjustSize()
        self.move((self._room.width() - self.width()) // 2, self._room.height() * 3 // 4)
        self.show()
        self.raise_()
        self._timer.start()
        speech.announce(self, text)
