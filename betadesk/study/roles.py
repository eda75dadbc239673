"""What the table's columns stand for. Roles name columns by their ids."""

from typing import Literal

from msgspec import Struct

from betadesk.refusal import Refusal
from betadesk.study.table.table import Column

MOST_ARMS = 8
SUCCESSES, TRIALS, GROUP, NOTE = range(4)
TYPED_COLUMNS = (
    Column(SUCCESSES, "Successes", "number"),
    Column(TRIALS, "Out of", "number"),
    Column(GROUP, "Group"),
    Column(NOTE, "Note"),
)
"""Those of a new study."""


class Arm(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Where a row's trials stand: in a column of outcomes, or in two or three columns of counts."""

    outcome: int | None = None
    successes: int | None = None
    failures: int | None = None
    trials: int | None = None

    def __post_init__(self) -> None:
        if len(self.columns) < (2 if self.outcome is None else 1) or (
            self.outcome is not None and len(self.columns) > 1
        ):
            raise Refusal("Choose a column of outcomes, or two different columns of counts.")

    @property
    def columns(self) -> list[int]:
        ids = self.outcome, self.successes, self.failures, self.trials
        return list(dict.fromkeys(id for id in ids if id is not None))


class Threshold(Struct, frozen=True, forbid_unknown_fields=True):
    """A number is a success if it is on this side of the value."""

    side: Literal["above", "at least", "below", "at most"] = "at least"
    value: float = 0.0


class Meaning(Struct, frozen=True, forbid_unknown_fields=True):
    """What the texts in a column of outcomes mean, in any letter case. "7 of 20" is a batch."""

    success: tuple[str, ...] = ()
    failure: tuple[str, ...] = ()
    pending: tuple[str, ...] = ()
    threshold: Threshold | None = None
    blank: Literal["success", "failure", "zero"] | None = None
    """What an empty cell is, if it is not pending. "zero" is for a count of successes or failures beside another."""

    @property
    def pending_text(self) -> str:
        """What a cell holds while its outcome is not known."""
        return "?" if self.blank else ""


class Filter(Struct, frozen=True, forbid_unknown_fields=True):
    """Keeps the rows with one of the `values` or, without those, from `low` to `high`. A blank end is open."""

    column: int
    values: tuple[str, ...] | None = None
    low: str = ""
    high: str = ""


class Roles(Struct, frozen=True, forbid_unknown_fields=True):
    """With several `arms` the table is wide, and each is a group. They are `paired` if a row is one person or item.

    `weight` says how many trials a row of outcomes stands for. `stamp` gets the time at which a trial is entered.
    """

    arms: tuple[Arm, ...] = (Arm(successes=SUCCESSES, trials=TRIALS),)
    paired: bool = True
    meaning: Meaning = Meaning()
    weight: int | None = None
    group: int | None = None
    unit: int | None = None
    within: int | None = None
    order: int | None = None
    stamp: int | None = None
    only: tuple[Filter, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.arms) <= MOST_ARMS:
            raise Refusal(f"From 1 to {MOST_ARMS} outcomes can stand side by side.")
        if len({arm.columns[0] for arm in self.arms}) < len(self.arms):
            raise Refusal("That column is in use already.")
        if self.is_wide and self.group is not None:
            raise Refusal("The columns that stand side by side are the groups already.")

    @property
    def is_wide(self) -> bool:
        return len(self.arms) > 1

    @property
    def has_counts(self) -> bool:
        return self.arms[0].outcome is None

    @property
    def trial_columns(self) -> list[int]:
        return [*(id for arm in self.arms for id in arm.columns), *([] if self.weight is None else [self.weight])]

    @property
    def columns(self) -> list[int]:
        """All that have a role."""
        others = self.group, self.unit, self.within, self.order, self.stamp, *(each.column for each in self.only)
        return [*self.trial_columns, *(id for id in others if id is not None)]


TYPED_ROLES = Roles(group=GROUP)
