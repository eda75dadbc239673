"""The cells of a file, whatever its format, handed over a block of rows at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from betadesk.files.file_type import MAX_BYTES
from betadesk.files.importing.mapping import quoted
from betadesk.files.importing.merged_cells import Merges
from betadesk.files.importing.words import is_total
from betadesk.files.readers.messages import too_many_rows
from betadesk.refusal import Refusal
from betadesk.study.table.table import MAX_ROWS

HEAD_ROWS = 1000
WORD = np.dtype("<u8")

BlockCells = list[str] | NDArray[np.bytes_]
"""In an array they are packed: in UTF-8, and padded with zeros to a whole number of words."""


class Block(NamedTuple):
    """The wanted columns of some consecutive rows. `ignored` and `totals` are positions within the block."""

    columns: Sequence[BlockCells]
    ignored: Sequence[int] = ()
    totals: Mapping[int, str] = MappingProxyType({})
    last_row: Sequence[str] = ()


class Grid(ABC):
    head: list[list[str]]
    """The first rows, from which the layout is worked out."""
    header: bool | None = None
    """Whether there is a header row, where the format itself says."""
    likely_rows = 0
    separator = ""
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    weight: str | None = None
    """The column by which the file itself says that its rows are weighted."""
    hidden_rows: Sequence[int] = ()
    merges: Merges = MappingProxyType({})
    """Filled in `blocks`, but not in `head`, where a heading that recurs would pass for a value."""

    @abstractmethod
    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        """Every row from `start` on, taken to have `width` cells. Tells its progress on the way."""


def is_ignored(row: Sequence[str], width: int) -> bool:
    """Whether the row is empty or a comment. A lone empty cell is a missing value, and "#N/A" or "#7" is data."""
    if not "".join(row).strip(" \t\xa0\0\x1a"):
        return width > 1 or list(row) != [""]
    first = row[0].lstrip()
    if not first.startswith(("#", "```")):
        return False
    is_value = first[1:2].isdigit() or (first[1:2].isalpha() and first.isupper())
    return not is_value and (len(row) != width or not any(row[1:]))


def needs_care(text: str) -> bool:
    """A quick test of a block's text for anything that may be a comment, a total or a line of spaces."""
    # Looking for one character is many times quicker than looking for several.
    signs = ("#", "`", "\x1a", "otal", "OTAL", "\n ")
    return any(all(map(text.__contains__, sign)) and sign in text for sign in signs) or text.startswith(" ")


def block_of(rows: list[list[str]], start: int, width: int, wanted: Sequence[int], careful: bool) -> Block:
    """The block for `rows`, which follow `start` earlier ones. Short rows are filled up in place."""
    ignored, totals, last_row = [], {}, rows[-1]
    if careful or set(map(len, rows)) != {width} or not all(map(any, rows)):
        last_row = []
        labels = {cell for cell in set().union(*rows) if "total" in cell.lower() and is_total(cell)}
        for position, row in enumerate(rows):
            if is_ignored(row, width):
                ignored.append(position)
                rows[position] = [""] * width
                continue
            if len(row) > width and (surplus := [cell for cell in row[width:] if cell.strip()]):
                raise Refusal(
                    f"Row {start + position + 1} has more cells than the table has columns: {quoted(*surplus)} is "
                    "left over. Put quotation marks around any value that contains the separator."
                )
            if not labels.isdisjoint(row):
                totals[position] = next(cell for cell in row if cell in labels)
            row += [""] * (width - len(row))
            last_row = row
    return Block([list(map(itemgetter(column), rows)) for column in wanted], ignored, totals, last_row)


def check_rows(count: int) -> None:
    # The margin is for headings and empty rows. The table itself holds the exact limit.
    if count > MAX_ROWS + HEAD_ROWS:
        raise too_many_rows(MAX_ROWS)


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"This holds {size / 1e6:,.0f} MB of data. BetaDesk reads up to {MAX_BYTES // 10**6} MB.")
