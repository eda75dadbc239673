"""The command line with pipes, full disks and names that are not UTF-8."""

import json
import os
import subprocess
import sys

import pytest

from betadesk.examples import all_examples

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's names and devices")
STUDY = all_examples()[1].path


def report(*arguments, stdout=subprocess.PIPE):
    command = [sys.executable, "-m", "betadesk", "report", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", timeout=120, check=False)


@pytest.mark.parametrize("option", ["--json", "--help"])
def test_a_reader_that_has_gone_ends_it_quietly(option):
    reading, writing = os.pipe()
    os.close(reading)
    run = report(STUDY, option, stdout=writing)
    os.close(writing)
    assert run.stderr == ""


def test_results_that_fill_the_disk_are_a_failure_with_its_cause():
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        run = report(STUDY, stdout=full)
    assert run.returncode == 1
    assert run.stderr == "betadesk: The results could not be written: No space left on device.\n"


def test_names_that_are_not_utf_8_are_read_written_and_reported(tmp_path):
    study, page = (tmp_path / os.fsdecode(b"caf\xe9" + suffix) for suffix in (b".betadesk", b".html"))
    missing = report(study)
    assert (missing.returncode, missing.stderr.count("\n")) == (1, 1)
    study.write_bytes(STUDY.read_bytes())
    assert "caf\ufffd.betadesk" in json.loads(report(study, "--json").stdout)["read"]
    assert report(study, "--output", page).returncode == 0
    assert set(tmp_path.iterdir()) == {study, page}
