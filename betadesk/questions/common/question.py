"""A question, its views, and how it is asked and edited."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from betadesk.core import ContradictionError, Distribution
from betadesk.findings.finding import Finding
from betadesk.findings.inputs import Action, Input
from betadesk.findings.shown_numbers import sentences
from betadesk.questions.common.basis import basis, offers
from betadesk.questions.common.defaults import as_chosen, is_suggested, with_defaults
from betadesk.questions.common.needs import ADD_PRIOR, Needs, need_assay_alone, need_one_lot
from betadesk.study import observing, role_edits
from betadesk.study.analysis import Analysis, analyse
from betadesk.study.priors.basic import GuessAndWorth
from betadesk.study.priors.prior import JEFFREYS, Part, Prior
from betadesk.study.settings.shared import ObservingSettings
from betadesk.study.study import Study

SHARED_CONTROLS = {
    "level": "interval",
    "kind": "interval",
    "rates": "sampling",
    "better": "groups",
    "group": "viewpoint",
    "step": "viewpoint",
    "order": "viewpoint",
    **dict.fromkeys(ObservingSettings.__struct_fields__, "observing"),
}
"""The controls that mean the same on every page, and the settings that hold each."""
SINCE = "since"
TURN_TO = "turn_to"
"""Names a button that turns to any view. Its value is the view's key, such as "groups/control"."""


class Caution(NamedTuple):
    words: str = ""
    offers: tuple[Action, ...] = ()


def _next_rate(analysis: Analysis) -> dict[str, Distribution]:
    return {f"A new {analysis.sample.unit}" if analysis.varies else "Earlier posterior": analysis.predictive_rate}


class View(Struct, frozen=True):
    """One way of looking at a question: a pure function from an analysis to a finding, and its controls.

    A change to an input goes to the field of the same name in its `settings`, unless `edit` gives a study for it.
    `inputs` runs on the window's thread, so it must not ask for the sampling model. `result` gives the beliefs on
    show, by name, for a new study to start from.
    """

    title: str
    find: Callable[[Analysis], Finding]
    inputs: Callable[[Analysis], tuple[Input, ...]] = lambda analysis: ()
    settings: str = ""
    edit: Callable[[Analysis, str, Any], Study | None] = lambda analysis, name, value: None
    result: Callable[[Analysis], dict[str, Distribution]] = _next_rate
    explanation: str = ""
    meaning: str = ""
    """Two plain sentences: what the answer says, and what it does not."""
    until_set: str | Callable[[Analysis, Finding], Finding] = ""
    """Leads the verdict, or gives what stands in for the finding, while the settings are suggestions from the data."""
    has_own_models: bool = False
    """Whether it sets the analysis of all rows together aside, and so makes its own offers."""
    supports: tuple[observing.Circumstance, ...] = ()
    """The ways of observing that it allows for. Under any other it says so, and gives no answer."""
    pinned: Callable[[Analysis], Study] = lambda analysis: analysis.study
    """The study with whatever a report has to hold still, so that later trials do not change the question."""


class Question(Struct, frozen=True):
    """A family of views, whose keys begin with its own. The views see only the group that is shown, unless the question
    `compares_groups`."""

    key: str
    title: str
    asks: str
    views: Mapping[str, View]
    first_view: Callable[[Study], str] | None = None
    compares_groups: bool = False
    caution: Callable[[Analysis], Caution] = lambda analysis: Caution()
    """It is added to the answer and the verdict of every view."""
    is_quick: bool = False
    """Whether one rate is answered in so few milliseconds that handing it to a thread would show."""

    def view_key(self, study: Study) -> str:
        if (chosen := dict(study.viewpoint.views).get(self.key, "")) in self.views:
            return chosen
        return self.first_view(study) if self.first_view else next(iter(self.views))

    def view(self, study: Study) -> View:
        return self.views[self.view_key(study)]

    def turned_to(self, study: Study, view: str) -> Study:
        return study.with_view(self.key, view)

    def analysis(self, study: Study) -> Analysis:
        analysis = analyse(study, None if self.compares_groups else study.viewpoint.group)
        settled = with_defaults(study, self.view(study).settings, analysis.counts)
        return analysis if settled is study else analyse(settled, analysis.group)

    def is_quick_for(self, study: Study) -> bool:
        if not self.is_quick or study.observing.assay or study.roles.order is not None:
            return False
        analysis = self.analysis(study)
        if analysis.lot_size and not analysis.belief.plain_shapes:
            return False
        return analysis.sample.is_resolved and not analysis.sample.varies

    def ask(self, study: Study) -> Finding:
        view, analysis = self.view(study), self.analysis(study)
        try:
            need_support(view, analysis)
            finding, caution = view.find(analysis), self.caution(analysis)
        except Needs as need:
            return Finding(str(need), is_answered=False, offers=need.remedies)
        except ContradictionError:
            reason = "The prior says that these trials could not have happened. Choose one that allows other rates."
            return Finding(reason, basis(analysis), is_answered=False)
        if caution.words:
            finding = finding.with_caution(caution.words, *caution.offers)
        if is_suggested(study, view.settings, analysis.counts) and (lead := finding.headline) and not study.adoptions:
            if not isinstance(until_set := view.until_set, str):
                finding = until_set(analysis, finding)
            elif analysis.study.settings != study.settings:
                finding = replace(finding, headline=replace(lead, verdict=sentences(until_set, lead.verdict)))
        return finding if view.has_own_models else replace(finding, offers=finding.offers + offers(analysis))

    def inputs(self, study: Study) -> tuple[Input, ...]:
        return self.view(study).inputs(self.analysis(study))

    def edited(self, study: Study, name: str, value: Any) -> Study:
        if name == "view":
            return self.turned_to(study, value)
        if name in observing.CONTROLS:
            return observing.edited(study, name, value)
        if name.startswith("role "):
            return role_edits.edited(study, name.removeprefix("role "), value)
        if name == "jeffreys":
            return study.with_prior(replace(study.prior, parts=JEFFREYS.parts))
        if name == SINCE and study.roles.order is not None:
            return role_edits.only_where(study, study.roles.order, f"{value}..")
        if name == "described_group":
            others = tuple(pair for pair in study.groups.priors if pair[1] != study.prior.id)
            study = study.with_settings("groups", priors=others)
            return study if value is None else study.with_group_prior(value, study.prior.id)
        if name == ADD_PRIOR.name:
            added = study.with_added_prior(Prior("A guess of 50%", (Part(GuessAndWorth()),)))
            return replace(added, active=study.active)
        view = self.view(study)
        if name not in SHARED_CONTROLS:
            study = as_chosen(self.analysis(study).study, view.settings)
        edited = view.edit(self.analysis(study), name, value)
        return edited or study.with_settings(SHARED_CONTROLS.get(name, view.settings), **{name: value})


def need_support(view: View, analysis: Analysis) -> None:
    for each in observing.circumstances(analysis.study):
        # An imperfect test takes its lot as a large population, which any view can do.
        if each not in view.supports and not (each is observing.LOT and analysis.assay):
            raise Needs(f"This does not allow for {each.noun}, so it gives no answer.", each.remedy)
    if analysis.assay and observing.TEST in view.supports:
        need_assay_alone(analysis)
    if (size := analysis.study.observing.population) and not view.has_own_models:
        need_one_lot(analysis, size)
