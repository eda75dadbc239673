"""SPSS, Stata and SAS files. Labels stand in for their codes, and declared missing values arrive blank."""

import codecs
import marshal
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pyreadstat

from betadesk.files.readers.messages import StatisticsJob, Variables, WrongEncoding, cell_text
from betadesk.refusal import Refusal

_BLOCK_CELLS = 10_000
_ICONV_NAMES = {"utf-8-sig": "UTF-8", "mac-roman": "MACINTOSH"}
_SPSS_HEADER_BYTES = 176


def read_statistics(job: StatisticsJob) -> Iterator[Variables | bytes]:
    columns, about = _read(job, usecols=job.columns, row_limit=job.first_rows)
    count = len(next(iter(columns.values()), ()))
    if job.columns:
        weight, rows = None, count
    else:
        position = _weight_position(job.path) if job.format == "sav" else None
        numeric = [name for name in columns if about.readstat_variable_types[name] != "string"]
        weight = None if position is None else numeric[position]
        rows = _read(job, metadataonly=True)[1].number_rows or count
    names = job.columns or list(columns)
    yield Variables(names, weight, about.file_encoding or "unknown", rows, sum(about.variable_storage_width.values()))

    texts = {name: _texts(columns[name], about.variable_value_labels.get(name, {})) for name in names}
    step = _BLOCK_CELLS // len(names) + 1
    for start in range(0, count, step):
        yield marshal.dumps([texts[name][start : start + step] for name in names])


def _texts(values: list[object], labels: dict[object, str]) -> list[str]:
    return list(map(cache(lambda value: labels.get(value) or cell_text(value)), values))


def _read(job: StatisticsJob, **options: Any) -> tuple[Any, Any]:
    if job.encoding and job.format != "por":
        try:
            name = codecs.lookup(job.encoding).name
        except LookupError:
            raise Refusal(f"“{job.encoding}” is not a known text encoding.") from None
        options["encoding"] = _ICONV_NAMES.get(name, name)

    def read(**further: Any) -> tuple[Any, Any]:
        with job.path.open("rb") as file:
            columns, about = getattr(pyreadstat, f"read_{job.format}")(file, output_format="dict", **options, **further)
        return columns, about

    try:
        # One date that no calendar has fails the whole file. The dates then stay the numbers that they are stored as.
        with suppress(OverflowError, ValueError):
            return read()
        return read(disable_datetime_conversion=True)
    except (UnicodeError, pyreadstat.ReadstatError) as fault:
        if isinstance(fault, UnicodeError) or "encoding" in str(fault) or "character set" in str(fault):
            raise WrongEncoding(f"The text in “{job.path.name}” needs another encoding. Choose one.") from None
        raise


def _weight_position(path: Path) -> int | None:
    """Which of the numeric variables SPSS's Weight Cases is set to. pyreadstat does not tell.

    The header gives the number of its record. A numeric variable has one record, and a text has one for every 8 bytes.
    """
    with path.open("rb") as file:
        header = file.read(_SPSS_HEADER_BYTES)
        order = "<" if header[64] else ">"
        (index,) = struct.unpack_from(f"{order}i", header, 76)
        numeric = 0
        for _ in range(index):
            _, width, has_label, missing_values = struct.unpack(f"{order}4i16x", file.read(32))
            if has_label:
                (length,) = struct.unpack(f"{order}i", file.read(4))
                file.read(length + -length % 4)
            file.read(8 * abs(missing_values))
            numeric += width == 0
    return numeric - 1 if index > 0 else None
