from typing import Literal

from msgspec import Struct

from betadesk.refusal import Refusal

Side = Literal["above", "below"]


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
