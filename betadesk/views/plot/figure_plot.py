"""The live plot: zooming, dragging and the read-out."""

from typing import Any, Literal

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QEnterEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QScrollBar, QWidget

from betadesk.core import Interval
from betadesk.findings.figure import Figure
from betadesk.findings.inputs import rounded_to_step
from betadesk.views.plot.drawing import Drawing
from betadesk.views.plot.symbols import HANDLE_RADIUS
from betadesk.views.text import Overlay, named, terms_in, tool_button

_Grip = Literal["handle", "from", "to"]
_REACH = HANDLE_RADIUS + 4
_ZOOM_STEP = 1.5


class FigurePlot(pg.GraphicsView):  # type: ignore[misc]
    handle_move_requested = Signal(object, bool)
    """The point to which the handle was dragged, and whether this continues a drag."""
    span_end_requested = Signal(str, object, bool)
    """The end ("from" or "to"), its new place, and whether this continues a drag."""
    row_requested = Signal(int)
    """The row of the table whose dot was clicked."""

    drawing: Drawing | None = None

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Plot")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setMinimumHeight(140)
        self.drawing = self._drawing = Drawing()
        self._drawing.cache_the_frame()
        self.setCentralItem(self._drawing)
        self.canvas = self._drawing.canvas
        self.canvas.sigRangeChangedManually.connect(self._keep_the_users_zoom)
        self._grip: _Grip | None = None
        self._moved = False

        self._drawing.first_name = 0
        self.scroll_bar = named(QScrollBar(self), "Further names")
        self.scroll_bar.hide()
        self.scroll_bar.valueChanged.connect(self._scroll_to)
        self.canvas.sigResized.connect(self._refit_names)
        self.readout = Overlay(self, margin=4)

        self._buttons = QWidget(self)
        row = QHBoxLayout(self._buttons)
        row.setContentsMargins(0, 0, 4, 2)
        row.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.whole_button = tool_button("0–100%", "Show 0–100%", "Show every possible rate")
        self.fit_button = tool_button("Fit", "Zoom to fit", "Let the plot choose its range again")
        for button, action in ((self.whole_button, self.show_whole_range), (self.fit_button, self.zoom_to_fit)):
            button.clicked.connect(action)
            row.addWidget(button)
        self._follow_the_look()

    def show_figure(self, figure: Figure) -> None:
        self._drawing.show_figure(figure)
        if not self._grip:
            self._frame()
        self._hide_readout()

    def zoom_to_fit(self) -> None:
        self._drawing.zoomed_by_user = False
        self.scroll_bar.setValue(0)
        self._frame(hold=False)

    def show_whole_range(self) -> None:
        if self.canvas.figure and self.canvas.figure.x.scale == "rate":
            self.canvas.setXRange(*self.canvas.figure.x.limits)
            self._keep_the_users_zoom()

    def zoom(self, steps: int) -> None:
        self.canvas.scaleBy(x=_ZOOM_STEP**-steps)
        self._keep_the_users_zoom()

    def panes(self) -> list[QWidget]:
        return [self, self._buttons]

    def shown_range(self) -> Interval:
        low, high = self.canvas.state["viewRange"][0]
        return low, high

    def _keep_the_users_zoom(self, *_: Any) -> None:
        self._drawing.zoomed_by_user = True
        self._frame()

    def _frame(self, hold: bool = True) -> None:
        self._drawing.frame(hold)
        if (hidden := self._drawing.hidden_names()) or not self.scroll_bar.isHidden():
            self.scroll_bar.setMaximum(hidden)
            self.scroll_bar.setVisible(hidden > 0)
        x = self.canvas.figure.x if self.canvas.figure else None
        partial = bool(x and x.scale == "rate" and x.limits == (0, 1) and self.canvas.state["viewRange"][0] != [0, 1])
        wanted = partial, self._drawing.zoomed_by_user
        if wanted != (not self.whole_button.isHidden(), not self.fit_button.isHidden()):
            self.whole_button.setVisible(wanted[0])
            self.fit_button.setVisible(wanted[1])
            self._place_buttons()

    def _scroll_to(self, first: int) -> None:
        self._drawing.first_name = first
        self._drawing.frame()

    def _refit_names(self) -> None:
        if self.canvas.figure and self.canvas.figure.y.names:
            self._frame(hold=False)

    def _place_buttons(self) -> None:
        width = self.scroll_bar.sizeHint().width()
        self.scroll_bar.setGeometry(self.width() - width, 0, width, self.height() - 2 * self.fontMetrics().height())
        self._buttons.adjustSize()
        self._buttons.move(self.width() - self._buttons.width(), self.height() - self._buttons.height())

    def _follow_the_look(self) -> None:
        self.setBackground(self.palette().base().color())
        self._drawing.set_look(self.palette(), self.font())

    def _pixel(self, event: QMouseEvent) -> QPointF:
        pixel: QPointF = self.canvas.mapFromScene(self.mapToScene(event.position().toPoint()))
        return pixel

    def _grip_at(self, pixel: QPointF) -> _Grip | None:
        figure = self.canvas.figure
        if (handle := self.canvas.handle_pixel()) and (handle - pixel).manhattanLength() <= 1.5 * _REACH:
            return "handle"
        if figure and figure.span and 0 <= pixel.y() <= self.canvas.height():
            left, right = map(self.canvas.pixel_x, figure.span)
            if min(abs(pixel.x() - left), abs(pixel.x() - right)) <= _REACH:
                return "from" if pixel.x() < (left + right) / 2 else "to"
        return None

    def _drag_to(self, pixel: QPointF) -> None:
        (low, high), (x, y) = self.canvas.state["viewRange"][0], self.canvas.value_at(pixel)
        step = (high - low) / self.canvas.width()
        if self._grip == "handle":
            x = rounded_to_step(min(max(x, low + 3 * step), high - 3 * step), step)
            self.handle_move_requested.emit((x, y), self._moved)
        else:
            self.span_end_requested.emit(self._grip, rounded_to_step(min(max(x, low), high), step), self._moved)
        self._moved = True

    def _show_readout(self, pixel: QPointF, beside: QPoint) -> None:
        figure = self.canvas.figure
        if not (figure and figure.readout and self.canvas.rect().contains(pixel)):
            self._hide_readout()
            return
        self.readout.setText(figure.readout(self.canvas.value_at(pixel)[0]))
        self.readout.adjustSize()
        fits_right = beside.x() + 16 + self.readout.width() < self.width()
        left = beside.x() + 16 if fits_right else max(beside.x() - 16 - self.readout.width(), 0)
        self.readout.move(left, min(beside.y() + 16, self.height() - self.readout.height()))
        self.readout.show()
        self.canvas.pointer_x = pixel.x()
        self.canvas.update()

    def _hide_readout(self) -> None:
        if self.canvas.pointer_x is not None:
            self.readout.hide()
            self.canvas.pointer_x = None
            self.canvas.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hide_readout()
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip, self._moved = self._grip_at(self._pixel(event)), False
            if (row := self.canvas.row_at(self._pixel(event))) is not None:
                self.row_requested.emit(row)
        if not self._grip:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self._pixel(event)
        if self._grip:
            self._drag_to(pixel)
            return
        super().mouseMoveEvent(event)
        grip = self._grip_at(pixel)
        shapes = {None: Qt.CursorShape.ArrowCursor, "handle": Qt.CursorShape.SizeAllCursor}
        self.viewport().setCursor(shapes.get(grip, Qt.CursorShape.SizeHorCursor))
        if grip or event.buttons():
            self._hide_readout()
        else:
            self._show_readout(pixel, event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            self._grip = None
            self._frame()
        else:
            super().mouseReleaseEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A long list scrolls, unless Ctrl asks to zoom."""
        if self.scroll_bar.isVisible() and not event.modifiers():
            self.scroll_bar.setValue(self.scroll_bar.value() - round(event.angleDelta().y() / 40))
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.scroll_bar.isVisible():
            self.scroll_bar.keyPressEvent(event)
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.zoom_to_fit()

    def enterEvent(self, _: QEnterEvent) -> None:
        if figure := self.canvas.figure:
            drawing = self._drawing
            drawing.legend.setToolTip(terms_in("\n".join(dict.fromkeys(mark.label for mark in figure.marks[:20]))))
            drawing.x_axis.setToolTip(terms_in(figure.x.label))
            drawing.y_axis.setToolTip(terms_in(figure.y.label))

    def leaveEvent(self, _: QEvent) -> None:
        self._hide_readout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event:
            self._place_buttons()

    def changeEvent(self, event: QEvent) -> None:
        # pyqtgraph's constructor causes these events too, before there is a drawing.
        if self.drawing and event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._follow_the_look()
        super().changeEvent(event)
