"""The pages of the manual."""

import re
from pathlib import Path
from typing import NamedTuple

from betadesk.paths import RESOURCES


class Page(NamedTuple):
    path: Path
    title: str
    text: str


def pages() -> list[Page]:
    """The contents page, then the pages that it links to, in its order."""
    contents = _page("index.md")
    return [contents, *map(_page, dict.fromkeys(re.findall(r"\]\(([\w-]+\.md)\)", contents.text)))]


def _page(name: str) -> Page:
    path = RESOURCES / "manual" / name
    text = path.read_text(encoding="utf-8")
    return Page(path, text.partition("\n")[0].removeprefix("# "), text)
