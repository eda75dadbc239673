from typing import Literal

from msgspec import Struct

from betadesk.refusal import Refusal

MOST_DRAWS = 100_000
Scale = Literal["rate", "log", "log odds"]


class LessonPlace(Struct, frozen=True, forbid_unknown_fields=True):
    """How far a lesson has got, counted from 0, and its controls. Those that are None follow the step."""

    step: int = 0
    shows_answer: bool = False
    rate: float | None = None
    row: int = 0
    scale: Scale | None = None
    draws: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.step, self.row, self.seed) < 0:
            raise Refusal("A place in a lesson cannot be negative.")
        if self.rate is not None and not 0 < self.rate < 1:
            raise Refusal("The rate must be above 0% and below 100%.")
        if not 1 <= self.draws <= MOST_DRAWS:
            raise Refusal(f"Make from 1 to {MOST_DRAWS:,} draws.")
