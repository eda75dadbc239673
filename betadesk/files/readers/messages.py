"""What the window asks of a reader, and what it gets back."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from betadesk.refusal import Refusal

UNCALCULATED = "#FORMULA"
"""Stands in a cell whose formula has no result yet."""


class WorkbookJob(NamedTuple):
    """Gives a `Sheet` and then its rows in packed blocks, for this sheet or else for each, the visible ones first."""

    path: Path
    sheet: str | None
    most_rows: int


class Sheet(NamedTuple):
    name: str
    all_names: tuple[str, ...]
    is_hidden: bool
    height: int
    block_count: int
    merges: dict[int, dict[int, int]]
    hidden_rows: Sequence[int]


class StatisticsJob(NamedTuple):
    """Gives the `Variables` and then packed blocks of columns: these in full, or else the first rows of all."""

    path: Path
    format: str
    encoding: str | None
    columns: list[str] | None = None
    first_rows: int = 0


class Variables(NamedTuple):
    names: list[str]
    weight: str | None
    encoding: str
    rows: int
    row_bytes: int


class WrongEncoding(Refusal):
    """Choosing another text encoding may help."""


def cell_text(value: object) -> str:
    """A typed cell as text. Whole numbers arrive as floats, and a spreadsheet shows only 15 digits of any."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return "" if value is None else str(value)


def too_many_rows(most: int) -> Refusal:
    return Refusal(f"This has more than {most:,} rows. Add them up first: a row can stand for a whole batch.")
