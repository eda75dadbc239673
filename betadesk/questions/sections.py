"""The findings that a report can hold: every view of every tab."""

from collections.abc import Collection
from typing import NamedTuple

from betadesk.findings.finding import Finding
from betadesk.questions import QUESTIONS
from betadesk.questions.common.question import Question
from betadesk.study.study import Study


class Section(NamedTuple):
    question: Question
    view: str

    @property
    def key(self) -> str:
        return f"{self.question.key}/{self.view}".rstrip("/")

    @property
    def title(self) -> str:
        return ": ".join(filter(None, (self.question.title, self.question.views[self.view].title)))

    def ask(self, study: Study) -> Finding:
        return self.question.ask(study.with_settings(self.question.key, view=self.view) if self.view else study)


SECTIONS = tuple(Section(question, view) for question in QUESTIONS for view in question.views)


def chosen_sections(study: Study, visited: Collection[str] = ()) -> list[Section]:
    """Those that the user has ticked, or else the estimate and each tab that is in use or was `visited`."""
    if study.report is not None:
        return [section for section in SECTIONS if section.key in study.report]
    untouched = Study()
    return [
        Section(question, question.view_key(study))
        for question in QUESTIONS
        if question.key in (untouched.tab, study.tab, *visited)
        or getattr(study, question.key) != getattr(untouched, question.key)
        or (question.compares_groups and study.trials.has_groups)
    ]
