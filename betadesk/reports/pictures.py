"""A figure on a report's page: as the user chose it, at the page's size, and in parts if it has many names."""

import math
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from betadesk.findings.figure import Whiskers
from betadesk.findings.shown_numbers import sentences
from betadesk.reports.blocks import Block, Picture, paragraph
from betadesk.study.figure_choices import AxisChoices
from betadesk.views.plot.choosing import at_usual_size

# A longer part could leave half a page empty before it.
_NAMES_IN_A_PART, _MOST_NAMES_WHOLE = 18, 26
# In centimetres. A list of intervals grows from this with its names.
_LEAST_LIST_HEIGHT = 6


def captioned(picture: Picture, number: int, legend: str) -> Iterator[Block]:
    choices, names = at_usual_size(picture.choices), len(picture.figure.y.names)
    if names and any(isinstance(mark, Whiskers) for mark in picture.figure.marks):
        choices = replace(choices, height=_LEAST_LIST_HEIGHT)
    if names <= _MOST_NAMES_WHOLE:
        yield picture._replace(choices=choices)
        yield paragraph(sentences(f"Figure {number}.", legend), "caption")
        return
    parts = math.ceil(names / _NAMES_IN_A_PART)
    # Names are counted from the bottom.
    edges = (names - names * part // parts - 0.5 for part in range(parts + 1))
    for part, (top, bottom) in enumerate(pairwise(edges), start=1):
        yield picture._replace(choices=replace(choices, y=AxisChoices(low=bottom, high=top, scale="names")))
        yield paragraph(sentences(f"Figure {number}, part {part} of {parts}.", legend if part == 1 else ""), "caption")
