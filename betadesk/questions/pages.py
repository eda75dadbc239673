"""The list of questions, in the user's words. Each page holds one or more views, by their keys."""

from typing import NamedTuple

from betadesk.findings.inputs import Choice, Input, Option
from betadesk.questions.lessons import COURSE
from betadesk.questions.sections import SECTIONS, Section
from betadesk.study.locked_outcome import in_force
from betadesk.study.study import Study

# Views that differ only in their figure share a place in the row of choices. The first stands for both.
_TWINS = (
    {"robustness/posteriors": "As curves", "robustness/intervals": "As intervals"},
    {"test/sequence": "Row by row", "test/width": "Under other priors"},
)
_OTHER_EXAMPLES = {
    "test/each": "Eight clinics",
    "groups/all": "Eight clinics",
    "groups/control": "An A-B-C test",
    "plan/monitoring": "When to stop a study",
    "test/rivals": "Nine heads in ten",
    "robustness/average": "Nine heads in ten",
}


class Page(NamedTuple):
    """`manual` names its page of the manual, and `example` a study in which it has an answer."""

    title: str
    keys: tuple[str, ...]
    manual: str
    example: str

    @property
    def choices(self) -> list[Section]:
        return [SECTIONS[key] for key in self.keys if key == choice_for(key)]

    def section_under_way(self, study: Study) -> Section | None:
        """A study that is running by a locked design is followed, whichever step was seen last."""
        is_running = "plan/monitoring" in self.keys and in_force(study) and len(study.trials)
        return SECTIONS["plan/monitoring"] if is_running else None

    def first_section(self, study: Study) -> Section:
        """The view that the study is turned to, or that suits it, if that is on this page."""
        first = SECTIONS[self.keys[0]]
        own = Section(first.question, first.question.view_key(study))
        return own if own.key in self.keys else first


def _page(title: str, keys: str, manual: str, example: str) -> Page:
    return Page(title, tuple(keys.split()), manual, example)


_TESTS = "test/value test/equivalence test/each test/sequence test/width test/rivals"
_PRIORS = f"{' '.join(_TWINS[0])} robustness/weight robustness/tipping robustness/average robustness/information"
HEADINGS = {
    "Answer": (
        _page("What is the rate?", "estimate", "estimate", "Three people say no"),
        _page("Is it above a value?", _TESTS, "test", "A slightly biased coin"),
        _page("What comes next?", "predict", "estimate", "A slightly biased coin"),
    ),
    "Compare": (
        _page(
            "Which is better?", "groups/pair groups/difference groups/all groups/control", "groups", "Two fertilisers"
        ),
        _page("How do they differ?", "groups/pooled groups/funnel", "groups", "Eight clinics"),
        _page("How good is a test?", "groups/accuracy", "imperfect-tests", "How good is a screening test"),
    ),
    "Check": (
        _page("How did it develop?", "sequence/path sequence/replay", "estimate", "A slightly biased coin"),
        _page("Is it steady?", "sequence/models", "control-chart", "A year of three lines"),
        _page("Does my prior matter?", _PRIORS, "priors", "Ten heads in a row"),
    ),
    "Plan": (
        _page("How many trials?", "plan/precision plan/demonstration", "plan", "Rare defects"),
        _page("How many per group?", "plan/comparison", "plan", "No worse than the usual treatment"),
        _page("Accept this lot?", "plan/acceptance", "control-chart", "Accept or reject a lot"),
        _page("When can I stop?", "plan/design plan/operating plan/monitoring", "designs", "Design a one-arm trial"),
    ),
    "Learn": (
        _page("Lessons", " ".join(f"lessons/{key}" for key in COURSE), "lessons", ""),
        _page("Can I guess a coin?", "sequence/coin", "lessons", "A slightly biased coin"),
    ),
}
PAGES = tuple(page for pages in HEADINGS.values() for page in pages)


def page_of(section: Section) -> Page:
    return next(page for page in PAGES if section.key in page.keys)


def example_for(section: Section) -> str:
    return _OTHER_EXAMPLES.get(section.key) or page_of(section).example


def _twins_of(key: str) -> dict[str, str]:
    return next((twins for twins in _TWINS if key in twins), {})


def choice_for(key: str) -> str:
    return next(iter(_twins_of(key)), key)


def twin_inputs(section: Section) -> tuple[Input, ...]:
    options = tuple(Option(SECTIONS[key].view, label) for key, label in _twins_of(section.key).items())
    return (Choice("view", "", section.view, "Kind of figure", options=options),) if options else ()
