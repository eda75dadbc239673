"""A finding's table of numbers."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem

from betadesk.study.finding import Table

_MOST_ROWS_IN_VIEW = 8
_PADDING = 22
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class NumbersTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table((), ())
        self._longest: list[int] = []
        self.setAccessibleName("Numbers")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.viewport().setAutoFillBackground(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setDefaultAlignment(_RIGHT)
        self.horizontalHeader().setHighlightSections(False)

    def show_table(self, table: Table) -> None:
        """Only the cells that differ are touched."""
        before, self.table = self.table, table
        if (table.headings, len(table.rows)) != (before.headings, len(before.rows)):
            self._lay_out()
            return
        for row, (old_cells, cells) in enumerate(zip(before.rows, table.rows, strict=True)):
            for column, (old, text) in enumerate(zip(old_cells, cells, strict=True)):
                if text != old and (item := self.item(row, column)):
                    item.setText(text)
                    self._make_room(column, text)

    def _lay_out(self) -> None:
        self.setColumnCount(len(self.table.headings))
        self.setRowCount(len(self.table.rows))
        self.setHorizontalHeaderLabels(list(self.table.headings))
        if first := self.horizontalHeaderItem(0):
            first.setTextAlignment(_LEFT)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        self._longest = [0] * len(self.table.headings)
        for column, texts in enumerate(zip(self.table.headings, *self.table.rows, strict=True)):
            self.setColumnWidth(column, 0)
            for text in sorted(texts, key=len)[-3:]:
                self._make_room(column, text)
            for row, text in enumerate(texts[1:]):
                item = QTableWidgetItem(text)
                item.setTextAlignment(_RIGHT if column else _LEFT)
                self.setItem(row, column, item)
        self.updateGeometry()

    def _make_room(self, column: int, text: str) -> None:
        """Columns only grow, so that they do not twitch as the numbers move."""
        if len(text) >= self._longest[column] - 2:
            self._longest[column] = max(len(text), self._longest[column])
            if (width := self.fontMetrics().horizontalAdvance(text) + _PADDING) > self.columnWidth(column):
                self.setColumnWidth(column, width)

    def sizeHint(self) -> QSize:
        rows = min(self.rowCount(), _MOST_ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        too_wide = self.horizontalHeader().length() > self.viewport().width()
        bar = self.horizontalScrollBar().sizeHint().height() if too_wide else 0
        return QSize(200, self.horizontalHeader().sizeHint().height() + rows + bar)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText(self.table.as_text())
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()
