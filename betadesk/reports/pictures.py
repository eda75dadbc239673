"""A figure on a report's page: as the user chose it, at the page's size, and in parts if it has many names."""

import math
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from betadesk.findings.figure import Whiskers
from betadesk.findings.shown_numbers import sentences
from betadesk.reports.blocks import Block, Picture, paragraph
from betadesk.study.figure_choices import MOST_NAMES, AxisChoices
from betadesk.views.plot.choosing import at_usual_size

# Two such parts fill a page.
_NAMES_IN_A_PART = 22
_PARTS_IN_A_PREVIEW = 2
# In centimetres. A list of intervals grows from this with its names.
_LEAST_LIST_HEIGHT = 6


def captioned(picture: Picture, number: int, legend: str, is_preview: bool) -> Iterator[Block]:
    choices, names = at_usual_size(picture.choices), len(picture.figure.y.names)
    if 0 < names <= MOST_NAMES and any(isinstance(mark, Whiskers) for mark in picture.figure.marks):
        choices = replace(choices, height=_LEAST_LIST_HEIGHT)
    if not _NAMES_IN_A_PART < names <= MOST_NAMES:
        aside = f"Of {names:,} names, only some are written here." if names > MOST_NAMES else ""
        yield picture._replace(choices=choices)
        yield paragraph(sentences(f"Figure {number}.", legend, aside), "caption")
        return
    parts = math.ceil(names / _NAMES_IN_A_PART)
    # Names are counted from the bottom.
    edges = (names - names * part // parts - 0.5 for part in range(parts + 1))
    for part, (top, bottom) in enumerate(pairwise(edges), start=1):
        if is_preview and part > _PARTS_IN_A_PREVIEW:
            yield paragraph(f"The saved report has all {parts} parts of this figure.", "caption")
            return
        yield picture._replace(choices=replace(choices, y=AxisChoices(low=bottom, high=top, scale="names")))
        yield paragraph(sentences(f"Figure {number}, part {part} of {parts}.", legend if part == 1 else ""), "caption")
