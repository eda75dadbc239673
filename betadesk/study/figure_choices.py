"""How the user wants one view's figure to look when it is saved or copied."""

import math

from betadesk.refusal import Refusal
from betadesk.study.settings.base import Settings

LONGEST_LABEL = 200
CENTIMETRES, POINTS, DOTS_PER_INCH = (5, 60), (6, 32), (50, 1200)
"""The least and the most of each."""


class AxisChoices(Settings, frozen=True):
    """What is left empty stays as it is on screen. The ends hold only while the axis has the `scale` that they had."""

    label: str = ""
    low: float | None = None
    high: float | None = None
    scale: str = ""

    def __post_init__(self) -> None:
        if not all(abs(end or 0) < math.inf for end in (self.low, self.high)):
            raise Refusal("The ends of an axis must be numbers.")


class FigureChoices(Settings, frozen=True):
    """The size is in centimetres, and the text's in points. `hidden` has the labels of curves that are left out."""

    title: str = ""
    x: AxisChoices = AxisChoices()
    y: AxisChoices = AxisChoices()
    width: float = 16.16
    height: float = 9.24
    text_size: float = 8.5
    dpi: int = 300
    hidden: tuple[str, ...] = ()
    is_black_and_white: bool = False

    def __post_init__(self) -> None:
        for name, value, (least, most), unit in (
            ("width", self.width, CENTIMETRES, "cm"),
            ("height", self.height, CENTIMETRES, "cm"),
            ("text size", self.text_size, POINTS, "points"),
            ("resolution", self.dpi, DOTS_PER_INCH, "dots per inch"),
        ):
            if not least <= value <= most:
                raise Refusal(f"A figure's {name} is from {least} to {most:,} {unit}.")
        if min(self.width, self.height) < self.text_size / 2:
            raise Refusal("The text would leave no room for the plot. Make it smaller, or the figure larger.")
        if max(map(len, (self.title, self.x.label, self.y.label))) > LONGEST_LABEL:
            raise Refusal(f"A title or a label can have up to {LONGEST_LABEL} characters.")
