import json
import os
import subprocess
import sys

import pytest

from betadesk.files import study_file
from betadesk.files.importing import Mapping, open_source, read_trials
from betadesk.study.study import Study


@pytest.fixture
def betadesk(tmp_path):
    def run(*arguments):
        environment = os.environ | {
            "XDG_CONFIG_HOME": str(tmp_path / "config"),
            "XDG_DATA_HOME": str(tmp_path / "data"),
        }
        command = [sys.executable, "-m", "betadesk", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, env=environment, check=False)

    return run


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data.csv").write_text("site;cured\n" + "A;yes\n" * 15 + "B;no\n" * 35 + "B;NA\n")
    return tmp_path / "data.csv"


def test_json_has_the_counts_the_groups_and_the_estimate(betadesk, data):
    report = json.loads(betadesk("report", data, "--json", "--group", "site").stdout)
    assert (report["successes"], report["trials"], report["missing"]) == (15, 50, 1)
    assert report["groups"]["B"] == {"successes": 0, "trials": 35}
    assert report["estimate"]["posterior"]["mean"] == pytest.approx(15.5 / 51)
    assert report["estimate"]["posterior"]["interval"][0] == pytest.approx([0.187, 0.436], abs=5e-4)


def test_text_is_the_default_and_a_prior_can_be_given(betadesk, data):
    assert "(mean)\t—\t0.300\t0.300" in betadesk("report", data, "--prior", "0", "0").stdout


def test_a_report_is_saved_without_a_screen(betadesk, data, tmp_path):
    assert betadesk("report", data, "--output", tmp_path / "report.pdf").returncode == 0
    assert b"/Subtype /Image" in (tmp_path / "report.pdf").read_bytes()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--outcome", "nope"], "no column “nope”"),
        (["--prior", "-1", "2"], "cannot be negative"),
        (["--output", "a.txt"], ".docx"),
    ],
)
def test_a_refusal_names_its_cause(betadesk, data, options, cause):
    run = betadesk("report", data, *options)
    assert (run.returncode, run.stdout) == (1, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


def test_the_self_test_passes_and_leaves_no_settings(betadesk, tmp_path):
    run = betadesk("--self-test")
    assert run.returncode == 0, run.stderr
    assert not [path for path in tmp_path.rglob("*") if "BetaDesk" in str(path.relative_to(tmp_path))]


def test_starting_loads_no_slow_library():
    code = "import sys, betadesk.app; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {
        "scipy.stats",
        "scipy.optimize",
        "docx",
        "chardet",
        "xlsxwriter",
        "pyreadstat",
        "PySide6.QtNetwork",
        "betadesk.files.importing",
        "betadesk.core.planning",
    }


def test_roles_and_filters_are_given_for_a_file_and_for_a_study(betadesk, tmp_path):
    rows = [f"{who},{n},trial,{int(n <= who)}" for who in range(1, 7) for n in range(1, 5)] + ["1,0,welcome,space"]
    (path := tmp_path / "task.csv").write_text("\n".join(["participant,item,screen,correct", *rows]))
    options = "--json", "--outcome", "correct", "--only"
    report = json.loads(betadesk("report", path, *options, "screen=trial", "--only", "item=2..3").stdout)
    assert (report["successes"], report["trials"], report["estimate"]["model"]) == (9, 12, "varying rates")
    assert "“space”" in betadesk("report", path, *options, "participant=1").stderr

    imported = read_trials(open_source(path), Mapping(outcome="correct", missing=("space",)))
    (saved := tmp_path / "a.betadesk").write_bytes(study_file.encode(Study(table=imported.table, roles=imported.roles)))
    report = json.loads(betadesk("report", saved, "--json", "--unit", "", "--only", "Item=1").stdout)
    assert (report["trials"], report["estimate"]["model"] == "varying rates") == (6, False)
    assert "no column “lab”" in betadesk("report", saved, "--within", "lab").stderr
