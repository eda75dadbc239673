"""How the table of trials looks."""

import math

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QTableView

from betadesk.study.cell_edits import Column, cell_texts
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK, Row
from betadesk.study.trials import TrialTable
from betadesk.views import theme
from betadesk.views.trials.headers import ColumnHeader, RowNumbers

_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_COLUMNS = tuple(Column)
_DIGITS_WIDE = {Column.OUTCOME: 10, Column.SUCCESSES: 5, Column.TRIALS: 5, Column.GROUP: 7, Column.NOTE: 2}
_PADDING = 4
_MOST_STRIPS = 300
# The styles' own scroll bars take as long to paint as the whole table.
_FLAT_SCROLL_BAR = """
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: rgba(128, 128, 128, 170); margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
"""


class PaintedTable(QTableView):
    """Paints each distinct row once, and reuses the picture. Qt's own painting asks the model seven questions a
    cell, which alone would take longer than all the rest of adding a trial."""

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__()
        self._table, self._outcomes = TrialTable(), Outcomes()
        self._strips: dict[Row | None, QPixmap] = {}
        self._look: object = None
        self._focus_colour = theme.focus_colour(self.palette())
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setStyleSheet(_FLAT_SCROLL_BAR)
        self.setHorizontalHeader(ColumnHeader())
        self.setVerticalHeader(RowNumbers())
        self.setModel(model)
        self.setColumnHidden(Column.GROUP, True)
        self._fit_the_font()
        model.headerDataChanged.connect(self._fit_the_font)

    def show_trials(self, table: TrialTable, outcomes: Outcomes) -> None:
        self._table, self._outcomes = table, outcomes
        self._fit_row_numbers()
        self.viewport().update()

    def _fit_row_numbers(self) -> None:
        width = self.fontMetrics().horizontalAdvance(str(max(len(self._table), 10))) + 10
        if width != self.verticalHeader().maximumWidth():
            self.verticalHeader().setFixedWidth(width)
            self.updateGeometries()

    def _fit_the_font(self) -> None:
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        self.setColumnWidth(Column.INCLUDED, 24)
        for column in _DIGITS_WIDE:
            heading = self.model().headerData(column, Qt.Orientation.Horizontal)
            self.setColumnWidth(column, self._width_for(column, heading))
        self._fit_row_numbers()

    def _width_for(self, column: Column, heading: str) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, ("0" * _DIGITS_WIDE[column], heading + " "))) + _PADDING

    def least_width(self) -> int:
        """With a scroll bar, and with the widest heading that renaming the outcomes can bring."""
        headings = {column: self.model().headerData(column, Qt.Orientation.Horizontal) for column in _DIGITS_WIDE}
        headings[Column.SUCCESSES] = "Successes"
        columns = sum(self._width_for(*each) for each in headings.items() if not self.isColumnHidden(each[0]))
        edges = self.verticalHeader().maximumWidth() + self.verticalScrollBar().sizeHint().width()
        return self.columnWidth(Column.INCLUDED) + columns + edges + 2 * self.frameWidth()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._strips, self._focus_colour = {}, theme.focus_colour(self.palette())
        if event.type() == QEvent.Type.FontChange:
            self._fit_the_font()

    def paintEvent(self, _event: QPaintEvent) -> None:
        look = self._outcomes, self.devicePixelRatioF(), *map(self.columnWidth, _COLUMNS)
        if look != self._look or len(self._strips) > _MOST_STRIPS:
            self._look, self._strips = look, {}
        first, height = max(self.rowAt(0), 0), self.verticalHeader().defaultSectionSize()
        tops = range(self.rowViewportPosition(first), self.viewport().height(), height)
        left, highlight = self.columnViewportPosition(0), self.palette().highlight().color()
        with QPainter(self.viewport()) as painter:
            for index, top in zip(range(first, len(self._table) + 1), tops, strict=False):
                row = self._table.row(index) if index < len(self._table) else None
                if row not in self._strips:
                    self._strips[row] = self._strip(row, height)
                painter.drawPixmap(left, top, self._strips[row])
            for selected in self.selectionModel().selection().toList():
                corner = self.model().index(selected.bottom(), selected.right())
                area = self.visualRect(selected.topLeft()).united(self.visualRect(corner))
                painter.fillRect(area.intersected(self.viewport().rect()), theme.tint(highlight, 60))
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(QPen(self._focus_colour, 2))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def _strip(self, row: Row | None, height: int) -> QPixmap:
        """The picture of one row. None is the empty one for typing in."""
        palette, width, ratio = self.palette(), self.horizontalHeader().length(), self.devicePixelRatioF()
        strip = QPixmap(math.ceil(width * ratio), math.ceil(height * ratio))
        strip.setDevicePixelRatio(ratio)
        strip.fill(palette.base().color())
        is_counted = bool(row and row.included and BLANK not in (row.successes, row.trials))
        line = theme.mixed(palette.base().color(), palette.text().color(), 0.14)
        with QPainter(strip) as painter:
            painter.setFont(self.font())
            painter.setPen(palette.text().color() if is_counted else theme.quiet_text(palette))
            painter.fillRect(0, height - 1, width, 1, line)
            for column, text in zip(_COLUMNS, self._texts(row), strict=True):
                cell = QRect(self.horizontalHeader().sectionPosition(column), 0, self.columnWidth(column), height)
                if cell.width():
                    painter.fillRect(cell.right(), 0, 1, height, line)
                    self._paint_text(painter, column, cell.adjusted(_PADDING, 0, -_PADDING, 0), text)
            if row:
                option = QStyleOptionViewItem()
                option.initFrom(self)
                option.rect = QRect(5, (height - 15) // 2, 14, 14)
                flags = QStyle.StateFlag
                option.state = flags.State_Enabled | (flags.State_On if row.included else flags.State_Off)
                self.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck, option, painter, self)
        return strip

    def _texts(self, row: Row | None) -> list[str]:
        texts = list(cell_texts(row or Row(trials=BLANK), self._outcomes))
        if not row or BLANK in (row.successes, row.trials):
            texts[Column.OUTCOME] = "missing" if row else "type here"
        if row and row.simulated:
            texts[Column.NOTE] = f"simulated {row.note}"
        return texts

    def _paint_text(self, painter: QPainter, column: Column, room: QRect, text: str) -> None:
        metrics, is_count = self.fontMetrics(), column in (Column.SUCCESSES, Column.TRIALS)
        if is_count and (needed := metrics.horizontalAdvance(text) + 2 * _PADDING + 1) > self.columnWidth(column):
            # A count with digits cut off would be a different count.
            QTimer.singleShot(0, self, lambda: self.setColumnWidth(column, max(needed, self.columnWidth(column))))
        shown = metrics.elidedText(text[:200].replace("\n", " "), Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, _RIGHT if is_count else _LEFT, shown)
