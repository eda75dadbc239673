"""The settings that each question keeps for itself."""

from typing import Literal

from betadesk.refusal import Refusal
from betadesk.study.settings.base import Settings, Side, check_inner, check_margin, check_range
from betadesk.study.settings.plans import (
    AcceptanceSettings,
    DemonstrationSettings,
    DesignSettings,
    MonitoringSettings,
    PrecisionSettings,
    TwoArmSettings,
)

MOST_PINS = 6
MOST_FLIPS = 100_000
MOST_PREDICTED = 1_000_000


class EstimateSettings(Settings, frozen=True):
    span: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if self.span:
            check_range(*self.span)


class TippingSettings(Settings, frozen=True):
    side: Side = "above"
    threshold: float = 0.5

    def __post_init__(self) -> None:
        check_inner(self.threshold, "The value")


class StepSettings(Settings, frozen=True):
    """Steps count rows, and 0 is the prior."""

    pins: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if min(self.pins, default=0) < 0:
            raise Refusal("Rows are counted from 0, which is the prior.")
        if len(self.pins) > MOST_PINS:
            raise Refusal(f"Up to {MOST_PINS} steps can be pinned.")


class CoinSettings(Settings, frozen=True):
    coin_rate: float | None = None
    is_secret: bool = True
    flips: int = 10

    def __post_init__(self) -> None:
        if not 1 <= self.flips <= MOST_FLIPS:
            raise Refusal(f"The coin can be flipped from 1 to {MOST_FLIPS:,} times at once.")
        check_range(self.coin_rate or 0, 1)


class HypothesisSettings(Settings, frozen=True):
    """`odds` are those of the alternative against the null before the data. `rivals` are the ids of two priors.

    `exact` brings the Bayes factor for exactly the value to the front.
    """

    value: float = 0.5
    side: Literal["either", "above", "below"] = "either"
    alternative: Literal["centred", "prior"] = "centred"
    odds: float = 1.0
    exact: bool = False
    threshold: float = 10.0
    region: tuple[float, float] | None = None
    rivals: tuple[int | None, int | None] = (None, None)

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


class ComparisonSettings(Settings, frozen=True):
    """A negative `margin` is how much worse a group may be. Without `bearable_loss`, the control's rate sets one."""

    pair: tuple[str, str] = ("", "")
    margin: float = 0.0
    bearable_loss: float | None = None

    def __post_init__(self) -> None:
        check_margin(self.margin)
        if self.bearable_loss is not None and not 1e-9 <= self.bearable_loss < 1:
            raise Refusal("The loss that you can bear must be above 0, and below 100 percentage points.")


class AccuracySettings(Settings, frozen=True):
    """The names of those with the `condition`, of the `others` and of a `positive` result. None follows the table."""

    condition: str | None = None
    others: str | None = None
    positive: str | None = None
    prevalence: float | None = None

    def __post_init__(self) -> None:
        if self.prevalence is not None and not 1e-9 <= self.prevalence <= 1 - 1e-9:
            raise Refusal("The prevalence must be at least one in a billion, and below 100%.")


class ChartSettings(Settings, frozen=True):
    """The baseline's ends are dates or numbers as typed. Single trials may be charted `as_batches`."""

    baseline_from: str = ""
    baseline_to: str = ""
    as_batches: bool = False


class QuestionSettings(Settings, frozen=True):
    """What is set for one question never changes another. Those that are not `chosen` may follow the data."""

    chosen: tuple[str, ...] = ()
    estimate: EstimateSettings = EstimateSettings()
    steps: StepSettings = StepSettings()
    coin: CoinSettings = CoinSettings()
    chart: ChartSettings = ChartSettings()
    test: HypothesisSettings = HypothesisSettings()
    tipping: TippingSettings = TippingSettings()
    predict: PredictSettings = PredictSettings()
    comparison: ComparisonSettings = ComparisonSettings()
    accuracy: AccuracySettings = AccuracySettings()
    two_arms: TwoArmSettings = TwoArmSettings()
    precision: PrecisionSettings = PrecisionSettings()
    acceptance: AcceptanceSettings = AcceptanceSettings()
    demonstration: DemonstrationSettings = DemonstrationSettings()
    design: DesignSettings = DesignSettings()
    monitoring: MonitoringSettings = MonitoringSettings()
