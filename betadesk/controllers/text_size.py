from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QApplication

from betadesk.views.window import MainWindow

_KEY = "larger_text"
_FACTOR = 1.3


class LargerText(QAction):
    """For a projector."""

    def __init__(self, window: MainWindow, settings: QSettings) -> None:
        super().__init__("&Larger Text", window, checkable=True)
        self._window, self._settings, self._usual = window, settings, QApplication.font()
        self.toggled.connect(self._apply)
        self.triggered.connect(window.reset_widths)
        self.setChecked(bool(settings.value(_KEY, False, type=bool)))

    def _apply(self, larger: bool) -> None:
        font = QFont(self._usual)
        font.setPointSizeF(font.pointSizeF() * (_FACTOR if larger else 1))
        QApplication.setFont(font)
        self._window.setFont(font)
        # A dock whose font equals the application's draws its title in the font that it was made with.
        font.setPointSizeF(font.pointSizeF() + (0.01 if larger else 0))
        for dock in self._window.docks:
            dock.setFont(font)
        self._settings.setValue(_KEY, larger)
