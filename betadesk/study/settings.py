"""The choices that the user has made: those of the whole study, and those that each question keeps for itself."""

from typing import Literal, TypeVar

from msgspec import Struct

from betadesk.core.planning import MAX_MONITORED
from betadesk.core.planning.one_arm import MAX_DESIGNED
from betadesk.core.planning.two_arms import MAX_ARM
from betadesk.core.sampling import Assay
from betadesk.refusal import Refusal
from betadesk.study.accuracy import assay_of
from betadesk.study.lesson_place import LessonPlace
from betadesk.study.looks import check_number_of_looks, read_bounds, read_schedule

LARGEST_LOT = 1_000_000_000
LARGEST_SAMPLE = 100_000_000
MOST_PINS = 6
MOST_FLIPS = 100_000
MOST_PREDICTED = 1_000_000

_End = TypeVar("_End")
Side = Literal["above", "below"]
Rates = Literal["auto", "one", "varying"]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    pass


def check_range(low: float, high: float) -> None:
    if not 0 <= low <= high <= 1:
        raise Refusal("The range must start at or below where it ends, within 0% to 100%.")


def check_inner(rate: float, subject: str) -> None:
    if not 0 < rate < 1:
        raise Refusal(f"{subject} must be above 0% and below 100%.")


def check_margin(margin: float) -> None:
    if not -1 < margin < 1:
        raise Refusal("The margin must lie between −100 and 100 percentage points.")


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


class TwoArmSettings(Settings, frozen=True):
    """Pairs are (treated, control). Without `sizes`, those with the `power` are found, in the `ratio` of that pair.

    `treated` is a group, and `priors` are ids. What is None follows the study.
    """

    sizes: tuple[int, int] | None = None
    power: float = 0.8
    ratio: float = 1.0
    true_rates: tuple[float, float] | None = None
    margin: float = 0.0
    certainty: float = 0.975
    treated: str | None = None
    priors: tuple[int | None, int | None] = (None, None)

    def __post_init__(self) -> None:
        check_margin(self.margin)
        if not all(1 <= size <= MAX_ARM for size in self.sizes or ()):
            raise Refusal(f"An arm has from 1 to {MAX_ARM:,} trials.")
        if not all(0 <= rate <= 1 for rate in self.true_rates or ()):
            raise Refusal("A true rate lies between 0% and 100%.")
        if not all(0.5 <= chance <= 0.999999 for chance in (self.power, self.certainty)):
            raise Refusal("The power and the certainty lie between 50% and 99.9999%.")
        if not 0.1 <= self.ratio <= 10:
            raise Refusal("There can be from 0.1 to 10 treated for each control.")


class AccuracySettings(Settings, frozen=True):
    """The names of those with the `condition`, of the `others` and of a `positive` result. None follows the table."""

    condition: str | None = None
    others: str | None = None
    positive: str | None = None
    prevalence: float | None = None

    def __post_init__(self) -> None:
        if self.prevalence is not None and not 1e-9 <= self.prevalence <= 1 - 1e-9:
            raise Refusal("The prevalence must be at least one in a billion, and below 100%.")


class PrecisionSettings(Settings, frozen=True):
    """`assurance` is the chance of reaching `width` at the `expected` rate, which by default follows the estimate."""

    width: float = 0.2
    assurance: float = 0.8
    expected: float | None = None

    def __post_init__(self) -> None:
        check_inner(self.width, "The width")
        check_inner(self.assurance, "The chance")
        check_range(self.expected or 0, 1)


class GoalSettings(Settings, frozen=True):
    """To show with `certainty` that the rate is on one `side` of a `target`. A plan is tried out at `true_rate`."""

    side: Side = "above"
    target: float = 0.8
    certainty: float = 0.9
    true_rate: float = 0.9

    def __post_init__(self) -> None:
        check_inner(self.target, "The target")
        check_inner(self.certainty, "The certainty")
        check_range(self.true_rate, 1)


