"""With real processes, really killed."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from betadesk.files import study_file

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


@pytest.mark.skipif(os.name == "nt", reason="uses a limit on the size of files")
def test_a_full_disk_leaves_the_old_file_whole_and_the_work_open(desk, tmp_path):
    import resource

    path = tmp_path / "study.betadesk"
    desk.bench.document.mark_saved(desk.study, path)
    desk.command("Save")
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    desk.enter("7 of 20")
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        desk.command("Save")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "could not be saved" in desk.banner
    assert path.read_bytes() == old
    assert desk.window.isWindowModified()
