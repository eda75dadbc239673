"""Controls that choose among a table's columns, and among a column's values."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QListWidget, QListWidgetItem, QStyleOptionViewItem

from betadesk.findings.inputs import ColumnChoice, Option, Ticks
from betadesk.views import theme
from betadesk.views.forms.controls import Control, spoken_name
from betadesk.views.forms.fields import DropDown
from betadesk.views.text import named, tool_button

_MOST_UNSEARCHED = 15
_ROWS_IN_VIEW = 5


class ColumnChoiceControl(Control):
    """Among many columns, typing any part of a name finds it."""

    def build(self, described: ColumnChoice) -> None:
        self.box = DropDown(spoken_name(described))
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.setMinimumContentsLength(6)
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.activated.connect(lambda index: self.request(self._options[index].value))
        self._options: tuple[Option, ...] = ()
        self.add_label(described)
        self.grid.addWidget(self.box, 0, 1)
        self.grid.setColumnStretch(0, 2)
        self.grid.setColumnStretch(1, 3)

    def show_input(self, described: ColumnChoice) -> None:
        if described.options != self._options:
            self._options = described.options
            self.box.clear()
            self.box.addItems([option.label for option in self._options])
            if len(self._options) > _MOST_UNSEARCHED and not self.box.isEditable():
                self._make_searchable()
        self.box.setCurrentIndex([option.value for option in self._options].index(described.value))

    def _make_searchable(self) -> None:
        self.box.setEditable(True)
        if (completer := self.box.completer()) and (field := self.box.lineEdit()):
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            field.setPlaceholderText("Type to search")
            field.editingFinished.connect(self._take_the_search)

    def _take_the_search(self) -> None:
        typed = self.box.currentText().casefold()
        if typed != self.box.itemText(self.box.currentIndex()).casefold():
            found = [option for option in self._options if typed in option.label.casefold()]
            self.request(found[0].value if len(found) == 1 else self.shown.value)


class _TickList(QListWidget):
    toggle_requested = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.toggle_requested.emit(index.row()))

    def initViewItemOption(self, option: QStyleOptionViewItem) -> None:
        super().initViewItemOption(option)
        option.palette = theme.for_ticks(option.palette)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentRow() >= 0:
            self.toggle_requested.emit(self.currentRow())
        else:
            super().keyPressEvent(event)


class TicksControl(Control):
    def build(self, described: Ticks) -> None:
        self.list = named(_TickList(), spoken_name(described))
        self.list.toggle_requested.connect(self._toggle)
        self.all_button, self.none_button = tool_button("All", "Tick all", ""), tool_button("None", "Untick all", "")
        self.all_button.clicked.connect(lambda: self.request(self.shown.options))
        self.none_button.clicked.connect(lambda: self.request(()))
        self._options: tuple[str, ...] = ()
        self._ticked: set[str] = set()
        self.add_label(described, span=2)
        self.grid.addWidget(self.list, 1, 0, 2, 1)
        self.grid.addWidget(self.all_button, 1, 1)
        self.grid.addWidget(self.none_button, 2, 1)

    def show_input(self, described: Ticks) -> None:
        is_new, ticked = described.options != self._options, set(described.value)
        if is_new:
            self._options = described.options
            self.list.clear()
            # Not addItems: PySide is not told when an item that Qt made is deleted.
            for text in self._options:
                self.list.addItem(QListWidgetItem(" ".join(text[:100].split()) or "(blank)"))
            for button in (self.all_button, self.none_button):
                button.setVisible(len(self._options) > 3)
        # The whole row takes the click, so Qt must not also toggle the box.
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        states = Qt.CheckState.Unchecked, Qt.CheckState.Checked
        for row, text in enumerate(self._options):
            if is_new or (text in ticked) != (text in self._ticked):
                self.list.item(row).setFlags(flags)
                self.list.item(row).setCheckState(states[text in ticked])
        self._ticked = ticked
        rows = max(min(len(self._options), _ROWS_IN_VIEW), 1)
        self.list.setFixedHeight(rows * max(self.list.sizeHintForRow(0), 1) + 2 * self.list.frameWidth())

    def _toggle(self, row: int) -> None:
        ticked = self._ticked ^ {self._options[row]}
        self.request(tuple(text for text in self._options if text in ticked))
