from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from betadesk.core import Counts
from betadesk.refusal import Refusal
from betadesk.study.adoption import Adoption
from betadesk.study.dataset import Dataset, dataset_of
from betadesk.study.figure_choices import FigureChoices
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.prior import Prior
from betadesk.study.roles import TYPED_COLUMNS, TYPED_ROLES, Roles
from betadesk.study.saved_findings import ReportOptions, SavedFinding
from betadesk.study.settings.questions import QuestionSettings
from betadesk.study.settings.shared import (
    GroupSettings,
    IntervalSettings,
    ObservingSettings,
    SamplingSettings,
    Viewpoint,
)
from betadesk.study.sources import SourceFile
from betadesk.study.table.table import Table
from betadesk.study.trials import Trials

MOST_PRIORS = 6
SHARED_SETTINGS = ("interval", "sampling", "observing", "groups", "viewpoint")
"""The fields of a study whose settings hold for every question."""
_EMPTY = Table(TYPED_COLUMNS)


class Study(Struct, frozen=True, forbid_unknown_fields=True):
    """All of the user's work. Its fields, and theirs, are also the study file's: see the manual before renaming one."""

    title: str = ""
    notes: str = ""
    viewpoint: Viewpoint = Viewpoint()
    report: tuple[SavedFinding, ...] | None = None
    report_options: ReportOptions = ReportOptions()
    outcomes: Outcomes = Outcomes()
    priors: tuple[Prior, ...] = (Prior(),)
    active: int = 0
    interval: IntervalSettings = IntervalSettings()
    sampling: SamplingSettings = SamplingSettings()
    observing: ObservingSettings = ObservingSettings()
    groups: GroupSettings = GroupSettings()
    settings: QuestionSettings = QuestionSettings()
    adoptions: tuple[Adoption, ...] = ()
    """Every design that has been locked, in order. Only the last can still be in force."""
    figures: tuple[tuple[str, FigureChoices], ...] = ()
    """For saving and copying, each under the key of its view."""
    is_simulation: bool = False
    roles: Roles = TYPED_ROLES
    given_names: tuple[tuple[str, Outcomes], ...] = ()
    """The user's names for outcomes, each under the name that its column would give the success."""
    sources: tuple[SourceFile, ...] = ()
    table: Table = _EMPTY

    def __post_init__(self) -> None:
        if not 1 <= len(self.priors) <= MOST_PRIORS:
            raise Refusal(f"A study has from 1 to {MOST_PRIORS} priors.")
        if not 0 <= self.active < len(self.priors):
            raise Refusal("The active prior is not one of the study's priors.")
        if len({prior.name.casefold() for prior in self.priors}) < len(self.priors):
            raise Refusal("Each prior needs a name of its own.")
        if len({prior.id for prior in self.priors}) < len(self.priors):
            raise Refusal("Each prior needs an id of its own.")
        if not all(id in self.table for id in self.roles.columns):
            raise Refusal("A role refers to a column that the table does not have.")
        # Reading the trials also checks their limits.
        if len(self.trials) and self.is_simulation and self.has_real_rows:
            raise Refusal("This study holds the hidden coin's flips. For real trials, start another with File ▸ New.")

    @property
    def prior(self) -> Prior:
        return self.priors[self.active]

    @property
    def dataset(self) -> Dataset:
        return dataset_of(self.table, self.roles)

    @property
    def trials(self) -> Trials:
        return self.dataset.trials

    @property
    def counts(self) -> Counts:
        return self.trials.counts

    @property
    def summary(self) -> str:
        """The notes as a report prints them. An example's tips are no summary."""
        return self.notes if self.report_options.prints_notes else ""

    @property
    def has_real_rows(self) -> bool:
        return not all(piece.simulated.all() for piece in self.table.pieces)

    @property
    def current_group(self) -> str:
        """Where new rows go: the group that is shown, or else that of the last row."""
        if self.viewpoint.group is not None or not len(self.table):
            return self.viewpoint.group or ""
        return self.table.text(len(self.table) - 1, self.roles.group)

    def prior_with(self, id: int | None) -> Prior | None:
        return next((prior for prior in self.priors if prior.id == id), None)

    def settings_named(self, name: str) -> Any:
        return getattr(self if name in SHARED_SETTINGS else self.settings, name)

    def with_settings(self, name: str, /, **changes: Any) -> "Study":
        changed = {name: replace(self.settings_named(name), **changes)}
        return (
            replace(self, **changed)
            if name in SHARED_SETTINGS
            else replace(self, settings=replace(self.settings, **changed))
        )

    def with_view(self, question: str, view: str) -> "Study":
        return self.with_settings("viewpoint", views=tuple((dict(self.viewpoint.views) | {question: view}).items()))

    def figure_choices(self, key: str) -> FigureChoices:
        return dict(self.figures).get(key, FigureChoices())

    def without_group_choices(self) -> "Study":
        """For when the groups are no longer those that the choices were made for."""
        return self.with_settings("viewpoint", group=None).with_settings("groups", priors=())

    def with_group_prior(self, group: str, id: int | None) -> "Study":
        priors = dict(self.groups.priors) | {group: id}
        return self.with_settings("groups", priors=tuple(pair for pair in priors.items() if pair[1] is not None))

    def with_prior(self, prior: Prior) -> "Study":
        """With `prior` in place of the active one. A belief that is stated while a group is shown describes it."""
        own, group, id = dict(self.groups.priors), self.viewpoint.group, self.prior.id
        priors = (*self.priors[: self.active], replace(prior, id=id), *self.priors[self.active + 1 :])
        study = replace(self, priors=priors)
        is_stated = prior.parts != self.prior.parts and not prior.is_vague
        if group is None or not is_stated or group in own or id in own.values():
            return study
        return study.with_group_prior(group, id)

    def with_added_prior(self, prior: Prior) -> "Study":
        """With `prior` added and active, under a name and an id that are still free."""
        taken = {each.name.casefold() for each in self.priors}
        stem = prior.name.rstrip("0123456789 ")[:50] or "Prior"
        names = (prior.name, *(f"{stem} {number}" for number in range(2, len(taken) + 3)))
        name = next(name for name in names if name.casefold() not in taken)
        added = replace(prior, name=name, id=1 + max(each.id for each in self.priors))
        return replace(self, priors=(*self.priors, added), active=len(self.priors))

    def without_active_prior(self) -> "Study":
        priors, gone = self.priors[: self.active] + self.priors[self.active + 1 :], self.prior.id
        return (
            replace(self, priors=priors, active=max(self.active - 1, 0))
            .with_settings("groups", priors=tuple(pair for pair in self.groups.priors if pair[1] != gone))
            .with_settings("test", rivals=tuple(None if id == gone else id for id in self.settings.test.rivals))
            .with_settings("two_arms", priors=tuple(None if id == gone else id for id in self.settings.two_arms.priors))
        )
