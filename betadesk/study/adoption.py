"""The record of a study that is run by a locked design. Dates are written as 2026-03-31."""

from typing import Literal

from betadesk.study.priors.prior import Prior
from betadesk.study.roles import Meaning
from betadesk.study.settings.base import Settings
from betadesk.study.settings.plans import MonitoringSettings

Verdict = Literal["futility", "success", "harm", "go on", "wait"]


class TakenLook(Settings, frozen=True):
    """The `look` that was planned, judged after `trials`, of which some may be `pending`, or `unassessed` for harm.

    It has a `date` once it is recorded.
    """

    look: int
    trials: int
    successes: int
    pending: int
    harmed: int
    unassessed: int
    verdict: Verdict
    date: str = ""


class Endpoint(Settings, frozen=True):
    """An outcome that was counted: its `name`, the name of its `column`, and the `meaning` of that column's values."""

    name: str
    column: str
    meaning: Meaning


class Adoption(Settings, frozen=True):
    """A `rule` and its `prior`, locked on a `date` for one `outcome` and `group`, when so many `trials` were in."""

    date: str
    rule: MonitoringSettings
    prior: Prior
    outcome: str
    group: str | None
    trials: int
    looks: tuple[TakenLook, ...] = ()
    unlocked: str = ""
    """The date on which it was given up, for the `reason`."""
    reason: str = ""
    endpoint: Endpoint | None = None
    """What it counted, while the study counts something else."""
