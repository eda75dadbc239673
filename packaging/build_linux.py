"""A .deb and a portable .tar.xz."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import icons
from betadesk import __version__
from dev import ROOT, need_debian_packages, run
from steps import BUILD, DIST, announce, freezing, fresh

_MOST_MEBIBYTES = 75
_OLDEST_GLIBC, _GLIBC_MINOR = 35, r"GLIBC_2\.(\d+)"
_TEMPLATES = ROOT / "packaging" / "linux"


def tested_program() -> Path:
    # Debian's own Python comes without the shared library that the frozen program runs on.
    library = [f"libpython{sys.version_info.major}.{sys.version_info.minor}"] if sys.base_prefix == "/usr" else []
    need_debian_packages(["binutils", *library])
    run(sys.executable, *freezing("linux"))
    program = BUILD / "linux" / "BetaDesk"
    run(
        "env",
        "QT_QPA_PLATFORM=offscreen",
        "QT_LOGGING_RULES=default.warning=false",
        program / "betadesk",
        "--self-test",
    )
    return program


def packages() -> None:
    need_debian_packages(["xz-utils"])
    program = tested_program()
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    archive = DIST / f"BetaDesk-{__version__}-linux-{architecture}.tar.xz"
    run(
        "tar",
        "--create",
        "--use-compress-program=xz -T0",
        "--owner=0",
        "--group=0",
        "-f",
        archive,
        "-C",
        program.parent,
        program.name,
    )
    announce(archive, _MOST_MEBIBYTES)
    announce(_deb(program, architecture), _MOST_MEBIBYTES)


def maintainer() -> str:
    """Debian requires an address. Unless the builder gives one, it is in the domain reserved for having none."""
    name, address = os.environ.get("DEBFULLNAME"), os.environ.get("DEBEMAIL")
    return f"{name or 'BetaDesk maintainers'} <{address or 'no-address@betadesk.invalid'}>"


def _glibc(program: Path) -> str:
    """The version that the program needs, which is higher when it is built on a newer system."""
    binaries = [program / "betadesk", *(path for path in program.rglob("*.so*") if path.is_file())]
    needs = subprocess.check_output(["objdump", "--private-headers", *binaries], text=True)
    return f"2.{max(_OLDEST_GLIBC, *map(int, re.findall(_GLIBC_MINOR, needs)))}"


def _deb(program: Path, architecture: str) -> Path:
    root = fresh(BUILD / "deb")
    shutil.copytree(program, root / "opt/betadesk", symlinks=True)
    kilobytes = sum(path.lstat().st_size for path in program.rglob("*")) // 1024
    fields = {"maintainer": maintainer(), "architecture": architecture, "size": kilobytes, "glibc": _glibc(program)}
    control = (_TEMPLATES / "control").read_text().format(version=__version__, **fields)
    files = {
        "DEBIAN/control": control.encode(),
        "usr/share/applications/betadesk.desktop": (_TEMPLATES / "betadesk.desktop").read_bytes(),
        "usr/share/mime/packages/betadesk.xml": (_TEMPLATES / "betadesk.xml").read_bytes(),
        "usr/share/icons/hicolor/scalable/apps/betadesk.svg": icons.DRAWING.read_bytes(),
        "usr/share/icons/hicolor/128x128/apps/betadesk.png": icons.picture(128),
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/betadesk").symlink_to("/opt/betadesk/betadesk")
    run("chmod", "-R", "u=rwX,go=rX", root)
    package = DIST / f"betadesk_{__version__}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, package)
    return package
