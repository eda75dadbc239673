"""The licence notices of whatever ends up in the frozen program, found from the files themselves.

What a wheel contains but carries no text for is in resources/licences, and is checked here against what is installed.
"""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from betadesk.paths import RESOURCES

QT_NOTICE = RESOURCES / "licences" / "Inside Qt.txt"
RULE = f"\n\n{'-' * 78}\n\n"
_CRATES_NOTICE = RESOURCES / "licences" / "Inside python-calamine.txt"
_LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
# Their wheels carry no licence file. The resources have Qt's notice.
_NOTICED_IN_THE_RESOURCES = {"betadesk", "pyside6_essentials", "shiboken6"}

Notice = tuple[str, list[Path]]


def write(folder: Path, sources: list[str]) -> list[Path]:
    """`sources` are the files that are bundled."""
    if missing := unnoticed():
        sys.exit(f"Add these to resources/licences: {', '.join(missing)}.")
    bundled = {Path(source) for source in sources if source}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, files in (_python(), *_wheels(bundled), *_debian_packages(bundled), *_conda_packages(bundled)):
        if not files:
            sys.exit(f"No licence text was found for {name}.")
        texts = (path.read_text(encoding="utf-8", errors="replace") for path in files)
        (folder / f"{name}.txt").write_text(RULE.join(texts), encoding="utf-8")
    return sorted(folder.iterdir())


def unnoticed() -> list[str]:
    """What a newer Qt or python-calamine has brought."""
    qt = "Qt " + ".".join(metadata.version("PySide6-Essentials").split(".")[:2])
    bill = metadata.distribution("python-calamine").read_text("sboms/python-calamine.cyclonedx.json")
    if bill is None:
        sys.exit("This python-calamine does not list its crates.")
    crates = {part["name"] for part in json.loads(bill)["components"] if part["scope"] == "required"}
    noticed = re.findall(r"^Crate: (\S+)", _CRATES_NOTICE.read_text(encoding="utf-8"), re.MULTILINE)
    missing = [f"the crate {name}" for name in sorted(crates.difference(noticed))]
    return missing if QT_NOTICE.read_text(encoding="utf-8").startswith(f"{qt} ") else [*missing, qt]


def _python() -> Notice:
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    return f"Python {sys.version.split()[0]}", [path for place in places for path in place.glob("LICENSE*.txt")][:1]


def _wheels(bundled: set[Path]) -> Iterator[Notice]:
    for wheel in metadata.distributions():
        files = [Path(str(file.locate())) for file in wheel.files or ()]
        # PyInstaller's launcher is in the program without being one of its files.
        is_bundled = bundled.intersection(files) or wheel.name == "pyinstaller"
        if is_bundled and wheel.name.lower() not in _NOTICED_IN_THE_RESOURCES:
            licences = [path for path in files if _LICENCE_FILE.search(path.name) and not _is_code(path)]
            yield f"{wheel.name} {wheel.version}", licences


def _is_code(path: Path) -> bool:
    return path.suffix in (".py", ".pyc", ".pyi")


def _debian_packages(bundled: set[Path]) -> Iterator[Notice]:
    # With the folder, since an installed BetaDesk has libraries of the same names.
    in_the_system = (path for path in bundled if re.match(r"(/usr)?/lib/[\w-]+-linux-gnu/lib", path.as_posix()))
    libraries = [f"*/{path.parent.name}/{path.name}" for path in in_the_system]
    if libraries:
        owners = subprocess.check_output(["dpkg-query", "--search", *libraries], text=True).splitlines()
        for package in {line.partition(":")[0] for line in owners}:
            yield package, [Path("/usr/share/doc", package, "copyright")]


def _conda_packages(bundled: set[Path]) -> Iterator[Notice]:
    """For the Windows Python that is used under Wine, whose libraries come as packages of their own."""
    for record in (json.loads(path.read_text()) for path in Path(sys.base_prefix).glob("conda-meta/*.json")):
        if record["name"] != "python" and bundled.intersection(Path(sys.base_prefix, file) for file in record["files"]):
            licences = Path(record["extracted_package_dir"], "info", "licenses").rglob("*")
            yield f"{record['name']} {record['version']}", [path for path in licences if path.is_file()]
