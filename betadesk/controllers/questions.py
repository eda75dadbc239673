"""Wiring for the tabs. Only the visible one is built, and only it computes."""

import time
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from betadesk.controllers.editing import attempt
from betadesk.controllers.worker import PATIENCE, Worker
from betadesk.findings.finding import Finding
from betadesk.models.document import Document
from betadesk.questions import QUESTIONS
from betadesk.questions.common.question import Question
from betadesk.questions.sequence import coin
from betadesk.questions.sequence.steps import table_row
from betadesk.study.study import Study
from betadesk.views.question_tab import QuestionTab
from betadesk.views.window import MainWindow


class QuestionsController(QObject):
    prior_drag_requested = Signal(object, bool)
    coin_study_requested = Signal()

    def __init__(self, document: Document, window: MainWindow) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.tabs: dict[str, QuestionTab] = {}
        self.question = QUESTIONS[0]
        self.visited: set[str] = set()
        """The tabs that have answered for the open study."""
        self._plot_actions: list[QAction] = []
        self.worker = Worker(self)
        self.worker.progress_changed.connect(lambda fraction: self.tab.show_progress(fraction))
        window.tab_bar.currentChanged.connect(self._turn_to)
        document.study_changed.connect(self._show)
        document.replaced.connect(self._open_as_saved)

    @property
    def tab(self) -> QuestionTab:
        if self.question.key not in self.tabs:
            tab = self.tabs[self.question.key] = QuestionTab()
            change = partial(self._change, self.question, tab)
            tab.form.change_requested.connect(change)
            tab.offers.change_requested.connect(change)
            tab.plot.span_end_requested.connect(change)
            tab.plot.handle_move_requested.connect(self.prior_drag_requested)
            tab.plot.row_requested.connect(self._select)
            tab.plot.addActions(self._plot_actions)
            self._window.show_page(tab)
        return self.tabs[self.question.key]

    def offer_on_plots(self, action: QAction) -> QAction:
        """In the menu that a right click opens."""
        self._plot_actions.append(action)
        for tab in self.tabs.values():
            tab.plot.addAction(action)
        return action

    def show_view(self, question: Question, view: str) -> None:
        self._window.tab_bar.setCurrentIndex(QUESTIONS.index(question))
        self._change(question, self.tab, "view", view, False)

    def as_shown(self, study: Study) -> Study:
        """For saving. Turning to another tab is not a change to the study."""
        return study.with_settings("viewpoint", question=self.question.key)

    def _turn_to(self, index: int) -> None:
        if QUESTIONS[index] is not self.question:
            self._bring_up(QUESTIONS[index])
            self._show()

    def _bring_up(self, question: Question) -> None:
        self.tab.show_progress(None)
        self.question = question
        self._window.show_page(self.tab)

    def _show(self) -> None:
        def show(finding: Finding) -> None:
            tab.show_finding(finding, subject=(question.view_key(study), study.viewpoint.group, self._document.opened))
            if finding.is_answered:
                self.visited.add(question.key)

        began = time.perf_counter()
        study, question, tab = self._document.study, self.question, self.tab
        self._window.welcome.setVisible(not len(study.table) and not study.notes and question is QUESTIONS[0])
        tab.form.show_inputs(question.inputs(study))
        if question.is_quick_for(study):
            self.worker.cancel()
            show(question.ask(study))
            return
        # Filling the lists of a study with thousands of groups may have used up the patience already.
        patience = 0 if self.worker.is_busy else max(PATIENCE - (time.perf_counter() - began), 0)
        self.worker.drop_all()
        self.worker.run(
            partial(question.ask, study), show, lambda refusal: show(Finding(str(refusal), is_answered=False)), patience
        )

    def _change(self, question: Question, tab: QuestionTab, name: str, value: Any, continues: bool) -> None:
        if name == coin.START.name:
            self.coin_study_requested.emit()
            return
        edit = partial(question.edited, name=name, value=value)
        attempt(self._document, f"Change {question.title}", edit, partial(tab.form.refuse, name), continues)
        if name == "step" and (row := table_row(self._document.study)) >= 0:
            self._select(row)

    def _select(self, table_row: int) -> None:
        grid = self._window.trials_panel.grid
        grid.selectRow(row := grid.sheet.shown_row(table_row))
        grid.scrollTo(grid.model().index(row, 0))

    def _open_as_saved(self) -> None:
        self.visited.clear()
        self._bring_up(
            next((each for each in QUESTIONS if each.key == self._document.study.viewpoint.question), QUESTIONS[0])
        )
        self._window.tab_bar.setCurrentIndex(QUESTIONS.index(self.question))
