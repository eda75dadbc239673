"""The table of trials as Qt's item views and screen readers see it."""

import html
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from betadesk.study.cell_edits import Column, cell_texts
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK, Row
from betadesk.study.trials import TrialTable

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
_COLUMN_COUNT = len(Column)
_WHAT_TO_TYPE = "Type an outcome, a batch such as 7 of 20, or ? for an outcome that is pending"


class TrialsModel(QAbstractTableModel):
    """The study's rows, and one empty row after them for typing in."""

    edit_requested = Signal(int, int, str)
    """A row, a column, and what was typed there."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._table, self._outcomes, self._row_count = TrialTable(), Outcomes(), 1

    def show_trials(self, table: TrialTable, outcomes: Outcomes) -> None:
        """As in a spreadsheet, the selection stays where it is and rows move under it."""
        before, after = self._row_count, len(table) + 1
        if after > before:
            self.beginInsertRows(_ROOT, before, after - 1)
            self._table, self._row_count = table, after
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(_ROOT, after, before - 1)
            self._table, self._row_count = table, after
            self.endRemoveRows()
        renamed, self._table, self._outcomes = outcomes != self._outcomes, table, outcomes
        if renamed:
            self.headerDataChanged.emit(_HORIZONTAL, 0, _COLUMN_COUNT - 1)
        self.dataChanged.emit(self.createIndex(0, 0), self.createIndex(after - 1, _COLUMN_COUNT - 1))

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else _COLUMN_COUNT

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() > 0 else _FIXED

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _SPOKEN and orientation == _HORIZONTAL and section == Column.INCLUDED:
            return "Tick"
        if role != _DISPLAY:
            return None
        if orientation != _HORIZONTAL:
            return str(section + 1)
        name = self._outcomes.success
        return ("✓", "Outcome", name if len(name) < len("Successes") else "Successes", "Out of", "Group", "Note")[
            section
        ]

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _CHECK, _TOOLTIP, _SPOKEN):
            return None
        row = self._table.row(index.row()) if 0 <= index.row() < len(self._table) else None
        if role == _SPOKEN:
            return self._spoken(row, index.row() + 1, index.column())
        if role == _TOOLTIP:
            words = (
                " · ".join(filter(None, ("Simulated" * row.simulated, row.group, row.note))) if row else _WHAT_TO_TYPE
            )
            return f"<p>{html.escape(words)}</p>" if words else None
        if role != _CHECK:
            return cell_texts(row, self._outcomes)[index.column()] if row else ""
        if row and index.column() == Column.INCLUDED:
            return Qt.CheckState.Checked if row.included else Qt.CheckState.Unchecked
        return None

    def _spoken(self, row: Row | None, number: int, column: int) -> str:
        """Also what is only painted: the row's number, its tick and the hints."""
        if column == Column.INCLUDED:
            return f"Row {number:,}, {'ticked' if row.included else 'not ticked'}" if row else "New row"
        if not row:
            return _WHAT_TO_TYPE if column == Column.OUTCOME else ""
        texts = cell_texts(row, self._outcomes)
        if column == Column.OUTCOME and BLANK in (row.successes, row.trials):
            return "missing"
        if column == Column.NOTE and row.simulated:
            return f"simulated {row.note}"
        return texts[column] or ("batch" if column == Column.OUTCOME else "")

    def setData(self, index: _Index, value: Any, role: int = _EDIT) -> bool:
        if role == _EDIT and value != self.data(index):
            self.edit_requested.emit(index.row(), index.column(), str(value))
        return True
