"""What each column looks like, from its name and its first rows."""

from collections import Counter
from itertools import pairwise

from betadesk.files.importing import names
from betadesk.files.importing.numerals import count_part, is_number, is_suppressed, percent_part, smallest_count
from betadesk.files.importing.source import Source
from betadesk.files.importing.words import is_derived, is_total, key
from betadesk.files.readers.messages import UNCALCULATED
from betadesk.findings.typed_numbers import readings
from betadesk.study.outcome_words import family_of


class Profile:
    """A few odd values do not change what a column looks like; they are named later."""

    def __init__(self, name: str, cells: list[str], missing: set[str]) -> None:
        keys = {cell: key(count_part(cell.strip())) for cell in set(cells)}
        self.name, self.keys = name, [keys[cell] for cell in cells]
        present = [word for word in self.keys if word not in missing]
        written = [word for word in present if not is_suppressed(word)]
        if written and all(map(str.isdecimal, written)):
            present = written
        most = 0.6 * len(present)
        self.values = Counter(present)
        counts = {word: smallest_count(word) for word in self.values}
        self.numbers = [count for word in present if (count := counts[word]) is not None]
        self.is_index = len(self.numbers) > 2 and all(b == a + 1 for a, b in pairwise(self.numbers))
        self.is_uncalculated = cells.count(UNCALCULATED) > most
        numeric = sum(count for word, count in self.values.items() if is_number(word))
        # One odd cell is half of a column in a 2×2 table.
        self.is_numeric = numeric > (0 if len(present) == 2 else most)
        has_signs = 2 * sum("%" in word for word in present) >= numeric
        is_named_share = names.is_share(name) and not any(cell.endswith(")") for cell in keys)
        self.is_share = self.is_numeric and (has_signs or is_named_share)
        self.is_counts = self.is_numeric and len(self.numbers) > 0.6 * numeric and not self.is_share
        family = family_of(self.values)
        known = [count for word, count in self.values.items() if family and word in family.words]
        is_mostly_known = sum(known) > most or len(known) > max(1, len(self.values) - 2)
        self.is_binary = is_mostly_known and not self.is_index
        self.is_choice = len(self.values) == 2 or (len(self.values) == 3 < len(present) and not self.is_counts)
        self.is_choice |= self.is_uncalculated
        is_other = "id" in names.words_of(name) or (self.is_share and not self.is_binary)
        self.is_named_outcome = names.suggests(name, names.OUTCOME) and not is_other
        self.is_descriptor = names.suggests(name, names.DESCRIPTOR) and not self.is_named_outcome

    def makes_a_whole(self) -> bool:
        """Whether the numbers add up to 100%."""
        total = sum(min(map(float, readings(percent_part(word))), default=0) for word in self.keys)
        return abs(total - 100) <= 1 or abs(100 * total - 100) <= 1


def profiles_of(source: Source, missing: set[str]) -> list[Profile]:
    """Rows such as "Total" are left out, unless there are so many that the word names a group."""
    labels = set(filter(is_derived, set().union(*source.sample)))
    rows = [row for row in source.sample if labels.isdisjoint(row)] if labels else source.sample
    if len(rows) < len(source.sample) / 2:
        rows = source.sample
        if len(rows) > 1 and any(map(is_total, rows[-1])):
            rows = rows[:-1]
    return [Profile(name, [row[at] for row in rows], missing) for at, name in enumerate(source.columns)]
