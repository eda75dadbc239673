"""A figure's legend, axes and marks, laid out together."""

import pyqtgraph as pg
from msgspec.structs import replace
from PySide6.QtGui import QFont, QFontMetrics, QPalette
from PySide6.QtWidgets import QGraphicsItem

from betadesk.findings.figure import Curve, Figure
from betadesk.views.plot.axis import FigureAxis
from betadesk.views.plot.canvas import Canvas
from betadesk.views.plot.framing import framed
from betadesk.views.plot.legend import Legend, entries_of

_DEEPEST_ZOOM = 1e-14


class Drawing(pg.GraphicsLayout):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.legend = Canvas(), Legend()
        self.x_axis, self.y_axis = FigureAxis("bottom"), FigureAxis("left")
        self.addItem(self.legend, 0, 0, colspan=2)
        self.addItem(self.y_axis, 1, 0)
        self.addItem(self.canvas, 1, 1)
        self.addItem(self.x_axis, 2, 1)
        self.x_axis.linkToView(self.canvas)
        self.y_axis.linkToView(self.canvas)
        self.setSpacing(0)
        self.zoomed_by_user = False
        self.first_name: int | None = None
        """The topmost on show, counted from the top, if a list of names is to scroll rather than lose labels."""
        self._units: tuple[str, ...] = ()

    def cache_the_frame(self) -> None:
        """For the screen, where the marks change far more often than the text around them."""
        for item in (self.legend, self.x_axis, self.y_axis):
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def set_look(self, palette: QPalette, font: QFont) -> None:
        self.canvas.colours, self.canvas.typeface = palette, font
        self.setContentsMargins(8, 8, max(30, 2 * QFontMetrics(font).height()), 4)
        for item in (self.legend, self.x_axis, self.y_axis):
            item.set_look(palette, font)

    def show_figure(self, figure: Figure) -> None:
        self.canvas.show_figure(figure)
        self.x_axis.show_axis(figure.x)
        self.y_axis.show_axis(figure.y)

    def settle(self) -> None:
        """Lay everything out now, rather than at the next event. The legend's height depends on its width."""
        for _ in range(2):
            self.layout.invalidate()
            self.layout.activate()

    def hidden_names(self) -> int:
        """How many have no room for their label."""
        names = self.canvas.figure.y.names if self.canvas.figure else ()
        room = int(self.canvas.height() / (QFontMetrics(self.canvas.typeface).height() + 1))
        return max(len(names) - max(room, 1), 0)

    def frame(self, hold: bool = True) -> None:
        """Bring the figure into view, apart from a stretch of x that the user has chosen."""
        figure = self.canvas.figure
        if not figure:
            return
        units = figure.x.scale, figure.y.scale, figure.y.label
        if units != self._units:
            self._units, self.zoomed_by_user, hold = units, False, False
        low, high = figure.x.limits
        if self.canvas.state["limits"]["xLimits"] != [low, high]:
            self.canvas.setLimits(xMin=low, xMax=high, minXRange=_DEEPEST_ZOOM)

        shown_x, shown_y = map(tuple, self.canvas.state["viewRange"])
        if not self.zoomed_by_user and (x := framed(figure.x, shown_x if hold else None)) != shown_x:
            self.canvas.setXRange(*x)
        y_axis = figure.y
        if self.zoomed_by_user and y_axis.scale in ("plain", "bare") and y_axis.low == 0:
            heights = [self.canvas.samples(mark)[1].max(initial=0) for mark in figure.marks if isinstance(mark, Curve)]
            y_axis = replace(y_axis, high=min(y_axis.high, max([*heights, y_axis.high * 1e-30])))
        y = framed(y_axis, shown_y if hold else None)
        if self.first_name is not None and (hidden := self.hidden_names()):
            below = hidden - min(self.first_name, hidden)
            y = below - 0.5, below + len(y_axis.names) - hidden - 0.5
        if y != shown_y:
            self.canvas.setYRange(*y)
        (left, right), handle = self.canvas.state["viewRange"][0], figure.handle
        self.legend.show_entries(
            entries_of(figure if handle and left <= handle[0] <= right else figure.without_handle())
        )
