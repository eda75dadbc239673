"""Numbers the groups of an import, with a remark on any that is spelled in several ways."""

from collections.abc import Callable
from functools import partial

import numpy as np

from betadesk.files.importing import exported_rows
from betadesk.files.importing.counting import Mask
from betadesk.files.importing.kinds import spelling_key
from betadesk.files.importing.mapping import Mapping, quoted
from betadesk.files.importing.running_totals import Codes
from betadesk.files.importing.source import Scan, Source
from betadesk.refusal import Refusal
from betadesk.study.trials import MAX_GROUPS


def group_codes(source: Source, scan: Scan, rows: Mask, mapping: Mapping, is_exported: bool) -> tuple[Codes, list[str]]:
    if not mapping.group:
        return np.broadcast_to(np.int32(0), len(rows)), []
    column = scan.columns[mapping.group]
    same: Callable[[str], str] = partial(exported_rows.own_text, source) if is_exported else spelling_key
    found = column.spellings(rows, same)
    found.pop("", None)
    if len(found) > MAX_GROUPS:
        raise Refusal(f"Column {quoted(column.name)} has {len(found):,} groups. The most is {MAX_GROUPS:,}.")
    mixed = next((spellings for spellings in found.values() if len(spellings) > 1), None)
    remarks = [f"spellings such as {quoted(*mixed)} taken as one group"] if mixed else []
    codes = {word: code for code, word in enumerate(found, 1)}
    return column.mapped(lambda cell: codes.get(same(cell), 0), np.int32), remarks
