"""Slow saves, reports and exports. A gate holds the work for as long as a test needs."""

import threading
import weakref

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from betadesk.controllers import study_files
from betadesk.core import progress
from betadesk.files import study_file
from betadesk.refusal import Refusal
from betadesk.reports import content
from tests.desk import CTRL, Key, name_file, push


@pytest.fixture
def gate():
    yield (event := threading.Event())
    event.set()


@pytest.fixture
def saved(desk, tmp_path):
    desk.enter("7 of 20")
    desk.command("Save As", name_file(tmp_path / "study"))
    return tmp_path / "study.betadesk"


@pytest.fixture
def reporting(desk, saved, gate, tmp_path, monkeypatch):
    """A window in the middle of a report that would replace an older one."""

    def slowly(*arguments):
        progress.tell(0.25)
        gate.wait(60)
        return blocks(*arguments)

    blocks = content.blocks
    monkeypatch.setattr(content, "blocks", slowly)
    monkeypatch.setattr(desk, "settle", QApplication.processEvents)
    desk.command("Save a Report", name_file(tmp_path / "report.html"))
    (tmp_path / "report.html").write_text("old")
    desk.qtbot.waitUntil(desk.window.export_banner.isVisible)
    return desk


def test_saving_and_other_exports_do_not_wait_for_a_report(reporting, saved, gate, tmp_path, qtbot):
    reporting.click("Add a success")
    reporting.press(Key.Key_S, modifier=CTRL)
    reporting.command("New")
    assert (study_file.load(saved).counts.trials, reporting.study.counts.trials) == (21, 0)
    reporting.command("Export Trials", name_file(tmp_path / "trials.csv"))
    qtbot.waitUntil((tmp_path / "trials.csv").exists)
    gate.set()
    qtbot.waitUntil(lambda: reporting.banner == "Saved “report.html”.", timeout=30_000)
    assert "7 of 20" in (tmp_path / "report.html").read_text("utf-8")
    assert not reporting.window.export_banner.isVisible()


def test_cancelling_a_report_leaves_the_older_file(reporting, gate, tmp_path, qtbot):
    assert reporting.window.export_banner.label.text() == "Working out the report… 25%"
    reporting.click("Cancel")
    assert (reporting.bench.is_busy, reporting.window.export_banner.isVisible()) == (False, False)
    gate.set()
    qtbot.wait(300)
    assert ((tmp_path / "report.html").read_text(), reporting.banner) == ("old", "")


def test_a_later_export_to_the_same_file_wins(reporting, gate, tmp_path, qtbot):
    reporting.click("Add a success")
    reporting.bench.reporter.write(tmp_path / "report.html")
    assert len(reporting.bench.background.unfinished()) == 1
    gate.set()
    qtbot.waitUntil(lambda: not reporting.bench.is_busy, timeout=30_000)
    assert "8 of 21" in (tmp_path / "report.html").read_text("utf-8")


def test_quitting_asks_about_a_report_and_does_not_wait_for_it(reporting):
    reporting.command("Quit", push("No"))
    assert reporting.bench.is_busy
    reporting.command("Quit", push("Yes"))
    assert reporting.window.isHidden()


@pytest.fixture
def slow_disk(desk, gate, monkeypatch):
    """Its `fault` is raised by the next write."""

    def write(path, data):
        gate.wait(60)
        if write.fault:
            raise write.fault
        write_whole(path, data)

    write.fault, write_whole = None, study_files.write_whole
    monkeypatch.setattr(study_files, "write_whole", write)
    monkeypatch.setattr(desk, "settle", QApplication.processEvents)
    return write


def test_a_save_holds_the_study_as_it_was_though_it_is_then_changed_and_discarded(desk, saved, slow_disk, gate):
    for _ in range(2):
        desk.click("Add a success")
        desk.press(Key.Key_S, modifier=CTRL)
    desk.click("Add a success")
    QTimer.singleShot(50, gate.set)
    desk.command("New", push("Discard"))
    assert (study_file.load(saved).counts.trials, desk.study.counts.trials) == (22, 0)


def test_a_study_is_not_left_on_the_strength_of_a_save_that_then_fails(desk, saved, slow_disk, gate):
    slow_disk.fault = Refusal("The drive has gone.")
    desk.click("Add a success")
    desk.press(Key.Key_S, modifier=CTRL)
    QTimer.singleShot(50, gate.set)
    desk.command("New", push("Cancel"))
    assert (desk.banner, desk.study.counts.trials) == ("The drive has gone.", 21)


def test_save_follows_a_save_as_that_is_still_under_way(desk, saved, slow_disk, gate, qtbot):
    desk.command("Save As", name_file(other := saved.with_stem("other")))
    desk.click("Add a success")
    desk.press(Key.Key_S, modifier=CTRL)
    gate.set()
    qtbot.waitUntil(lambda: not desk.bench.is_busy)
    assert [study_file.load(path).counts.trials for path in (saved, other)] == [20, 21]


def test_a_closed_study_leaves_the_memory(desk, tmp_path):
    rows = (f"{row},Site {row % 4},{'yes' if row % 3 else 'no'}" for row in range(60))
    (path := tmp_path / "trials.csv").write_text("\n".join(["id,group,outcome", *rows]))
    desk.open(path)
    for key in ("groups/pooled", "sequence/path", "sequence/models"):
        desk.show(key)
    table = weakref.ref(desk.study.table)
    assert len(table()) == 60
    desk.command("New")
    assert table() is None
