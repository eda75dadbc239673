"""Searches over whole numbers of trials."""

from bisect import bisect_left
from collections.abc import Callable


def evenly(first: int, last: int, count: int) -> list[int]:
    """Up to `count` whole numbers, both ends included."""
    return sorted({first + round((last - first) * step / (count - 1)) for step in range(count)})


def first_true(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The least of low…high − 1 from which a condition holds, or `high` if it never does."""
    return low + bisect_left(range(low, high), True, key=holds)


def first_true_near(holds: Callable[[int], bool], guess: int, end: int, step: int = 1) -> int:
    """`first_true` from 0 to `end`, by steps that grow outwards from a guess. It may ask about a number twice."""
    low = high = guess
    while high < end and not holds(high):
        low, high, step = high, min(high + step, end), 3 * step
    while low and holds(low):
        low, high, step = max(low - step, 0), low, 3 * step
    return first_true(holds, low, high)


def round_sizes(most: int, digits: int) -> list[int]:
    """The whole numbers from 1 to `most` that have at most so many significant digits."""
    leads = range(1, 10**digits)
    return sorted({lead * 10**power for power in range(len(str(most))) for lead in leads if lead * 10**power <= most})
