"""The findings that a report can hold: every view of every tab."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from betadesk.findings.finding import Finding
from betadesk.questions import QUESTIONS
from betadesk.questions.common.question import Question, View
from betadesk.questions.lessons import LESSONS
from betadesk.study.analysis import Analysis
from betadesk.study.settings.questions import QuestionSettings
from betadesk.study.study import Study

_UNTOUCHED = QuestionSettings()


class Section(NamedTuple):
    question: Question
    view: str

    @property
    def key(self) -> str:
        return f"{self.question.key}/{self.view}".rstrip("/")

    @property
    def definition(self) -> View:
        return self.question.views[self.view]

    @property
    def title(self) -> str:
        return ": ".join(filter(None, (self.question.title, self.definition.title)))

    def analysis(self, study: Study) -> Analysis:
        return self.question.analysis(self.question.turned_to(study, self.view))

    def ask(self, study: Study) -> Finding:
        return self.question.ask(self.question.turned_to(study, self.view))


class _Sections(Mapping[str, Section]):
    """By their keys. A dictionary would load every question at the start."""

    def __getitem__(self, key: str) -> Section:
        family, _, view = key.partition("/")
        for question in QUESTIONS:
            if question.key == family and view in question.views and Section(question, view).key == key:
                return Section(question, view)
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (Section(question, view).key for question in QUESTIONS for view in question.views)

    def __len__(self) -> int:
        return sum(len(question.views) for question in QUESTIONS)


SECTIONS = _Sections()


def _is_in_use(question: Question, study: Study) -> bool:
    """Whether any of its settings have been changed."""
    names = {view.settings for view in question.views.values() if view.settings}
    return any(study.settings_named(name) != getattr(_UNTOUCHED, name) for name in names)


def section_on_show(study: Study) -> Section:
    question = next((each for each in QUESTIONS if each.key == study.viewpoint.question), QUESTIONS[0])
    return Section(question, question.view_key(study))


def chosen_sections(study: Study) -> list[Section]:
    """For the command line: those in the report, or else the estimate and each question that is in use."""
    if study.report:
        added = {finding.question for finding in study.report}
        return [section for key, section in SECTIONS.items() if key in added]
    return [
        Section(question, question.view_key(study))
        for question in QUESTIONS
        if question is not LESSONS
        if question.key in (QUESTIONS[0].key, study.viewpoint.question, *dict(study.viewpoint.views))
        or _is_in_use(question, study)
        or (question.compares_groups and study.trials.has_groups)
    ]
