"""The choices that the user has made on each tab."""

from typing import Literal

from msgspec import Struct

from betadesk.study.refusal import Refusal


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    pass


def check_range(low: float, high: float) -> None:
    if not 0 <= low <= high <= 1:
        raise Refusal("The range must start at or below where it ends, within 0% to 100%.")


def check_inner(rate: float, subject: str) -> None:
    if not 0 < rate < 1:
        raise Refusal(f"{subject} must be above 0% and below 100%.")


class EstimateSettings(Settings, frozen=True):
    """`level` and `kind` hold for the intervals of every tab."""

    level: float = 0.95
    kind: Literal["central", "hdi"] = "central"
    span: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not 0.01 <= self.level <= 0.999999:
            raise Refusal("The level of an interval lies between 1% and 99.9999%.")
        if self.span:
            check_range(*self.span)


class RobustnessSettings(Settings, frozen=True):
    view: Literal["posteriors", "intervals", "average", "weight", "information"] = "posteriors"
    side: Literal["above", "below"] = "above"
    threshold: float = 0.5

    def __post_init__(self) -> None:
        check_inner(self.threshold, "The value")
