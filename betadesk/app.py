"""Starts the window."""

import ctypes
import gc
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, QSocketNotifier, QStandardPaths, Qt
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from betadesk import __version__
from betadesk.controllers.appearance import apply_appearance
from betadesk.controllers.menus import add_menus
from betadesk.controllers.workbench import Workbench
from betadesk.paths import RESOURCES

_SECONDS_FOR_JOBS_TO_END = 0.5
_STOP_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")
_M_ARENA_MAX = -8


class FileOpenEvents(QObject):
    """macOS names a double-clicked file in an event, not on the command line."""

    def __init__(self, open_file: Callable[[Path], None], parent: QObject) -> None:
        super().__init__(parent)
        self._open_file = open_file

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._open_file(Path(event.file()))
        return isinstance(event, QFileOpenEvent)


class StopSignals(QObject):
    """Python hears a signal only when it next runs, so a socket wakes Qt's event loop."""

    def __init__(self, before_ending: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._before_ending = before_ending
        self._heard, self._told = socket.socketpair()
        self._told.setblocking(False)
        signal.set_wakeup_fd(self._told.fileno())
        self._notifier = QSocketNotifier(self._heard.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._end)
        for number in signal.Signals:
            if number.name in _STOP_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: None)

    def _end(self) -> None:
        # A logout often sends a second signal, which must not cut the first one's work short.
        self._notifier.setEnabled(False)
        number = self._heard.recv(1)[0]
        try:
            self._before_ending()
            _jobs_have_ended()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)


def _jobs_have_ended() -> bool:
    """Cancelled jobs get a moment to remove their temporary files."""
    deadline = time.monotonic() + _SECONDS_FOR_JOBS_TO_END
    jobs = [thread for thread in threading.enumerate() if not (thread.daemon or thread is threading.main_thread())]
    for job in jobs:
        job.join(max(deadline - time.monotonic(), 0))
    return not any(job.is_alive() for job in jobs)


def make_application() -> QApplication:
    if sys.platform == "linux":
        # glibc would give each worker a heap of its own, and what one had freed would be of no use to the next.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else QApplication(sys.argv[:1])
    application.setOrganizationName("BetaDesk")
    application.setApplicationName("BetaDesk")
    application.setDesktopFileName("betadesk")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "betadesk.svg")))
    # The systems' own styles do not all take a dark palette.
    if application is not running or application.style().name() != "fusion":
        application.setStyle("Fusion")
    # Each call from Qt into Python waits this long for a busy worker, and one repaint makes dozens of them.
    sys.setswitchinterval(0.0001)
    return application


def open_window(settings: QSettings, folder: Path) -> Workbench:
    apply_appearance(settings)
    bench = Workbench(settings, folder)
    add_menus(bench)
    if isinstance(application := QApplication.instance(), QApplication):
        application.commitDataRequest.connect(bench.closing.end_session, Qt.ConnectionType.DirectConnection)
    bench.show()
    return bench


def run(path: Path | None) -> int:
    application = make_application()
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    bench = open_window(QSettings(), Path(folder))
    sys.excepthook = bench.report_error
    StopSignals(bench.closing.end_unasked, application)
    if sys.platform == "darwin":
        application.installEventFilter(FileOpenEvents(bench.open, application))
    if path:
        bench.open(path.absolute())
    # What start-up made lives to the end. Searching it for garbage would only stall frames.
    gc.freeze()
    gc.enable()
    status = application.exec()
    # The system can end the event loop without closing the window.
    bench.closing.end_unasked()
    if not _jobs_have_ended():
        # Python would wait for them, though their results are no longer wanted.
        os._exit(status)
    return status
