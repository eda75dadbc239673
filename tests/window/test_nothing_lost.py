"""Crashes and shutdowns, with real processes where it matters."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from betadesk.files import study_file
from betadesk.study.study import Study
from tests.desk import name_file, push
from tests.tables import Row, table_of

ROOT = Path(__file__).parents[2]
WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QSettings
from betadesk import app
folder = Path(sys.argv[1])
application = app.make_application()
bench = app.open_window(QSettings(str(folder / "other.ini"), QSettings.Format.IniFormat), folder / "own")
for _ in range(3):
    bench.window.trials_panel.buttons[0].click()
application.exec()
"""
SAVER = """
import sys
from pathlib import Path
from betadesk.controllers.disk import write_whole
print(flush=True)
while True:
    for letter in b"ab":
        write_whole(Path(sys.argv[1]), bytes([letter]) * 5_000_000)
"""
STOPPED = """
import os, signal, sys, time
from PySide6.QtCore import QTimer
from betadesk import app
signal.signal(number := signal.Signals[sys.argv[1]], signal.SIG_DFL)
open_window = app.open_window
def open_and_stop(*where):
    bench = open_window(*where)
    bench.background.begin("a job that never looks up", None).run("Working", lambda: time.sleep(600), print)
    QTimer.singleShot(0, lambda: (bench.window.trials_panel.buttons[0].click(), os.kill(os.getpid(), number)))
    return bench
app.open_window = open_and_stop
app.run(None)
"""


def kept_trials(folder):
    return [study_file.load(copy).counts.trials for copy in folder.glob("**/recovery/*/*.betadesk")]


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_owner_lives(launch, tmp_path, qtbot):
    def copies():
        return list(tmp_path.glob("own/recovery/*/*.betadesk"))

    with subprocess.Popen([sys.executable, "-c", WINDOW, tmp_path], cwd=ROOT) as other:
        try:
            qtbot.waitUntil(lambda: bool(copies()), timeout=30_000)
            assert not launch().window.recovery_banner.isVisible()
        finally:
            other.kill()
    (abandoned,), desk = copies(), launch()
    assert not launch().window.recovery_banner.isVisible()
    desk.click("Recover it")
    qtbot.waitUntil(lambda: not abandoned.exists())
    assert desk.study.counts.trials == 3
    assert desk.window.isWindowModified()
    assert study_file.load(*copies()).counts.trials == 3


def test_saving_removes_the_recovery_copy(desk, tmp_path, qtbot):
    desk.bench.document.mark_saved(desk.study, tmp_path / "study.betadesk")
    desk.enter("7 of 20")
    qtbot.waitUntil(lambda: any(tmp_path.glob("own/recovery/*/*.betadesk")))
    desk.command("Save")
    qtbot.waitUntil(lambda: not any(tmp_path.glob("own/recovery/*/*.betadesk")))


def test_a_kill_in_mid_save_leaves_a_whole_file(tmp_path):
    path = tmp_path / "study.betadesk"
    path.write_bytes(b"a" * 5_000_000)
    with subprocess.Popen([sys.executable, "-c", SAVER, path], cwd=ROOT, stdout=subprocess.PIPE) as saver:
        saver.stdout.readline()
        time.sleep(0.1)
        saver.kill()
    assert path.read_bytes() in (b"a" * 5_000_000, b"b" * 5_000_000)


@pytest.mark.parametrize("lock", [b"", b"\0" * 40, b"4242\nbetadesk\nanother-computer\n1234\n5678\n"], ids=range(3))
def test_a_copy_is_offered_whatever_its_dead_owner_left_in_the_lock(launch, tmp_path, lock):
    (shelf := tmp_path / "own" / "recovery" / "work-old").mkdir(parents=True)
    (shelf / "lock").write_bytes(lock)
    (shelf / "Seeds.betadesk").write_bytes(study_file.encode(Study(table=table_of(Row(7, 20)))))
    desk = launch()
    desk.click("Recover it")
    assert desk.study.counts.trials == 20


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody delete a lock that is held")
def test_a_deleted_recovery_folder_is_made_again_with_its_lock(launch, tmp_path, qtbot):
    desk = launch()
    desk.enter("7 of 20")
    qtbot.waitUntil(lambda: kept_trials(tmp_path) == [20])
    shutil.rmtree(tmp_path / "own")
    qtbot.waitUntil(lambda: kept_trials(tmp_path) == [20])
    assert not desk.banner
    assert not launch().window.recovery_banner.isVisible()


def test_a_study_with_a_name_of_many_bytes_gets_its_copy(desk, tmp_path, qtbot):
    desk.bench.document.reset(Study(), name="種" * 100)
    desk.enter("7 of 20")
    qtbot.waitUntil(lambda: kept_trials(tmp_path) == [20])


class Session:
    """Stands in for QSessionManager, which allows no questions here. Emitting the real one from Python crashes."""

    def __init__(self, may_ask):
        self.may_ask, self.is_cancelled = may_ask, False

    def allowsInteraction(self):
        return self.may_ask

    def cancel(self):
        self.is_cancelled = True

    def release(self):
        pass


def test_a_logout_that_allows_no_question_has_the_copy_written_at_once(desk, tmp_path):
    desk.click_cell(0, 1)
    desk.press("7 of 20")
    desk.bench.closing.end_session(Session(may_ask=False))
    assert kept_trials(tmp_path) == [20]


@pytest.mark.parametrize(("button", "kept", "saved"), [("Cancel", [20], 0), ("Discard", [], 0), ("Save", [], 20)])
def test_a_logout_asks_and_is_settled_before_it_goes_on(desk, tmp_path, button, kept, saved):
    def log_out():
        desk.bench.closing.end_session(session)
        found.extend((kept_trials(tmp_path), study_file.load(path).counts.trials))

    session, found, path = Session(may_ask=True), [], tmp_path / "study.betadesk"
    desk.command("Save As", name_file(path))
    desk.enter("7 of 20")
    desk.answering(log_out, push(button))
    assert found == [kept, saved]
    assert session.is_cancelled == (button == "Cancel")
    desk.answering(desk.window.close, *([push("Discard")] if session.is_cancelled else []))
    assert desk.window.isHidden()


@pytest.mark.parametrize("button", ["Cancel", "Discard"])
def test_the_quit_event_asks_and_the_system_gets_the_answer(desk, tmp_path, button):
    def quit_as_macos_does():
        # Qt closes every window for this event, and refuses it if one stays.
        QApplication.closeAllWindows()
        stayed.append(desk.window.isVisible())

    stayed = []
    desk.enter("7 of 20")
    desk.answering(quit_as_macos_does, push(button))
    assert stayed == [button == "Cancel"]
    desk.qtbot.waitUntil(lambda: kept_trials(tmp_path) == ([20] if button == "Cancel" else []), timeout=1000)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the program's own folder as Linux does")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_to_stop_leaves_a_copy_of_the_very_last_change(tmp_path, name):
    folders = {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", STOPPED, name]
    ended = subprocess.run(command, cwd=ROOT, env=os.environ | folders, timeout=60, check=False)
    assert ended.returncode == -signal.Signals[name]
    assert kept_trials(tmp_path) == [1]
