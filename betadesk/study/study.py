from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from betadesk.core import Counts, Distribution
from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.prior import DEFAULT_NAME, Prior
from betadesk.study.rows import Rows
from betadesk.study.settings import (
    EstimateSettings,
    GroupSettings,
    HypothesisSettings,
    PlanSettings,
    PredictSettings,
    RobustnessSettings,
    SequenceSettings,
)
from betadesk.study.trials import TrialTable

MOST_PRIORS = 6
_NO_TRIALS = TrialTable()


class Study(Struct, frozen=True, forbid_unknown_fields=True):
    """All of the user's work. Its fields, and theirs, are also the study file's: see the manual before renaming one."""

    title: str = ""
    notes: str = ""
    tab: str = "estimate"
    """The tab on which the study opens."""
    report: tuple[str, ...] | None = None
    """The findings that the user has ticked for reports."""
    outcomes: Outcomes = Outcomes()
    priors: tuple[Prior, ...] = (Prior(),)
    active: int = 0
    estimate: EstimateSettings = EstimateSettings()
    sequence: SequenceSettings = SequenceSettings()
    test: HypothesisSettings = HypothesisSettings()
    robustness: RobustnessSettings = RobustnessSettings()
    predict: PredictSettings = PredictSettings()
    groups: GroupSettings = GroupSettings()
    plan: PlanSettings = PlanSettings()
    trials: TrialTable = _NO_TRIALS

    def __post_init__(self) -> None:
        if not 1 <= len(self.priors) <= MOST_PRIORS:
            raise Refusal(f"A study has from 1 to {MOST_PRIORS} priors.")
        if not 0 <= self.active < len(self.priors):
            raise Refusal("The active prior is not one of the study's priors.")
        if len({prior.name.casefold() for prior in self.priors}) < len(self.priors):
            raise Refusal("Each prior needs a name of its own.")

    @property
    def prior(self) -> Prior:
        return self.priors[self.active]

    @property
    def counts(self) -> Counts:
        return self.trials.counts

    @property
    def current_group(self) -> str:
        """Where new rows go: the group that is shown, or else that of the last row."""
        if self.groups.shown is not None or not len(self.trials):
            return self.groups.shown or ""
        return self.trials.row(len(self.trials) - 1).group

    def prior_index(self, name: str, otherwise: int) -> int:
        return next((index for index, prior in enumerate(self.priors) if prior.name == name), otherwise)

    def prior_index_for(self, group: str) -> int:
        return self.prior_index(dict(self.groups.priors).get(group, ""), self.active)

    def in_view(self) -> "Study":
        """Only the group that is shown, under its prior."""
        if (group := self.groups.shown) is None:
            return self
        return replace(self, trials=self.trials.of_group(group), active=self.prior_index_for(group))

    def with_rows(self, rows: Rows) -> "Study":
        """With `rows` added at the end, in the current group."""
        return replace(self, trials=self.trials.appended(rows.in_group(self.current_group)))

    def posterior(self) -> Distribution:
        return self.prior.belief().update(self.counts)

    def prior_words(self) -> str:
        name, words = self.prior.name, self.prior.words()
        goes_without_saying = (name == DEFAULT_NAME and len(self.priors) == 1) or words.startswith(f"{name},")
        return words if goes_without_saying else f"“{name}”, {words}"

    def with_settings(self, tab: str, **changes: Any) -> "Study":
        return replace(self, **{tab: replace(getattr(self, tab), **changes)})

    def with_prior(self, prior: Prior) -> "Study":
        """With `prior` in place of the active one."""
        return replace(self, priors=(*self.priors[: self.active], prior, *self.priors[self.active + 1 :]))

    def with_prior_renamed(self, name: str) -> "Study":
        def renamed(each: str) -> str:
            return name if each == self.prior.name else each

        return (
            self.with_prior(replace(self.prior, name=name))
            .with_settings("test", rivals=tuple(map(renamed, self.test.rivals)))
            .with_settings("groups", priors=tuple((group, renamed(prior)) for group, prior in self.groups.priors))
        )

    def with_added_prior(self, prior: Prior) -> "Study":
        """With `prior` added and active, under a name that is still free."""
        taken = {each.name.casefold() for each in self.priors}
        stem = prior.name.rstrip("0123456789 ")[:50] or "Prior"
        names = (prior.name, *(f"{stem} {number}" for number in range(2, len(taken) + 3)))
        name = next(name for name in names if name.casefold() not in taken)
        return replace(self, priors=(*self.priors, replace(prior, name=name)), active=len(self.priors))

    def without_active_prior(self) -> "Study":
        priors = self.priors[: self.active] + self.priors[self.active + 1 :]
        assigned = tuple(pair for pair in self.groups.priors if pair[1] != self.prior.name)
        return replace(self, priors=priors, active=max(self.active - 1, 0)).with_settings("groups", priors=assigned)
