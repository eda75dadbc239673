"""A ring around the keyboard's focus. The styles mark none on texts and plots, and next to none in a dark theme."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Slot
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenuBar, QTabBar, QWidget

from betadesk.views import theme

_WIDTH, _GAP = 2, 1
_MOVES = (QEvent.Type.Move, QEvent.Type.Resize)


class FocusRing(QWidget):
    """Serves one window, from the first time that Tab is used in it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._window = window
        self._watched: list[QWidget] = []
        """The focused widget, and those that hold it."""
        if isinstance(application := QApplication.instance(), QApplication):
            # Queued, because the focus also changes while a window is half destroyed.
            application.focusChanged.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def _target(self) -> QWidget | None:
        if not self._window.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            return None
        widget = self._window.focusWidget()
        # A field has its caret, and a menu its highlight.
        if not widget or isinstance(widget, QLineEdit | QAbstractSpinBox | QMenuBar):
            return None
        return widget if widget.hasFocus() and widget.window() is self._window else None

    @Slot()
    def _follow(self) -> None:
        for widget in self._watched:
            widget.removeEventFilter(self)
        self._watched, target = [], self._target()
        if isinstance(target, QTabBar):
            target.currentChanged.connect(self._place, Qt.ConnectionType.UniqueConnection)
        while target and target is not self._window:
            self._watched.append(target)
            target.installEventFilter(self)
            target = target.parentWidget()
        self._place()
        self.raise_()
        self.setVisible(bool(self._watched))

    @Slot()
    def _place(self) -> None:
        if not self._watched:
            return
        target = self._watched[0]
        area = target.tabRect(target.currentIndex()) if isinstance(target, QTabBar) else target.rect()
        area.translate(target.mapTo(self._window, QPoint()))
        for outer in self._watched:
            area &= QRect(outer.mapTo(self._window, QPoint()), outer.size())
        reach = _WIDTH + _GAP
        self.setGeometry(area.adjusted(-reach, -reach, reach, reach))
        # With a hole in it, the ring is not repainted along with what it surrounds.
        self.setMask(QRegion(self.rect()) - QRegion(self.rect().adjusted(_WIDTH, _WIDTH, -_WIDTH, -_WIDTH)))

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES:
            self._place()
        return False

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.focus_colour(self.palette()))
