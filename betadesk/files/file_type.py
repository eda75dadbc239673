from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from betadesk.findings.shown_numbers import listed
from betadesk.refusal import Refusal

MAX_BYTES = 500_000_000

Writer = TypeVar("Writer")


class FileType(NamedTuple):
    name: str
    suffixes: tuple[str, ...]


TRIAL_FILE_TYPES = (
    FileType("Text and CSV", (".csv", ".tsv", ".txt", ".dat")),
    FileType("Spreadsheets", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")),
    FileType("SPSS data", (".sav", ".zsav", ".por")),
    FileType("Stata data", (".dta",)),
    FileType("SAS data", (".sas7bdat", ".xpt")),
)


def writer_for(path: Path, writers: Mapping[FileType, Writer]) -> Writer:
    for file_type, writer in writers.items():
        if path.suffix.lower() in file_type.suffixes:
            return writer
    raise Refusal(f"The name “{path.name}” must end in {listed([each.suffixes[0] for each in writers], 'or')}.")
