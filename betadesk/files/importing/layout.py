"""Finds the header and the first row of data among the first rows of a file."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from betadesk.files.exported import is_exported
from betadesk.files.importing import headings, names
from betadesk.files.importing.grid import is_ignored
from betadesk.files.importing.words import is_outcome_word, key, tidy
from betadesk.study.outcome_words import MISSING, family_of

_MOST_TITLES = 50
_KIND_ROWS = 200
# Each of these is as good a name for a column as it is a value in it.
_NAME_OR_VALUE = ("y", "correct", "success")
_DOUBTFUL_SPELLINGS = {*_NAME_OR_VALUE, "Correct", "Success"}


class Layout(NamedTuple):
    columns: tuple[str, ...]
    start: int
    """How many rows come before the data."""
    header: list[str] | None
    extra_headings: list[int]
    """The numbers of rows that are left out although they might be taken for data."""
    doubtful_cell: str | None = None
    """The first cell of a single column, if it could as well be its name as its first value."""


class _Kind:
    """What a column holds from `body_start` down, against which a row at the top stands out as a heading."""

    def __init__(self, cells: tuple[str, ...], body_start: int) -> None:
        words = list(map(key, cells))
        self.uses = Counter(word for word in words if word not in MISSING)
        keys = [word for word in words[body_start:] if word not in MISSING]
        most = 0.6 * len(keys)
        self.is_numeric = sum(map(_is_numeric, keys)) > most
        self.is_binary = self.is_numeric and set(keys) <= {"0", "1"}
        family = family_of(set(keys))
        self.family = family if family and sum(word in family.words for word in keys) > most else None

    def fits(self, cell: str) -> bool | None:
        """Whether the cell is like the column's values, or None if there is no telling."""
        word = key(cell)
        if word in MISSING:
            return None
        if self.is_numeric:
            return _is_numeric(word)
        if self.family:
            is_third_value = self.uses[word] == 1 and sum(other in self.uses for other in self.family.words) > 2
            return word in self.family.words and not (is_third_value and word in (*_NAME_OR_VALUE, "0", "1"))
        return self.uses[word] > 1 or None


def _is_numeric(word: str) -> bool:
    """Dates and times count too."""
    return bool(re.fullmatch(r"[-+.$€£]?\d[-+\d.,:/ '’%etz]*", word))


def find_layout(head: list[list[str]], has_header: bool | None) -> Layout:
    if head and is_exported(head[0]) and has_header is not False:
        return Layout(_unique(head[0]), 1, head[0], [])
    if head and len(head[0]) > 1 and not any(any(row[1:]) for row in head):
        # A stray cell far down has widened a sheet of one column, whose name would pass for a title.
        alone = find_layout([row[:1] for row in head], has_header)
        return alone._replace(columns=_unique([*alone.columns, *[""] * (len(head[0]) - 1)]) if alone.columns else ())
    filled = {
        index: row for index, row in enumerate(head) if not is_ignored(row, 0) or _is_commented_header(head, index)
    }
    filled = {index: row for index, row in filled.items() if not row[0].startswith("sep=")}
    if not filled:
        return Layout((), len(head), None, [])
    rows = list(filled.values())
    # However many titles stand above a short table, it is the table's own lower half that shows what its values are.
    titles = next((position for position, row in enumerate(rows[:-2]) if len(list(filter(None, row))) > 1), 0)
    titles = titles if titles < _MOST_TITLES and len(list(filter(None, rows[-1]))) > 1 else 0
    half = titles + (len(rows) - titles) // 2
    body_start = min(half, _MOST_TITLES) or 1
    body = rows[body_start:_KIND_ROWS]
    width = Counter(map(len, body or rows)).most_common(1)[0][0]
    kinds = [_Kind(cells, body_start) for cells in zip_longest(*rows[:_KIND_ROWS], fillvalue="")]
    top = dict(list(filled.items())[: min(half + 1, _MOST_TITLES)])
    fits = {index: [kind.fits(cell) for kind, cell in zip(kinds, row, strict=False)] for index, row in top.items()}

    first_data = next((index for index in top if _is_data(top[index], fits[index], kinds, width)), max(top) + 1)
    above = {index: row for index, row in top.items() if index < first_data}
    if len(rows) == 1 and all(_is_numeric(word) or is_outcome_word(word) for word in map(key, rows[0])):
        above = {}
    at = _header_position(above, width)
    if has_header is False or (at is None and not has_header):
        start = next((index for index, row in filled.items() if index not in above or not _is_title(row, width)), 0)
        width = max(map(len, body or rows))
        is_doubtful = width == 1 and has_header is None and filled[start][0] in _DOUBTFUL_SPELLINGS
        return Layout(_unique([""] * width), start, None, [], filled[start][0] if is_doubtful else None)

    at = next((index for index, row in top.items() if not _is_title(row, width)), min(top)) if at is None else at
    header, start = head[at], at + 1
    if at - 1 in above and not _is_title(head[at - 1], width):
        header = headings.joined(head[at - 1], header, width, is_lower_main=True)
    elif start in fits and headings.is_second_tier(header, head[start], fits[start], head[start + 1 : start + 20]):
        header, start = headings.joined(header, head[start], width, is_lower_main=False), start + 1
    while start in filled and headings.is_extra(head[at], head[start : start + 2], fits.get(start, [])):
        start += 1
    header = headings.with_percent_signs(header, head[at + 1 : start])
    left_out = [index + 1 for index in filled if at < index < start or (index < at and True in fits[index])]
    data = [row for index, row in filled.items() if index >= start]
    is_doubtful = width == 1 and has_header is None and _may_be_other_outcome(header[0], data)
    return Layout(
        _unique(headings.aligned(header, data, width)), start, header, left_out, header[0] if is_doubtful else None
    )


