"""The dot and the handle, as the plot and its legend paint them."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QBrush, QColor, QPainter, QPalette, QPen

from betadesk.views import theme

HANDLE_RADIUS = 6


def paint_dot(painter: QPainter, centre: QPointF, colour: QColor, hollow: bool = False) -> None:
    painter.setPen(QPen(colour, 1.5))
    painter.setBrush(QBrush() if hollow else QBrush(colour))
    painter.drawEllipse(centre, 3.3, 3.3)


def paint_handle(painter: QPainter, centre: QPointF, palette: QPalette) -> None:
    painter.setPen(QPen(theme.pen("prior", palette).color(), theme.LINE_WIDTH))
    painter.setBrush(palette.base())
    painter.drawEllipse(centre, HANDLE_RADIUS - 1, HANDLE_RADIUS - 1)
