"""The choices that the user has made on each tab."""

import re
from typing import Literal

from msgspec import Struct

from betadesk.core.planning import MAX_MONITORED
from betadesk.findings.typed_numbers import read_count
from betadesk.refusal import Refusal

MOST_PINS = 6
MOST_LOOKS = 1000
MOST_FLIPS = 100_000
MOST_PREDICTED = 1_000_000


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
    view: Literal["posteriors", "intervals", "average", "weight", "tipping", "information"] = "posteriors"
    side: Literal["above", "below"] = "above"
    threshold: float = 0.5

    def __post_init__(self) -> None:
        check_inner(self.threshold, "The value")


class SequenceSettings(Settings, frozen=True):
    """Steps count rows: 0 is the prior, and None follows the last row."""

    view: Literal["path", "replay", "models", "coin"] = "path"
    step: int | None = None
    pins: tuple[int, ...] = ()
    coin_rate: float | None = None
    coin_is_secret: bool = True
    flips: int = 10

    def __post_init__(self) -> None:
        if min((self.step or 0, *self.pins)) < 0:
            raise Refusal("Rows are counted from 0, which is the prior.")
        if len(self.pins) > MOST_PINS:
            raise Refusal(f"Up to {MOST_PINS} steps can be pinned.")
        if not 1 <= self.flips <= MOST_FLIPS:
            raise Refusal(f"The coin can be flipped from 1 to {MOST_FLIPS:,} times at once.")
        check_range(self.coin_rate or 0, 1)


class HypothesisSettings(Settings, frozen=True):
    """`odds` are those of the alternative against the null before the data. `rivals` name two of the priors."""

    view: Literal["value", "rivals", "equivalence", "sequence", "width"] = "value"
    value: float = 0.5
    side: Literal["either", "above", "below"] = "either"
    odds: float = 1.0
    threshold: float = 10.0
    region: tuple[float, float] | None = None
    rivals: tuple[str, str] = ("", "")

    def __post_init__(self) -> None:
        check_inner(self.value, "The tested value")
        if not 1e-9 <= self.odds <= 1e9:
            raise Refusal("The odds must be above 0, and at most a billion.")
        if not 1 < self.threshold <= 1e9:
            raise Refusal("The threshold must be above 1, and at most a billion.")
        if self.region:
            check_range(*self.region)


class PredictSettings(Settings, frozen=True):
    trials: int = 10
    relation: Literal["at least", "at most", "exactly"] = "at least"
    successes: int = 5

    def __post_init__(self) -> None:
        if not 1 <= self.trials <= MOST_PREDICTED:
            raise Refusal(f"From 1 to {MOST_PREDICTED:,} trials can be predicted.")
        if not 0 <= self.successes <= self.trials:
            raise Refusal(f"{self.trials:,} trials have from 0 to {self.trials:,} successes.")


class GroupSettings(Settings, frozen=True):
    """`shown` is the group that the other tabs show, or None for all rows pooled. `priors` pairs groups with the names
    of their own priors."""

    shown: str | None = None
    priors: tuple[tuple[str, str], ...] = ()
    view: Literal["all", "pair", "difference", "pooled"] | None = None
    pair: tuple[str, str] = ("", "")
    better: Literal["higher", "lower"] = "higher"
    margin: float = 0.0
    order: Literal["table", "name", "estimate", "trials"] = "table"

    def __post_init__(self) -> None:
        if not 0 <= self.margin < 1:
            raise Refusal("The margin must be below 100%.")


class PlanSettings(Settings, frozen=True):
    """`assurance` is the chance of reaching `width`. `futility` and `early_success` are chances of final success."""

    view: Literal["precision", "demonstration", "monitoring", "operating"] = "precision"
    width: float = 0.2
    assurance: float = 0.8
    side: Literal["above", "below"] = "above"
    target: float = 0.8
    certainty: float = 0.9
    true_rate: float = 0.9
    maximum: int = 40
    looks: str = "every 10"
    futility: float = 0.1
    early_success: float | None = None

    def __post_init__(self) -> None:
        named = {"The width": self.width, "The chance": self.assurance, "The target": self.target}
        for subject, rate in (named | {"The certainty": self.certainty}).items():
            check_inner(rate, subject)
        check_range(self.true_rate, 1)
        if not 1 <= self.maximum <= MAX_MONITORED:
            raise Refusal(f"A monitored study has from 1 to {MAX_MONITORED:,} trials.")
        if not 0 <= self.futility < (1 if self.early_success is None else self.early_success) <= 1:
            raise Refusal("The threshold for futility must be below that for success, and below 100%.")
        if self.early_success is not None:
            check_inner(self.early_success, "The threshold for success")
        self.look_points()

    def look_points(self) -> tuple[int, ...]:
        """Looks at or beyond the maximum are left out."""
        words = re.split(r"[;\s]+|,(?!\d{3}\b)", self.looks.lower().replace("and", " "))
        counts = [read_count(word) for word in words if word not in ("", "every", "none")]
        if 0 in counts or ("every" in words and len(counts) != 1):
            raise Refusal("Type the looks like “10, 20, 30” or “every 5”.")
        points = range(counts[0], self.maximum, counts[0]) if "every" in words else sorted(set(counts))
        if len(points) > MOST_LOOKS:
            raise Refusal(
                f"That makes {len(points):,} looks, and a plan can have up to {MOST_LOOKS:,}. Look less often."
            )
        return tuple(point for point in points if point < self.maximum)
