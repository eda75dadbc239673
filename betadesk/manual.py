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


def terms(text: str) -> list[tuple[str, str]]:
    """The glossary's terms in a text, in order, with their meanings. A term inside a longer one is left out."""
    glossary = _glossary()
    pattern = "|".join(map(re.escape, sorted(glossary, key=len, reverse=True)))
    found = (glossary[word] for word in re.findall(rf"(?<!\w)({pattern})s?(?!\w)", text.casefold()))
    return [(term, meaning) for meaning, term in {meaning: term for term, meaning in found}.items()]


@cache
def _glossary() -> dict[str, tuple[str, str]]:
    """Each term and its meaning, under the term in lower case."""
    rows = re.findall(r"^\| (.+?) \| (.+?) \|$", _page("glossary.md").text, re.MULTILINE)[1:]
    return {term.casefold(): (term, meaning) for terms, meaning in rows for term in terms.split(", ")}
