"""How the table of trials looks."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QTableView

from betadesk.study.cell_edits import Column, cell_texts
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK
from betadesk.study.trials import TrialTable
from betadesk.views import theme
from betadesk.views.trials.headers import ColumnHeader, RowNumbers

_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_COUNTS = (Column.SUCCESSES, Column.TRIALS)
_DIGITS_WIDE = {Column.OUTCOME: 9, Column.SUCCESSES: 6, Column.TRIALS: 6, Column.GROUP: 7, Column.NOTE: 5}
_PADDING = 4


class PaintedTable(QTableView):
    """Paints all visible rows in one pass. Qt's own painting asks the model seven questions a cell, which alone
    would take longer than all the rest of adding a trial."""

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__()
        self._table, self._outcomes = TrialTable(), Outcomes()
        self._ticks: dict[bool, QPixmap] = {}
        self.setHorizontalHeader(ColumnHeader())
        self.setVerticalHeader(RowNumbers())
        self.setModel(model)
        self.setColumnHidden(Column.GROUP, True)
        self._fit_the_font()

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
        for column, digits in _DIGITS_WIDE.items():
            self.setColumnWidth(column, metrics.horizontalAdvance("0") * digits + _PADDING)
        self._fit_row_numbers()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._ticks = {}
        if event.type() == QEvent.Type.FontChange:
            self._fit_the_font()

    def paintEvent(self, _event: QPaintEvent) -> None:
        first, height = max(self.rowAt(0), 0), self.verticalHeader().defaultSectionSize()
        tops = range(self.rowViewportPosition(first), self.viewport().height(), height)
        rows = list(zip(range(first, len(self._table) + 1), tops, strict=False))
        palette, width = self.palette(), self.horizontalHeader().length()
        with QPainter(self.viewport()) as painter:
            for selected in self.selectionModel().selection().toList():
                corner = self.model().index(selected.bottom(), selected.right())
                area = self.visualRect(selected.topLeft()).united(self.visualRect(corner))
                painter.fillRect(area.intersected(self.viewport().rect()), theme.tint(palette.highlight().color(), 70))
            line = theme.mixed(palette.base().color(), palette.text().color(), 0.14)
            for _, top in rows:
                painter.fillRect(0, top + height - 1, width, 1, line)
            columns = [(column, self.columnViewportPosition(column), self.columnWidth(column)) for column in Column]
            for _, left, wide in columns:
                painter.fillRect(left + wide - 1, 0, 1, rows[-1][1] + height if rows else 0, line)
            self._paint_cells(painter, rows, [column for column in columns if column[2]], height)
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(QPen(palette.highlight().color(), 2))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def _paint_cells(
        self, painter: QPainter, rows: list[tuple[int, int]], columns: list[tuple[Column, int, int]], height: int
    ) -> None:
        ink, quiet = self.palette().text().color(), theme.quiet_text(self.palette())
        metrics = self.fontMetrics()
        widest_letter = metrics.horizontalAdvance("W")
        for index, top in rows:
            if index == len(self._table):
                painter.setPen(quiet)
                painter.drawText(columns[1][1] + _PADDING, top, columns[1][2], height, _LEFT, "type here")
                continue
            row = self._table.row(index)
            texts = list(cell_texts(row, self._outcomes))
            missing = BLANK in (row.successes, row.trials)
            if missing:
                texts[Column.OUTCOME] = "missing"
            if row.simulated:
                texts[Column.NOTE] = f"(simulated) {row.note}"
            painter.setPen(ink if row.included and not missing else quiet)
            tick = self._tick(row.included)
            painter.drawPixmap(columns[0][1], top, tick)
            for column, left, width in columns[1:]:
                text, room = texts[column], width - 2 * _PADDING
                if not text:
                    continue
                if len(text) * widest_letter > room and (needed := metrics.horizontalAdvance(text)) > room:
                    if column in _COUNTS:
                        self._widen_soon(column, needed + 2 * _PADDING)
                    text = metrics.elidedText(text[:200].replace("\n", " "), Qt.TextElideMode.ElideRight, room)
                painter.drawText(left + _PADDING, top, room, height, _RIGHT if column in _COUNTS else _LEFT, text)

    def _widen_soon(self, column: Column, width: int) -> None:
        """A count with digits cut off would be a different count."""
        QTimer.singleShot(0, self, lambda: self.setColumnWidth(column, max(width, self.columnWidth(column))))

    def _tick(self, ticked: bool) -> QPixmap:
        if ticked not in self._ticks:
            height, ratio = self.verticalHeader().defaultSectionSize(), self.devicePixelRatioF()
            pixmap = QPixmap(round(24 * ratio), round(height * ratio))
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            option = QStyleOptionViewItem()
            option.initFrom(self)
            option.rect = QRect(5, (height - 15) // 2, 14, 14)
            option.state = QStyle.StateFlag.State_Enabled | (
                QStyle.StateFlag.State_On if ticked else QStyle.StateFlag.State_Off
            )
            with QPainter(pixmap) as painter:
                self.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck, option, painter, self)
            self._ticks[ticked] = pixmap
        return self._ticks[ticked]
