from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from betadesk.core import ContradictionError, Distribution
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Choice, Input, Option
from betadesk.questions.common.summary import basis
from betadesk.study.study import Study


class Needs(Exception):
    """A question cannot be answered yet. The message says what it needs."""


class View(Struct, frozen=True):
    """One way of looking at a question: a pure function from a study to a finding, and its controls."""

    title: str
    find: Callable[[Study], Finding]
    inputs: Callable[[Study], tuple[Input, ...]] = lambda study: ()
    explanation: str = ""


class Question(Struct, frozen=True):
    """A tab.

    `key` names the field of the study that holds its settings, and its page of the manual. A change to an input goes
    to the setting of the same name, unless `edit` gives a study for it. The views see only the group that is shown,
    unless the question `compares_groups`.
    """

    key: str
    title: str
    asks: str
    views: Mapping[str, View]
    edit: Callable[[Study, str, Any], Study | None] = lambda study, name, value: None
    first_view: Callable[[Study], str] = lambda study: ""
    compares_groups: bool = False
    is_quick: bool = False
    """Whether any study is answered in so few milliseconds that handing it to a thread would show."""

    def view_key(self, study: Study) -> str:
        return getattr(getattr(study, self.key), "view", None) or self.first_view(study)

    def seen(self, study: Study) -> Study:
        return study if self.compares_groups else study.in_view()

    def ask(self, study: Study) -> Finding:
        seen = self.seen(study)
        try:
            finding = self.views[self.view_key(study)].find(seen)
        except Needs as need:
            return Finding(str(need), is_answered=False)
        except ContradictionError:
            reason = "The prior says that these trials could not have happened. Choose one that allows other rates."
            return Finding(reason, basis(seen), is_answered=False)
        # Dragging changes the active prior, so a group's own prior has no handle.
        if finding.figure and seen.active != study.active:
            return replace(finding, figure=finding.figure.without_handle())
        return finding

    def inputs(self, study: Study) -> tuple[Input, ...]:
        key = self.view_key(study)
        options = tuple(Option(name, view.title, view.explanation) for name, view in self.views.items())
        picker = Choice("view", "", key, "What to show", options=options)
        return (picker,) * (len(self.views) > 1) + self.views[key].inputs(self.seen(study))

    def edited(self, study: Study, name: str, value: Any) -> Study:
        return self.edit(study, name, value) or study.with_settings(self.key, **{name: value})


def need_trials(study: Study) -> None:
    if not study.counts.trials:
        raise Needs("This needs some trials. Enter them on the right, or open a file.")


def need_posterior(study: Study) -> Distribution:
    if not (posterior := study.posterior()).is_proper:
        raise Needs("This needs a proper posterior. Under the Haldane prior that takes a success and a failure.")
    return posterior
