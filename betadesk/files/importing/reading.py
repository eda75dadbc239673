"""Reads the trials of a source under a mapping, and says what was counted."""

import dataclasses
import unicodedata

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from betadesk.files.importing import counting, names
from betadesk.files.importing.column_choice import with_columns
from betadesk.files.importing.counting import Batches, Mask
from betadesk.files.importing.exported import exported_outcomes, unguarded
from betadesk.files.importing.mapping import Imported, Mapping, Undecided, quoted, rows_named
from betadesk.files.importing.numerals import is_count
from betadesk.files.importing.source import Column, Scan, Source, usual
from betadesk.files.importing.value_choice import outcomes_named, successes_of, with_values
from betadesk.files.importing.words import FAMILIES, is_total, key, tidy
from betadesk.findings.shown_numbers import counted
from betadesk.refusal import Refusal
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK, Rows
from betadesk.study.trials import MAX_GROUPS, TrialTable

_NOTHING_SAID = Mapping()
_PIECE_ROWS = 65_536


def read_trials(source: Source, mapping: Mapping = _NOTHING_SAID) -> Imported:
    """Completes `mapping` where the rest is evident, and raises `Undecided` where it is not."""
    if (cell := source.layout.doubtful_cell) and not (mapping.outcome and source.column_named(mapping.outcome)):
        if not mapping.outcome or key(mapping.outcome) != key(cell):
            raise Undecided(
                f"{quoted(cell)} at the top could be the name of the column or its first trial. Say whether there "
                f"is a header row, or choose the outcome column by its name, {quoted(*source.columns)}.",
                replace(mapping, outcome=source.columns[0]),
            )
        source = Source(source.name, source.grid, header=True)
    return _Reading(source, mapping).imported()


