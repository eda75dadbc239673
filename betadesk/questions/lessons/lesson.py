"""What a lesson is made of, and the study that it runs in."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from betadesk.core import Distribution
from betadesk.findings.figure import Figure
from betadesk.findings.finding import Table
from betadesk.findings.inputs import INNER_RATE, Action, Input, Number
from betadesk.questions.common.beta_formulas import Shapes as ShapePair
from betadesk.questions.common.needs import Needs
from betadesk.study.analysis import Analysis
from betadesk.study.entering import with_trials
from betadesk.study.lesson_place import LessonPlace
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import Shapes, Standard
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.settings.shared import SamplingSettings
from betadesk.study.study import Study

RESTORE = Action("restore", "Put back the lesson's numbers", None)
MOST_TRIALS = 1000
COIN = "Heads", "Tails"


class Scene(NamedTuple):
    """The trials and the priors that a step starts from. Each batch is a group, its successes and its trials."""

    outcomes: tuple[str, str]
    batches: tuple[tuple[str, int, int], ...] = ()
    priors: tuple[tuple[str, Shapes | Standard], ...] = (("Uniform", Standard("uniform")),)


class Slide(NamedTuple):
    """What a step shows: a large `number` with its `words`, a few sentences, and the figure that they speak of.

    They are also printed, so whatever can be done only on screen goes in the `prompt`.
    """

    number: str
    words: str
    text: str
    figure: Figure
    table: Table
    formula: str = ""
    workings: Table | None = None
    prompt: str = ""


class Step(NamedTuple):
    scene: Scene
    show: Callable[[Analysis], Slide]
    inputs: Callable[[Analysis], tuple[Input, ...]] = lambda analysis: ()


class Exercise(NamedTuple):
    """One that tells of other data has them as its `scene`, which is drawn with the answer."""

    question: str
    answer: str
    prompt: str = ""
    scene: Scene | None = None


class Lesson(NamedTuple):
    """The first of the `exercises` ends the lesson on screen, over its last figure. The worksheet has them all."""

    tab: str
    title: str
    meaning: str
    steps: tuple[Step, ...]
    exercises: Callable[[], tuple[Exercise, ...]]

    def step_at(self, position: int) -> Step:
        return self.steps[min(position, len(self.steps) - 1)]


@cache
def study_for(scene: Scene) -> Study:
    priors = tuple(Prior(name, (Part(described),), id=id) for id, (name, described) in enumerate(scene.priors))
    study = Study(outcomes=Outcomes(*scene.outcomes), priors=priors, sampling=SamplingSettings(rates="one"))
    for group, successes, trials in scene.batches:
        study = with_trials(study, successes, trials, group=group)
    return study


def place_of(analysis: Analysis) -> LessonPlace:
    return analysis.study.viewpoint.lesson or LessonPlace()


def rate_input(label: str, usual: float) -> Callable[[Analysis], tuple[Input, ...]]:
    return lambda analysis: (Number("rate", label, place_of(analysis).rate or usual, quantity=INNER_RATE, slider=True),)


def need_few_trials(analysis: Analysis) -> None:
    if not 1 <= analysis.counts.trials <= MOST_TRIALS:
        raise Needs(f"This step needs from 1 to {MOST_TRIALS:,} trials.", RESTORE)


def need_shapes(belief: Distribution) -> ShapePair:
    if not (belief.is_proper and (shapes := belief.plain_shapes)):
        raise Needs("This step needs a prior that is one whole Beta curve, with both shapes above 0.", RESTORE)
    return shapes
