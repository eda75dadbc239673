"""Set up this checkout if need be, then start the program or run its checks. Needs only Python 3.11 to 3.14.

python packaging/dev.py run [FILE]    start BetaDesk
python packaging/dev.py test [...]    run the tests; further arguments go to pytest
python packaging/dev.py lint          run ruff, mypy and import-linter
python packaging/dev.py build [...]   build the packages; see build.py
python packaging/dev.py benchmark     print the timings
python packaging/dev.py screenshots   remake the manual's pictures
"""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

PYTHONS = (3, 11), (3, 14)
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")

QT_DEBIAN_PACKAGES = """
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4
    libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0
    libxcb-xkb1 libxkbcommon-x11-0 libxkbcommon0
"""

TASKS = {
    "run": [["python", "-m", "betadesk"]],
    "test": [["pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "build": [["python", "packaging/build.py"]],
    "benchmark": [["python", "-m", "tests.benchmarks"]],
    "screenshots": [["python", "packaging/screenshots.py"]],
}


def run(*command: str | Path, folder: Path | None = ROOT) -> None:
    if status := subprocess.call(command, cwd=folder):
        sys.exit(status)


def need_debian_packages(names: list[str]) -> None:
    """Install what is missing as root, and otherwise say how. Other systems are left alone."""
    if not shutil.which("apt-get"):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.check_output(query, text=True).replace(",", " ").splitlines()
    present = {word for line in lines if line.startswith("installed ") for word in line.split()}
    if not (missing := [name for name in names if name not in present]):
        return
    if os.geteuid():
        sys.exit(f"Run this first:\n\n    sudo apt-get update && sudo apt-get install {' '.join(missing)}\n")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *missing)


def set_up() -> None:
    # Debian's own Python comes without the part of venv that installs pip.
    can_make_venv = importlib.util.find_spec("ensurepip")
    need_debian_packages(QT_DEBIAN_PACKAGES.split() + ([] if can_make_venv else ["python3-venv"]))
    is_new = not shutil.which("uv", path=PROGRAMS)
    if is_new:
        # Without tomllib, since an older Python has to get as far as being told that it is too old.
        (version,) = re.findall(r'name = "uv"\nversion = "(.+)"', (ROOT / "uv.lock").read_text(encoding="utf-8"))
        run(sys.executable, "-m", "venv", VENV)
        run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", f"uv=={version}")
    os.environ["VIRTUAL_ENV"] = os.environ["UV_PROJECT_ENVIRONMENT"] = str(VENV)
    run(PROGRAMS / "uv", "sync", "--locked", "--quiet", *(["--compile-bytecode"] if is_new else []))


def main(task: str = "", *arguments: str) -> None:
    if task not in TASKS:
        sys.exit(__doc__)
    if not PYTHONS[0] <= sys.version_info[:2] <= PYTHONS[1]:
        oldest, newest = (f"{major}.{minor}" for major, minor in PYTHONS)
        sys.exit(f"BetaDesk needs Python {oldest} to {newest}, and this is {sys.version.split()[0]}.")
    set_up()
    for program, *fixed in TASKS[task]:
        run(PROGRAMS / program, *fixed, *arguments, folder=None if task == "run" else ROOT)


if __name__ == "__main__":
    main(*sys.argv[1:])
