"""Counts that a publisher has withheld, such as "<5". They are not missing at random."""

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing.counting import Mask
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.numerals import is_suppressed
from betadesk.files.importing.source import Column, Source
from betadesk.files.importing.words import key
from betadesk.findings.shown_numbers import counted


def suppressed_rows(source: Source, columns: list[Column], rows: Mask, mapping: Mapping) -> tuple[Mask, str]:
    """With a remark on leaving them out. Raises a question unless the user has said to."""
    found = [(each, mask) for each in columns if (mask := rows & each.mapped(_is_withheld, bool)).any()]
    if not found:
        return np.zeros(len(rows), bool), ""
    (column, first), withheld = found[0], np.logical_or.reduce([mask for _, mask in found])
    cell, size = column.cell(int(np.argmax(first))), counted(int(withheld.sum()), "row")
    effect = "biases the rate"
    if len(found) == 1 and column.name in (mapping.successes, mapping.failures) and key(cell)[0] not in ">≥":
        effect += " upwards" if column.name == mapping.successes else " downwards"
    if not mapping.skip_impossible and key(cell) not in mapping.missing_words:
        raise Undecided(
            f"{source.first_of(column, first)}, a count that was suppressed (withheld, usually for being small). "
            f"Leaving out the {size} with such counts {effect}. Get the true counts, or try the lowest and the highest "
            "that they could be. To go on without these rows, skip them as impossible.",
            replace(mapping, skip_impossible=True),
        )
    return withheld, f"{size} with suppressed counts such as {quoted(cell)} left out, which {effect}"


def _is_withheld(cell: str) -> bool:
    return not cell.isdecimal() and is_suppressed(key(cell))
