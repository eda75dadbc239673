"""What calamine does not tell of a sheet: hidden rows, formulas without a result, and how far its cells reach."""

import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from betadesk.refusal import Refusal

MAX_CELLS = 30_000_000
"""calamine takes 32 bytes for each cell up to the farthest one in use, however few of them are."""
_MOST_ODS_ROWS = 1_048_576
_CHUNK_BYTES = 4_000_000


@dataclass
class Marks:
    """Rows and columns count from 0, at the corner of the sheet."""

    hidden_rows: list[range] = field(default_factory=list)
    uncalculated: dict[int, list[int]] = field(default_factory=dict)
    """The columns of such formulas in each row."""
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    """The first row, the column and the last row."""


def marks_of(path: Path) -> Callable[[str, int], Marks]:
    """Gives the marks of a sheet by its name and position."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return partial(_xls_marks, path)
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            sheets = _OdsWalk(archive).sheets
            return lambda name, _: sheets.get(name, Marks())
    return partial(_excel_marks, path)


def check_extent(sheet: str, height: int, width: int, corner: tuple[int, int]) -> None:
    if height * width > MAX_CELLS:
        row, column, letters = corner[0] + 1, corner[1] + 1, ""
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        raise Refusal(
            f"Sheet “{sheet}” reaches to row {row:,} and column {letters}, which makes more than {MAX_CELLS:,} cells. "
            "Delete any stray cell out there, or copy the table alone to a new workbook."
        )


def _xls_marks(path: Path, _: str, position: int) -> Marks:
    """Finds the ROW records of BIFF8 by their signature, after the BOF record that starts each sheet."""
    sheets = re.split(rb"\x09\x08\x10\x00\x00\x06[\x10\x40]\x00", path.read_bytes())[1:]
    records = re.findall(rb"\x08\x02\x10\x00(..).{10}(.)", b"".join(sheets[position : position + 1]), re.DOTALL)
    rows = [int.from_bytes(row, "little") for row, flags in records if flags[0] & 0x20]
    return Marks([range(row, row + 1) for row in rows])


def _excel_marks(path: Path, name: str, position: int) -> Marks:
    with zipfile.ZipFile(path) as archive:
        members = {member.lower().replace("\\", "/"): member for member in archive.namelist()}
        if "xl/workbook.bin" in members:
            member = members.get(f"xl/worksheets/sheet{position + 1}.bin")
            return _xlsb_marks(archive.read(member)) if member else Marks()
        book, links = (
            ElementTree.fromstring(archive.read(members[each]))
            for each in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
        entry = book.findall("{*}sheets/{*}sheet")[position]
        link = next(value for attribute, value in entry.items() if attribute.endswith("}id"))
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link).lower()
        is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.findall("{*}calcPr"))
        member = members["xl/" + target.removeprefix("/").removeprefix("xl/")]
        return _xlsx_marks(_whole_rows(archive, member), name, is_stale)


def _xlsb_marks(data: bytes) -> Marks:
    """Walks the records, each of which starts with its type and its size in groups of 7 bits. Type 0 is a row."""
    marks, at = Marks(), 0
    heading = re.compile(rb"([\x80-\xff]?.)([\x80-\xff]{0,3}.)", re.DOTALL)
    while record := heading.match(data, at):
        at = record.end()
        if record[1] == b"\0" and data[at + 11] & 0x10:
            (row,) = struct.unpack_from("<I", data, at)
            marks.hidden_rows.append(range(row, row + 1))
        at += sum((byte & 0x7F) << 7 * place for place, byte in enumerate(record[2]))
    return marks


def _whole_rows(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """The sheet's XML in pieces that end between rows, without the prefix that some programs give its tags."""
    rest, prefix = b"", None
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK_BYTES):
            if prefix is None:
                prefix = root[1] if (root := re.search(rb"<(\w+:)worksheet", chunk)) else b""
            rows, end, rest = (rest + chunk).rpartition(b"</" + prefix + b"row>")
            yield re.sub(b"(</?)" + prefix, rb"\1", rows + end) if prefix else rows + end


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