class _Reading:
    """One import under way. `kept` marks the rows that are still in, and `remarks` tell of those that are not."""

    def __init__(self, source: Source, given: Mapping) -> None:
        self.source, self.given = source, given
        self.exported = exported_outcomes(source.layout.header or ())
        if self.exported and not given.outcome and set(given.count_columns) <= set(source.columns[:3]):
            successes, failures, trials, _, group = source.columns[:5]
            if len(given.count_columns) < 2:
                given = replace(given, successes=successes, failures=failures, trials=trials)
            group = group if given.group is None else given.group
            given = replace(given, group=group, running_totals=bool(given.running_totals))
        elif source.sample:
            self.exported = None
        else:
            raise Refusal(f"{quoted(source.name)} has no rows of data.")
        self.mapping = mapping = with_columns(source, given)
        used = (*mapping.trial_columns, mapping.group) if mapping.group else mapping.trial_columns
        self.scan: Scan = source.scan((*source.columns[3:7], *used) if self.exported else used)
        self.kept: Mask = self.scan.is_data.copy()
        self.remarks: list[str] = []
        if headings := source.layout.extra_headings:
            self.remarks.append(f"{rows_named(headings)} left out (headings)")
        self._count_merged_cells_once()

    def imported(self) -> Imported:
        batches = self._outcome_rows() if self.mapping.outcome else self._count_rows()
        if (impossible := self.kept & batches.impossible).any():
            if not self.mapping.skip_impossible:
                raise counting.impossible_row(self.source, self.scan, impossible, self.mapping)
            self._leave_out(np.flatnonzero(impossible), "impossible")
        group_codes, group_names = self._groups()
        if self.mapping.count_columns:
            batches = self._without_running_totals(batches, group_codes)
        rows = Rows.from_counts(batches.successes, batches.trials, group_codes=group_codes, group_names=group_names)
        table = TrialTable(*(self._piece(rows, start) for start in range(0, len(rows), _PIECE_ROWS)))
        outcomes = self.exported or self._outcomes()
        return Imported(table, outcomes, self.mapping, self._summary(table, outcomes))

    def _count_merged_cells_once(self) -> None:
        mapping, columns = self.mapping, dict(self.scan.columns)
        # Beside a column of frequencies, the outcome is a label like the group.
        for name in [mapping.weight] if mapping.weight else mapping.trial_columns:
            whole, columns[name] = columns[name], self.source.unfilled(columns[name])
            if columns[name] is not whole and (columns[name].codes != whole.codes)[self.kept].any():
                self.remarks.append(f"merged cells in {quoted(name)} counted once")
        self.scan = self.scan._replace(columns=columns)

    def _leave_out(self, rows: list[int] | NDArray[np.intp], reason: str) -> None:
        if len(rows):
            self.kept[rows] = False
            self.remarks.append(f"{rows_named(np.add(rows, self.source.row_number(0)).tolist())} left out ({reason})")

    def _outcome_rows(self) -> Batches:
        scan, mapping = self.scan, self.mapping
        column = scan.columns[mapping.outcome or ""]
        if scan.totals:
            self._leave_out(self._sums_in(column), "total")
        self.mapping = mapping = with_values(self.source, column, self.kept, mapping)
        successes = successes_of(column, mapping)
        if not mapping.weight:
            return Batches(successes, np.broadcast_to(np.int64(1), len(successes)), np.zeros(len(successes), bool))
        weights = counting.counts_of(self.source, scan.columns[mapping.weight], mapping)
        successes = np.where((successes == BLANK) | (weights < 0), BLANK, successes * weights)
        batches = Batches(successes, weights, weights == counting.NOT_A_COUNT)
        if len(remaining := [row for row in scan.totals if self.kept[row]]) > 1:
            self._leave_out(counting.total_rows(scan._replace(is_data=self.kept, totals=remaining), batches), "total")
        return batches

    def _sums_in(self, column: Column) -> list[int]:
        """The rows labelled "total" that are no trials. The word may also name a group, beside a real outcome."""
        totals, unlabelled = self.scan.totals, self.kept.copy()
        unlabelled[totals] = False
        in_use = (column.spellings(unlabelled).keys() | {"0", "1"}) - {""}
        only_closes = not self.kept[totals[0] + 1 :].any()
        words = {row: key(column.cell(row)) for row in totals}
        sums = {row: word for row, word in words.items() if not word or is_count(word) or is_total(word)}
        return [row for row, word in sums.items() if only_closes or word not in in_use]

    def _count_rows(self) -> Batches:
        batches = counting.batches_of(self.source, self.scan, self.mapping)
        if not self.exported:
            self._leave_out(counting.total_rows(self.scan, batches), "total")
        return batches

    def _without_running_totals(self, batches: Batches, groups: NDArray[np.int32]) -> Batches:
        mapping = self.mapping
        self.mapping = replace(mapping, running_totals=bool(mapping.running_totals))
        if mapping.running_totals is False:
            return batches
        # A short look is enough to rule running totals out.
        look = slice(None if mapping.running_totals else _PIECE_ROWS)
        added = counting.increments(Batches._make(part[look] for part in batches), self.kept[look], groups[look])
        if mapping.running_totals:
            if added.impossible.any():
                raise Undecided(
                    f"Row {self.source.row_number(int(np.argmax(added.impossible)))} has fewer successes or failures "
                    "than the row before it, which running totals cannot have.",
                    replace(mapping, running_totals=False),
                )
            self.remarks.append("read as running totals")
            return added
        steps = added.trials[added.trials != batches.trials[look]]
        if not added.impossible.any() and len(steps) > 1 and steps.all():
            if len(self.given.count_columns) < 2:
                raise Undecided(
                    f"The counts in {quoted(*mapping.count_columns)} rise from row to row. Say whether they are "
                    "running totals, or choose these columns to count each row as a batch of its own.",
                    replace(mapping, running_totals=True),
                )
            self.remarks.append("each row counted as a batch of its own, though the counts rise like running totals")
        return batches

    def _text(self, cell: str) -> str:
        """A group or note of an export, as it was before it was written."""
        return unguarded(cell) if self.source.grid.separator else cell

    def _groups(self) -> tuple[NDArray[np.int32], tuple[str, ...]]:
        if not self.mapping.group:
            return np.broadcast_to(np.int32(0), len(self.kept)), ("",)
        column = self.scan.columns[self.mapping.group]
        same = self._text if self.exported else _group_key
        found = column.spellings(self.kept, same)
        found.pop("", None)
        if len(found) > MAX_GROUPS:
            raise Refusal(f"Column {quoted(column.name)} has {len(found):,} groups. The most is {MAX_GROUPS:,}.")
        if mixed := next((spellings for spellings in found.values() if len(spellings) > 1), None):
            self.remarks.append(f"spellings such as {quoted(*mixed)} taken as one group")
        codes = {word: code for code, word in enumerate(found, 1)}
        group_names = found if self.exported else map(usual, found.values())
        return column.mapped(lambda cell: codes.get(same(cell), 0), np.int32), ("", *group_names)

    def _piece(self, rows: Rows, start: int) -> Rows:
        span = slice(start, start + _PIECE_ROWS)
        piece, kept = rows[span], self.kept[span]
        if self.exported:
            included, _, notes, simulated = (self.scan.columns[name] for name in self.source.columns[3:7])
            piece = dataclasses.replace(
                piece,
                included=self._ticks(included, span, blank=True),
                simulated=self._ticks(simulated, span, blank=False),
                notes=notes.part(span).mapped(self._text, object),
            )
        return piece if kept.all() else piece[kept]

    def _ticks(self, column: Column, span: slice, blank: bool) -> Mask:
        yes, no = FAMILIES[0]
        meanings = {"": blank} | dict.fromkeys(yes, True) | dict.fromkeys(no, False)
        ticks = column.part(span).mapped(lambda cell: meanings.get(key(cell), BLANK), np.int8)
        if (ticks == BLANK).any():
            row = span.start + int(np.argmax(ticks == BLANK))
            raise Refusal(f"Row {self.source.row_number(row)} has {column.cited(row)}, which takes only yes and no.")
        return ticks.astype(bool)

    def _outcomes(self) -> Outcomes | None:
        mapping = self.mapping
        if mapping.outcome:
            return outcomes_named(mapping.success, mapping.failure)
        if not (mapping.successes and self.source.has_header):
            return None
        if not mapping.failures:
            is_telling = names.says(mapping.successes, names.SUCCESSES - {"successes", "k", "x", "events"})
            return outcomes_named([mapping.successes], ["Others"]) if is_telling else None
        is_generic = len(mapping.successes) < 3 or names.says(mapping.successes, frozenset({"successes"}))
        return None if is_generic else outcomes_named([mapping.successes], [mapping.failures])

    def _summary(self, table: TrialTable, outcomes: Outcomes | None) -> str:
        mapping, source, counts = self.mapping, self.source, table.counts
        yes, no = (outcomes.success, outcomes.failure) if outcomes else ("successes", "failures")
        if not outcomes:
            yes, no = "success" if counts.successes == 1 else yes, "failure" if counts.failures == 1 else no
        used = mapping.trial_columns
        missing = table.tally.missing
        unit = "" if len(used) == 1 or not missing else " row" if missing == 1 else " rows"
        line = f"{counts.successes:,} {yes}, {counts.failures:,} {no}, {missing:,}{unit} missing"
        if table.tally.unticked:
            line += f", {table.tally.unticked:,} unticked"
        if source.has_header or len(source.columns) > 1:
            line += f", from column{'s' * (len(used) > 1)} {quoted(*used)}"
        if len(source.sheets) > 1:
            line += f" of sheet {quoted(source.sheet or '')}"
        if mapping.group and not self.exported:
            line += f", grouped by {quoted(mapping.group)}"
        if not outcomes and mapping.success and key(mapping.success[0]) not in ("1", "true"):
            self.remarks.insert(0, f"{quoted(*mapping.success)} counted as a success")
        if len(source.columns) == 1 and (gaps := np.count_nonzero(~np.trim_zeros(self.scan.is_data))):
            self.remarks.append(f"{counted(int(gaps), 'empty or comment line')} skipped")
        return tidy("; ".join([line, *self.remarks]))


def _group_key(cell: str) -> str:
    # In short codes, such as the genotypes AA and Aa, case is the meaning.
    name = tidy(cell)
    return name if len(name) < 3 else unicodedata.normalize("NFKC", name).casefold()
