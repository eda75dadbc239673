"""A lesson as a view: its steps, its closing question, and moving between them."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from betadesk.findings.cells import Value, text_of
from betadesk.findings.finding import Finding, Headline
from betadesk.findings.formulas import spoken
from betadesk.findings.inputs import Action, Input, Toggle, choice
from betadesk.findings.shown_numbers import sentences
from betadesk.questions.common.needs import need_one_rate
from betadesk.questions.common.question import View
from betadesk.questions.lessons.lesson import RESTORE, Lesson, place_of, study_for
from betadesk.study.analysis import Analysis, analyse
from betadesk.study.lesson_place import LessonPlace
from betadesk.study.study import Study

START = Action("start_lesson", "Start the lesson", None)
WORKSHEET = Action("worksheet", "Worksheet…", None, "Saves this lesson and three questions as a PDF to hand out")
KEY = Action("worksheet_key", "Its key…", None, "Saves the answers to the worksheet as a PDF of their own")


def view_of(lesson: Lesson) -> View:
    return View(
        lesson.tab,
        partial(_find, lesson),
        partial(_inputs, lesson),
        explanation=lesson.title,
        meaning=lesson.meaning,
    )


def invitation(lesson: Lesson) -> Finding:
    text = (
        f"{len(lesson.steps)} short steps around a live figure, and then a question for you. It opens as a new study. "
        "Each lesson builds on those before it. You can skip the formulas: the words say the same."
    )
    headline = Headline(f"Lesson {lesson.tab.split()[0]}", lesson.title, text)
    return Finding(f"{lesson.title}. {text}", is_answered=False, offers=(START, WORKSHEET, KEY), headline=headline)


def at_step(lesson: Lesson, study: Study, step: int) -> Study:
    """With that step's own trials and priors."""
    viewpoint = replace(study.viewpoint, lesson=LessonPlace(step), group=None, step=None)
    scene = study_for(lesson.step_at(step).scene)
    own = {name: getattr(study, name) for name in ("title", "notes", "report_options", "figures")}
    return replace(scene, **own, viewpoint=viewpoint)


def edited(lesson: Lesson, study: Study, name: str, value: Any) -> Study:
    """What the user has changed in the docks stays for as long as the steps share a scene."""
    place = study.viewpoint.lesson or LessonPlace()
    if name == RESTORE.name:
        return at_step(lesson, study, place.step)
    if name in ("back", "next", "step"):
        if lesson.step_at(value).scene != lesson.step_at(place.step).scene:
            return at_step(lesson, study, value)
        return study.with_settings("viewpoint", lesson=replace(place, step=value, shows_answer=False, scale=None))
    return study.with_settings("viewpoint", lesson=replace(place, **{name: value}))


def _find(lesson: Lesson, analysis: Analysis) -> Finding:
    need_one_rate(analysis)
    place = place_of(analysis)
    slide = lesson.step_at(place.step).show(analysis)
    headline = Headline(slide.number, slide.words, sentences(slide.text, slide.prompt), slide.formula)
    if place.step >= len(lesson.steps):
        question, answer, prompt, scene = lesson.exercises()[0]
        if scene and place.shows_answer:
            slide = lesson.steps[-1].show(analyse(study_for(scene)))
        elif scene:
            prompt = sentences(prompt, "The figure has the old numbers until you show the answer.")
        text = f"{question}\nAnswer: {answer}" if place.shows_answer else sentences(question, prompt)
        headline = Headline("Your turn", "", text)
    return Finding(
        sentences(f"{sentences(headline.number, headline.words)}.", headline.verdict, spoken(headline.formula)),
        table=slide.table,
        figure=slide.figure,
        headline=headline,
        workings=partial(replace, slide.workings) if slide.workings else None,
        values=lambda: {text_of(name): cell.number() for name, cell, *_ in slide.table.rows if isinstance(cell, Value)},
    )


def _inputs(lesson: Lesson, analysis: Analysis) -> tuple[Input, ...]:
    place, last = place_of(analysis), len(lesson.steps)
    at = min(place.step, last)
    moves = (
        Action("back", "Back", at - 1, is_enabled=at > 0),
        Action("next", "Next", at + 1, is_enabled=at < last),
        choice("step", "", at, {each: f"Step {each + 1} of {last + 1}" for each in range(last + 1)}, spoken="Step"),
    )
    if at < last:
        return *moves, *lesson.step_at(at).inputs(analysis)
    answer = Toggle("shows_answer", "Show the answer", place.shows_answer)
    return *moves, answer, *lesson.step_at(at).inputs(analysis), WORKSHEET, KEY