def _is_commented_header(head: list[list[str]], index: int) -> bool:
    """Whether a row such as "#,outcome" or "#3,yes" only looks like a comment: it is as wide as the next."""
    row, neighbours = head[index], head[index + 1 : index + 2] or head[index - 1 : index]
    return len(row) > 1 and " " not in row[0].strip() and any(not is_ignored(row, len(other)) for other in neighbours)


def _is_title(row: list[str], width: int) -> bool:
    return width > 1 and sum(map(bool, map(str.strip, row))) == 1 and not _is_numeric(key("".join(row)))


def _is_data(row: list[str], fits: list[bool | None], kinds: list[_Kind], width: int) -> bool:
    # Column names may be numbers: years above columns of 0 and 1, or 0, 1, 2 after a blank corner.
    odd_numbers = sum(
        kind.is_binary and key(cell) not in {"0", "1", *MISSING} for kind, cell in zip(kinds, row, strict=False)
    )
    is_numbering = width > 1 and row == ["", *map(str, range(width - 1))]
    # Without a header, a first row such as "1,maybe" is a trial with an odd value.
    is_numbered = fits[:1] == [True] and key(row[0]) == "1" and not any(map(names.is_known, row))
    is_like_data = True in fits and fits.count(False) <= int(is_numbered)
    is_heading = odd_numbers > 1 or is_numbering or _names_codes(row, kinds)
    return is_like_data and not is_heading and 2 * len(row) > width


def _names_codes(row: list[str], kinds: list[_Kind]) -> bool:
    """Whether a row such as "Group,0,1" heads a cross-table, with the values of one variable as its names."""
    first, *rest = map(key, row)
    codes = [word for word in rest if word.isdecimal()]
    if len(codes) < 2 or len(set(codes)) < len(codes) or _is_numeric(first) or kinds[0].fits(first):
        return False
    is_binary = set(codes) == {"0", "1"} and all(
        kind.uses[word] == 1 and not kind.is_binary
        for kind, word in zip(kinds[1:], rest, strict=False)
        if word in codes
    )
    is_corner = not first or names.says(first, names.DESCRIPTOR - names.LEVELS | names.SURE_OUTCOME - {"y"})
    return is_binary or (is_corner and not any(map(str.isdigit, first)) and codes == sorted(codes, key=int))


def _header_position(above: dict[int, list[str]], width: int) -> int | None:
    """Of the rows above the data, the first with the most names, preferring names that are known."""

    def merit(index: int) -> tuple[int, bool, bool, bool]:
        cells = {cell for cell in map(str.strip, above[index][: width + 1]) if cell}
        is_named = any(names.is_known(cell) and len(cell.split()) < 3 for cell in cells)
        is_last_group = all(later in above for later in range(index, max(above)))
        # R writes no name above its row names.
        size = width if len(cells) == len(above[index]) == width - 1 > 1 and not index else len(cells)
        return min(size, width), is_last_group, headings.is_coded(above[index]), is_named

    candidates = [
        index
        for index, row in above.items()
        if not _is_title(row, width) or (width == 2 and index + 1 not in above and len(row[0].split()) < 2)
    ]
    candidates = [index for index in candidates if not MISSING.issuperset(map(key, above[index]))]
    return max(candidates, key=merit, default=None)


def _may_be_other_outcome(name: str, data: list[list[str]]) -> bool:
    """As with "Died" above a column that is all "Cured"."""
    values = {key(row[0]) for row in data} - MISSING
    is_open = len(values) == 1 and not any(_is_numeric(word) or is_outcome_word(word) for word in values)
    return is_open and not names.is_known(name)


def _unique(header: list[str]) -> tuple[str, ...]:
    taken: dict[str, str] = {}
    for position, cell in enumerate(header, 1):
        name = tidy(cell) or f"Column {position}"
        while name.casefold() in taken:
            name += f" ({position})"
        taken[name.casefold()] = name
    return tuple(taken.values())
