"""Tells a file's format by its content, whatever its name says, and names those that BetaDesk does not read."""

import re
import zipfile
from pathlib import Path

from betadesk.files.importing.grid import check_bytes
from betadesk.refusal import Refusal

TEXT, WORKBOOK = "text", "workbook"

# The names are those of pyreadstat's readers.
_STATISTICS = {
    "sav": rb"\$FL[23]",
    "por": rb".{0,200}ASCII SPSS PORT FILE",
    "dta": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_AS_CSV = "Open it there, and save or export the table as CSV."
_R = "an R data file", 'In R, write the table out with write.csv(table, "table.csv").'
_JASP = "a JASP file", "In JASP, choose Export Data from the main menu, and save it as CSV."
_JAMOVI = "a jamovi file", "In jamovi, choose Export from the main menu, and save it as CSV."
_NUMBERS = "a document of Apple's Numbers", "In Numbers, choose File ▸ Export To ▸ Excel."
_DOCUMENT = "a document", "Copy the table in it, and paste that into BetaDesk."
_ARCHIVE = "a compressed archive", "Unpack it, and open the table that is inside."
_BY_SUFFIX = {
    **dict.fromkeys((".rds", ".rda", ".rdata"), _R),
    ".jasp": _JASP,
    ".omv": _JAMOVI,
    ".numbers": _NUMBERS,
    **dict.fromkeys((".doc", ".odt", ".ppt", ".odp"), _DOCUMENT),
    **dict.fromkeys((".mtw", ".mpj", ".mwx", ".mpx"), ("a Minitab file", _AS_CSV)),
    ".jmp": ("a JMP file", _AS_CSV),
    ".mat": ("a MATLAB file", _AS_CSV),
    ".spv": ("output from SPSS", "Open the data file, which ends in .sav."),
    **dict.fromkeys((".edat", ".edat2", ".edat3"), ("an E-Prime file", "Export it from E-DataAid as text.")),
}
_BY_START = {
    rb"RD[XAB][23]\n|[XA]\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n": _R,
    rb"%PDF-|\{\\rtf": _DOCUMENT,
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": _ARCHIVE,
    rb"PAR1\x15|ARROW1\x00": ("a Parquet or Arrow file", "Export the table as CSV."),
    rb"SQLite format 3\x00|.{4}Standard (Jet|ACE) DB": ("a database", "Export the table as CSV."),
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": (
        "a web page or other markup",
        "Open it in a spreadsheet, and save it as xlsx or CSV.",
    ),
}
_BY_MEMBER = {
    "analyses.json": _JASP,
    "xdata.json": _JAMOVI,
    "index/document.iwa": _NUMBERS,
    "word/document.xml": _DOCUMENT,
    "ppt/presentation.xml": _DOCUMENT,
}
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def format_of(path: Path, start: bytes) -> str:
    """TEXT, WORKBOOK or the name of a statistical format. `start` is the first bytes of the file."""
    if found := next((name for name, sign in _STATISTICS.items() if re.match(sign, start, re.DOTALL)), None):
        return found
    foreign = _BY_SUFFIX.get(path.suffix.lower()) if b"\0" in start or start.startswith(b"\x1f\x8b") else None
    foreign = foreign or next((kind for sign, kind in _BY_START.items() if re.match(sign, start, re.DOTALL)), None)
    if not foreign and start.startswith(b"PK\x03\x04"):
        members = _members(path)
        if members & _WORKBOOK_MEMBERS:
            return WORKBOOK
        foreign = next((kind for member, kind in _BY_MEMBER.items() if member in members), _ARCHIVE)
    if foreign:
        raise Refusal(f"“{path.name}” is {foreign[0]}, which BetaDesk does not read. {foreign[1]}")
    return WORKBOOK if start.startswith(b"\xd0\xcf\x11\xe0") else TEXT


def _members(path: Path) -> set[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
            return {name.lower().replace("\\", "/") for name in archive.namelist()}
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise Refusal(f"“{path.name}” is cut short or damaged. Save or download it again.") from None
