"""Wiring for the Trials dock."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence

from betadesk.controllers.actions import Command, action_for
from betadesk.controllers.editing import attempt
from betadesk.models.document import Document
from betadesk.models.trials_model import TrialsModel
from betadesk.questions.common.basis import running_totals
from betadesk.study.cell_edits import Column, cleared, typed_at_the_end, typed_into
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import Row, Rows
from betadesk.study.study import Study
from betadesk.study.trials import TrialTable
from betadesk.views.text import without_mnemonics
from betadesk.views.trials.panel import TrialsPanel


class TrialsController(QObject):
    def __init__(self, document: Document, model: TrialsModel, panel: TrialsPanel) -> None:
        super().__init__(panel)
        self._document, self._model, self._panel, self._grid = document, model, panel, panel.grid
        self._table: TrialTable | None = None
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

    def _show(self) -> None:
        study = self._document.study
        self._panel.problem.say("")
        if (study.trials, study.outcomes) == (self._table, self._outcomes):
            return
        if study.outcomes != self._outcomes:
            self._panel.show_outcomes(study.outcomes)
            names = study.outcomes.success, study.outcomes.failure
            for action, name, key, digit in zip(self.outcome_actions, names, study.outcomes.keys(), "12", strict=True):
                action.setText(f"Add “{without_mnemonics(name)}”")
                action.setShortcuts([QKeySequence(key), QKeySequence(f"Ctrl+{digit}")])
        has_grown = self._table is not None and study.trials.extends(self._table)
        self._table, self._outcomes = study.trials, study.outcomes
        self._grid.show_trials(study.trials, study.outcomes)
        self._model.show_trials(study.trials, study.outcomes)
        if has_grown:
            self._grid.scrollToBottom()
        self._panel.totals.set_text(running_totals(study))
        self._enable_actions()

    def _enable_actions(self) -> None:
        selected = bool(self._grid.selected_rows())
        for action in self.row_actions[1:]:
            action.setEnabled(selected)

    def _edit(self, action: str, edit: Callable[[TrialTable], TrialTable]) -> bool:
        return attempt(
            self._document, action, lambda study: replace(study, trials=edit(study.trials)), self._panel.problem.say
        )

    def _add(self, success: bool) -> None:
        rows = Rows.of(Row(int(success)))
        attempt(self._document, "Add Trial", lambda study: study.with_rows(rows), self._panel.problem.say)

    def _rename(self, side: str, name: str) -> None:
        attempt(
            self._document,
            "Rename Outcome",
            lambda study: replace(study, outcomes=replace(study.outcomes, **{side: name})),
            self._panel.problem.say,
        )

    def _type(self, index: int, column: int, text: str) -> None:
        def edit(study: Study) -> Study:
            table = study.trials
            if index == len(table):
                rows = typed_at_the_end(Column(column), text, study.outcomes)
                if column == Column.GROUP:
                    return replace(study, trials=table.appended(rows)) if len(rows) else study
                return study.with_rows(rows) if len(rows) else study
            typed = typed_into(table.row(index), Column(column), text, study.outcomes)
            return (
                study
                if typed == table.row(index)
                else replace(study, trials=table.spliced(index, index + 1, Rows.of(typed)))
            )

        attempt(self._document, "Edit Cell", edit, partial(self._grid.refuse, index))

    def _insert(self) -> None:
        selected = self._grid.selected_rows()
        index = min(span.start for span in selected) if selected else len(self._document.study.trials)
        study = self._document.study
        blank = Row(group=study.trials.row(index).group if selected else study.current_group)
        if self._edit("Insert Row", lambda table: table.spliced(index, index, Rows.of(blank))):
            self._grid.go_to(index)
            self._grid.setFocus()

    def _delete(self) -> None:
        if spans := self._grid.selected_rows():
            self._grid.go_to(min(span.start for span in spans))
            self._edit("Delete Rows", lambda table: table.changed(spans, lambda rows: rows[:0]))

    def _tick(self, spans: list[range], ticked: bool) -> None:
        action = "Tick Rows" if ticked else "Untick Rows"
        self._edit(action, lambda table: table.changed(spans, lambda rows: rows.filled(included=ticked)))

    def _clear(self) -> None:
        """Delete removes rows that are selected whole, and otherwise empties the selected cells."""
        cells = self._grid.selected_cells()

        def edit(table: TrialTable) -> TrialTable:
            for span, columns in cells:
                table = table.changed([span], partial(cleared, columns=columns))
            return table

        if all({Column.OUTCOME, Column.NOTE} <= columns for _, columns in cells):
            self._delete()
        else:
            self._edit("Clear Cells", edit)
