"""Looks and stopping bounds, as the user types them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from betadesk.findings.typed_numbers import read_count
from betadesk.refusal import Refusal

MOST_LOOKS = 1000
_EVERY = re.compile(r"every\s+(\d[\d,]*?)(?:[\s,]+(?:from|after)\s+(\d[\d,]*))?")
_BOUND = re.compile(r"(\d{1,9}|[-–—]|none)\s*(?:/|of)\s*(\d{1,9})")


class Schedule(NamedTuple):
    """The `listed` numbers of trials and, with a `step`, one look every so many trials after them."""

    listed: tuple[int, ...]
    step: int = 0

    def before(self, maximum: int) -> Sequence[int]:
        if self.step:
            return range(self.listed[0], maximum, self.step)
        return [look for look in self.listed if look < maximum]


def read_schedule(text: str) -> Schedule:
    typed = text.strip().lower()
    if every := _EVERY.fullmatch(typed):
        step, first = read_count(every[1]), read_count(every[2] or every[1])
        if step and first:
            return Schedule((first,), step)
    words = [word for word in re.split(r"[;\s\[\]]+|,(?!\d{3}\b)|and|none", typed) if word]
    counts = [read_count(word) if word[0].isdigit() else 0 for word in words]
    if 0 in counts:
        raise Refusal("Type the looks like “10, 20, 30”, “every 5” or “every 5 from 10”.")
    return Schedule(tuple(sorted(set(counts))))


def check_number_of_looks(looks: int) -> None:
    if looks > MOST_LOOKS:
        raise Refusal(f"That makes {looks:,} looks, and a plan can have up to {MOST_LOOKS:,}. Look less often.")


def read_bounds(text: str) -> list[tuple[int | None, int]]:
    """Pairs of a count and the trials at which it stops the study. A look without a count never does."""
    typed = text.lower()
    pairs = [(int(count) if count.isdigit() else None, int(trials)) for count, trials in _BOUND.findall(typed)]
    if re.sub(r"[,;\s()\[\]]|and", "", _BOUND.sub("", typed)) or (pairs and pairs[-1][0] is None):
        raise Refusal("Type a count and its trials for each look and for the end, like “3/13, 12/43”.")
    if any(before >= after for before, after in pairwise([0, *(trials for _, trials in pairs)])):
        raise Refusal("Each look needs more trials than the one before it.")
    if any((count or 0) > trials for count, trials in pairs):
        raise Refusal("A count cannot be above its number of trials. The count comes first, as in “3/13”.")
    check_number_of_looks(len(pairs))
    return pairs


def bounds_text(pairs: Iterable[tuple[int | None, int]]) -> str:
    return ", ".join(f"{'-' if count is None else count}/{trials}" for count, trials in pairs)
