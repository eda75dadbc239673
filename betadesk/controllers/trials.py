"""Wiring for the Trials dock."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence

from betadesk.controllers.actions import Command, action_for
from betadesk.controllers.editing import attempt
from betadesk.controllers.sorting import Sorting
from betadesk.models.document import Document
from betadesk.models.trials_model import TrialsModel
from betadesk.questions.common.basis import running_totals
from betadesk.study import cell_edits, role_edits, table_edits
from betadesk.study.entering import with_trials
from betadesk.study.outcomes import Outcomes
from betadesk.study.study import Study
from betadesk.views.text import without_mnemonics
from betadesk.views.trials.panel import TrialsPanel


class TrialsController(QObject):
    def __init__(self, document: Document, model: TrialsModel, panel: TrialsPanel) -> None:
        super().__init__(panel)
        self._document, self._panel, self._grid = document, panel, panel.grid
        self.sorting = Sorting(document, model, panel.grid)
        self._table, self._trials = document.study.table, document.study.trials
        self._outcomes: Outcomes | None = None
        self.outcome_actions = [action_for(Command("", partial(self._add, side)), panel) for side in (True, False)]
        for action in self.outcome_actions:
            action.setAutoRepeat(False)
        commands = (
            Command("&Insert Row Above", self._insert, ("Ctrl+I",)),
            Command("&Delete Rows", self._delete, ("Ctrl+D",)),
            Command("&Tick Rows", lambda: self._tick(self._grid.selected_rows(), True)),
            Command("&Untick Rows", lambda: self._tick(self._grid.selected_rows(), False)),
        )
        self.row_actions = [action_for(command, panel) for command in commands]
        self._grid.addActions(self.row_actions)

        panel.trial_requested.connect(self._add)
        panel.rename_requested.connect(self._rename)
        model.edit_requested.connect(self._type)
        self._grid.tick_requested.connect(self._tick)
        self._grid.clear_requested.connect(self._clear)
        self._grid.selectionModel().selectionChanged.connect(self._enable_actions)
        document.study_changed.connect(self._show)
        document.replaced.connect(self._grid.reset)
        document.replaced.connect(self._grid.fit_columns)

    def _show(self) -> None:
        study = self._document.study
        self._panel.problem.say("")
        if (study.trials, study.outcomes) == (self._trials, self._outcomes):
            return
        if study.outcomes != self._outcomes:
            self._panel.show_outcomes(study.outcomes)
            names = study.outcomes.success, study.outcomes.failure
            for action, name, key, digit in zip(self.outcome_actions, names, study.outcomes.keys(), "12", strict=True):
                action.setText(f"Add “{without_mnemonics(name)}”")
                action.setShortcuts([QKeySequence(key), QKeySequence(f"Ctrl+{digit}")])
        if study.table is not self._table and study.table.extends(self._table):
            self._grid.scrollToBottom()
        self._table, self._trials, self._outcomes = study.table, study.trials, study.outcomes
        self._panel.totals.set_text(running_totals(study))
        self._enable_actions()

    def _enable_actions(self) -> None:
        selected = bool(self._grid.selected_rows())
        for action in self.row_actions[1:]:
            action.setEnabled(selected)

    def _edit(self, action: str, edit: Callable[[Study], Study]) -> bool:
        return attempt(self._document, action, edit, self._panel.problem.say)

    def _add(self, success: bool) -> None:
        self._edit("Add Trial", lambda study: with_trials(study, success))

    def _rename(self, side: str, name: str) -> None:
        self._edit("Rename Outcome", lambda study: role_edits.renamed(study, replace(study.outcomes, **{side: name})))

    def _type(self, row: int, place: int, text: str) -> None:
        sheet = self._grid.sheet
        edit = partial(cell_edits.typed, row=sheet.table_row(row), column=sheet.columns[place], text=text)
        with self.sorting.held():
            attempt(self._document, "Edit Cell", edit, partial(self._grid.refuse, row))

    def _insert(self) -> None:
        sheet = self._grid.sheet
        row = sheet.table_row(min((span.start for span in self._grid.selected_rows()), default=len(sheet)))
        if self._edit("Insert Row", partial(table_edits.with_row_inserted, row=row)):
            self._grid.go_to(self._grid.sheet.shown_row(row))
            self._grid.setFocus()

    def _delete(self) -> None:
        if spans := self._grid.selected_rows():
            self._grid.go_to(min(span.start for span in spans))
            self._edit("Delete Rows", partial(table_edits.without_rows, rows=self._grid.sheet.table_rows(spans)))

    def _tick(self, spans: list[range], ticked: bool) -> None:
        if spans:
            edit = partial(table_edits.ticked, rows=self._grid.sheet.table_rows(spans), included=ticked)
            with self.sorting.held():
                self._edit("Tick Rows" if ticked else "Untick Rows", edit)

    def _clear(self) -> None:
        """Delete removes rows that are selected whole, and otherwise empties the selected cells."""
        sheet = self._grid.sheet

        def edit(study: Study) -> Study:
            for span, places in self._grid.selected_cells():
                study = cell_edits.cleared(study, sheet.table_rows([span]), {sheet.columns[place] for place in places})
            return study

        if self._grid.has_whole_rows_selected():
            self._delete()
        else:
            with self.sorting.held():
                self._edit("Clear Cells", edit)
