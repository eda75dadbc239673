"""Descriptions in the user's own terms, to which a Beta distribution is fitted."""

from itertools import pairwise
from typing import Any, ClassVar, Literal, Self

from msgspec.structs import replace

from betadesk.core import Beta, elicitation
from betadesk.findings.inputs import (
    INNER_RATE,
    RATE,
    Chips,
    Choice,
    Input,
    Number,
    Option,
    Pairs,
    rounded_rate,
)
from betadesk.findings.shown_numbers import chance_words, listed, off_the_edges, percent
from betadesk.refusal import Refusal
from betadesk.study.priors.description import Description, check_rates

MOST_PAIRS = 20
BINS = 10
MOST_CHIPS_IN_A_BIN = 10


class SureRange(Description, frozen=True, tag="sure-range"):
    title: ClassVar[str] = "A range I am fairly sure of"
    example: ClassVar[str] = "“I am 90% sure that it lies between 30% and 70%”"

    sure: float = 0.9
    low: float = 0.3
    high: float = 0.7
    equal_tails: bool = True
    """Whether the range is the prior's central interval. Otherwise the prior is that of maximum entropy."""

    def belief(self) -> Beta:
        if not (self.equal_tails and 0 < self.low < self.high < 1 and 0 < self.sure < 1):
            return elicitation.from_range(self.low, self.high, self.sure)
        tail = (1 - self.sure) / 2
        return elicitation.from_quantiles((tail, 1 - tail), (self.low, self.high))

    def inputs(self) -> tuple[Input, ...]:
        return (
            Number("sure", "I am", self.sure, spoken="How sure you are", quantity=INNER_RATE, slider=True),
            Number(
                "low",
                "sure that it lies between",
                self.low,
                spoken="Lower end of the range",
                quantity=RATE,
                slider=True,
            ),
            Number("high", "and", self.high, spoken="Upper end of the range", quantity=RATE, slider=True),
        )

    def changed(self, name: str, value: Any) -> Self:
        new = replace(self, equal_tails=True, **{name: value})
        if name == "low" and value >= self.high:
            return replace(new, high=_somewhat(value, "above"))
        if name == "high" and value <= self.low:
            return replace(new, low=_somewhat(value, "below"))
        return new

    def words(self) -> str:
        return f"{percent(self.sure)} sure of {percent(self.low)} to {percent(self.high)}"

    @classmethod
    def like(cls, belief: Beta) -> Self:
        # A vague belief has no range to speak of.
        low, high = map(rounded_rate, belief.central_interval(0.9))
        return cls(0.9, low, high) if belief.effective_sample_size > 3 else cls()


class LikeliestAndBound(Description, frozen=True, tag="likeliest-and-bound"):
    title: ClassVar[str] = "Most likely value and a bound"
    example: ClassVar[str] = "“Most likely 90%, and 95% sure that it is above 80%”"

    likeliest: float = 0.7
    sure: float = 0.95
    side: Literal["above", "below"] = "above"
    bound: float = 0.5

    def belief(self) -> Beta:
        return elicitation.from_mode(self.likeliest, self.bound, self.sure if self.side == "above" else 1 - self.sure)

    def inputs(self) -> tuple[Input, ...]:
        sides = (Option("above", "above"), Option("below", "below"))
        return (
            Number("likeliest", "It is most likely", self.likeliest, quantity=RATE, slider=True),
            Number("sure", "and I am", self.sure, spoken="How sure you are", quantity=INNER_RATE, slider=True),
            Choice("side", "sure that it is", self.side, spoken="Side of the bound", options=sides),
            Number("bound", "this bound", self.bound, spoken="Bound", quantity=INNER_RATE, slider=True),
        )

    def changed(self, name: str, value: Any) -> Self:
        new = replace(self, **{name: value})
        is_crossed = new.bound >= new.likeliest if new.side == "above" else new.bound <= new.likeliest
        if name in ("likeliest", "side") and is_crossed and 0 < new.likeliest < 1:
            return replace(new, bound=_somewhat(new.likeliest, "below" if new.side == "above" else "above"))
        return new

    def words(self) -> str:
        return f"most likely {percent(self.likeliest)}, {percent(self.sure)} sure {self.side} {percent(self.bound)}"

    @classmethod
    def like(cls, belief: Beta) -> Self:
        if min(belief.alpha, belief.beta) <= 1:
            return cls()
        mode = rounded_rate(belief.modes()[0])
        if mode >= 0.5:
            return cls(mode, 0.95, "above", rounded_rate(belief.quantile(0.05)))
        return cls(mode, 0.95, "below", rounded_rate(belief.quantile(0.95)))


