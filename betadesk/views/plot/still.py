"""Figures for print: on white whatever the theme, and the same on every device.

A figure grows to hold its title and a list of names.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from betadesk.core import Interval
from betadesk.files.characters import fit_for_xml, readable
from betadesk.findings.figure import Figure
from betadesk.study.figure_choices import FigureChoices
from betadesk.views import theme
from betadesk.views.plot.choosing import chosen_figure, chosen_range, names_in_view
from betadesk.views.plot.drawing import Drawing

UNITS_PER_INCH = 110
CM_PER_INCH = 2.54
_USUAL = FigureChoices()
_TEXT, _TITLE_TEXT, _TITLE_MARGIN = 13, 15, 8
_TITLE_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
# Qt paints nothing beyond 32,767 pixels.
_MOST_PIXELS, _LONGEST_SIDE = 50e6, 32_000


class Sheet(NamedTuple):
    """The room for a figure, in units that keep their ratio to the text. Larger text makes them larger."""

    size: QSize
    units_per_inch: float
    title_height: int

    @property
    def inches(self) -> QSizeF:
        return QSizeF(self.size) / self.units_per_inch

    def possible_dpi(self, wanted: float) -> float:
        width, height = self.inches.width(), self.inches.height()
        return min(wanted, int(math.sqrt(_MOST_PIXELS / width / height)), int(_LONGEST_SIDE / max(width, height)))

    def pixels(self, dpi: float) -> QSize:
        return (self.inches * self.possible_dpi(dpi)).toSize()


def sheet_for(figure: Figure, choices: FigureChoices) -> Sheet:
    units_per_inch = UNITS_PER_INCH * _USUAL.text_size / choices.text_size
    size = (QSizeF(choices.width, choices.height) * (units_per_inch / CM_PER_INCH)).toSize()
    title, line = 0, QFontMetrics(_font(_TEXT)).height()
    if choices.title:
        room = QRect(0, 0, size.width() - 2 * _TITLE_MARGIN, 0)
        title = QFontMetrics(_title_font()).boundingRect(room, _TITLE_FLAGS, choices.title).height() + _TITLE_MARGIN
    # The axis and the legend take up to eight lines.
    least = title + (8 + names_in_view(figure.y, choices.y)) * (line + 2)
    return Sheet(QSize(size.width(), max(size.height(), least)), units_per_inch, title)


def image(figure: Figure, dpi: float, zoom: Interval | None = None, choices: FigureChoices = _USUAL) -> QImage:
    sheet = sheet_for(figure, choices)
    picture = QImage(sheet.pixels(dpi), QImage.Format.Format_RGB32)
    _fill(picture, figure, zoom, choices)
    picture.setDotsPerMeterX(round(sheet.possible_dpi(dpi) * 100 / CM_PER_INCH))
    picture.setDotsPerMeterY(picture.dotsPerMeterX())
    return picture


def png(picture: QImage) -> bytes:
    return written(lambda buffer: picture.save(buffer, "PNG"))  # type: ignore[call-overload]  # the stub wants bytes


def svg(figure: Figure, zoom: Interval | None = None, choices: FigureChoices = _USUAL) -> bytes:
    def write(buffer: QBuffer) -> None:
        generator, size = QSvgGenerator(), (sheet_for(figure, choices).inches * UNITS_PER_INCH).toSize()
        generator.setOutputDevice(buffer)
        generator.setResolution(UNITS_PER_INCH)
        generator.setSize(size)
        generator.setViewBox(QRect(0, 0, size.width(), size.height()))
        _fill(generator, figure, zoom, choices)

    # Qt copies control characters from a label into the file, which then opens nowhere.
    return fit_for_xml(written(write).decode()).encode()


def pdf(figure: Figure, zoom: Interval | None = None, choices: FigureChoices = _USUAL) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer, inches = QPdfWriter(buffer), sheet_for(figure, choices).inches
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        _fill(writer, figure, zoom, choices)

    return written(write)


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def paint(painter: QPainter, place: QRectF, figure: Figure, zoom: Interval | None, choices: FigureChoices) -> None:
    size, _, title = sheet_for(figure, choices)
    area = QRectF(0, 0, size.width(), size.height() - title)
    view, drawing = pg.GraphicsView(background="w"), Drawing()
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.setCentralItem(drawing)
    view.resize(area.size().toSize())
    view.show()
    drawing.canvas.has_grips = False
    drawing.y_axis.room_for_names = size.width() // 2
    drawing.set_look(theme.for_paper(choices.is_black_and_white), _font(_TEXT))
    drawing.show_figure(chosen_figure(figure, choices))
    drawing.frame(hold=False)
    if zoom := chosen_range(figure.x, choices.x, zoom) or zoom:
        drawing.zoomed_by_user = True
        drawing.canvas.setXRange(*zoom)
        drawing.frame(hold=False)
    if upright := chosen_range(figure.y, choices.y):
        drawing.canvas.setYRange(*upright)
    drawing.settle()
    painter.save()
    painter.fillRect(place, Qt.GlobalColor.white)
    painter.translate(place.topLeft())
    painter.scale(scale := min(place.width() / size.width(), place.height() / size.height()), scale)
    if title:
        painter.setFont(_title_font())
        painter.setPen(Qt.GlobalColor.black)
        room = QRectF(_TITLE_MARGIN, _TITLE_MARGIN, size.width() - 2 * _TITLE_MARGIN, title - _TITLE_MARGIN)
        painter.drawText(room, _TITLE_FLAGS, readable(choices.title))
    view.scene().render(painter, area.translated(0, title), area)
    painter.restore()
    view.close()


def _fill(device: QPaintDevice, figure: Figure, zoom: Interval | None, choices: FigureChoices) -> None:
    with QPainter(device) as painter:
        paint(painter, QRectF(0, 0, device.width(), device.height()), figure, zoom, choices)


def _font(pixels: int) -> QFont:
    """A size in pixels, unlike one in points, does not depend on the device's resolution."""
    font = QFont()
    font.setPixelSize(pixels)
    return font


def _title_font() -> QFont:
    font = _font(_TITLE_TEXT)
    font.setBold(True)
    return font
