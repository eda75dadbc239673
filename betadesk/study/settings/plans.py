"""The settings of the plans."""

from typing import Literal

from betadesk.core import MAX_TRIALS
from betadesk.core.limits import MAX_ARM, MAX_DESIGNED, MAX_MONITORED
from betadesk.refusal import Refusal
from betadesk.study.looks import check_number_of_looks, read_bounds, read_schedule
from betadesk.study.settings.base import Settings, Side, check_inner, check_margin, check_range

LARGEST_SAMPLE = 100_000_000
DESIGN_NAMES = {
    "best": "Best on the chosen looks",
    "simon_optimal": "Simon's optimal",
    "simon_minimax": "Simon's minimax",
}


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
            raise Refusal(f"A group has from 1 to {MAX_ARM:,} trials.")
        if not all(0 <= rate <= 1 for rate in self.true_rates or ()):
            raise Refusal("A true rate lies between 0% and 100%.")
        if not all(0.5 <= chance <= 0.999999 for chance in (self.power, self.certainty)):
            raise Refusal("The power and the certainty lie between 50% and 99.9999%.")
        if not 0.1 <= self.ratio <= 10:
            raise Refusal("There can be from 0.1 to 10 treated for each control.")


class PrecisionSettings(Settings, frozen=True):
    """`assurance` is the chance of reaching `width` at the `expected` rate, which by default follows the estimate.

    A `fresh` plan is for a new sample, to which the trials so far do not count.
    """

    width: float = 0.2
    assurance: float = 0.8
    expected: float | None = None
    fresh: bool = False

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


class DemonstrationSettings(GoalSettings, frozen=True):
    """So many contrary outcomes are `allowed` in all, or as many as have been seen. `fresh` is as for precision."""

    allowed: int = 0
    fresh: bool = False

    def __post_init__(self) -> None:
        GoalSettings.__post_init__(self)
        if not 0 <= self.allowed <= MAX_TRIALS:
            raise Refusal(f"A plan allows from 0 to {MAX_TRIALS:,} to go the wrong way.")


class DesignSettings(Settings, frozen=True):
    """Without a `maximum`, a list of `looks` ends at its last, and for regular looks one is found.

    `shown` is the design on show. Without one, it is whichever takes the fewest trials at the `null` rate.
    """

    null: float = 0.2
    hoped: float = 0.4
    alpha: float = 0.05
    power: float = 0.8
    looks: str = "every 5 from 10"
    maximum: int | None = None
    shown: Literal["best", "simon_optimal", "simon_minimax"] | None = None
    curve: Literal["rule", "trials", "success"] = "rule"

    def __post_init__(self) -> None:
        check_inner(self.null, "The rate to beat")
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
