"""Wiring for the current group: the one that the questions are about and that new trials join."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog

from betadesk.controllers.actions import Command, action_for
from betadesk.controllers.editing import attempt
from betadesk.models.document import Document
from betadesk.questions.common import grouping
from betadesk.study import table_edits
from betadesk.views.trials.panel import TrialsPanel


class GroupsController(QObject):
    def __init__(self, document: Document, panel: TrialsPanel) -> None:
        super().__init__(panel)
        self._document, self._panel = document, panel
        commands = (
            Command("New &Group…", self.start_group),
            Command("&Move Rows to a Group…", self._move_rows),
            Command("Make Each Row a Gr&oup", partial(self._change, "each_row", None, False)),
        )
        self.actions = [action_for(command, panel) for command in commands]
        panel.grid.addAction(self.actions[1])
        panel.group_form.change_requested.connect(self._change)
        document.study_changed.connect(self._show)

    def _show(self) -> None:
        self._panel.show_group_inputs(grouping.inputs(self._document.study))

    def _change(self, name: str, value: Any, _: bool) -> None:
        edit = partial(grouping.edited, name=name, value=value)
        attempt(self._document, "Change Group", edit, self._panel.problem.say)

    def _ask_name(self, title: str) -> str | None:
        name, accepted = QInputDialog.getText(self._panel, title, "Name of the group:")
        return name.strip() if accepted else None

    def start_group(self) -> None:
        if (name := self._ask_name("New Group")) is not None:
            self._change("new", name, False)

    def _move_rows(self) -> None:
        if not (spans := self._panel.grid.selected_rows()):
            self._panel.problem.say("Select the rows to move first.")
        elif (name := self._ask_name("Move Rows to a Group")) is not None:
            edit = partial(table_edits.in_group, rows=self._panel.grid.sheet.table_rows(spans), name=name)
            attempt(self._document, "Move Rows", edit, self._panel.problem.say)
