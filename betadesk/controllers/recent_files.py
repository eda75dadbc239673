from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QMenu, QWidget

from betadesk.views.text import without_mnemonics

_KEY = "recent_files"
_MOST = 8


class RecentFiles(QMenu):
    open_requested = Signal(Path)

    def __init__(self, settings: QSettings, parent: QWidget) -> None:
        super().__init__("Open &Recent", parent)
        self._settings = settings
        self.aboutToShow.connect(self._list)

    def paths(self) -> list[Path]:
        return [Path(line) for line in str(self._settings.value(_KEY, "")).splitlines()]

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.paths()]))[:_MOST]
        self._settings.setValue(_KEY, "\n".join(map(str, paths)))

    def _list(self) -> None:
        self.clear()
        for number, path in enumerate(self.paths(), start=1):
            title = f"&{number}  {without_mnemonics(f'{path.name}  —  {path.parent}')}"
            self.addAction(title).triggered.connect(lambda _=False, path=path: self.open_requested.emit(path))
        if self.isEmpty():
            self.addAction("No recent files").setEnabled(False)
        else:
            self.addSeparator()
            self.addAction("&Clear This List").triggered.connect(lambda: self._settings.remove(_KEY))
