"""Line icons from the Lucide set, in the colour of the text."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QAction, QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QWidget

from betadesk.paths import RESOURCES

_PROPERTY, _PIXELS = "icon_name", 54


def set_icon(target: QAction | QAbstractButton, name: str) -> None:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8")
    picture = QPixmap(_PIXELS, _PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        ink = QGuiApplication.palette().text().color().name()
        QSvgRenderer(QByteArray(drawing.replace("currentColor", ink).encode())).render(painter)
    target.setProperty(_PROPERTY, name)
    target.setIcon(QIcon(picture))


def recolour(window: QWidget) -> None:
    targets: list[QAction | QAbstractButton] = [*window.findChildren(QAction), *window.findChildren(QAbstractButton)]
    for target in targets:
        if name := target.property(_PROPERTY):
            set_icon(target, name)
