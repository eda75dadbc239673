"""How a long job says how far it has got, and gives its caller the chance to cancel by raising."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[float], None] | None
Tick = Callable[[], None]
_Item = TypeVar("_Item")


def stage(progress: Progress, start: float, end: float) -> Callable[[float], None]:
    """The progress of one part of a job, which runs from `start` to `end` of the whole."""
    return lambda done: progress(start + done * (end - start)) if progress else None


def ticker(progress: Progress) -> Tick:
    """Progress for a search of unknown length, which creeps towards 1."""
    ticks = 0

    def tick() -> None:
        nonlocal ticks
        ticks += 1
        if progress:
            progress(ticks / (ticks + 1000))

    return tick


def reporting(items: Sequence[_Item], progress: Progress) -> Iterator[_Item]:
    for index, item in enumerate(items):
        if progress:
            progress(index / len(items))
        yield item


def blocks(count: int, cost: int, progress: Progress = None) -> Iterator[slice]:
    """Slices of `count` items, each of `cost` array elements, small enough to take a few milliseconds."""
    size = max(60_000 // max(cost, 1), 1)
    return (slice(start, start + size) for start in reporting(range(0, count, size), progress))
