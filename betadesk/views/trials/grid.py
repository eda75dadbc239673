"""How the table of trials answers the keys and the mouse: like a spreadsheet."""

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QFrame,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from betadesk.views import speech, theme
from betadesk.views.focus import BY_TAB
from betadesk.views.text import Note
from betadesk.views.trials.painted_table import PaintedTable

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_TABS = {Qt.Key.Key_Tab.value: 1, Qt.Key.Key_Backtab.value: -1}
_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_SHORTCUT_OVERRIDE = QEvent.Type.ShortcutOverride


class _CellEditing(QStyledItemDelegate):
    finish_requested = Signal(QWidget, int)

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        editor = super().createEditor(parent, option, index)
        editor.setAccessibleName(index.model().headerData(index.column(), Qt.Orientation.Horizontal))
        return editor

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in (*_ENTER, *_TABS):
            self.finish_requested.emit(editor, event.key())
            return True
        return super().eventFilter(editor, event)


class TrialsGrid(PaintedTable):
    tick_requested = Signal(list, bool)
    """Ranges of rows, and whether they are to be ticked."""
    clear_requested = Signal()

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__(model)
        self.setAccessibleName("Trials")
        self.setTabKeyNavigation(False)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        editing = _CellEditing(self)
        editing.finish_requested.connect(self._finish)
        self.setItemDelegate(editing)
        self._run_start: int | None = None
        """The column in which a run of Tabs began, to which Enter returns."""

        self.problem = Note(colour=theme.problem_text, parent=self)
        self.problem.setFrameShape(QFrame.Shape.Box)
        self.problem.setAutoFillBackground(True)
        self.problem.setBackgroundRole(QPalette.ColorRole.Window)
        self.problem.setMargin(5)
        self.problem.hide()

    def selected_cells(self) -> list[tuple[range, range]]:
        """Rows and places as ranges, since listing a million cells takes seconds. The empty last row is left out."""
        return [
            (rows, range(area.left(), area.right() + 1))
            for area in self.selectionModel().selection().toList()
            if (rows := range(area.top(), min(area.bottom() + 1, len(self.sheet))))
        ]

    def selected_rows(self) -> list[range]:
        return [rows for rows, _ in self.selected_cells()]

    def has_whole_rows_selected(self) -> bool:
        return all(places.start <= 1 and places.stop == len(self.sheet.columns) for _, places in self.selected_cells())

    def single_cell(self) -> QModelIndex | None:
        """The one cell of an existing row that is being worked on, if the selection is just that."""
        cells = self.selected_cells()
        is_single = self.hasFocus() and len(cells) == 1 and len(cells[0][0]) == len(cells[0][1]) == 1
        return self.currentIndex() if is_single and self.currentIndex().column() > 0 else None

    def go_to(self, row: int, place: int | None = None) -> None:
        index = self.model().index(min(row, len(self.sheet)), self.sheet.entry if place is None else place)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def start_a_batch(self, event: QKeyEvent) -> bool:
        """A digit typed outside any field begins a new row, or the spaces of “7 of 20” would press a button."""
        # Qt also passes on the key with which the editing of a cell has just begun.
        is_elsewhere = self.isVisible() and not self.isAncestorOf(self.window().focusWidget())
        if is_taken := is_elsewhere and event.text().isdecimal() and not event.modifiers() & _COMMANDS:
            self.setFocus()
            self.go_to(len(self.sheet))
            self.keyPressEvent(event)
        return is_taken

    def refuse(self, row: int, reason: str) -> None:
        """Say why beside the row: below it if there is room."""
        width = self.viewport().width()
        self.problem.setText(reason)
        self.problem.resize(width, self.problem.heightForWidth(width))
        top = self.rowViewportPosition(row) + self.rowHeight(row)
        if top + self.problem.height() > self.viewport().height():
            top -= self.rowHeight(row) + self.problem.height()
        self.problem.move(self.viewport().x(), self.viewport().y() + max(top, 0))
        self.problem.show()
        speech.announce(self, reason)

    def _finish(self, editor: QWidget, key: int) -> None:
        self.problem.hide()
        rows_before = len(self.sheet)
        self.commitData(editor)
        if self.problem.isVisibleTo(self) and isinstance(editor, QLineEdit):
            editor.selectAll()
            return
        self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        if len(self.sheet) > rows_before + 1:
            self.go_to(len(self.sheet))
        elif not (key in _TABS and self._step_across(_TABS[key])):
            self._step_down()

    def _step_across(self, step: int) -> bool:
        row, column = self.currentIndex().row(), self.currentIndex().column()
        ahead = range(column + step, len(self.sheet.columns) if step > 0 else -1, step)
        target = next((each for each in ahead if not self.isColumnHidden(each)), None)
        if target is None or row < 0:
            return False
        self._run_start = column if self._run_start is None else self._run_start
        self.go_to(row, target)
        return True

    def _step_down(self) -> None:
        self.go_to(self.currentIndex().row() + 1, self._run_start or self.currentIndex().column())
        self._run_start = None

    def _toggle(self, row: int) -> None:
        if 0 <= row < len(self.sheet):
            spans = self.selected_rows() if any(row in span for span in self.selected_rows()) else [range(row, row + 1)]
            self.tick_requested.emit(spans, not self.sheet.line(row, ()).is_ticked)
            speech.announce(self, "Ticked" if self.sheet.line(row, ()).is_ticked else "Not ticked")

    def selectionChanged(self, _selected: QItemSelection, _deselected: QItemSelection) -> None:
        # While a screen reader runs, Qt's own lists every selected cell: a minute's work for a million rows.
        self.viewport().update()
        if speech.is_heard() and self.hasFocus():
            rows = sum(map(len, self.selected_rows()))
            speech.announce_after_pause(self, f"{rows:,} rows selected" if rows > 1 else "")

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt would start at the first tick, where typing does nothing.
        if event.reason() in BY_TAB and not self.currentIndex().isValid():
            self.go_to(len(self.sheet))
        super().focusInEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint == QAbstractItemDelegate.EndEditHint.RevertModelCache:
            self.problem.hide()
        super().closeEditor(editor, hint)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab moves along the row, and leaves the table at its end."""
        return (self.hasFocus() and self._step_across(1 if forwards else -1)) or super().focusNextPrevChild(forwards)

    def event(self, event: QEvent) -> bool:
        # In the table a letter starts typing, even if it is the key of an outcome.
        if event.type() == _SHORTCUT_OVERRIDE and isinstance(event, QKeyEvent) and not event.modifiers() & _COMMANDS:
            event.setAccepted(bool(event.text().strip()) and event.text().isprintable())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.problem.hide()
        if event.key() in _ENTER:
            self._step_down()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear_requested.emit()
        elif event.key() == Qt.Key.Key_Space and not event.modifiers():
            self._toggle(self.currentIndex().row())
        else:
            self._run_start = self._run_start if event.text() else None
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._run_start = None
        index: QModelIndex = self.indexAt(event.position().toPoint())
        if self.state() != QAbstractItemView.State.EditingState:
            self.problem.hide()
        if index.column() == 0 and event.button() == Qt.MouseButton.LeftButton:
            self._toggle(index.row())
            return
        super().mousePressEvent(event)
        if not index.isValid():
            self.go_to(len(self.sheet))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.columnAt(round(event.position().x())) == 0:
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def scrollContentsBy(self, across: int, down: int) -> None:
        self.problem.hide()
        super().scrollContentsBy(across, down)
