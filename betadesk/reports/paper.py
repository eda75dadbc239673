"""The sheet that PDF and Word reports share. Lengths are in points."""

from PySide6.QtCore import QLocale
from PySide6.QtGui import QPageSize

MARGIN = 60
PICTURE_WIDTH = 410
MOST_UNBROKEN_ROWS = 16
"""A table of so few rows stays on one page."""
ACCENT, QUIET, HAIRLINE = "#1b4f72", "#555555", "#cccccc"

_Country = QLocale.Country
_LETTER = {
    *(_Country.UnitedStates, _Country.PuertoRico, _Country.Canada, _Country.Mexico, _Country.Philippines),
    *(_Country.Belize, _Country.Chile, _Country.Colombia, _Country.CostaRica, _Country.ElSalvador),
    *(_Country.Guatemala, _Country.Nicaragua, _Country.Panama, _Country.Venezuela),
}


def local_size() -> QPageSize:
    uses_letter = QLocale.system().territory() in _LETTER
    return QPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4)
