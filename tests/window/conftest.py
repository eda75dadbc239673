import sys

import pytest
from PySide6 import QtPrintSupport
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication, QDialog

from betadesk import app
from betadesk.study.study import Study
from tests.desk import Desk


class PlainPrintDialog(QDialog):
    def __init__(self, printer, parent):
        super().__init__(parent)
        self.printer = lambda: printer


@pytest.fixture(autouse=True)
def answerable_print_dialog(monkeypatch):
    """On Windows and macOS the dialog is the system's own, which would wait for a person."""
    if sys.platform != "linux":
        monkeypatch.setattr(QtPrintSupport, "QPrintDialog", PlainPrintDialog)


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens a window. Those of one test share their settings, like launches on one computer."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    app.make_application()
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path / "qt"))
    desks = []

    def open_one():
        settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
        desk = Desk(app.open_window(settings, tmp_path / "own"), qtbot)
        desk.window.resize(1280, 720)
        desk.window.reset_widths()
        desk.activate()
        desks.append(desk)
        return desk

    yield open_one
    for desk in desks:
        if desk.window.isVisible():
            desk.settle()
            desk.bench.document.reset(Study())
            desk.window.close()
        desk.window.deleteLater()
    QApplication.clipboard().clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def desk(launch):
    return launch()
