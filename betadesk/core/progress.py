"""How long work tells how far it has come, to whoever is waiting for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)
_span: ContextVar[tuple[float, float]] = ContextVar("span", default=(0.0, 1.0))


def tell(fraction: float) -> None:
    """The share of the current stage that is done. The listener may raise, to end work that is no longer wanted."""
    if hear := listener.get():
        start, length = _span.get()
        hear(start + fraction * length)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """Within this, progress from 0 to 1 is that of the enclosing stage from `start` to `end`."""
    outer_start, length = _span.get()
    token = _span.set((outer_start + start * length, (end - start) * length))
    try:
        tell(0.0)
        yield
    finally:
        _span.reset(token)


def each(items: Sequence[_Item]) -> Iterator[_Item]:
    for index, item in enumerate(items):
        tell(index / len(items))
        yield item


def block_size(cost: int) -> int:
    """How many items, each of `cost` array elements, take a few milliseconds."""
    return max(60_000 // max(cost, 1), 1)


def blocks(count: int, cost: int) -> Iterator[slice]:
    size = block_size(cost)
    return (slice(start, start + size) for start in each(range(0, count, size)))
