import os
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDockWidget

from betadesk.files import study_file
from tests.desk import CTRL, LEFT, Column, Key, name_file, push
from tests.tables import listed


@pytest.fixture
def saved(desk, tmp_path):
    desk.enter("7 of 20")
    desk.command("Save As", name_file(tmp_path / "seeds é"))
    return tmp_path / "seeds é.betadesk"


def test_a_saved_study_opens_whole_on_its_tab(desk, saved):
    desk.choose("Describe it by", "Mean and spread")
    desk.click("Use this prior")
    desk.turn_to("Is it above a value?")
    assert desk.window.isWindowModified()
    desk.command("Save")
    assert not desk.window.isWindowModified()
    answer = desk.answer
    desk.command("New")
    assert desk.study.counts.trials == 0
    desk.open(saved)
    assert (desk.answer, desk.window.windowTitle()) == (answer, "seeds é[*] — BetaDesk")
    assert desk.find("Describe it by").currentText() == "Mean and spread"


def test_undoing_back_to_the_saved_study_clears_the_mark(desk, saved):
    desk.click("Add a success")
    desk.undo()
    assert not desk.window.isWindowModified()


def test_text_that_is_still_being_typed_is_saved_too(desk, saved):
    desk.click_cell(0, Column.NOTE)
    desk.press("tray one")
    desk.press(Key.Key_S, modifier=CTRL)
    assert listed(study_file.load(saved).table)[0].note == "tray one"


def test_closing_asks_first(desk, saved, qtbot):
    desk.click("Add a success")
    desk.answering(desk.window.close, push("Cancel"))
    assert desk.window.isVisible()
    desk.answering(desk.window.close, push("Save"))
    qtbot.waitUntil(desk.window.isHidden)
    assert study_file.load(saved).counts.trials == 21


def test_reopening_the_open_file_after_saving_gives_what_was_just_saved(desk, saved):
    desk.click("Add a success")
    desk.open(saved, push("Save"))
    assert desk.study.counts.trials == 21


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(lambda text: text[:-40], "damaged"), (lambda text: text.replace('"version":2', '"version":99'), "newer")],
)
def test_a_damaged_or_newer_study_changes_nothing(desk, saved, spoil, words):
    bad = saved.with_name("bad.betadesk")
    bad.write_text(spoil(saved.read_text()))
    desk.click("Add a success")
    before = desk.study
    desk.open(bad)
    assert words in desk.banner
    assert desk.study is before


def test_saving_over_a_file_that_changed_on_disk_asks_first(desk, saved):
    saved.write_text("someone else's")
    desk.command("Save", push("Cancel"))
    assert saved.read_text() == "someone else's"
    desk.command("Save", push("Save"))
    assert study_file.load(saved).counts.trials == 20


def test_a_save_that_fails_keeps_the_work_open(desk, tmp_path):
    folder = tmp_path / "stick"
    folder.mkdir()
    desk.enter("7 of 20")
    desk.command("Save As", name_file(folder / "study"))
    desk.click("Add a success")
    os.renames(folder, tmp_path / "pulled out")
    desk.answering(desk.window.close, push("Save"))
    assert "could not be saved" in desk.banner
    assert desk.window.isVisible()
    assert desk.window.isWindowModified()


def test_recent_files_and_the_layout_outlast_the_window(desk, saved, launch):
    desk.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, desk.window.docks[0])
    desk.window.close()
    later = launch()
    trials = later.window.findChild(QDockWidget, "Trials")
    assert later.window.dockWidgetArea(trials) == Qt.DockWidgetArea.LeftDockWidgetArea
    later.command("Reset the Layout")
    assert later.window.dockWidgetArea(trials) == Qt.DockWidgetArea.RightDockWidgetArea
    later.bench.recent.aboutToShow.emit()
    later.command("1  seeds é")
    assert later.study.counts.trials == 20


def test_an_unexpected_error_is_shown_and_logged_and_the_work_survives(desk, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", desk.bench.report_error)
    with monkeypatch.context() as patch:
        patch.setattr("betadesk.questions.common.densities.rate_axis", lambda *_: 1 / 0)
        desk.click("Add a success")
    assert "Something went wrong" in desk.banner
    assert "ZeroDivisionError" in (tmp_path / "own" / "errors.log").read_text()
    desk.command("Save")
    assert study_file.load(saved).counts.trials == 21


def test_an_unexpected_error_in_the_last_save_keeps_the_window_open(desk, saved, monkeypatch):
    desk.click("Add a success")
    monkeypatch.setattr(sys, "excepthook", desk.bench.report_error)
    monkeypatch.setattr("betadesk.controllers.study_files.write_whole", lambda *_: 1 / 0)
    desk.command("Quit", push("Save"))
    assert "Something went wrong" in desk.banner
    assert desk.window.isVisible()


@pytest.mark.skipif(os.name == "nt", reason="uses POSIX links and permissions")
def test_saving_keeps_a_link_and_the_permissions(desk, saved):
    saved.chmod(0o640)
    (link := saved.with_stem("link")).symlink_to(saved)
    desk.open(link)
    desk.click("Add a success")
    desk.command("Save")
    assert (link.is_symlink(), saved.stat().st_mode & 0o777, study_file.load(saved).counts.trials) == (True, 0o640, 21)


@pytest.fixture
def latin(saved):
    """A study whose name and folder are not UTF-8."""
    if sys.platform != "linux":
        pytest.skip("other systems allow no such names")
    (folder := saved.parent / os.fsdecode(b"\xe9t\xe9\n%41")).mkdir()
    return saved.rename(folder / os.fsdecode(b"caf\xe9.betadesk"))


def test_a_name_that_is_not_utf_8_is_shown_saved_and_remembered(desk, latin, launch):
    desk.bench.open(latin)
    desk.click("Add a success")
    desk.press(Key.Key_S, modifier=CTRL)
    assert desk.window.windowTitle() == "caf\ufffd[*] — BetaDesk"
    assert list(latin.parent.iterdir()) == [latin]
    desk.window.close()
    later = launch()
    later.bench.recent.aboutToShow.emit()
    later.command("1  caf\ufffd.betadesk")
    assert later.study.counts.trials == 21
    later.command("Save a Report", name_file(report := latin.parents[1] / "report.html"))
    assert "<h1>caf\ufffd</h1>" in report.read_text("utf-8")


def test_such_a_name_as_qt_gives_it_means_the_file_that_is_there(desk, latin):
    marked = str(latin).replace("\udce9", "\ufffd")
    desk.click("Add a success")
    desk.command("Save As", name_file(marked), push("Yes"))
    assert (list(latin.parent.iterdir()), study_file.load(latin).counts.trials) == ([latin], 21)


def test_such_a_file_can_be_dropped(desk, latin):
    content = QMimeData()
    content.setUrls([QUrl.fromEncoded(latin.as_uri().encode())])
    drop = QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier)
    desk.window.dropEvent(drop)
    desk.settle()
    assert desk.bench.document.path == latin
