"""Cells that are merged downwards. As a label, one holds for each of its rows; as a count, only once."""

from collections.abc import Iterable, Iterator, Mapping

Merges = Mapping[int, Mapping[int, int]]
"""For each column, the first row of each merged cell and its last."""


def filled(rows: Iterable[list[str]], merges: Merges) -> Iterator[list[str]]:
    """The rows, with each merged cell's text written into those below it."""
    reaching: dict[int, tuple[int, str]] = {}
    in_use: set[int] = set()
    for number, row in enumerate(rows):
        reaching = {column: cell for column, cell in reaching.items() if cell[0] >= number}
        if any(row):
            in_use = {column for column, cell in enumerate(row) if cell}
        # A title or a row that is merged downwards as a whole is only tall. What it covers stays empty.
        if any(row) or not in_use <= reaching.keys():
            for column, (_, text) in reaching.items():
                row[column] = text
        reaching |= {column: (ends[number], row[column]) for column, ends in merges.items() if number in ends}
        yield row
