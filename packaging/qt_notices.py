"""Rewrites the notice for the code of others inside Qt, which PySide's wheels do not carry.

python packaging/qt_notices.py QTBASE    where QTBASE is the unpacked source of the pinned Qt's qtbase
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from notices import QT_NOTICE, RULE

_SHIPPED_MODULES = {"qtcore", "qtgui", "qtdbus", "qtwaylandcompositor"}
_OTHER_PLATFORMS = {"android", "gradle", "wasm"}


def main(source: Path) -> None:
    credits_by_text = defaultdict(list)
    for path in sorted(source.glob("src/**/qt_attribution.json")):
        # Some of these files break lines within a string.
        found = json.loads(path.read_text(encoding="utf-8"), strict=False)
        for part in _listed(found):
            if part["QDocModule"] in _SHIPPED_MODULES and path.parent.name not in _OTHER_PLATFORMS:
                credits_by_text[_licence(part, path.parent, source)].append(_credit(part, path.parent))
    version = re.findall(r'QT_REPO_MODULE_VERSION "(\d+\.\d+)', (source / ".cmake.conf").read_text(encoding="utf-8"))[0]
    heading = f"Qt {version} contains the following work of others. Not every part is used on every system."
    sections = ("\n\n".join((*credits, text)) for text, credits in credits_by_text.items())
    QT_NOTICE.write_text(RULE.join((heading, *sections)) + "\n", encoding="utf-8")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _credit(part: dict[str, Any], folder: Path) -> str:
    holders = [_read(folder / part["CopyrightFile"])] if "CopyrightFile" in part else _listed(part["Copyright"])
    return "\n".join((part["Name"], *holders))


def _licence(part: dict[str, Any], folder: Path, source: Path) -> str:
    own = [folder / name for name in _listed(part.get("LicenseFiles") or part.get("LicenseFile") or [])]
    return "\n\n".join(map(_read, own or [source / "LICENSES" / f"{part['LicenseId']}.txt"]))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8").strip("\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
