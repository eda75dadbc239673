from typing import Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from betadesk.core import Beta, Distribution
from betadesk.core.elicitation import LEAST_SHAPE, MOST_SHAPE
from betadesk.findings.inputs import Input
from betadesk.findings.shown_numbers import plain
from betadesk.refusal import Refusal


class Description(Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True):
    """One way of saying a belief. Every field has a default, and the names of its inputs are those of its fields."""

    title: ClassVar[str]
    example: ClassVar[str]

    def belief(self) -> Distribution:
        """Raises `Refusal` or `StatementError` if the description is impossible."""
        raise NotImplementedError

    def inputs(self) -> tuple[Input, ...]:
        raise NotImplementedError

    def words(self) -> str:
        """A phrase for the results, such as "mean 50% and SD 10%"."""
        raise NotImplementedError

    def changed(self, name: str, value: Any) -> Self:
        """Fields are typed one at a time, so one that would contradict another may take that one along."""
        return replace(self, **{name: value})

    def remark(self) -> str:
        """Anything that the user should know about how the description was read."""
        return ""

    @classmethod
    def like(cls, belief: Beta) -> Self:
        """The description of this kind that comes nearest to a proper belief."""
        return cls()


def within_limits(belief: Beta) -> Beta:
    # The slack lets a shape at a limit survive the trip through a mean and an SD.
    if min(belief.alpha, belief.beta) < LEAST_SHAPE * (1 - 1e-9):
        raise Refusal(
            f"That is too vague: Alpha and Beta must each be at least {plain(LEAST_SHAPE)}. "
            "For zero in both, choose Haldane among the standard priors."
        )
    if max(belief.alpha, belief.beta) > MOST_SHAPE * (1 + 1e-9):
        raise Refusal(f"That is too sharp: Alpha and Beta can each be at most {MOST_SHAPE:,.0f}.")
    return belief


def check_rates(*rates: float) -> None:
    if not all(0 <= rate <= 1 for rate in rates):
        raise Refusal("Rates and probabilities lie between 0% and 100%.")
