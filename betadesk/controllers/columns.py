"""Wiring for the table's columns: their roles, and the commands that add, rename and remove them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QInputDialog, QMenu

from betadesk.controllers.actions import Command, action_for, fill
from betadesk.controllers.editing import SlowEdits, attempt
from betadesk.controllers.sorting import Sorting
from betadesk.models.document import Document
from betadesk.questions.common import grouping
from betadesk.study import role_edits, role_inputs, suggestions, table_edits
from betadesk.study.sheet import Sort
from betadesk.study.study import Study
from betadesk.views.forms.form import Form
from betadesk.views.trials.panel import TrialsPanel


class ColumnsController(QObject):
    comparison_requested = Signal()

    def __init__(self, document: Document, panel: TrialsPanel, sorting: Sorting, slow_edits: SlowEdits) -> None:
        super().__init__(panel)
        self._document, self._panel, self._sorting, self._slow_edits = document, panel, sorting, slow_edits
        self._stamp = action_for(Command("&Stamp New Trials with the Time", self._toggle_stamp), panel)
        self._stamp.setCheckable(True)
        commands = (
            Command("Re&name Column…", self._rename),
            Command("&Remove Column", self._remove),
            Command("Sort &Upwards", partial(self._sort, False)),
            Command("Sort &Downwards", partial(self._sort, True)),
        )
        self._on_a_column = [action_for(command, panel) for command in commands]
        self._unsort = action_for(Command("Show in the &Original Order", partial(sorting.sort_by, None)), panel)
        roles, add = Command("&What the Columns Mean…", self.show_roles), Command("&Add a Column…", self._add)
        items = roles, None, add, *self._on_a_column[:2], None, *self._on_a_column[2:], self._unsort, None, self._stamp
        self.menu = fill(QMenu("&Columns", panel), items)
        self.menu.aboutToShow.connect(self._enable_actions)

        panel.grid.horizontalHeader().customContextMenuRequested.connect(self._show_menu)
        panel.columns_button.toggled.connect(self._show)
        for form in (panel.roles_form, panel.offers):
            form.change_requested.connect(partial(self._change_role, form))
        document.study_changed.connect(self._show)

    def _show(self) -> None:
        study, panel = self._document.study, self._panel
        self._stamp.setChecked(study.roles.stamp is not None)
        if panel.columns_button.isChecked():
            panel.roles_form.show_inputs(role_inputs.inputs(study.table, study.roles))
            panel.show_offers(())
        else:
            panel.show_offers(suggestions.offers(study.table, study.roles, study.trials.has_groups))

    def show_roles(self) -> None:
        if dock := self._panel.parentWidget():
            dock.show()
        self._panel.columns_button.setChecked(True)
        self._panel.columns_button.setFocus()

    def _change_role(self, form: Form, name: str, value: Any, _: bool) -> None:
        def edit(study: Study) -> Study:
            edited = role_edits.edited(study, name, value)
            # These are remembered, so the window's thread need not work them out.
            grouping.inputs(edited)
            role_inputs.inputs(edited.table, edited.roles)
            return edited

        self._slow_edits.attempt("Change Columns", edit, partial(form.refuse, name))
        if name == "group" and value is not None:
            self._slow_edits.worker.when_idle(self.comparison_requested.emit)

    def _column(self) -> int | None:
        """The table's own column in which the cursor stands."""
        grid = self._panel.grid
        id = grid.sheet.columns[max(grid.currentIndex().column(), 0)]
        return id if id in grid.sheet.table else None

    def _show_menu(self, point: QPoint) -> None:
        grid = self._panel.grid
        if (place := grid.horizontalHeader().logicalIndexAt(point)) >= 0:
            grid.go_to(max(grid.rowAt(0), 0), place)
        self.menu.popup(grid.horizontalHeader().mapToGlobal(point))

    def _enable_actions(self) -> None:
        for action in self._on_a_column:
            action.setEnabled(self._column() is not None)
        self._unsort.setEnabled(self._panel.grid.sheet.sort is not None)

    def _edit(self, action: str, edit: Callable[[Study], Study]) -> bool:
        return attempt(self._document, action, edit, self._panel.problem.say)

    def _ask_name(self, title: str, name: str = "") -> str | None:
        name, accepted = QInputDialog.getText(self._panel, title, "Name of the column:", text=name)
        return name.strip() if accepted else None

    def _add(self) -> None:
        name, grid = self._ask_name("Add a Column"), self._panel.grid
        if name is not None and self._edit("Add Column", partial(table_edits.with_column, name=name)):
            grid.go_to(0, len(grid.sheet.columns) - 1)
            grid.setFocus()

    def _rename(self) -> None:
        if (id := self._column()) is not None:
            name = self._ask_name("Rename Column", self._document.study.table.column(id).name)
            if name is not None:
                self._edit("Rename Column", partial(table_edits.with_column_renamed, column=id, name=name))

    def _remove(self) -> None:
        if (id := self._column()) is not None:
            self._edit("Remove Column", partial(table_edits.without_column, column=id))

    def _sort(self, descending: bool) -> None:
        if (id := self._column()) is not None:
            self._sorting.sort_by(Sort(id, descending))

    def _toggle_stamp(self) -> None:
        self._edit("Stamp Trials", lambda study: table_edits.stamping(study, study.roles.stamp is None))
        self._show()
