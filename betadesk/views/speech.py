"""What a screen reader is told beyond the focus. Without one, nothing here does any work."""

import sys
from functools import cache

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAccessibleEvent
from PySide6.QtWidgets import QAccessibleWidget, QWidget

_PAUSE_MS = 600
# Texts this close together go as one, or the second would replace the first before the reader has fetched it.
_MOMENT_MS = 50

is_heard = QAccessible.isActive


def announce(source: QWidget, text: str) -> None:
    """At once."""
    if text and is_heard():
        _Herald.of(source).add(text)


def announce_after_pause(source: QWidget, text: str) -> None:
    """Once changes have paused, if the source is then on show. A newer text from it replaces this one."""
    if is_heard():
        _Herald.of(source).hold(source, text)


class _Herald(QWidget):
    """Speaks for one window. It is never shown."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.hide()
        self._held: dict[QWidget, str] = {}
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._release)
        self._due: list[str] = []
        self._moment = QTimer(self, singleShot=True, interval=_MOMENT_MS)
        self._moment.timeout.connect(self._speak_what_is_due)

    @staticmethod
    def of(source: QWidget) -> "_Herald":
        _give_heralds_their_role()
        window = source.window()
        return window.findChild(_Herald, options=Qt.FindChildOption.FindDirectChildrenOnly) or _Herald(window)

    def add(self, text: str) -> None:
        self._due.append(text if text.rstrip(")").endswith((".", "?", "…")) else f"{text}.")
        self._moment.start()

    def hold(self, source: QWidget, text: str) -> None:
        self._held[source] = text
        self._pause.start()

    def speak(self, text: str) -> None:
        if sys.platform == "linux":
            # Orca 43, which Debian 12 has, ignores announcements. It does read a notification that appears.
            self.setAccessibleName(text)
            for change in (QAccessible.Event.ObjectShow, QAccessible.Event.ObjectHide):
                QAccessible.updateAccessibility(QAccessibleEvent(self, change))
        else:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self.window(), text))

    def _release(self) -> None:
        held, self._held = self._held, {}
        for source, text in held.items():
            if text and source.isVisible():
                self.add(text)

    def _speak_what_is_due(self) -> None:
        due, self._due = self._due, []
        self.speak(" ".join(due))


@cache
def _give_heralds_their_role() -> None:
    def interface_for(_: str, target: QObject) -> QAccessibleWidget | None:
        return QAccessibleWidget(target, QAccessible.Role.Notification) if isinstance(target, _Herald) else None

    QAccessible.installFactory(interface_for)
