"""Keyboard focus."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLayout, QLineEdit, QMainWindow, QScrollArea, QWidget

BY_TAB = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


def order_by_layout(window: QWidget) -> None:
    """Make Tab follow the layout. Qt's own order is that of creation, and controls here are made on demand."""
    if isinstance(window, QMainWindow) and not window.isVisible():
        # It asks again as it is shown. Doing so at each step of building it would slow the start.
        return
    for first, second in pairwise(_tab_stops(window)):
        QWidget.setTabOrder(first, second)


def first_stop(widget: QWidget) -> QWidget | None:
    return next(_tab_stops(widget), None)


def commit_typing() -> None:
    """Have the field or cell that is being typed in hand over its text, as if the user had left it."""
    if isinstance(widget := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
        widget.clearFocus()
        if widget.isVisible():
            widget.setFocus()


def _tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if panes := getattr(widget, "panes", None):
        for pane in panes():
            yield from [pane] if pane is widget else _tab_stops(pane)
    elif isinstance(widget, QScrollArea) and (content := widget.widget()):
        yield from _tab_stops(content)
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif layout := widget.layout():
        yield from _layout_stops(layout)


def _layout_stops(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if child := item.widget():
            yield from _tab_stops(child)
        elif inner := item.layout():
            yield from _layout_stops(inner)
