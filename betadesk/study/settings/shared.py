"""The settings that hold for every question."""

from typing import Literal, TypeVar

from betadesk.core.counts import MAX_TRIALS
from betadesk.core.sampling import Assay
from betadesk.refusal import Refusal
from betadesk.study.accuracy import assay_of
from betadesk.study.lesson_place import LessonPlace
from betadesk.study.roles import Roles
from betadesk.study.settings.base import Settings

LARGEST_LOT = 1_000_000_000
_End = TypeVar("_End")
Rates = Literal["auto", "one", "varying"]


class IntervalSettings(Settings, frozen=True):
    """An "upper" bound says "at most", and a "lower" one "at least"."""

    level: float = 0.95
    kind: Literal["central", "hdi", "upper", "lower"] = "central"

    def __post_init__(self) -> None:
        if not 0.01 <= self.level <= 0.999999:
            raise Refusal("The level of an interval lies between 1% and 99.9999%.")

    @property
    def is_bound(self) -> bool:
        return self.kind in ("upper", "lower")

    @property
    def without_hdi(self) -> "IntervalSettings":
        """For results that have no HDI, and give the central interval in its place."""
        return self if self.is_bound else IntervalSettings(self.level)

    @property
    def central_level(self) -> float:
        """That of the central interval which `ends` takes: a 95% bound is one end of the 90% interval."""
        return max(round(abs(2 * self.level - 1), 15), 1e-12) if self.is_bound else self.level

    def ends(self, central: tuple[_End, _End], least: _End, most: _End) -> tuple[_End, _End]:
        """That interval itself, or from the bound to the `least` or the `most` that there can be."""
        if not self.is_bound:
            return central
        low, high = central if self.level >= 0.5 else central[::-1]
        return (least, high) if self.kind == "upper" else (low, most)


class SamplingSettings(Settings, frozen=True):
    """How the trials came about. Rows that are `tallied` each count one kind of outcome, and are not batches."""

    rates: Rates = "auto"
    tallied: bool = False

    def is_tally(self, roles: Roles) -> bool:
        return self.tallied or roles.weight is not None


class ObservingSettings(Settings, frozen=True):
    """`population` is the size of the lot that the trials were drawn from, if that is known. Each trial is a test of
    `pool` samples mixed together, and the test's `sensitivity` and `specificity` are kept as they were typed."""

    population: int | None = None
    sensitivity: str = ""
    specificity: str = ""
    pool: int = 1

    def __post_init__(self) -> None:
        if self.population is not None and not 1 <= self.population <= LARGEST_LOT:
            raise Refusal(f"A lot has from 1 to {LARGEST_LOT:,} items. For a larger one, leave the size empty.")
        assay_of(self.sensitivity, self.specificity, self.pool)

    @property
    def assay(self) -> Assay | None:
        return assay_of(self.sensitivity, self.specificity, self.pool)


class GroupSettings(Settings, frozen=True):
    """`priors` pairs groups with the ids of their own priors. Without `better`, the outcome's name decides, and
    without `control`, the groups' names do."""

    priors: tuple[tuple[str, int], ...] = ()
    better: Literal["higher", "lower", "neither"] | None = None
    control: str | None = None


class Viewpoint(Settings, frozen=True):
    """What is being looked at. It is saved with the study, but changing it is no edit.

    `views` pairs questions with their views on show. `group` is the one that the questions are about, or None for all
    together. `step` is the row that a replay has reached, or None to follow the last.
    """

    question: str = "estimate"
    views: tuple[tuple[str, str], ...] = ()
    group: str | None = None
    step: int | None = None
    order: Literal["table", "name", "estimate", "trials"] = "table"
    lesson: LessonPlace | None = None
    """Only a lesson's own study has one."""
    held: tuple[tuple[str, int, int], ...] = ()
    """Names of settings, each with the successes and trials that its suggestions keep to."""

    def __post_init__(self) -> None:
        if (self.step or 0) < 0:
            raise Refusal("Rows are counted from 0, which is the prior.")
        if not all(0 <= successes <= trials and 0 < trials <= MAX_TRIALS for _, successes, trials in self.held):
            raise Refusal("A suggestion has to keep to some trials, and to no more successes than that.")
