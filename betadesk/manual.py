"""The pages of the manual."""

import re
from functools import cache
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


def explain(text: str) -> str:
    """What the glossary says of the longest of its terms that `text` contains, if any."""
    terms = [term for term in _glossary() if re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text, re.IGNORECASE)]
    return _glossary()[max(terms, key=len)] if terms else ""


@cache
def _glossary() -> dict[str, str]:
    rows = re.findall(r"^\| (.+?) \| (.+?) \|$", _page("glossary.md").text, re.MULTILINE)[1:]
    return {term: meaning for terms, meaning in rows for term in terms.split(", ")}
