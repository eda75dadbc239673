"""Descriptions that allow only certain rates."""

from typing import ClassVar, Self

from betadesk.core import Beta, Mixture, Point
from betadesk.findings.inputs import RATE, Input, Number, Pairs, rounded_rate
from betadesk.findings.shown_numbers import listed, percent
from betadesk.refusal import Refusal
from betadesk.study.priors.description import Description, check_rates
from betadesk.study.priors.statements import check_pairs


class OneValue(Description, frozen=True, tag="one-value"):
    title: ClassVar[str] = "One exact value"
    example: ClassVar[str] = "“It is exactly 50%”. No data can change such a prior."

    value: float = 0.5

    def belief(self) -> Point:
        check_rates(self.value)
        return Point(self.value)

    def inputs(self) -> tuple[Input, ...]:
        return (Number("value", "The rate is exactly", self.value, quantity=RATE, slider=True),)

    def words(self) -> str:
        return f"exactly {percent(self.value)}"

    @classmethod
    def like(cls, belief: Beta) -> Self:
        return cls(rounded_rate(belief.mean()))


class ListOfValues(Description, frozen=True, tag="list-of-values"):
    title: ClassVar[str] = "A list of possible values"
    example: ClassVar[str] = "“It is either 30% or 70%”"

    pairs: tuple[tuple[float, float], ...] = ((0.5, 0.3), (0.5, 0.7))
    """Each is a weight, and the rate that has it."""

    def belief(self) -> Mixture:
        check_pairs(self.pairs, least=1)
        if not self._total():
            raise Refusal("At least one value needs a chance above 0%.")
        return Mixture([weight for weight, _ in self.pairs], [Point(value) for _, value in self.pairs])

    def inputs(self) -> tuple[Input, ...]:
        spare = 0.1, RATE.step(max(value for _, value in self.pairs), 5)
        return (Pairs("pairs", "The chance is", self.pairs, link="that it is", spare=spare),)

    def words(self) -> str:
        return listed([f"{percent(weight / self._total())} that it is {percent(rate)}" for weight, rate in self.pairs])

    def remark(self) -> str:
        if abs(self._total() - 1) < 1e-6:
            return ""
        return f"The chances add up to {percent(self._total())}, so they are scaled to make 100%."

    def _total(self) -> float:
        return sum(weight for weight, _ in self.pairs)