class Quantiles(Description, frozen=True, tag="quantiles"):
    title: ClassVar[str] = "Chances of lying below values"
    example: ClassVar[str] = "“25% sure that it is below 40%, and 75% sure that it is below 60%”"

    pairs: tuple[tuple[float, float], ...] = ((0.25, 0.4), (0.75, 0.6))
    """Each is a probability, and the value that the rate is below with that probability."""

    def belief(self) -> Beta:
        check_pairs(self.pairs, least=2)
        chances, values = zip(*sorted(self.pairs), strict=True)
        return elicitation.from_quantiles(chances, values)

    def inputs(self) -> tuple[Input, ...]:
        # A new statement halves the widest gap, and agrees with the others until it is changed.
        edges = (0, *sorted(chance for chance, _ in self.pairs), 1)
        chance = max((high - low, (low + high) / 2) for low, high in pairwise(edges))[1]
        spare = chance, rounded_rate(self.belief().quantile(chance), 3)
        return (
            Pairs(
                "pairs",
                "I am this sure that it is below this",
                self.pairs,
                "These are quantiles.",
                link="below",
                spare=spare,
            ),
        )

    def words(self) -> str:
        return listed([f"{percent(chance)} sure below {percent(value)}" for chance, value in self.pairs])

    def remark(self) -> str:
        fitted = self.belief()
        chance, value = max(self.pairs, key=lambda pair: abs(fitted.cdf(pair[1]) - pair[0]))
        if abs(fitted.cdf(value) - chance) < 0.001:
            return ""
        return (
            f"No Beta curve matches them all. The nearest gives {chance_words(off_the_edges(fitted.cdf(value)))} "
            f"below {percent(value)}, where you said {percent(chance)}."
        )

    @classmethod
    def like(cls, belief: Beta) -> Self:
        return cls(tuple((chance, rounded_rate(belief.quantile(chance), 3)) for chance in (0.25, 0.75)))


class ChipsInBins(Description, frozen=True, tag="chips"):
    title: ClassVar[str] = "Chips in bins"
    example: ClassVar[str] = "Draw your belief by stacking chips"

    chips: tuple[int, ...] = (0, 0, 1, 2, 4, 4, 2, 1, 0, 0)

    def belief(self) -> Beta:
        if len(self.chips) != BINS or not all(0 <= count <= MOST_CHIPS_IN_A_BIN for count in self.chips):
            raise Refusal(f"Each of the {BINS} bins holds up to {MOST_CHIPS_IN_A_BIN} chips.")
        return elicitation.from_chips(self.chips)

    def inputs(self) -> tuple[Input, ...]:
        tip = "Click or drag to stack chips. With the keys: left and right pick a bin, up and down change it."
        label = "Stack more chips where the rate is more likely"
        return (Chips("chips", label, self.chips, tip, most=MOST_CHIPS_IN_A_BIN, fitted=self.belief()),)

    def words(self) -> str:
        return f"chips ({' '.join(map(str, self.chips))})"

    @classmethod
    def like(cls, belief: Beta) -> Self:
        masses = [belief.mass_between(index / BINS, (index + 1) / BINS) for index in range(BINS)]
        return (
            cls(tuple(round(6 * mass / max(masses)) for mass in masses)) if belief.effective_sample_size > 3 else cls()
        )


def _somewhat(rate: float, side: str) -> float:
    step = min(rate, 1 - rate) / 2
    return rounded_rate(rate + step if side == "above" else rate - step)


def check_pairs(pairs: tuple[tuple[float, float], ...], least: int) -> None:
    if not least <= len(pairs) <= MOST_PAIRS:
        raise Refusal(f"This list needs from {least} to {MOST_PAIRS} lines.")
    check_rates(*(rate for pair in pairs for rate in pair))
