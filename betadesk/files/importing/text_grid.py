"""Text with a separator between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from itertools import islice
from typing import TextIO

import numpy as np

from betadesk.core import Ints, progress
from betadesk.files.importing.grid import HEAD_ROWS, WORD, Block, BlockCells, Grid, block_of, is_ignored, needs_care
from betadesk.files.importing.numerals import is_count
from betadesk.files.importing.quoting import Records
from betadesk.files.importing.runs import run_of
from betadesk.files.importing.words import is_outcome_word, key
from betadesk.findings.typed_numbers import readings
from betadesk.refusal import Refusal

_LONGEST_LINE = 1_000_000
_HEAD_SIZE = 300_000
# A block stays in the processor's cache, and lets other threads run soon.
_BLOCK_SIZE, _SMALLEST_BLOCK = 262_144, 16_384
# So that progress shows, and one odd row slows only its own neighbourhood.
_LEAST_BLOCKS = 50
_LONGEST_PACKED = 48
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], WORD)
_UNIT_SEPARATOR = "\x1f"

_NAMED_VALUE = re.compile(r'"?([^\W\d][^\t,;|:="]{0,60})"?(:(?!\S)|=)\s*([^\t,;|]*),?')

Opener = Callable[[], AbstractContextManager[TextIO]]


class TextGrid(Grid):
    """Reads its text anew on each pass, so a large file is never in memory. `size` only scales the progress."""

    def __init__(self, opener: Opener, size: int, encoding: str | None = None) -> None:
        self._open, self._size, self.encoding = opener, size, encoding
        with opener() as stream:
            text = stream.read(_HEAD_SIZE) + _line(stream)
            is_whole = not stream.read(1)
        if is_whole and (run := run_of(text)):
            text = "\n".join(run)
            self._open, self.header = lambda: io.StringIO(text), False
        lines = list(islice(io.StringIO(text, newline=""), HEAD_ROWS))
        self.likely_rows = len(lines) * size // max(len("".join(lines).encode(encoding or "utf-8", "replace")), 1)
        self.separator = _separator(lines[:100])
        self.head = _leniently(lines, self.separator)
        if any('"' in line for line in lines):
            # A faulty row is left for the full pass to report.
            with suppress(csv.Error):
                self.head = list(Records(self.separator, _usual_width(lines, self.separator)).rows(lines, iter(())))

    def blocks(self, start: int, width: int, wanted: Sequence[int]) -> Iterator[Block]:
        records = Records(self.separator, width)
        with self._open() as stream:
            further_lines = iter(lambda: _line(stream), "")
            _leniently(further_lines, self.separator, start)
            done = 0
            # Each column of a block has a fixed cost, so a wide table goes in larger ones.
            size = min(_BLOCK_SIZE * min(width // 50 + 1, 4), max(self._size // _LEAST_BLOCKS, _SMALLEST_BLOCK))
            while text := stream.read(size) + _line(stream):
                careful = needs_care(text)
                block = None if careful else self._plain_block(text, width, wanted)
                block = block or block_of(_rows(records, text, further_lines, start), start, width, wanted, careful)
                start += len(block.columns[0])
                done += len(text)
                progress.tell(min(done / self._size, 1))
                yield block

    def _plain_block(self, text: str, width: int, wanted: Sequence[int]) -> Block | None:
        """Splits regular rows all at once, which is much faster than parsing them."""
        separator = self.separator
        if separator == " ":
            return None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if '"' in text and _UNIT_SEPARATOR not in text:
            text, separator = _unquoted(text, separator), _UNIT_SEPARATOR
        if '"' in text or "\0" in text or not text.endswith("\n"):
            return None
        data = text.encode() + bytes(_LONGEST_PACKED + WORD.itemsize)
        codes = np.frombuffer(data, np.uint8)
        is_line_end = codes == ord("\n")
        borders, count = np.flatnonzero(is_line_end | (codes == ord(separator))), np.count_nonzero(is_line_end)
        # A row of the wrong length shows as a line end out of step.
        if len(borders) != count * width or not is_line_end[borders[width - 1 :: width]].all():
            return None
        ends = borders.reshape(count, width).T
        line_starts = np.append(0, ends[-1, :-1] + 1)
        if (ends[-1] - line_starts < width).any():
            return None
        columns = [_cells(data, ends[at - 1] + 1 if at else line_starts, ends[at]) for at in wanted]
        return Block(columns, last_row=data[line_starts[-1] : ends[-1, -1]].decode().split(separator))


def _cells(data: bytes, starts: Ints, ends: Ints) -> BlockCells:
    """Short ones are copied a word at a time, which makes no Python object for each."""
    lengths = ends - starts
    if (longest := int(lengths.max())) > _LONGEST_PACKED:
        return [data[start:end].decode() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    size = WORD.itemsize
    word_at = np.ndarray(len(data) - size, WORD, data, strides=(1,))
    words = np.empty((len(starts), max(-(-longest // size), 1)), WORD)
    for place in range(words.shape[1]):
        words[:, place] = word_at[starts + size * place] & _LOW_BYTES.take(lengths - size * place, mode="clip")
    return words.view(f"S{size * words.shape[1]}").ravel()


def _rows(records: Records, text: str, further_lines: Iterator[str], start: int) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        rows.extend(records.rows(io.StringIO(text, newline="").readlines(), further_lines))
    except csv.Error:
        raise Refusal(
            f"Row {start + len(rows) + 1} has a quotation mark that is not closed at the end of its cell, "
            "or a cell that is far too long."
        ) from None
    return rows


def _usual_width(lines: list[str], separator: str) -> int:
    records = Records(separator, 0)
    return Counter(len(records.as_typed(line)) for line in lines if line.strip()).most_common(1)[0][0]


def _unquoted(text: str, separator: str) -> str:
    """The text without quotation marks, and with the unit separator between its cells.

    Changes nothing unless all the marks enclose whole cells within one line.
    """
    codes = np.frombuffer(f"\n{text}\n".encode(), np.uint8)
    is_quote, is_separator, is_line_end = codes == ord('"'), codes == ord(separator), codes == ord("\n")
    is_inside, is_border = np.logical_xor.accumulate(is_quote), is_separator | is_line_end
    opens, closes = is_quote & is_inside, is_quote & ~is_inside
    if (is_inside & is_line_end).any() or (opens[1:] & ~is_border[:-1]).any() or (closes[:-1] & ~is_border[1:]).any():
        return text
    parted = codes - (is_separator & ~is_inside).view(np.uint8) * np.uint8(
        (ord(separator) - ord(_UNIT_SEPARATOR)) % 256
    )
    return bytes(parted).translate(None, b'"')[1:-1].decode()


def _line(stream: TextIO) -> str:
    line = stream.readline(_LONGEST_LINE)
    if len(line) == _LONGEST_LINE:
        raise Refusal(f"This is not a table: it has a line of more than {_LONGEST_LINE:,} characters.")
    return line


def _leniently(lines: Iterable[str], separator: str, count: int = HEAD_ROWS) -> list[list[str]]:
    rows: list[list[str]] = []
    # The full pass reports a faulty row.
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), count))
    return rows


def _named_values(lines: list[str]) -> str | None:
    """The sign between name and value in lines such as "Yes: 30". Refuses a log or settings in that form."""
    pairs = [pair for line in lines if (pair := _NAMED_VALUE.fullmatch(line.strip()))]
    values = [key(pair[3]) for pair in pairs]
    is_list = len(pairs) == len(lines) > 1 and len({pair[1] for pair in pairs}) in (1, len(pairs))
    if is_list and (all(map(is_count, values)) or all(map(is_outcome_word, values))):
        return pairs[0][2]
    # A table may have a long preamble of this kind, but then its last lines are of another.
    is_log = len(pairs) > max(4, 0.4 * len(lines)) and any(
        _NAMED_VALUE.fullmatch(line) or not re.search(r"[\t,;|]|^[\w\s]+$", line) for line in map(str.strip, lines[-3:])
    )
    if is_log and len(set(values)) > 1:
        raise Refusal(
            "This is not a table, but a log with a name and a value on each line. Export a table with a row for each "
            "trial from the program that wrote it."
        )
    return None


def _separator(lines: list[str]) -> str:
    """The separator that splits the most lines, and most evenly. Ties go against the comma, which may be decimal."""
    if lines and (declared := re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0])):
        return declared[1]
    lines = [line for line in lines if not is_ignored([line.strip()], 2)]

    def fit(separator: str) -> tuple[float, float]:
        rows = _leniently([line.strip() for line in lines] if separator == " " else lines, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # Titles above the table say nothing against a separator that splits all that follows.
        titles = next((position for position, row in enumerate(rows[:-2]) if len(row) > 1), 0)
        is_used = 2 * widths.total() > len(rows) - titles
        return (widths.total() / len(rows), max(widths.values()) / len(rows)) if is_used else (0, 0)

    if named := _named_values(lines):
        return named
    best = max("\t;|,", key=fit)
    if fit(best)[0]:
        return best
    # Spaces also part the words of one value, as in "Did well".
    last_words = map(key, lines[-1].replace('"', "").split() if lines else ())
    return " " if fit(" ")[1] > 0.6 and any(readings(word) or is_outcome_word(word) for word in last_words) else "\t"
