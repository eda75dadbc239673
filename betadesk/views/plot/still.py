"""Figures for print: on white whatever the theme, and the same on every device."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QImage, QPageSize, QPaintDevice, QPainter, QPalette, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from betadesk.core import Interval
from betadesk.files.characters import fit_for_xml
from betadesk.findings.figure import Figure
from betadesk.views.plot.drawing import Drawing

UNITS_PER_INCH = 110
SIZE = QSize(700, 400)
_INCHES_PER_METRE = 39.3701


def image(figure: Figure, dpi: int, zoom: Interval | None = None) -> QImage:
    picture = QImage(SIZE * (dpi / UNITS_PER_INCH), QImage.Format.Format_RGB32)
    _paint(figure, picture, zoom)
    picture.setDotsPerMeterX(round(dpi * _INCHES_PER_METRE))
    picture.setDotsPerMeterY(picture.dotsPerMeterX())
    return picture


def png(picture: QImage) -> bytes:
    return written(lambda buffer: picture.save(buffer, "PNG"))  # type: ignore[call-overload]  # the stub wants bytes


def svg(figure: Figure, zoom: Interval | None = None) -> bytes:
    def write(buffer: QBuffer) -> None:
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(UNITS_PER_INCH)
        generator.setSize(SIZE)
        generator.setViewBox(QRect(0, 0, SIZE.width(), SIZE.height()))
        _paint(figure, generator, zoom)

    # Qt copies control characters from a label into the file, which then opens nowhere.
    return fit_for_xml(written(write).decode()).encode()


def pdf(figure: Figure, zoom: Interval | None = None) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setPageSize(QPageSize(QSizeF(SIZE) / UNITS_PER_INCH, QPageSize.Unit.Inch))
        writer.setPageMargins(QMarginsF())
        _paint(figure, writer, zoom)

    return written(write)


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def _paint(figure: Figure, device: QPaintDevice, zoom: Interval | None) -> None:
    # A size in pixels, unlike one in points, does not depend on the device's resolution.
    font = QFont()
    font.setPixelSize(13)
    view, drawing = pg.GraphicsView(background="w"), Drawing()
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.setCentralItem(drawing)
    view.resize(SIZE)
    view.show()
    drawing.set_look(QPalette(Qt.GlobalColor.white, Qt.GlobalColor.white), font)
    drawing.show_figure(figure.without_handle())
    drawing.frame(hold=False)
    if zoom:
        drawing.zoomed_by_user = True
        drawing.canvas.setXRange(*zoom)
        drawing.frame(hold=False)
    drawing.settle()
    with QPainter(device) as painter:
        page = QRectF(0, 0, device.width(), device.height())
        painter.fillRect(page, Qt.GlobalColor.white)
        view.scene().render(painter, page, QRectF(0, 0, SIZE.width(), SIZE.height()))
    view.close()
