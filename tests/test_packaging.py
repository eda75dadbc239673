import sys
import tomllib
from email.utils import parseaddr

import pytest

import build_linux
import dev
import notices
import signing
from betadesk.paths import RESOURCES

SIGNER = "import sys, pathlib; file = pathlib.Path(sys.argv[1]); file.write_text(file.read_text() + file.suffix)"


@pytest.fixture
def program(tmp_path):
    (path := tmp_path / "un installer.tmp").write_text("program")
    return path


def sign_with(monkeypatch, script):
    monkeypatch.setenv("WINDOWS_SIGN_COMMAND", f'"{sys.executable}" -c "{script}" {{file}} secret')


def test_the_signing_command_gets_an_exe_whatever_the_file_is_called(program, monkeypatch):
    sign_with(monkeypatch, SIGNER)
    signing.sign(program)
    assert program.read_text() == "program.exe"


def test_without_a_command_nothing_is_signed(program, monkeypatch):
    monkeypatch.setenv("WINDOWS_SIGN_COMMAND", "")
    signing.sign(program)
    assert program.read_text() == "program"


@pytest.mark.parametrize(("script", "cause"), [("raise SystemExit(3)", "status 3"), ("pass", "unsigned")])
def test_a_command_that_does_not_sign_stops_the_build_and_is_not_repeated(program, monkeypatch, script, cause):
    sign_with(monkeypatch, script)
    with pytest.raises(SystemExit, match=cause) as stop:
        signing.sign(program)
    assert "secret" not in str(stop.value)


def test_a_command_has_to_name_the_file(program, monkeypatch):
    monkeypatch.setenv("WINDOWS_SIGN_COMMAND", "signtool sign")
    with pytest.raises(SystemExit, match="where the name of the file goes"):
        signing.sign(program)


@pytest.mark.parametrize(
    ("given", "address"), [("", "no-address@betadesk.invalid"), ("a@example.org", "a@example.org")]
)
def test_the_debian_maintainer_is_a_name_and_an_address(monkeypatch, given, address):
    monkeypatch.setenv("DEBFULLNAME", "")
    monkeypatch.setenv("DEBEMAIL", given)
    assert parseaddr(build_linux.maintainer()) == ("BetaDesk maintainers", address)


def test_the_set_up_allows_the_pythons_that_the_project_does():
    project = tomllib.loads((dev.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (_, oldest), (_, newest) = dev.PYTHONS
    assert project["requires-python"] == f">=3.{oldest},<3.{newest + 1}"


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 15, 0)])
def test_another_python_is_told_which_to_use(monkeypatch, version):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", version)
        with pytest.raises(SystemExit) as stop:
            dev.main("run")
    assert "Python 3.11 to 3.14" in str(stop.value)


def test_a_crate_or_a_qt_without_a_notice_stops_the_build(tmp_path, monkeypatch):
    (stale := tmp_path / "notice.txt").write_text("Qt 6.1 contains\nCrate: calamine (MIT)\n")
    monkeypatch.setattr(notices, "QT_NOTICE", stale)
    monkeypatch.setattr(notices, "_CRATES_NOTICE", stale)
    with pytest.raises(SystemExit, match=r"the crate pyo3, .*Qt 6\.\d\d") as stop:
        notices.write(tmp_path / "licences", [])
    assert "the crate calamine" not in str(stop.value)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Inside Qt", "HarfBuzz"),
        ("Inside Qt", "PCRE2"),
        ("ICU", "Unicode, Inc."),
        ("Inside lxml and pyreadstat", "libiconv"),
        ("LGPL-2.1", "Version 2.1, February 1999"),
    ],
)
def test_what_the_wheels_hold_without_a_text_has_one_here(name, words):
    assert words in (RESOURCES / "licences" / f"{name}.txt").read_text("utf-8")
