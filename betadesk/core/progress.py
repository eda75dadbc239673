"""How long work tells how far it has come, to whoever is waiting for it."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)


def tell(fraction: float) -> None:
    """The listener may raise, to end work that is no longer wanted."""
    if hear := listener.get():
        hear(fraction)