class DesignSettings(Settings, frozen=True):
    """Without a `maximum`, a list of `looks` ends at its last, and for regular looks one is found."""

    null: float = 0.2
    hoped: float = 0.4
    alpha: float = 0.05
    power: float = 0.8
    looks: str = "every 5 from 10"
    maximum: int | None = None
    curve: Literal["trials", "success"] = "trials"

    def __post_init__(self) -> None:
        check_inner(self.null, "The rate that is not worth it")
        check_inner(self.hoped, "The rate that you hope for")
        if not 1e-6 <= self.alpha < self.power <= 0.999999:
            raise Refusal("The false-positive rate must be below the power, and both within 0.0001% to 99.9999%.")
        if not all(
            1 <= size <= MAX_DESIGNED for size in (self.maximum, *read_schedule(self.looks).listed) if size is not None
        ):
            raise Refusal(f"BetaDesk searches for designs of 1 to {MAX_DESIGNED} trials.")


class MonitoringSettings(GoalSettings, frozen=True):
    """`futility` and `early_success` are chances of final success. Under the posterior `rule`, `futility` is the
    probability of being beyond the target. A typed rule has only its `bounds`, and perhaps the `origin` of those.

    `harm` names a column, in which `harm_words` mean harm and `harmless_words` are known not to.
    """

    rule: Literal["predictive", "posterior", "typed"] = "predictive"
    maximum: int = 40
    looks: str = "every 10"
    futility: float = 0.1
    early_success: float | None = None
    bounds: str = ""
    origin: str = ""
    harm: str = ""
    harm_words: str = "yes"
    harmless_words: tuple[str, ...] = ()
    harm_limit: float = 0.3
    harm_certainty: float = 0.8
    true_harm: float = 0.15

    def __post_init__(self) -> None:
        GoalSettings.__post_init__(self)
        if not all(1 <= size <= MAX_MONITORED for size in (self.maximum, *(n for _, n in read_bounds(self.bounds)))):
            raise Refusal(f"A monitored study has from 1 to {MAX_MONITORED:,} trials.")
        success = self.certainty if self.rule == "posterior" else self.early_success
        if not 0 <= self.futility < (1 if success is None else success):
            raise Refusal("The threshold for giving up must be below that for success, and below 100%.")
        if self.early_success is not None:
            check_inner(self.early_success, "The threshold for success")
        check_inner(self.harm_limit, "The limit on harm")
        check_inner(self.harm_certainty, "The certainty")
        check_range(self.true_harm, 1)
        check_number_of_looks(len(read_schedule(self.looks).before(self.maximum)))

    def look_points(self) -> tuple[int, ...]:
        """The last is the end of the study."""
        if self.rule == "typed":
            return tuple(trials for _, trials in read_bounds(self.bounds))
        return *read_schedule(self.looks).before(self.maximum), self.maximum


class AcceptanceSettings(Settings, frozen=True):
    """The plan is found from the risks unless its `trials` are given. Without `defect`, the outcomes' names decide."""

    good: float = 0.01
    bad: float = 0.05
    producer_risk: float = 0.05
    consumer_risk: float = 0.1
    trials: int | None = None
    allowed: int = 0
    defect: Literal["success", "failure"] | None = None

    def __post_init__(self) -> None:
        if not (0 <= self.good <= 1 and 0 <= self.bad <= 1):
            raise Refusal("A lot's rate lies from 0% to 100%.")
        if not (1e-6 <= self.producer_risk <= 0.5 and 1e-6 <= self.consumer_risk <= 0.5):
            raise Refusal("A risk is at least one in a million, and at most 50%.")
        if not (1 <= (1 if self.trials is None else self.trials) <= LARGEST_SAMPLE and self.allowed >= 0):
            raise Refusal(f"A plan inspects from 1 to {LARGEST_SAMPLE:,} items, and allows 0 or more defects.")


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
    demonstration: GoalSettings = GoalSettings()
    design: DesignSettings = DesignSettings()
    monitoring: MonitoringSettings = MonitoringSettings()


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

    def __post_init__(self) -> None:
        if (self.step or 0) < 0:
            raise Refusal("Rows are counted from 0, which is the prior.")
