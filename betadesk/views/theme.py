"""Colours and line styles that follow the palette. They are told apart by dashes too, never by colour alone."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette, QPen

from betadesk.findings.figure import Style

LINE_WIDTH = 2
MEDIUM, LARGE = 1.18, 2.3
"""With that of the system, these are the three sizes of type."""
PRESENTING = 1.8
PAGE = QPalette.ColorRole.Base

_Role = QPalette.ColorRole
# On light and on dark.
_SURFACES = {
    (_Role.Window,): ("#f2f3f5", "#2b2d31"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#1e1f22"),
    (_Role.AlternateBase,): ("#f5f6f8", "#27292d"),
    (_Role.Button,): ("#f6f7f9", "#3d4046"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#15181c", "#eceef1"),
    (_Role.PlaceholderText,): ("#767b83", "#92979f"),
    (_Role.Highlight, _Role.Accent): ("#0067a5", "#2a72a8"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (_Role.Link,): ("#0067a5", "#63baf0"),
}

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
# Dots, whiskers and bars have no dashes, so without colour they need shades.
_GREYS: dict[Style, str] = {"prior": "#5a5a5a", "likelihood": "#303030", "posterior": "#000000", "guide": "#808080"}
_SERIES_GREYS = "#484848", "#858585", "#222222", "#6a6a6a"
_BLACK = QColor("black")


def palette(dark: bool) -> QPalette:
    made = QPalette(QColor(_SURFACES[_Role.Button,][dark]), QColor(_SURFACES[_Role.Window,][dark]))
    for roles, colours in _SURFACES.items():
        for role in roles:
            made.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, role, mixed(made.text().color(), made.window().color(), 0.55))
    return made


def for_paper(is_black_and_white: bool) -> QPalette:
    """Marks are in colour wherever links are."""
    made = QPalette(Qt.GlobalColor.white, Qt.GlobalColor.white)
    made.setColor(_Role.Link, _BLACK if is_black_and_white else QColor(_SURFACES[_Role.Link,][0]))
    return made


def for_ticks(usual: QPalette) -> QPalette:
    """Qt outlines a box in a shade of the window's colour, and on dark that leaves an unticked one invisible."""
    made = QPalette(usual)
    made.setColor(_Role.Window, QColor("#b4b8be") if is_dark(usual) else usual.window().color().darker(112))
    return made


def sized(font: QFont, scale: float, bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * scale)
    made.setBold(bold)
    return made


def is_dark(palette: QPalette) -> bool:
    return palette.base().color().lightness() < 128


def pen(style: Style, palette: QPalette) -> QPen:
    return _pen(style, is_dark(palette), palette.link().color() == _BLACK)


@cache
def _pen(style: Style, on_dark: bool, in_grey: bool) -> QPen:
    light, dark, dashes = _SERIES[style % len(_SERIES)] if isinstance(style, int) else _ROLES[style]
    if in_grey:
        light = _SERIES_GREYS[style % len(_SERIES_GREYS)] if isinstance(style, int) else _GREYS[style]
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
