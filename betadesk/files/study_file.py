"""The .betadesk file: a study as versioned JSON."""

import codecs
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from betadesk.core import MAX_TRIALS
from betadesk.files.importing.grid import MAX_BYTES
from betadesk.files.migrations import MIGRATIONS
from betadesk.refusal import Refusal
from betadesk.study.rows import BLANK, Rows
from betadesk.study.study import Study
from betadesk.study.trials import TrialTable

SUFFIX = ".betadesk"
VERSION = 2
_FORMAT = "betadesk-study"
# Decoding holds the interpreter's lock, so rows go in blocks that leave the window time to breathe.
_BLOCK_ROWS = 50_000


class _Block(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Consecutive rows. Row numbers count from 0 within the block."""

    successes: list[int]
    trials: list[int]
    unticked: list[int] = []
    simulated: list[int] = []
    notes: dict[int, str] = {}
    group_names: list[str] = []
    groups: list[int] = []


class _Label(msgspec.Struct):
    """What every version has."""

    format: str
    version: int


class _Envelope(_Label, forbid_unknown_fields=True):
    study: Any
    rows: list[msgspec.Raw] = []


def encode(study: Study) -> bytes:
    table = study.trials
    blocks = [
        msgspec.Raw(msgspec.json.encode(_block(Rows.join(table.between(start, start + _BLOCK_ROWS)))))
        for start in range(0, len(table), _BLOCK_ROWS)
    ]
    fields = {name: value for name, value in msgspec.structs.asdict(study).items() if name != "trials"}
    readable = msgspec.json.format(msgspec.json.encode(fields), indent=1)
    return msgspec.json.encode(_Envelope(_FORMAT, VERSION, msgspec.Raw(readable), blocks)) + b"\n"


def decode(content: bytes, name: str) -> Study:
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        label = msgspec.json.decode(content, type=_Label)
        if label.format != _FORMAT or label.version < 1:
            raise ValueError("it is not a BetaDesk study")
        if label.version <= VERSION:
            fields = msgspec.structs.asdict(msgspec.json.decode(content, type=_Envelope))
            for version in range(label.version, VERSION):
                fields = MIGRATIONS[version](fields)
            table = TrialTable(*(_rows(msgspec.json.decode(block, type=_Block)) for block in fields["rows"]))
            return msgspec.structs.replace(msgspec.convert(fields["study"], Study), trials=table)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise Refusal(f"“{name}” is damaged or is not a study, so it was not opened. Details: {error}") from error
    raise Refusal(f"“{name}” was saved by a newer BetaDesk. Update BetaDesk to open it.")


def load(path: Path) -> Study:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"“{path.name}” is larger than the {MAX_BYTES // 10**6} MB that BetaDesk can open.")
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise Refusal(f"“{path.name}” could not be opened: {error.strerror}.") from error


def _block(rows: Rows) -> _Block:
    grouped = any(rows.group_names)
    used, groups = np.unique(rows.group_codes, return_inverse=True) if grouped else (np.array([], int),) * 2
    return _Block(
        rows.successes.tolist(),
        rows.trials.tolist(),
        np.flatnonzero(~rows.included).tolist(),
        np.flatnonzero(rows.simulated).tolist(),
        {row: rows.notes[row] for row in np.flatnonzero(rows.notes != "").tolist()},
        [rows.group_names[code] for code in used.tolist()],
        groups.tolist(),
    )


def _rows(block: _Block) -> Rows:
    successes, trials = np.array(block.successes, np.int64), np.array(block.trials, np.int64)
    size = len(successes)
    if len(trials) != size or len(block.groups) not in (0, size):
        raise ValueError("its columns differ in length")
    impossible = (np.minimum(successes, trials) < BLANK) | (np.maximum(successes, trials) > MAX_TRIALS)
    if (impossible | ((successes > trials) & (trials != BLANK))).any():
        raise ValueError("a row has impossible counts")

    def column(usual: Any, kind: type, rows: list[int], values: Any) -> Any:
        filled: Any = np.full(size, usual, kind)
        filled[_within(rows, size)] = values
        return filled

    columns = {
        "included": column(True, bool, block.unticked, False),
        "simulated": column(False, bool, block.simulated, True),
        "notes": column("", object, list(block.notes), np.array(list(block.notes.values()), object)),
    }
    if block.groups:
        if len(set(block.group_names)) < len(block.group_names):
            raise ValueError("a group is named twice")
        columns |= {"group_codes": _within(block.groups, len(block.group_names)), "group_names": (*block.group_names,)}
    return Rows.from_counts(successes, trials, **columns)


def _within(indices: list[int], size: int) -> Any:
    checked = np.array(indices, np.int32)
    if ((checked < 0) | (checked >= size)).any():
        raise ValueError("it refers to a row or a group that it does not have")
    return checked
