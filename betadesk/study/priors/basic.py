"""Descriptions that name a Beta distribution outright."""

from typing import ClassVar, Literal, Self

from msgspec.structs import replace

from betadesk.core import Beta, elicitation
from betadesk.core.elicitation import LEAST_SHAPE
from betadesk.findings.inputs import INNER_RATE, SIZE, SPREAD, Input, Number, OpenChoice, Option
from betadesk.findings.shown_numbers import percent, plain, trials_worth
from betadesk.refusal import Refusal
from betadesk.study.priors.description import Description, check_rates

_STANDARD_OPTIONS = (
    Option("jeffreys", "Jeffreys", "Leaves the most to the data. Use it if you are unsure what to choose."),
    Option("uniform", "Uniform", "Every rate is equally likely. Use it for a prior that is easy to explain."),
    Option("haldane", "Haldane", "Has no weight at all. Use it to get the observed proportion as the estimate."),
    Option("near-haldane", "Near-Haldane", "Has almost no weight. Use it for Haldane with an interval in every case."),
)
_LARGEST_EPSILON = 0.1
_FLAT_WORTH = 2
_WORTH = replace(SIZE, stops=tuple(stop for stop in SIZE.stops if stop > _FLAT_WORTH))


class Standard(Description, frozen=True, tag="standard"):
    title: ClassVar[str] = "A standard prior"
    example: ClassVar[str] = "For when you know next to nothing about the rate"

    name: Literal["jeffreys", "uniform", "haldane", "near-haldane"] = "jeffreys"
    epsilon: float = 0.001

    def belief(self) -> Beta:
        if not LEAST_SHAPE <= self.epsilon <= _LARGEST_EPSILON:
            raise Refusal(f"Epsilon lies between {plain(LEAST_SHAPE)} and {_LARGEST_EPSILON}.")
        both = {"jeffreys": 0.5, "uniform": 1.0, "haldane": 0.0, "near-haldane": self.epsilon}[self.name]
        return Beta(both, both)

    def inputs(self) -> tuple[Input, ...]:
        choice = OpenChoice("name", "Standard prior", self.name, options=_STANDARD_OPTIONS)
        epsilon = Number("epsilon", "Epsilon (ε)", self.epsilon, "The prior is Beta(ε, ε).", quantity=SIZE)
        return (choice, epsilon) if self.name == "near-haldane" else (choice,)

    def words(self) -> str:
        return next(option.label for option in _STANDARD_OPTIONS if option.value == self.name)


class Shapes(Description, frozen=True, tag="shapes"):
    title: ClassVar[str] = "Shapes (Alpha and Beta)"
    example: ClassVar[str] = "For a Beta distribution that you have been given"

    alpha: float = 1.0
    beta: float = 1.0

    def belief(self) -> Beta:
        if min(self.alpha, self.beta) < 0:
            raise Refusal("Alpha and Beta cannot be negative.")
        return Beta(max(self.alpha, 1e-300), max(self.beta, 1e-300))

    def inputs(self) -> tuple[Input, ...]:
        return (
            Number("alpha", "Successes' shape", self.alpha, "Alpha", quantity=SIZE, slider=True),
            Number("beta", "Failures' shape", self.beta, "Beta", quantity=SIZE, slider=True),
        )

    def words(self) -> str:
        return ""

    @classmethod
    def like(cls, belief: Beta) -> Self:
        return cls(float(belief.alpha), float(belief.beta))


class MeanAndSpread(Description, frozen=True, tag="mean-and-spread"):
    title: ClassVar[str] = "Mean and spread"
    example: ClassVar[str] = "“About 50%, give or take 10%”"

    mean: float = 0.5
    sd: float = 0.1

    def belief(self) -> Beta:
        return elicitation.from_mean_sd(self.mean, self.sd)

    def inputs(self) -> tuple[Input, ...]:
        spread = "Standard deviation: how far from the mean the rate could easily be."
        return (
            Number("mean", "Mean", self.mean, "The rate that you expect.", quantity=INNER_RATE, slider=True),
            Number("sd", "Spread (SD)", self.sd, spread, quantity=SPREAD, slider=True),
        )

    def words(self) -> str:
        return f"mean {percent(self.mean)} and SD {percent(self.sd)}"

    @classmethod
    def like(cls, belief: Beta) -> Self:
        return cls(belief.mean(), belief.sd())


class GuessAndWorth(Description, frozen=True, tag="guess-and-worth"):
    title: ClassVar[str] = "Best guess and its worth"
    example: ClassVar[str] = "“30%, and I am as sure as after 10 trials”"

    guess: float = 0.5
    worth: float = 10.0

    def belief(self) -> Beta:
        """The guess is the mode. As the mean, a small guess would put nearly all the weight next to 0."""
        check_rates(self.guess)
        if self.worth <= _FLAT_WORTH:
            raise Refusal("A guess is worth more than 2 trials. For less than that, choose a standard prior.")
        strength = self.worth - _FLAT_WORTH
        return Beta(1 + self.guess * strength, 1 + (1 - self.guess) * strength)

    def inputs(self) -> tuple[Input, ...]:
        worth = "Your guess counts for as much as this many trials would."
        return (
            Number("guess", "My best guess is", self.guess, "The prior's peak.", quantity=INNER_RATE, slider=True),
            Number("worth", "Worth, in trials", self.worth, worth, quantity=_WORTH, slider=True),
        )

    def words(self) -> str:
        return f"a guess of {percent(self.guess)} worth {trials_worth(self.worth)}"

    @classmethod
    def like(cls, belief: Beta) -> Self:
        return cls(belief.modes()[0], belief.effective_sample_size) if cls.can_describe(belief) else cls()

    @staticmethod
    def can_describe(belief: Beta) -> bool:
        return min(belief.alpha, belief.beta) > 1
