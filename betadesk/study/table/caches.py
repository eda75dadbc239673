"""Caches whose keys or results hold a table's rows, and would keep a closed study in memory unless emptied."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

_Result = TypeVar("_Result")
_clearers: list[Callable[[], None]] = []


def table_cache(maxsize: int) -> Callable[[Callable[..., _Result]], Callable[..., _Result]]:
    def decorate(function: Callable[..., _Result]) -> Callable[..., _Result]:
        cached = lru_cache(maxsize)(function)
        _clearers.append(cached.cache_clear)
        return cached

    return decorate


def clear_table_caches() -> None:
    for clear in _clearers:
        clear()
