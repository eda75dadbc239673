"""Strips for news that needs no modal box."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QPushButton, QVBoxLayout, QWidget

from betadesk.views import speech, theme
from betadesk.views.text import Note, abridged, tab_stop, tool_button

_SHORT_NEWS, _SHOWN_MS = 120, 8000


class Banner(QWidget):
    """If it `fades`, short news goes by itself, unless it is a problem or offers something."""

    said = Signal()

    def __init__(self, can_be_dismissed: bool = True, fades: bool = False) -> None:
        super().__init__()
        self._fades, self._timer = fades, QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.is_problem = False
        self.label = Note()
        self.label.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        tab_stop(self.label)
        self.buttons = QPushButton(), QPushButton()
        self._offers: dict[str, Callable[[], object]] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 3, 4, 3)
        row.addWidget(self.label, 1)
        for button in self.buttons:
            button.clicked.connect(lambda _, button=button: self._offers[button.text()]())
            row.addWidget(button)
        if can_be_dismissed:
            dismiss = tool_button("×", "Dismiss the message", "Dismiss", flat=True)
            dismiss.clicked.connect(self.hide)
            row.addWidget(dismiss)
        self.hide()

    def say(self, text: str, problem: bool = False, offers: dict[str, Callable[[], object]] | None = None) -> None:
        if problem or self.isHidden() or abridged(text) != self.label.text():
            # The pause also lets the reader finish with a dialog that has just closed.
            speech.announce_after_pause(self, text)
        self.is_problem = problem
        self.label.setText(text)
        self._offers = offers or {}
        for button, title in zip(self.buttons, [*self._offers, "", ""], strict=False):
            button.setText(title)
            button.setVisible(bool(title))
        self._timer.stop()
        if self._fades and not (problem or offers) and len(text) <= _SHORT_NEWS:
            self._timer.start()
        self.show()
        self.said.emit()
        self.update()

    def hide(self) -> None:
        super().hide()
        # An offer may hold on to a whole file's cells.
        self._offers = {}

    def withdraw(self, offer: str) -> None:
        if offer in self._offers:
            self.hide()

    def clear_problem(self) -> None:
        if self.is_problem:
            self.hide()

    def paintEvent(self, _: QPaintEvent) -> None:
        colour = (
            theme.problem_text(self.palette()) if self.is_problem else theme.pen("posterior", self.palette()).color()
        )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.mixed(self.palette().base().color(), colour, 0.14))
            painter.fillRect(0, 0, 4, self.height(), colour)


class Notices(QWidget):
    """Banners that float over the top of a page, and so move nothing."""

    def __init__(self, page: QWidget, banners: Sequence[Banner]) -> None:
        super().__init__(page)
        self._page, self._column = page, QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(1)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        for banner in banners:
            self._column.addWidget(banner)
            banner.said.connect(self.place)
        self.resize(0, 0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.place()
        return super().event(event)

    def place(self) -> None:
        width = self._page.width()
        self.setGeometry(0, 0, width, max(self._column.totalHeightForWidth(width), 0))
        self.raise_()
