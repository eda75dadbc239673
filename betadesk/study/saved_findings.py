"""What a study's report holds."""

from betadesk.study.figure_choices import FigureChoices
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.prior import Prior
from betadesk.study.roles import Roles
from betadesk.study.settings.base import Settings
from betadesk.study.settings.questions import QuestionSettings
from betadesk.study.settings.shared import (
    GroupSettings,
    IntervalSettings,
    ObservingSettings,
    SamplingSettings,
    Viewpoint,
)


class Choices(Settings, frozen=True):
    """The fields of a study that an answer depends on, apart from its table.

    `columns` names the ids in `roles`, since a removed column's id can go to another.
    """

    viewpoint: Viewpoint
    outcomes: Outcomes
    priors: tuple[Prior, ...]
    active: int
    interval: IntervalSettings
    sampling: SamplingSettings
    groups: GroupSettings
    settings: QuestionSettings
    roles: Roles
    columns: tuple[tuple[int, str], ...]
    observing: ObservingSettings = ObservingSettings()

    def __post_init__(self) -> None:
        if not 0 <= self.active < len(self.priors) or not set(self.roles.columns) <= dict(self.columns).keys():
            raise ValueError("a finding in the report refers to a prior or a column that it does not have")


class SavedFinding(Settings, frozen=True):
    """The key of a `question`, and the user's `caption` and `comment`. Without `choices`, it takes the study's.

    Where a report has one view twice, each takes the title and the axes of its own `figure`.
    """

    question: str
    caption: str = ""
    comment: str = ""
    choices: Choices | None = None
    is_included: bool = True
    figure: FigureChoices = FigureChoices()


class ReportOptions(Settings, frozen=True):
    """The `purpose` is the user's own opening: what was studied, and why. An example's notes are not printed."""

    purpose: str = ""
    apa: bool = False
    lists_trials: bool = False
    is_short: bool = False
    prints_notes: bool = True
