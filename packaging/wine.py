"""A Windows Python under Wine, for building the Windows packages on Debian."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from dev import PROGRAMS, need_debian_packages, run
from steps import BUILD, fresh

_HOME = BUILD / "wine"
_PYTHON, _ICU, _SHIMS = _HOME / "python", _HOME / "icu", _HOME / "shims"
_WINE, _SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver"
_ICU_VERSION = 78


def run_python(*arguments: str | Path) -> None:
    search_path = ";".join(map(_as_windows, (_PYTHON, _PYTHON / "Library" / "bin")))
    _wine(_prefix("build"), _PYTHON / "python.exe", *arguments, WINEPATH=search_path)


def run_clean(*command: str | Path) -> None:
    """In a new prefix that has no Python to fall back on."""
    _wine(_prefix("clean"), *command)


def check_nothing_leaked(program: Path) -> None:
    """The shims and Wine's own libraries would break the program on Windows."""
    shims = {path.name for path in _SHIMS.glob("*.dll")}
    for library in program.rglob("*.dll"):
        if library.name.lower() in shims or b"Wine builtin DLL" in library.read_bytes()[:200]:
            sys.exit(f"{library} is only for Wine, and must not be shipped.")


def _as_windows(argument: str | Path) -> str:
    return "Z:" + str(argument).replace("/", "\\") if isinstance(argument, Path) else argument


def _wine(prefix: Path, *command: str | Path, **variables: str) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {
        "WINEPREFIX": str(prefix),
        "WINEARCH": "win64",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d",
        "LC_ALL": "C.UTF-8",
    }
    # The screen has to outlast Wine's server. Python under Wine starts only if its standard streams are pipes.
    script = f'{_WINE} "$@"; status=$?; {_SERVER} -w; exit $status'
    wrapped = ["xvfb-run", "--auto-servernum", "sh", "-c", script, "sh", *map(_as_windows, command)]
    done = subprocess.run(
        wrapped, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment | variables, check=False
    )
    print(done.stdout.decode(errors="replace"), end="")
    if done.returncode:
        sys.exit(done.returncode)


def _prefix(name: str) -> Path:
    _prepare()
    prefix = fresh(_HOME / f"prefix-{name}")
    _wine(prefix, "winecfg", "-v", "win10")
    # numpy 2 aborts on Wine's own C library.
    _wine(prefix, "reg", "add", r"HKCU\Software\Wine\DllOverrides", "/v", "ucrtbase", "/d", "native,builtin", "/f")
    for library in _SHIMS.glob("*.dll"):
        shutil.copy(library, prefix / "drive_c/windows/system32")
    return prefix


@cache
def _prepare() -> None:
    need_debian_packages(["wine", "wine64", "binutils", "xvfb", "xauth"])
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba first: it fetches the Windows Python from conda-forge.")
    # Python 3.12 aborts under Wine 8 when scipy is imported.
    for folder, package in ((_PYTHON, "python=3.11"), (_ICU, f"icu={_ICU_VERSION}")):
        if not (folder / "conda-meta").exists():
            source = "--platform", "win-64", "--override-channels", "--channel", "conda-forge"
            run(
                "micromamba",
                "create",
                "--quiet",
                "--yes",
                "--root-prefix",
                _HOME / "mamba",
                "--prefix",
                folder,
                *source,
                package,
            )

    locked, wheels = _HOME / "requirements.txt", _PYTHON / "Lib" / "site-packages"
    run(PROGRAMS / "uv", "export", "--quiet", "--locked", "--no-dev", "--no-emit-project", "--output-file", locked)
    platform = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11", "--only-binary", ":all:"
    run(
        PROGRAMS / "uv",
        "pip",
        "install",
        "--quiet",
        *platform,
        "--link-mode",
        "copy",
        "--target",
        fresh(wheels),
        "-r",
        locked,
    )
    _make_shims(wheels / "PySide6" / "Qt6Core.dll")


def _make_shims(qt: Path) -> None:
    """Libraries that Windows has and Wine 8 lacks."""
    fresh(_SHIMS)
    imports = subprocess.check_output(["objdump", "-p", qt], text=True).partition("DLL Name: icuuc.dll")[2]
    names = re.findall(r"^\s+\w+\s+\d+\s+(\w+)$", imports.partition("DLL Name")[0], re.MULTILINE)
    _forwarding_library("icuuc", {name: f"icuuc{_ICU_VERSION}.{name}_{_ICU_VERSION}" for name in names})
    # The reader of workbooks takes its random numbers from here.
    _forwarding_library("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    numbered = (_ICU / "Library" / "bin" / f"icu{part}{_ICU_VERSION}.dll" for part in ("uc", "dt"))
    for library in (*numbered, _PYTHON / "ucrtbase.dll"):
        shutil.copy(library, _SHIMS)


def _forwarding_library(name: str, targets: dict[str, str]) -> None:
    forwards = "".join(f"{function} = {target}\n" for function, target in targets.items())
    (definition := _SHIMS / f"{name}.def").write_text(f"LIBRARY {name}.dll\nEXPORTS\n{forwards}")
    run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", _SHIMS / f"{name}.dll", definition)
