from pathlib import Path
from urllib.parse import quote, unquote

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QMenu, QWidget

from betadesk.files.characters import readable
from betadesk.views.text import without_mnemonics

_KEY = "recent_files"
_MOST = 8
# Paths are stored percent-encoded, since one may hold a line break or bytes that are not UTF-8.
_ANY_TEXT = "surrogatepass"


class RecentFiles(QMenu):
    open_requested = Signal(Path)

    def __init__(self, settings: QSettings, parent: QWidget) -> None:
        super().__init__("Open &Recent", parent)
        self._settings = settings
        self.aboutToShow.connect(self._list)

    def paths(self) -> list[Path]:
        return [Path(unquote(line, errors=_ANY_TEXT)) for line in str(self._settings.value(_KEY, "")).splitlines()]

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.paths()]))[:_MOST]
        self._settings.setValue(_KEY, "\n".join(quote(str(each), errors=_ANY_TEXT) for each in paths))

    def _list(self) -> None:
        self.clear()
        for number, path in enumerate(self.paths(), start=1):
            title = f"&{number}  {without_mnemonics(readable(f'{path.name}  —  {path.parent}'))}"
            self.addAction(title).triggered.connect(lambda _=False, path=path: self.open_requested.emit(path))
        if self.isEmpty():
            self.addAction("No recent files").setEnabled(False)
        else:
            self.addSeparator()
            self.addAction("&Clear This List").triggered.connect(lambda: self._settings.remove(_KEY))
