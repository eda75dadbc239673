"""A finding's table of numbers."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFocusEvent, QHelpEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QToolTip,
)

from betadesk.findings.finding import Table
from betadesk.views.focus import BY_TAB
from betadesk.views.text import as_tooltip, short_name, terms_in

_ROWS_FILLED = 80
_PADDING = 22
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class NumbersTable(QTableWidget):
    def __init__(self, most_rows: int = 8) -> None:
        super().__init__()
        self._most_rows = most_rows
        self.table = Table((), ())
        self._longest: list[int] = []
        self._filled: dict[int, tuple[str, ...]] = {}
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().valueChanged.connect(self._fill)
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
        before, self.table = self.table, table
        if (table.headings, len(table.rows)) != (before.headings, len(before.rows)):
            self._lay_out()
        self._fill()

    def _lay_out(self) -> None:
        self.clear()
        self._filled = {}
        self.setColumnCount(len(self.table.headings))
        self.setRowCount(len(self.table.rows))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        self._longest = [0] * len(self.table.headings)
        for column, heading_text in enumerate(self.table.headings):
            # PySide is not told when an item that Qt made is deleted, and can then crash in `clear`.
            self.setHorizontalHeaderItem(column, heading := QTableWidgetItem(short_name(heading_text)))
            heading.setTextAlignment(_LEFT if column < self.table.text_columns else _RIGHT)
            self.setColumnWidth(column, 0)
            self._make_room(column, short_name(heading_text))
        self.updateGeometry()

    def _fill(self) -> None:
        """Only the rows in and near the view get items, and only the cells that differ are touched."""
        first = self.verticalScrollBar().value()
        for row, cells in enumerate(self.table.texts(slice(first, first + _ROWS_FILLED)), start=first):
            if (old_cells := self._filled.get(row)) == cells:
                continue
            self._filled[row] = cells
            for column, text in enumerate(cells):
                if old_cells and old_cells[column] == text:
                    continue
                if not (item := self.item(row, column)):
                    item = QTableWidgetItem()
                    item.setTextAlignment(_LEFT if column < self.table.text_columns else _RIGHT)
                    self.setItem(row, column, item)
                item.setText(shown := short_name(text) if column < self.table.text_columns else text)
                self._make_room(column, shown)

    def _make_room(self, column: int, text: str) -> None:
        """Columns only grow, so that they do not twitch as the numbers move."""
        if len(text) >= self._longest[column] - 2:
            self._longest[column] = max(len(text), self._longest[column])
            if (width := self.fontMetrics().horizontalAdvance(text) + _PADDING) > self.columnWidth(column):
                self.setColumnWidth(column, width)
                if self.horizontalHeader().length() > self.viewport().width():
                    self.updateGeometry()

    def tip_for(self, row: int, column: int) -> str:
        """A cell as a proportion, and the meaning of the terms that name its row and column. Row −1 is the headings."""
        if column < 0:
            return ""
        cells = self.table.texts(slice(row, row + 1))[0] if row >= 0 else self.table.headings
        names = (cells[0], self.table.headings[column]) if row >= 0 else (cells[column],)
        precise = self.table.texts(slice(row, row + 1), precise=True)[0] if row >= 0 else cells
        return as_tooltip(precise[column] if precise[column] != cells[column] else "") + terms_in("\n".join(names))

    def event(self, event: QEvent) -> bool:
        # The viewport and the header have no tooltips of their own, so their requests end up here.
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            at = self.viewport().mapFromGlobal(event.globalPos())
            QToolTip.showText(event.globalPos(), self.tip_for(self.rowAt(at.y()), self.columnAt(at.x())), self)
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt would leave the first row unmarked and unspoken.
        if event.reason() in BY_TAB and not self.currentIndex().isValid():
            self.setCurrentCell(0, 0)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        # A highlight left behind would look like a second focus.
        if event.reason() in BY_TAB:
            self.clearSelection()
        super().focusOutEvent(event)

    def sizeHint(self) -> QSize:
        rows = min(self.rowCount(), self._most_rows) * self.verticalHeader().defaultSectionSize()
        too_wide = self.horizontalHeader().length() > self.viewport().width()
        bar = self.horizontalScrollBar().sizeHint().height() if too_wide else 0
        return QSize(200, self.horizontalHeader().sizeHint().height() + rows + bar)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()
            self._fill()
