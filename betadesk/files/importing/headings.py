"""Headers that take more than one row, or have fewer names than there are columns.

A row's `fits` say for each cell whether it is like the values below it, or None if there is no telling.
"""

import re
from collections import Counter
from itertools import zip_longest

from betadesk.files.importing import names
from betadesk.files.importing.numerals import is_number
from betadesk.files.importing.words import is_percent_label, key

# SurveyMonkey writes this under each question that has one answer.
_PLACEHOLDER = re.compile(r"(open-ended )?response")
_UNITS = ("n", "no.", "#", "count")
_QUALTRICS_ID = re.compile(r"""\{['"]ImportId""")


def is_coded(row: list[str]) -> bool:
    """Whether the row names a survey's variables as Qualtrics does, above a row with their wording."""
    return sum(bool(re.fullmatch(r"[VQ]\d+[\w.]*", cell)) for cell in row) > 1


def is_extra(header: list[str], rows: list[list[str]], fits: list[bool | None]) -> bool:
    """Whether the first of `rows` holds units or a survey's questions. One odd value is not enough to say so."""
    if any(_QUALTRICS_ID.match(cell) for row in rows for cell in row):
        return True
    row = rows[0]
    # A heading that is given twice recurs, as a value would.
    fits = [None if cell == name else fit for name, cell, fit in zip(header, row, fits, strict=False)]
    misfits = [cell.strip() for cell, fit in zip(row, fits, strict=False) if fit is False]
    is_wordy = any(re.fullmatch(r"%|\(.*\)|\[.*\]|.* .*\?|-{3,}", cell) for cell in misfits)
    stands_alone = len(misfits) == 1 and len(row) > 2 and "".join(row).strip() == misfits[0]
    return True not in fits and (len(misfits) > 1 or is_wordy or stands_alone or (bool(misfits) and is_coded(header)))


def is_second_tier(header: list[str], row: list[str], fits: list[bool | None], below: list[list[str]]) -> bool:
    """Whether `row` goes on with the header: it is blank under the first name, and names parts of the others."""
    words = list(map(key, row))
    is_never_blank = not header[0].strip() or all(each[0].strip() for each in below if any(each))
    if words[0] or not is_never_blank or any(map(is_number, words)):
        return False
    names_a_gap = any(word and not name.strip() for name, word in zip(header, words, strict=False))
    return any(map(_PLACEHOLDER.fullmatch, words)) or (names_a_gap and False in fits)


def joined(upper: list[str], lower: list[str], width: int, is_lower_main: bool) -> list[str]:
    """One name for each column. An upper name spans the blanks to its right."""
    pairs = [(above.strip(), below.strip()) for above, below in zip_longest(upper, lower, fillvalue="")]
    uses = Counter(key(below) for _, below in pairs if below)
    is_complete = all(below for _, below in pairs[1:width]) and max(uses.values(), default=0) == 1
    is_plain = not any(map(_PLACEHOLDER.fullmatch, uses)) and "%" not in uses and not any(map(_is_percent_sign, upper))
    if is_lower_main and is_complete and is_plain:
        return lower
    found, spanning = [], ""
    for position, (above, below) in enumerate(pairs):
        spanning = above or spanning
        stands_alone = above and all(
            next_above or not next_below for next_above, next_below in pairs[position + 1 :][:1]
        )
        is_vague = uses[key(below)] > 1 or key(below) in _UNITS or _PLACEHOLDER.fullmatch(key(below))
        if below and spanning and (_is_percent_sign(spanning) or _is_percent_sign(below)):
            found.append(f"{spanning}: {below}")
        elif not below or (stands_alone and (is_vague or not is_lower_main)):
            found.append(above)
        else:
            found.append(f"{spanning}: {below}" if is_vague and spanning else below)
    return found


def with_percent_signs(header: list[str], left_out: list[list[str]]) -> list[str]:
    """A row of units is left out, but a name keeps its per cent sign."""
    marked = {at for row in left_out for at, cell in enumerate(row) if _is_percent_sign(cell)}
    return [f"{name} (%)" if at in marked and "%" not in name else name for at, name in enumerate(header)]


def _is_percent_sign(cell: str) -> bool:
    return is_percent_label(cell.strip(" ()[]"))


def aligned(header: list[str], data: list[list[str]], width: int) -> list[str]:
    """A name for each column. R writes no name above its row names, which leaves the header one short."""
    whole = [row for row in data if len(row) == width]
    is_one_short = len(header) == width - 1 and len(whole) >= len(data) - 1 and any(row[-1].strip() for row in whole)
    if is_one_short and len({row[0] for row in data}) == len(data) and not _ends_in_notes(header, data, whole):
        return ["", *header]
    return header + [""] * (width - len(header))


def _ends_in_notes(header: list[str], data: list[list[str]], whole: list[list[str]]) -> bool:
    """Whether it is the last column that has no name, as when remarks are typed beside a numbered list."""
    if len(whole) < len(data) and len(data) < 100:
        return True
    notes = {key(row[-1]) for row in whole}
    is_prose = any(" " in note for note in notes) and 2 * len(notes) > len(whole)
    is_numbered_twice = len({row[1] for row in whole}) == len(whole) > 2
    return names.says(header[0], names.IDENTIFIER) and is_prose and not is_numbered_twice
