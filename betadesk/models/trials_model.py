"""The table as Qt's item views and screen readers see it."""

import html
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from betadesk.study.cell_edits import ENTRY, TICK
from betadesk.study.sheet import Line, Sheet
from betadesk.study.study import Study

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# Looking these up on Qt at each call would be most of the cost of the call.
_DISPLAY, _EDIT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.EditRole.value
_CHECK = Qt.ItemDataRole.CheckStateRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
_SPOKEN = Qt.ItemDataRole.AccessibleTextRole.value
_HORIZONTAL = Qt.Orientation.Horizontal
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_WHAT_TO_TYPE = "Type an outcome, a batch such as 7 of 20, or ? for an outcome that is pending"
_LONGEST_TIP = 1000


class TrialsModel(QAbstractTableModel):
    edit_requested = Signal(int, int, str)
    """A row and a place in the sheet, and what was typed there."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.sheet = Sheet(Study())
        self._row_count, self._column_count = 1, len(self.sheet.columns)

    def show_sheet(self, sheet: Sheet) -> None:
        """As in a spreadsheet, the selection stays where it is and cells move under it."""
        before, self.sheet = self.sheet, sheet
        rows, columns = len(sheet) + 1, len(sheet.columns)
        if columns < self._column_count:
            self.beginRemoveColumns(_ROOT, columns, self._column_count - 1)
            self._column_count = columns
            self.endRemoveColumns()
        elif columns > self._column_count:
            self.beginInsertColumns(_ROOT, self._column_count, columns - 1)
            self._column_count = columns
            self.endInsertColumns()
        if rows < self._row_count:
            self.beginRemoveRows(_ROOT, rows, self._row_count - 1)
            self._row_count = rows
            self.endRemoveRows()
        elif rows > self._row_count:
            self.beginInsertRows(_ROOT, self._row_count, rows - 1)
            self._row_count = rows
            self.endInsertRows()
        if sheet.layout != before.layout:
            self.headerDataChanged.emit(_HORIZONTAL, 0, columns - 1)
        self.dataChanged.emit(self.createIndex(0, 0), self.createIndex(rows - 1, columns - 1))

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._column_count

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() > 0 else _FIXED

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != _HORIZONTAL:
            return str(self.sheet.table_row(section) + 1) if role == _DISPLAY else None
        if not 0 <= section < len(self.sheet.columns):
            return None
        if self.sheet.columns[section] == TICK and role in (_SPOKEN, _TOOLTIP):
            return "Tick" if role == _SPOKEN else "Only ticked rows count"
        if role == _TOOLTIP:
            return f"<p>{html.escape(self.sheet.heading(section))}</p>"
        return self.sheet.heading(section) if role == _DISPLAY else None

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        sheet, place = self.sheet, index.column()
        if role not in (_DISPLAY, _EDIT, _CHECK, _TOOLTIP, _SPOKEN) or not 0 <= place < len(sheet.columns):
            return None
        line = sheet.line(index.row(), [place]) if 0 <= index.row() < len(sheet) else None
        if role == _SPOKEN:
            return self._spoken(line, place)
        if role == _TOOLTIP:
            words = " · ".join(filter(None, (*line.remarks, line.texts[0][:_LONGEST_TIP]))) if line else _WHAT_TO_TYPE
            return f"<p>{html.escape(words)}</p>" if words else None
        if role != _CHECK:
            return line.texts[0] if line else ""
        if line and sheet.columns[place] == TICK:
            return Qt.CheckState.Checked if line.is_ticked else Qt.CheckState.Unchecked
        return None

    def _spoken(self, line: Line | None, place: int) -> str:
        """Also what is only painted: the row's number, its tick and the hints."""
        column = self.sheet.columns[place]
        if not line:
            return "New row" if column == TICK else _WHAT_TO_TYPE if place == self.sheet.entry else ""
        if column == TICK:
            return ", ".join((f"Row {line.number:,}", "ticked" if line.is_ticked else "not ticked", *line.remarks))
        return line.texts[0] or self.sheet.hint(line, place) or ("batch" if column == ENTRY else "")

    def setData(self, index: _Index, value: Any, role: int = _EDIT) -> bool:
        if role == _EDIT and value != self.data(index):
            self.edit_requested.emit(index.row(), index.column(), str(value))
        return True
