"""The parts that a report is made of, whatever its format."""

from typing import Literal, NamedTuple

from betadesk.findings.figure import Figure
from betadesk.findings.finding import Table
from betadesk.questions.write_up.runs import Runs
from betadesk.study.figure_choices import FigureChoices

Style = Literal["body", "byline", "lead", "verdict", "caption", "label", "methods", "reference"]
"""A caption stands under a figure, and a label over a table."""
_LEAST_BEFORE_REFERENCES = 400


class Heading(NamedTuple):
    """Level 1 is the title."""

    text: str
    level: int = 2


class Paragraph(NamedTuple):
    runs: Runs
    style: Style = "body"

    @property
    def text(self) -> str:
        return "".join(self.runs)


class Picture(NamedTuple):
    figure: Figure
    description: str
    choices: FigureChoices
    png: bytes = b""


Block = Heading | Paragraph | Picture | Table


def paragraph(text: str, style: Style = "body") -> Paragraph:
    return Paragraph((text,), style)


def length(blocks: list[Block]) -> int:
    """A measure of the work of writing them, for telling progress."""
    return sum(1 + len(block.rows) if isinstance(block, Table) else 1 for block in blocks)


def kept_with_next(blocks: list[Block]) -> set[int]:
    """The blocks that must not end a page: headings, labels, pictures, and those that lead from a heading to one."""
    kept: set[int] = set()
    heading: int | None = None
    for index, block in enumerate(blocks):
        if isinstance(block, Heading):
            heading = index
            kept.add(index)
        elif isinstance(block, Picture):
            kept.update(range(index if heading is None else heading, index + 1))
            heading = None
        elif isinstance(block, Paragraph) and block.style in ("label", "lead"):
            kept.add(index)
    return kept | _held_to_the_references(blocks)


def _held_to_the_references(blocks: list[Block]) -> set[int]:
    """They stay together and follow some of the methods, so that no page holds them alone."""
    styles = [block.style if isinstance(block, Paragraph) else "" for block in blocks]
    if "reference" not in styles:
        return set()
    start, letters = styles.index("reference") - 1, 0
    end = start + styles.count("reference")
    while letters < _LEAST_BEFORE_REFERENCES and isinstance(before := blocks[start - 1], Paragraph):
        start, letters = start - 1, letters + len(before.text)
    return set(range(start, end))


def title_in(blocks: list[Block]) -> str:
    return next((block.text for block in blocks if isinstance(block, Heading)), "")