_HIDDEN_ROW = re.compile(rb'<row(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')
_FILLED_CELL = re.compile(rb'<c[^>]* r="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*<[vif]')
_FORMULA = re.compile(rb'<c([^>]* r="([A-Z]+)(\d+)"[^>]*)>\s*<f(?:[^>]*/>|[^>]*>[^<]*</f>)\s*(<v[^>]*>([^<]*)|<is)?')
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def _xlsx_marks(pieces: Iterator[bytes], name: str, is_stale: bool) -> Marks:
    """Searches the XML as text, which takes a tenth of the time of parsing it."""
    marks, may_be_vast = Marks(), None
    last_row = last_column = 0
    zeros: dict[int, list[int]] = {}
    calculated: set[int] = set()
    for piece in filter(None, pieces):
        if may_be_vast is None:
            # The stated size takes in cells that are only formatted.
            size = _DIMENSION.search(piece)
            may_be_vast = not size or (_column_number(size[1]) + 1) * int(size[2]) > MAX_CELLS
        if may_be_vast and (filled := _FILLED_CELL.findall(piece)):
            last_row = int(filled[-1][1]) - 1
            last_column = max(last_column, *map(_column_number, {letters for letters, _ in filled}))
        if b" hidden=" in piece:
            marks.hidden_rows += (range(int(row) - 1, int(row)) for row in _HIDDEN_ROW.findall(piece))
        for attributes, letters, row, stored, result in _FORMULA.findall(piece) if b"<f" in piece else ():
            column = _column_number(letters)
            is_text = stored == b"<is" or (stored and b't="str"' in attributes)
            if not (result or is_text):
                marks.uncalculated.setdefault(int(row) - 1, []).append(column)
            elif is_stale and result == b"0":
                zeros.setdefault(column, []).append(int(row) - 1)
            else:
                calculated.add(column)
    check_extent(name, last_row + 1, last_column + 1, (last_row, last_column))
    # A script that cannot calculate stores 0 for every formula, and asks Excel to work them out on opening.
    for column in zeros.keys() - calculated:
        for number in zeros[column]:
            marks.uncalculated.setdefault(number, []).append(column)
    return marks


class _OdsWalk:
    """Goes through all the sheets of an OpenDocument file, in which one element can stand for many rows or cells."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.sheets: dict[str, Marks] = {}
        self._start_sheet("")
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        # calamine says what is wrong with a file that is not XML, such as that it has a password.
        with archive.open("content.xml") as file, suppress(expat.ExpatError):
            parser.ParseFile(file)

    def _start_sheet(self, name: str) -> None:
        self._name, self._rows, self._column, self._width = name, range(0), 0, 0
        self._first, self._is_bare_formula = 0, False
        self._marks = self.sheets[name] = Marks()

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)
        elif tag == "table:table-row":
            start, self._is_bare_formula = self._rows.stop, False
            self._rows, self._column = range(start, start + int(attributes.get("table:number-rows-repeated", 1))), 0
            if attributes.get("table:visibility", "visible") != "visible":
                self._marks.hidden_rows.append(self._rows)
        elif tag == "text:p" and self._is_bare_formula:
            # LibreOffice stores a result of "" as an empty paragraph, with no type.
            self._is_bare_formula = False
            for row in self._rows:
                columns = [column for column in self._marks.uncalculated.pop(row) if column < self._first]
                if columns:
                    self._marks.uncalculated[row] = columns
        elif tag == "table:table":
            self._start_sheet(attributes.get("table:name", ""))

    def _cell(self, attributes: dict[str, str]) -> None:
        rows, first = self._rows, self._column
        self._first, self._is_bare_formula = first, False
        self._column += int(attributes.get("table:number-columns-repeated", 1))
        if span := attributes.get("table:number-rows-spanned"):
            self._marks.merges.append((rows.start, first, rows.start + int(span) - 1))
        has_value = "office:value-type" in attributes
        if not has_value and "table:formula" not in attributes:
            return
        if rows.stop > _MOST_ODS_ROWS:
            raise Refusal(
                f"Sheet “{self._name}” has more than {_MOST_ODS_ROWS:,} rows, which is the most that BetaDesk can read "
                "from an ods file. Save it as CSV."
            )
        self._width = max(self._width, self._column)
        check_extent(self._name, rows.stop, self._width, (rows.stop - 1, self._width - 1))
        if not has_value:
            self._is_bare_formula = True
            for row in rows:
                self._marks.uncalculated.setdefault(row, []).extend(range(first, self._column))
