"""Any question can be put from the command line."""

import json
import subprocess
import sys

import pytest
from scipy import stats


def report(tmp_path, *options):
    (tmp_path / "data.csv").write_text("cured\n" + "yes\n" * 15 + "no\n" * 35)
    command = [sys.executable, "-m", "betadesk", "report", tmp_path / "data.csv", "--json", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_a_question_is_asked_with_its_controls_set(tmp_path):
    options = "--ask", "predict", "--set", "trials=10", "--set", "level=0.9", "--prior", "1", "1"
    found = json.loads(report(tmp_path, *options).stdout)
    assert found["estimate"]["posterior"]["interval"][0] == pytest.approx(stats.beta(16, 36).interval(0.9))
    assert found["predict"]["interval"] == list(stats.betabinom(10, 16, 36).interval(0.9))


@pytest.mark.parametrize(("options", "cause"), [(("--ask", "tset"), "test/value"), (("--set", "levle=0.9"), "level")])
def test_a_wrong_name_lists_the_right_ones(tmp_path, options, cause):
    result = report(tmp_path, *options)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
