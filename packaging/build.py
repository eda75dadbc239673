"""Builds into dist/. Every build ends with the self-test of what it made.

python packaging/dev.py build            the packages for this system
python packaging/dev.py build windows    the Windows packages, on Windows or on Debian through Wine
python packaging/dev.py build program    only the Linux program's folder, which is quicker
"""

import os
import sys

import build_linux
import build_macos
import build_windows
import icons
from steps import BUILD, DIST

TARGETS = {
    "linux": build_linux.packages,
    "program": build_linux.tested_program,
    "windows": build_windows.packages,
    "macos": build_macos.packages,
}


def main(target: str = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]) -> None:
    if target not in TARGETS:
        sys.exit(__doc__)
    if sys.version_info[:2] != (3, 11) and target != "program":
        sys.exit("Build the packages with Python 3.11, the version that they are tested with.")
    os.environ.pop("QT_QPA_PLATFORM", None)
    DIST.mkdir(exist_ok=True)
    icons.write(BUILD / "icons")
    TARGETS[target]()


if __name__ == "__main__":
    main(*sys.argv[1:])
