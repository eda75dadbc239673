"""The .betadesk file: a study as versioned JSON."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from betadesk.files import as_read, source_files, study_rows
from betadesk.files.file_type import MAX_BYTES
from betadesk.files.migrations import MIGRATIONS
from betadesk.files.source_places import Places
from betadesk.refusal import Refusal
from betadesk.study.study import Study
from betadesk.study.table.cells import Dictionary
from betadesk.study.table.table import Column

SUFFIX = ".betadesk"
VERSION = 2
_FORMAT = "betadesk-study"
_DATES_LOOKED_AT = 2000


class _Label(msgspec.Struct):
    """What every version has."""

    format: str
    version: int


class _Envelope(_Label, forbid_unknown_fields=True):
    study: Any
    rows: list[msgspec.Raw] = []


def encode(study: Study, folder: Path | None = None, places: Places | None = None) -> bytes:
    return b"".join(encoded_parts(study, folder, places))


def encoded_parts(study: Study, folder: Path | None = None, places: Places | None = None) -> Iterator[bytes]:
    """`folder` is where it will be saved. Without one it keeps its sources' full paths, as a recovery copy must."""
    study = source_files.with_relative_paths(study, folder, places) if folder else study
    study = msgspec.structs.replace(
        study, sources=tuple(as_read.for_saving(each, study.table) for each in study.sources)
    )
    fields = {name: value for name, value in msgspec.structs.asdict(study).items() if name != "table"}
    readable = msgspec.json.format(msgspec.json.encode(fields | {"columns": study.table.columns}), indent=1)
    yield b'{"format":"%s","version":%d,"study":%s,"rows":[' % (_FORMAT.encode(), VERSION, readable)
    # Block by block, other threads get their turn, and the content is never held whole.
    for number, block in enumerate(study_rows.encoded(study.table)):
        yield b"," + block if number else block
    yield b"]}\n"


def decode(content: bytes, name: str) -> Study:
    """Decodes it, takes it through the migrations to today's format, and validates that."""
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        label: _Label
        try:
            label = msgspec.json.decode(content, type=_Envelope)
        except msgspec.ValidationError:
            label = msgspec.json.decode(content, type=_Label)
            if label.format == _FORMAT and label.version <= VERSION:
                raise
        if label.format != _FORMAT or label.version < 1:
            raise ValueError("it is not a BetaDesk study")
        if label.version <= VERSION:
            envelope = msgspec.structs.asdict(label)
            for version in range(label.version, VERSION):
                envelope = MIGRATIONS[version](envelope)
            return _validated(msgspec.convert(envelope["study"], dict[str, Any]), envelope["rows"])
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise Refusal(f"“{name}” is damaged or is not a study, so it was not opened. Details: {error}") from error
    raise Refusal(f"“{name}” was saved by a newer BetaDesk. Update BetaDesk to open it.")


def _validated(fields: dict[str, Any], rows: list[msgspec.Raw]) -> Study:
    fields = {"columns": Study().table.columns} | fields
    table = study_rows.decoded(msgspec.convert(fields.pop("columns"), list[Column]), rows)
    if "table" in fields:
        raise ValueError("it has the unknown field `table`")
    study = _with_false_dates_as_text(msgspec.convert(fields | {"table": table}, Study))
    return msgspec.structs.replace(study, sources=tuple(as_read.opened(each, study.table) for each in study.sources))


def _with_false_dates_as_text(study: Study) -> Study:
    """As in an import, nine in ten different values must be dates. A filter's range keeps its meaning, though."""
    table, bound = study.table, {study.roles.stamp, *(each.column for each in study.roles.only if each.values is None)}
    for id in [column.id for column in table.columns if column.kind == "date" and column.id not in bound]:
        spread = (piece.column(id)[:: len(table) // _DATES_LOOKED_AT + 1] for piece in table.pieces)
        texts = list({text for cells in spread for text in cells.texts()} - {""})
        if 10 * np.isnan(Dictionary(texts).seconds()).sum() > len(texts):
            table = table.with_column_changed(id, kind="text")
    return msgspec.structs.replace(study, table=table)


def load(path: Path, places: Places | None = None) -> Study:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"“{path.name}” is larger than the {MAX_BYTES // 10**6} MB that BetaDesk can open.")
        return source_files.located(decode(path.read_bytes(), path.name), path.parent, places)
    except OSError as error:
        raise Refusal(f"“{path.name}” could not be opened: {error.strerror}.") from error
