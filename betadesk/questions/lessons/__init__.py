"""Six lessons, each a few steps around a live figure, in a study of its own."""

from typing import Any

from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Input
from betadesk.questions.common.question import Question
from betadesk.questions.lessons import bayes_rule, ignorance, intervals, likelihood, teaching, two_priors, updating
from betadesk.questions.lessons.lesson import RESTORE, Lesson
from betadesk.study.lesson_place import LessonPlace
from betadesk.study.settings.shared import Viewpoint
from betadesk.study.study import Study

COURSE = {
    "bayes": bayes_rule.LESSON,
    "likelihood": likelihood.LESSON,
    "updating": updating.LESSON,
    "priors": two_priors.LESSON,
    "ignorance": ignorance.LESSON,
    "intervals": intervals.LESSON,
}
_CONTROLS = {*LessonPlace.__struct_fields__, "back", "next", RESTORE.name}


class Lessons(Question, frozen=True):
    """A study is a lesson's own if its viewpoint has a place in one. Any other is neither read nor changed."""

    def lesson(self, study: Study) -> Lesson:
        return COURSE[self.view_key(study)]

    def own_study(self, view: str, step: int = 0) -> Study:
        return teaching.at_step(COURSE[view], Study(viewpoint=Viewpoint(self.key, ((self.key, view),))), step)

    def turned_to(self, study: Study, view: str) -> Study:
        turned = super().turned_to(study, view)
        is_another = study.viewpoint.lesson and view != self.view_key(study)
        return teaching.at_step(COURSE[view], turned, 0) if is_another else turned

    def ask(self, study: Study) -> Finding:
        return super().ask(study) if study.viewpoint.lesson else teaching.invitation(self.lesson(study))

    def inputs(self, study: Study) -> tuple[Input, ...]:
        return super().inputs(study) if study.viewpoint.lesson else ()

    def edited(self, study: Study, name: str, value: Any) -> Study:
        if name in _CONTROLS:
            return teaching.edited(self.lesson(study), study, name, value) if study.viewpoint.lesson else study
        return super().edited(study, name, value)


LESSONS = Lessons(
    "lessons",
    "Lessons",
    "How does Bayesian reasoning work?",
    {key: teaching.view_of(lesson) for key, lesson in COURSE.items()},
    compares_groups=True,
)
