"""The switch between the light and the dark look."""

from functools import partial

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from betadesk.views import icons, theme

_KEY = "appearance"
_TITLES = {"system": "As the &System", "light": "&Light", "dark": "&Dark"}


def apply_appearance(settings: QSettings) -> None:
    choice = settings.value(_KEY, "system")
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    palette = theme.palette(choice == "dark" or (choice != "light" and system_is_dark))
    QApplication.setPalette(palette)
    for kind in ("QCheckBox", "QRadioButton", "QAbstractSpinBox", "QLineEdit"):
        QApplication.setPalette(theme.for_ticks(palette), kind)  # type: ignore[arg-type]  # the stub wants bytes


class AppearanceMenu(QMenu):
    def __init__(self, window: QWidget, settings: QSettings) -> None:
        super().__init__("&Appearance", window)
        self._window, self._settings, group = window, settings, QActionGroup(self)
        for choice, title in _TITLES.items():
            action = group.addAction(self.addAction(title))
            action.setCheckable(True)
            action.triggered.connect(partial(self._choose, choice))
        self.aboutToShow.connect(self._tick)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def switch(self) -> None:
        self._choose("light" if theme.is_dark(QApplication.palette()) else "dark")

    def _choose(self, choice: str, *_: object) -> None:
        self._settings.setValue(_KEY, choice)
        self._apply()

    def _apply(self) -> None:
        apply_appearance(self._settings)
        icons.recolour(self._window)

    def _tick(self) -> None:
        for choice, action in zip(_TITLES, self.actions(), strict=True):
            action.setChecked(choice == self._settings.value(_KEY, "system"))
