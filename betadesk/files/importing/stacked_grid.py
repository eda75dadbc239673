"""Several files with the same columns as one table, with the file's name in a further column."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from betadesk.core import progress
from betadesk.files.characters import readable
from betadesk.files.importing.grid import HEAD_ROWS, Block, Grid, is_ignored
from betadesk.files.importing.layout import Layout
from betadesk.files.importing.mapping import quoted
from betadesk.files.importing.source import Source
from betadesk.files.importing.tabling import free_name
from betadesk.refusal import Refusal

FILE = "File"
_PERSON = re.compile(
    r"(?:^|[\W_])(?:p|pp|ppt|s|sub|subj|subject|participant|patient|person|vp|proband|animal|mouse|rat)[ _-]?(\d+)",
    re.IGNORECASE,
)


def stacked(name: str, paths: Sequence[Path], sources: Sequence[Source]) -> Source:
    first = sources[0]
    for other in sources[1:]:
        odd = [
            column
            for one, two in ((first, other), (other, first))
            for column in one.columns
            if not two.column_named(column)
        ]
        if odd:
            raise Refusal(
                f"{quoted(first.name, other.name)} cannot be one table, since only one of them has {quoted(*odd)}. "
                "Import them one after the other."
            )
    column = free_name(FILE, first.columns)
    header = None if first.layout.header is None else [*first.layout.header[: len(first.columns)], column]
    return Source(name, _StackedGrid(sources, _labels(paths)), layout=Layout((*first.columns, column), 0, header, []))


def are_one_for_each_person(paths: Sequence[Path]) -> bool:
    """As P01.csv and P02.csv are, and neither week1.csv and week2.csv nor two sessions of one person."""
    found = [_PERSON.search(label) for label in _labels(paths)]
    return all(found) and len({each[1] for each in found if each}) == len(paths) > 1


def _labels(paths: Sequence[Path]) -> list[str]:
    """The shortest names that tell them apart."""
    ways = [[path.stem for path in paths], [path.name for path in paths], [f"{p.parent.name}/{p.name}" for p in paths]]
    distinct = (labels for labels in ways if len(set(map(str.casefold, labels))) == len(paths))
    return list(map(readable, next(distinct, map(str, paths))))


class _StackedGrid(Grid):
    """It has no headings: its rows are numbered from the first file's first row of data."""

    def __init__(self, sources: Sequence[Source], labels: Sequence[str]) -> None:
        first = sources[0]
        self._parts = [
            (source, label, [source.columns.index(source.column_named(name) or name) for name in first.columns])
            for source, label in zip(sources, labels, strict=True)
        ]
        self.separator, self.encoding, self.weight = first.grid.separator, first.encoding, first.grid.weight
        self.sheet, self.sheets = first.sheet, first.sheets
        self.likely_rows = sum(source.grid.likely_rows for source in sources)
        self.head = []
        for source, label, places in self._parts:
            for row in source.first_rows:
                cells = [*(row[at] for at in places), label]
                self.head.append([""] * len(cells) if is_ignored(row, len(row)) else cells)
            if len(self.head) >= HEAD_ROWS or len(source.grid.head) < source.grid.likely_rows:
                break

    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        hidden: list[int] = []
        merges: dict[int, dict[int, int]] = {}
        count = 0
        for number, (source, label, places) in enumerate(self._parts):
            grid, top = source.grid, source.layout.start
            hidden += (row - top + count for row in grid.hidden_rows if row >= top)
            for at, place in enumerate(places):
                own = grid.merges.get(place, {}).items()
                merges.setdefault(at, {}).update({a - top + count: b - top + count for a, b in own if a >= top})
            read = [places[at] for at in wanted if at < len(places)] or [0]
            blocks = grid.blocks(top, len(places), read)
            while True:
                with progress.stage(number / len(self._parts), (number + 1) / len(self._parts)):
                    block = next(blocks, None)
                if block is None:
                    break
                size, columns = len(block.columns[0]), iter(block.columns)
                count += size
                yield block._replace(columns=[next(columns) if at < len(places) else [label] * size for at in wanted])
        self.hidden_rows, self.merges = hidden, merges
