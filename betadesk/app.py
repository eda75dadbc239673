"""Starts the window."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, QStandardPaths
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from betadesk import __version__
from betadesk.controllers.menus import add_menus
from betadesk.controllers.workbench import Workbench
from betadesk.paths import RESOURCES


class FileOpenEvents(QObject):
    """macOS names a double-clicked file in an event, not on the command line."""

    def __init__(self, open_file: Callable[[Path], None], parent: QObject) -> None:
        super().__init__(parent)
        self._open_file = open_file

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._open_file(Path(event.file()))
        return isinstance(event, QFileOpenEvent)


def make_application() -> QApplication:
    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else QApplication(sys.argv[:1])
    application.setOrganizationName("BetaDesk")
    application.setApplicationName("BetaDesk")
    application.setDesktopFileName("betadesk")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "betadesk.svg")))
    if sys.platform == "win32":
        # The style that Qt picks on Windows 10 has no dark look.
        application.setStyle("Fusion")
    # Each call from Qt into Python waits this long for a busy worker, and one repaint makes dozens of them.
    sys.setswitchinterval(0.0001)
    return application


def open_window(settings: QSettings, folder: Path) -> Workbench:
    bench = Workbench(settings, folder)
    add_menus(bench)
    bench.show()
    return bench


def run(path: Path | None) -> int:
    application = make_application()
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    bench = open_window(QSettings(), Path(folder))
    sys.excepthook = bench.report_error
    if sys.platform == "darwin":
        application.installEventFilter(FileOpenEvents(bench.open, application))
    if path:
        bench.open(path.absolute())
    # What start-up made lives to the end. Searching it for garbage would only stall frames.
    gc.freeze()
    gc.enable()
    return application.exec()
