"""Colours and line styles that follow the palette. They are told apart by dashes too, never by colour alone."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QPen

from betadesk.findings.figure import Style

LINE_WIDTH = 2

# Colours on light and on dark, after Okabe and Ito's set for colour-blind readers, and the dash pattern.
_ROLES: dict[Style, tuple[str, str, list[float]]] = {
    "prior": ("#a85f00", "#f0a92e", [5, 3]),
    "likelihood": ("#007a59", "#2fcfa0", [1.2, 2]),
    "posterior": ("#0067a5", "#63baf0", []),
    "guide": ("#5c5c5c", "#b4b4b4", [3, 2]),
}
_SERIES: tuple[tuple[str, str, list[float]], ...] = (
    ("#a8437b", "#e59cc5", [9, 2]),
    ("#c24400", "#ff8f52", [6, 2, 1.2, 2]),
    ("#5b47b8", "#b3a6ff", [2.5, 1.5]),
    ("#6f6a00", "#dcd24a", [6, 2, 1.2, 2, 1.2, 2]),
    ("#00747d", "#4fd3dc", [12, 4]),
    ("#333333", "#e6e6e6", [1.2, 4]),
    ("#7a4a2b", "#d3a684", [8, 2, 3, 2]),
    ("#4a7000", "#a5d65a", [3, 5]),
    ("#b0203a", "#ff8fa0", [1.2, 1.2, 1.2, 6]),
)


def is_dark(palette: QPalette) -> bool:
    return palette.base().color().lightness() < 128


def pen(style: Style, palette: QPalette) -> QPen:
    return _pen(style, is_dark(palette))


@cache
def _pen(style: Style, on_dark: bool) -> QPen:
    light, dark, dashes = _SERIES[style % len(_SERIES)] if isinstance(style, int) else _ROLES[style]
    made = QPen(QColor(dark if on_dark else light), 1 if style == "guide" else LINE_WIDTH)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes:
        made.setDashPattern(dashes)
    return made


def tint(colour: QColor, alpha: int = 56) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


def mixed(first: QColor, second: QColor, share_of_second: float) -> QColor:
    channels = (
        round(one + (other - one) * share_of_second)
        for one, other in zip(
            (first.red(), first.green(), first.blue()), (second.red(), second.green(), second.blue()), strict=True
        )
    )
    return QColor(*channels)


def quiet_text(palette: QPalette) -> QColor:
    return mixed(palette.text().color(), palette.window().color(), 0.3)


def focus_colour(palette: QPalette) -> QColor:
    """A dark theme's own highlight may hardly stand out from its window."""
    return pen("posterior", palette).color()


def problem_text(palette: QPalette) -> QColor:
    return QColor("#ffa79e" if is_dark(palette) else "#a81c12")
