"""What the builds for all systems share."""

import shutil
import sys
from pathlib import Path

from dev import ROOT

BUILD, DIST = ROOT / "build", ROOT / "dist"
SPEC = ROOT / "packaging" / "betadesk.spec"
_MEBIBYTE = 2**20


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def freezing(system: str) -> list[str | Path]:
    """Arguments for Python that put the program in build/SYSTEM/BetaDesk."""
    folders: list[str | Path] = ["--distpath", fresh(BUILD / system), "--workpath", BUILD / f"{system}-work"]
    return ["-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=ERROR", *folders, SPEC]


def announce(package: Path, most_mebibytes: float = float("inf")) -> None:
    size = package.stat().st_size / _MEBIBYTE
    print(f"{package.relative_to(ROOT)}: {size:.1f} MiB")
    if size > most_mebibytes:
        sys.exit(f"That is over its limit of {most_mebibytes} MiB.")
