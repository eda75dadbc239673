"""Splits lines into cells where quotation marks may be CSV's own, or just part of what someone typed."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

# So many separators inside one quoted cell do not line up with the columns by chance.
_TELLING_SEPARATORS = 4


class Records:
    """The rows in some lines of a table with `width` columns. Raises `csv.Error` for a mark that is never closed."""

    def __init__(self, separator: str, width: int) -> None:
        self._separator, self._width = separator, width
        border = re.escape(separator)
        quoted = "" if separator == "\t" else f'"[^"]*"[^{border}]*|'
        self._cell = re.compile(f'{border}("(?={border}|$)|{quoted}[^{border}]*)')
        self._ditto = re.compile(f'(?:^|{border})"(?:{border}|[\r\n]|$)')

    def rows(self, lines: list[str], further: Iterator[str]) -> Iterator[list[str]]:
        """A quoted cell can span lines, and so run on into the `further` ones."""
        with suppress(csv.Error):
            rows = list(self._parsed(iter(lines)))
            if len(rows) == len(lines) and (set(map(len, rows)) == {self._width} or '"' not in "".join(lines)):
                return iter(rows)
        return self._one_by_one(deque(lines), further)

    def _one_by_one(self, waiting: deque[str], further: Iterator[str]) -> Iterator[list[str]]:
        taken: list[str] = []

        def take() -> str:
            taken.append(waiting.popleft() if waiting else next(further, ""))
            return taken[-1]

        while waiting:
            taken.clear()
            try:
                row = next(self._parsed(iter(take, "")))
                is_typed = self._swallows_cells(row, taken)
            except csv.Error:
                if not self._has_typed_marks(taken[0]):
                    raise
                is_typed = True
            if is_typed:
                row = self.as_typed(taken[0])
                waiting.extendleft(filter(None, reversed(taken[1:])))
            yield row

    def as_typed(self, line: str) -> list[str]:
        """The cells of one line. Marks are dropped only where they enclose a whole cell."""
        cells = self._cell.findall(self._separator + line.rstrip("\r\n"))
        return [cell[1:-1] if re.fullmatch(r'"[^"]*"', cell) else cell for cell in cells]

    def _parsed(self, lines: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=self._width > 1, strict=True)

    def _is_whole_row(self, line: str) -> bool:
        return len(self.as_typed(line)) == self._width

    def _has_typed_marks(self, line: str) -> bool:
        is_typed = self._separator == "\t" or line.count('"') % 2 == 0 or self._ditto.search(line)
        return '"' in line and bool(is_typed) and self._is_whole_row(line)

    def _swallows_cells(self, row: list[str], lines: list[str]) -> bool:
        """Whether two marks have paired up across cells, although each line is a whole row without that."""
        if (len(lines) == 1 and len(row) == self._width) or '"' not in lines[0]:
            return False
        inside = sum(cell.count(self._separator) for cell in row)
        is_telling = len(lines) > 1 and inside >= (1 if self._separator == "\t" else _TELLING_SEPARATORS)
        is_suspect = is_telling or self._ditto.search(lines[0])
        return bool(is_suspect) and all(self._is_whole_row(line) for line in lines if line.strip())
