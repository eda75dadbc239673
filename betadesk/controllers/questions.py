"""Wiring for the list of questions and their page. Only the view on show computes."""

import time
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from betadesk.controllers.editing import attempt
from betadesk.controllers.worker import PATIENCE, Worker
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Option
from betadesk.models.document import Document
from betadesk.questions import QUESTIONS, pages
from betadesk.questions.common.basis import filter_offers
from betadesk.questions.common.needs import CHOOSE_COLUMNS, EXAMPLE, NEW_GROUP
from betadesk.questions.common.question import TURN_TO
from betadesk.questions.lessons import LESSONS, teaching
from betadesk.questions.pages import PAGES, Page
from betadesk.questions.sections import SECTIONS, Section, section_on_show
from betadesk.questions.sequence import coin
from betadesk.questions.sequence.steps import table_row
from betadesk.study.keeping import without_report
from betadesk.study.study import Study
from betadesk.views.window import MainWindow

_LEARNING = coin.START, teaching.START, teaching.WORKSHEET, teaching.KEY
_COMMANDS = {each.name for each in (EXAMPLE, NEW_GROUP, CHOOSE_COLUMNS, *_LEARNING)}
_EMPTY = Study()


def _is_blank(study: Study) -> bool:
    """Whether there is nothing to show yet."""
    return not (len(study.table) or study.notes) and (study.priors, study.settings) == (_EMPTY.priors, _EMPTY.settings)


class QuestionsController(QObject):
    prior_drag_requested = Signal(object, bool)
    command_requested = Signal(str)
    """The name of a button that asks for more than an edit."""

    def __init__(self, document: Document, window: MainWindow) -> None:
        super().__init__(window)
        self._document, self._window, self.tab = document, window, window.page
        self.question = QUESTIONS[0]
        self._last_seen: dict[Page, Section] = {}
        self._on_show: Section | None = None
        self._answered = _EMPTY
        self._has_begun = False
        self.worker = Worker(self)
        self.worker.progress_changed.connect(self.tab.show_progress)
        for source in (self.tab.form, self.tab.offers):
            source.change_requested.connect(self._change)
        self.tab.plot.span_end_requested.connect(self._change)
        self.tab.plot.handle_move_requested.connect(self.prior_drag_requested)
        self.tab.plot.row_requested.connect(self._select)
        self.tab.view_requested.connect(lambda index: self.show_section(self.page.choices[index]))
        window.question_list.question_requested.connect(self._turn_to)
        document.study_changed.connect(self._show)
        document.replaced.connect(self._open_as_saved)

    @property
    def section(self) -> Section:
        return Section(self.question, self.question.view_key(self._document.study))

    @property
    def page(self) -> Page:
        return pages.page_of(self.section)

    def show_page(self, page: Page) -> None:
        self._has_begun = True
        study = self._document.study
        self.show_section(page.section_under_way(study) or self._last_seen.get(page) or page.first_section(study))

    def show_comparison(self) -> None:
        """Whoever has just asked for groups is done with the rate of them all."""
        study = self._document.study
        uses_groups = self.question.compares_groups or self.question.view(study).has_own_models
        if study.trials.has_groups and not (uses_groups or self._window.is_reporting):
            self.show_page(pages.page_of(SECTIONS["groups/pair"]))

    def show_report(self) -> None:
        """It is the last entry in the list."""
        self._window.narrow_the_table()
        self._window.question_list.show_question(len(PAGES))
        self._window.show_report(True)

    def _turn_to(self, index: int) -> None:
        if index < len(PAGES):
            self.show_page(PAGES[index])
        else:
            self.show_report()

    def turn_by(self, steps: int) -> None:
        self.show_page(PAGES[(PAGES.index(self.page) + steps) % len(PAGES)])

    def show_section(self, section: Section) -> None:
        study, self.question = self._document.study, section.question
        self._window.narrow_the_table()
        if self._window.is_reporting:
            self._on_show = None
            self._window.show_report(False)
        if section.view != self.question.view_key(study):
            self._document.change(self.question.turned_to(study, section.view), f"Turn to {section.title}")
        elif section != self._on_show or self._window.start_page.isVisible():
            self._show()

    def as_shown(self, study: Study) -> Study:
        """For saving. Turning to another question is not a change to the study."""
        return study.with_settings("viewpoint", question=self.question.key)

    def _bring_up(self, section: Section) -> None:
        page, view = pages.page_of(section), section.definition
        self._on_show = self._last_seen[page] = section
        self._document.settings_seen.add(view.settings)
        keys = [each.key for each in page.choices]
        views = [Option(None, each.definition.title, each.definition.explanation) for each in page.choices]
        self._window.question_list.show_question(len(PAGES) if self._window.is_reporting else PAGES.index(page))
        self.tab.presents_controls = page in pages.HEADINGS["Learn"]
        self.tab.details.add_to_report.setVisible(section.question is not LESSONS)
        self.tab.show_question(page.title, views, keys.index(pages.choice_for(section.key)), view.meaning)

    def _show(self) -> None:
        def show(finding: Finding) -> None:
            if not finding.is_answered and coin.START not in finding.offers and question is not LESSONS:
                finding = replace(finding, offers=(*finding.offers, EXAMPLE))
            if lifting := filter_offers(study):
                finding = replace(finding, offers=(*lifting, *finding.offers))
            self.tab.show_finding(finding, subject=(section.key, study.viewpoint.group, self._document.opened, step))

        began = time.perf_counter()
        study, question, section = self._document.study, self.question, self.section
        earlier, self._answered = self._answered, without_report(study)
        if self._window.is_reporting and section == self._on_show and earlier == self._answered:
            return
        step = study.viewpoint.lesson and study.viewpoint.lesson.step
        if is_new := section != self._on_show:
            self._bring_up(section)
        self._window.show_start(question is QUESTIONS[0] and not self._has_begun and _is_blank(study))
        self.tab.form.show_inputs((*pages.twin_inputs(section), *question.inputs(study)))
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
        if is_new and self.worker.is_busy:
            # The answer to another question must not stand under this one's title.
            self.tab.show_finding(Finding("", is_answered=False), None)

    def _change(self, name: str, value: Any, continues: bool) -> None:
        if name in _COMMANDS:
            self.command_requested.emit(name)
            return
        if name == TURN_TO:
            self.show_section(SECTIONS[value])
            return
        edit = partial(self.question.edited, name=name, value=value)
        attempt(self._document, f"Change {self.question.title}", edit, partial(self.tab.form.refuse, name), continues)
        if name == "step" and self.question is not LESSONS and (row := table_row(self._document.study)) >= 0:
            self._select(row)

    def _select(self, table_row: int) -> None:
        grid = self._window.trials_panel.grid
        grid.selectRow(row := grid.sheet.shown_row(table_row))
        grid.scrollTo(grid.model().index(row, 0))

    def _open_as_saved(self) -> None:
        self._window.show_report(False)
        self._last_seen, self._on_show, self._has_begun = {}, None, False
        self.question = section_on_show(self._document.study).question
