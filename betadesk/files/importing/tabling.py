"""Builds the study's table from the columns of a source, with the roles that a mapping gives them."""

from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing import counting, names
from betadesk.files.importing.counting import Batches, Mask
from betadesk.files.importing.kinds import Typed, as_text, typed
from betadesk.files.importing.mapping import Mapping, Undecided, quoted
from betadesk.files.importing.source import Column, Source, usual
from betadesk.files.importing.words import key
from betadesk.study.roles import NOTE, TYPED_COLUMNS, Arm, Meaning, Roles
from betadesk.study.table import table as tables
from betadesk.study.table.cells import Cells, Dictionary
from betadesk.study.table.piece import Piece
from betadesk.study.table.table import LONGEST_HEADING, MAX_CELLS, MAX_COLUMNS, Table

_NOTE = TYPED_COLUMNS[NOTE].name
# Room for a note, a group and columns that are worked out.
_SPARE_COLUMNS = 5


class TooManyCells(Undecided):
    pass


def kept_columns(source: Source, mapping: Mapping) -> list[str]:
    """All, unless the user has chosen fewer. It goes by the likely number of rows, to ask before they are read."""
    if mapping.keep is not None:
        return [name for name in source.columns if name in mapping.keep or name in mapping.columns]
    room = min(MAX_CELLS // max(source.grid.likely_rows, 1), MAX_COLUMNS - _SPARE_COLUMNS)
    filled = [name for at, name in enumerate(source.columns) if any(row[at] for row in source.sample)]
    if len(filled) <= room and len(source.columns) <= MAX_COLUMNS - _SPARE_COLUMNS:
        return list(source.columns)
    ranked = sorted(filled, key=lambda name: (name not in mapping.columns, not names.is_known(name)))
    raise TooManyCells(
        f"A table holds up to {MAX_CELLS:,} cells in {MAX_COLUMNS:,} columns, which is about {room:,} of these "
        f"{len(source.columns):,} columns. Say which to keep.",
        replace(mapping, keep=tuple(ranked[: max(int(0.9 * room), 1)])),
    )


class Tabling:
    """The columns so far, under the source's names for them, with only the `rows` that are kept."""

    def __init__(self, source: Source, columns: dict[str, Column], rows: Mask, mapping: Mapping) -> None:
        self._source, self._mapping, self._rows = source, mapping, rows
        self._size = int(np.count_nonzero(rows))
        self.columns: dict[str, Typed] = {}
        for name, whole in columns.items():
            column = self._typed(whole)
            if source.is_named(name) or name in mapping.columns or not column.cells.are_blank().all():
                self.columns[name] = column

    def _typed(self, whole: Column) -> Typed:
        source, mapping, column = self._source, self._mapping, whole.part(self._rows)
        is_outcome = column.name in mapping.outcome_columns
        if is_outcome and not mapping.threshold:
            spelled = {word: usual(ways) for word, ways in column.spellings(np.ones(self._size, bool)).items()}
            texts = [word if word.lstrip("-").isdecimal() else spelled[word] for word in map(key, column.cells)]
            is_numeric = all(text.lstrip("-").isdecimal() or key(text) in mapping.missing_words for text in texts)
            return Typed("number" if is_numeric else "text", Cells(Dictionary(texts), column.codes))
        is_share = mapping.per and column.name == mapping.count_columns[0] if mapping.count_columns else False
        if column.name in (*mapping.count_columns, *mapping.frequency_columns) and not is_share:
            return Typed("number", Cells.of_counts(counting.counts_of(source, whole, mapping)[self._rows]))
        found = typed(column, source.grid.separator, mapping, as_numbers=is_outcome)
        if column.name == mapping.group and found.cells.dictionary.texts is not column.texts:
            # A group keeps the name that the file gives it, be that "NA" or "1,5".
            return Typed("text", as_text(column))
        return found

    def add(self, name: str, column: Typed) -> str:
        """Under a name that is still free."""
        name = free_name(name, self.columns)
        self.columns[name] = column
        return name

    def id(self, name: str | None) -> int | None:
        return list(self.columns).index(name) if name else None

    def roles(self) -> Roles:
        """As far as the cells say the trials themselves."""
        mapping, id = self._mapping, self.id
        if not mapping.outcome:
            arm = Arm(None, id(mapping.successes), id(mapping.failures), id(mapping.trials))
            return Roles((arm,), group=id(mapping.group))
        arms = tuple(Arm(id(name)) for name in mapping.outcome_columns)
        paired = mapping.paired is not False
        return Roles(arms, paired, self._meaning(), id(mapping.weight), id(mapping.group))

    def _meaning(self) -> Meaning:
        mapping = self._mapping
        dictionaries = [self.columns[name].cells.dictionary for name in mapping.outcome_columns]
        blank = mapping.blank if mapping.blank == "success" or mapping.blank == "failure" else None
        if mapping.threshold:
            codes = [text for word in mapping.missing for text in (word, key(word))]
            return Meaning(pending=tuple(dict.fromkeys(codes)), threshold=mapping.threshold, blank=blank)
        texts = {text.casefold(): text for each in dictionaries[::-1] for text in each.texts.tolist() if text}

        def spelled(words: Collection[str]) -> tuple[str, ...]:
            found = ([text for text in texts.values() if key(text) == key(word)] or [word] for word in words)
            return tuple(dict.fromkeys(text for each in found for text in each))

        missing = mapping.missing_words - set(map(key, mapping.success + mapping.failure))
        pending = tuple(text for text in texts.values() if key(text) in missing)
        return Meaning(spelled(mapping.success), spelled(mapping.failure), pending, blank=blank)

    def melted(self, roles: Roles) -> Roles:
        """A cross table gets a row for each count, with the count's heading in a column of its own."""
        mapping, size = self._mapping, self._size
        counts = [self.columns.pop(name).cells for name in mapping.counts]
        rows = np.tile(np.arange(size), len(counts))
        self.columns = {name: each._replace(cells=each.cells[rows]) for name, each in self.columns.items()}
        self._size = len(rows)
        headings = Cells(Dictionary(mapping.counts), np.arange(len(counts), dtype=np.int32).repeat(size))
        group, weight = (
            self.add("Group", Typed("text", headings)),
            self.add("Count", Typed("number", Cells.join(counts))),
        )
        arms = (Arm(self.id(mapping.outcome)),)
        return replace(roles, arms=arms, weight=self.id(weight), group=self.id(mapping.group or group))

    def worked_out(self, roles: Roles, parts: Sequence[Batches]) -> Roles:
        """With columns for the counts that the cells only imply."""
        ids = []
        for column, side in zip(TYPED_COLUMNS[:2], zip(*parts, strict=True), strict=False):
            cells = Cells.of_counts(np.concatenate([counts[self._rows] for counts in side]))
            ids.append(self.id(self.add(column.name, Typed("number", cells))))
        return Roles((Arm(successes=ids[0], trials=ids[1]),), group=roles.group)

    def table(self, **marks: Mask) -> Table:
        columns: list[tables.Column] = []
        taken: list[str] = []
        for id, (name, each) in enumerate(self.columns.items()):
            taken.append(name if len(name) <= LONGEST_HEADING else free_name(name[: LONGEST_HEADING - 10] + "…", taken))
            columns.append(tables.Column(id, taken[-1], each.kind))
        cells = {id: each.cells for id, each in enumerate(self.columns.values()) if not _is_blank(each.cells)}
        blank = Table(columns)
        blank = blank if blank.named(_NOTE) else blank.with_column(_NOTE)
        return Table(blank.columns, Piece.of(cells, self._size, **marks))

    def doubtful_dates(self) -> str:
        found = {name: each.doubtful_date for name, each in self.columns.items() if each.doubtful_date}
        return f"{quoted(next(iter(found.values())))} in {quoted(next(iter(found)))}" if found else ""


def _is_blank(cells: Cells) -> bool:
    return all(not any(block.tolist()) for block in cells.dictionary.blocks())


def free_name(name: str, taken: Collection[str]) -> str:
    folded = set(map(str.casefold, taken))
    names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 3)))
    return next(each for each in names if each.casefold() not in folded)
