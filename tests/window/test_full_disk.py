import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.desk import name_file, push

ROOT = Path(__file__).parents[2]
CRAMPED = """
import resource, sys
from betadesk.files.trial_writers import *
from tests.tables import Row, table_of
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
try:
    as_xlsx(Study(table=table_of(*[Row(1, 2)] * int(sys.argv[1]))))
except Refusal as refusal:
    print(refusal)
"""


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("Save As", "out.betadesk"),
        ("Export Trials", "out.csv"),
        ("Save the Figure", "out.svg"),
        ("Save a Report", "out.pdf"),
        ("Save a Report", "out.docx"),
    ],
)
def test_a_full_disk_is_named_and_leaves_the_old_file_whole(desk, tmp_path, monkeypatch, command, name):
    def fill_up(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (folder := tmp_path / "stick").mkdir()
    (folder / name).write_text("old")
    desk.enter("7 of 20")
    desk.bench.recovery.keep_now()
    monkeypatch.setattr(desk.bench.recovery, "keep", lambda: None)
    monkeypatch.setattr(os, "fsync", fill_up)
    desk.command(command, *([push()] if "Figure" in command else []), replacing(folder / name))
    assert f"“{name}” could not be saved: the disk is full" in desk.banner
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [(name, "old")]
    assert desk.window.isWindowModified()


def replacing(path):
    def reply(dialog):
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        name_file(path)(dialog)

    return reply


@pytest.mark.skipif(os.name == "nt", reason="uses a limit on the size of files")
def test_a_write_that_stops_halfway_leaves_the_old_file_whole_and_the_work_open(desk, tmp_path):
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
    assert "could not be saved: File too large" in desk.banner
    assert path.read_bytes() == old
    assert desk.window.isWindowModified()


@pytest.mark.skipif(os.name == "nt", reason="uses a limit on the size of files")
@pytest.mark.parametrize("rows", [1, 5000])
def test_a_workbook_with_no_room_for_its_temporary_files_is_refused_and_leaves_none(tmp_path, rows):
    command = [sys.executable, "-c", CRAMPED, str(rows)]
    said = subprocess.check_output(
        command, cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}, stderr=subprocess.STDOUT
    )
    assert said.startswith(b"The workbook could not be saved: the disk")
    assert b"Error" not in said
    assert not list(tmp_path.iterdir())
