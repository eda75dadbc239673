"""Turns the cells of a source into trials, under a mapping."""

import numpy as np
from msgspec.structs import replace

from betadesk.files.exported import exported_outcomes
from betadesk.files.importing import blanks, counting, exported_rows, names, percentages, running_totals, summary
from betadesk.files.importing.column_choice import with_columns
from betadesk.files.importing.counting import Batches, Integers
from betadesk.files.importing.exported_table import own_table, typed_table, without_marks
from betadesk.files.importing.group_codes import group_codes
from betadesk.files.importing.mapping import Imported, Mapping, Undecided, quoted
from betadesk.files.importing.row_choice import CALCULATE_FIRST, KeptRows
from betadesk.files.importing.running_totals import Codes
from betadesk.files.importing.source import Column, Source
from betadesk.files.importing.suppressed import suppressed_rows
from betadesk.files.importing.tabling import Tabling, kept_columns
from betadesk.files.importing.third_count import ask_if_no_whole
from betadesk.files.importing.totals import row_of_trials, totals_among_trials
from betadesk.files.importing.value_choice import check_numbers, successes_of, with_values
from betadesk.files.importing.words import is_average, is_bare_total
from betadesk.files.readers.messages import UNCALCULATED
from betadesk.findings.shown_numbers import counted
from betadesk.refusal import Refusal
from betadesk.study.dataset import dataset_of
from betadesk.study.outcomes import Outcomes
from betadesk.study.rows import BLANK
from betadesk.study.suggestions import with_plain_roles

_NOTHING_SAID = Mapping()
_MOST_CLOSING_ROWS = 3


def read_trials(source: Source, mapping: Mapping = _NOTHING_SAID) -> Imported:
    """Completes `mapping` where the rest is evident, and raises `Undecided` where it is not."""
    mapping = blanks.with_blank_said(mapping)
    if own := own_table(source, mapping):
        return own
    if source.starts_with_names(mapping.columns):
        source = Source(source.name, source.grid, header=True)
    elif (cell := source.layout.doubtful_cell) and not (mapping.outcome and source.column_named(mapping.outcome)):
        raise Undecided(
            f"{quoted(cell)} at the top could be the name of the column or its first trial. Say whether there "
            f"is a header row, or choose the outcome column by its name, {quoted(*source.columns)}.",
            replace(mapping, outcome=source.columns[0]),
        )
    return _Reading(source, mapping).imported()


def _chosen_columns(source: Source, given: Mapping) -> Mapping:
    if not source.sample:
        raise Refusal(f"{quoted(source.name)} has no rows of data.")
    try:
        return with_columns(source, given)
    except Undecided as question:
        if not (
            formulas := [
                name for name, cell in zip(source.columns, source.sample[0], strict=True) if cell == UNCALCULATED
            ]
        ):
            raise
        cause = f"The formulas in {quoted(*formulas)} were never calculated. {CALCULATE_FIRST}"
        raise Undecided(f"{question} {cause}", question.guess) from None


class _Reading:
    """One import under way."""

    def __init__(self, source: Source, given: Mapping) -> None:
        self.source = source
        outcomes = exported_outcomes(source.layout.header or ())
        own = exported_rows.own_mapping(source, given) if outcomes else None
        self.exported = outcomes if own else None
        self.mapping = mapping = with_columns(source, own) if own else _chosen_columns(source, given)
        scan = source.scan(kept_columns(source, mapping))
        self.columns = dict(scan.columns)
        self.scan = scan._replace(columns={name: scan.columns[name] for name in mapping.columns})
        self.kept = KeptRows(source, self.scan)
        self.remarks = self.kept.remarks
        self.is_worked_out = False
        """Whether the cells only imply the counts."""
        if not own:
            self._fill_in_cells()

    def imported(self) -> Imported:
        blanks.check_blank(self.mapping)
        self.kept.settle_hidden(self.mapping)
        if self.mapping.blank == "zero":
            self._fill_in_zeros()
        parts = self._outcome_rows() if self.mapping.outcome else [self._count_rows()]
        self._leave_out_suppressed()
        if parts and (impossible := self.kept.mask & np.logical_or.reduce([each.impossible for each in parts])).any():
            if not self.mapping.skip_impossible:
                raise counting.impossible_row(self.source, self.scan, impossible, self.mapping)
            self.kept.leave_out(np.flatnonzero(impossible).tolist(), "impossible")
        if self.mapping.blank is None and not self.exported:
            blanks.ask_about_blanks(self.source, self.scan, self.kept.mask, self.mapping)
        blank_remarks = self._count_blank_outcomes()
        codes, group_remarks = group_codes(self.source, self.scan, self.kept.mask, self.mapping, bool(self.exported))
        self.remarks += group_remarks
        if self.mapping.count_columns:
            parts = [self._without_running_totals(parts[0], codes)]
        source, mapping = self.source, self.mapping
        if self.exported:
            tabling, table, roles = typed_table(source, self.columns, self.kept.mask, mapping, parts[0])
            outcomes: Outcomes | None = self.exported
        else:
            columns, marks = without_marks(source, self.columns, self.kept.mask, mapping)
            tabling = Tabling(source, columns, self.kept.mask, mapping)
            roles = tabling.melted(tabling.roles()) if mapping.counts else tabling.roles()
            as_given, roles = roles, tabling.worked_out(roles, parts) if self.is_worked_out else roles
            table = tabling.table(**marks)
            outcomes = summary.outcomes_of(mapping, table, as_given)
        roles = with_plain_roles(table, roles)
        remarks = self.remarks + summary.remarks_on_the_rest(source, mapping, self.scan)
        if doubtful := tabling.doubtful_dates():
            remarks.append(f"dates such as {doubtful} kept as text, since the day or the month could come first")
        if mapping.keep is not None and (left := len(source.columns) - len(self.columns)):
            remarks.append(f"{counted(left, 'column')} not kept")
        told = replace(mapping, group=None) if self.exported else mapping
        line = summary.summary_line(source, told, dataset_of(table, roles).trials, outcomes, blank_remarks + remarks)
        return Imported(table, outcomes, mapping, line, roles, tuple(remarks), doubtful)

    def _fill_in_cells(self) -> None:
        mapping, columns = self.mapping, self.columns
        for name, column in columns.items():
            columns[name] = column.without_dittos(self.kept.mask)
            if columns[name] is not column:
                self.remarks.append(f"ditto marks in {quoted(name)} read as the value above")
        # Beside a column of frequencies, the outcome is a label like the group.
        for name in mapping.frequency_columns or mapping.trial_columns:
            whole, columns[name] = columns[name], self.source.unfilled(columns[name])
            if columns[name] is not whole and (columns[name].codes != whole.codes)[self.kept.mask].any():
                self.remarks.append(f"merged cells in {quoted(name)} counted once")
        self.scan.columns.update({name: columns[name] for name in mapping.columns})

    def _fill_in_zeros(self) -> None:
        for name, rows in blanks.unwritten_zeros(self.scan.columns, self.mapping).items():
            if found := np.count_nonzero(rows & self.kept.mask):
                self.columns[name] = self.scan.columns[name] = self.columns[name].with_text("0", rows)
                self.remarks.append(f"{counted(int(found), 'blank')} in {quoted(name)} read as 0")

    def _count_blank_outcomes(self) -> list[str]:
        """What to say of them now. A refresh does not repeat it, since the study may have been told otherwise."""
        if self.mapping.blank not in ("success", "failure"):
            return []
        self.kept.mask |= blanks.empty_lines(self.source, self.scan)
        return [f"a blank counted as a {self.mapping.blank}"]

    def _leave_out_suppressed(self) -> None:
        columns = [self.scan.columns[name] for name in self.mapping.frequency_columns or self.mapping.count_columns]
        rows, remark = suppressed_rows(self.source, columns, self.kept.mask, self.mapping)
        if remark:
            self.kept.mask[rows] = False
            self.remarks.append(remark)

    def _outcome_rows(self) -> list[Batches]:
        """The batches of each column of frequencies. Single trials need no counting."""
        column = self.scan.columns[self.mapping.outcome or ""]
        weights = list(map(self._frequencies, self.mapping.frequency_columns))
        if weights and (whole := row_of_trials(column, self.kept.mask)) is not None:
            return self._out_of_row(column, weights, whole)
        if weights:
            counts = np.maximum(weights, 0)
            complete = (np.max(weights, axis=0) >= 0) & (np.min(weights, axis=0) >= BLANK)
            lines = np.vstack([counts[:-1], counts.sum(axis=0)])
            # The rows of a weighted file are cases, with no totals among them.
            if self.mapping.weight != self.source.grid.weight or self.mapping.counts:
                self.mapping = self.kept.settle_totals(lines, complete, self.mapping)
        elif self.mapping.threshold:
            labelled = [row for row, label in self.scan.totals.items() if is_bare_total(label) or is_average(label)]
            # Among many such rows the word names a group.
            self.kept.leave_out(labelled if len(labelled) <= _MOST_CLOSING_ROWS else [], "total")
        else:
            self.kept.leave_out(totals_among_trials(self.scan.totals, column, self.kept.mask), "total")
        self.kept.refuse_uncalculated()
        for each in map(self.scan.columns.__getitem__, self.mapping.outcome_columns):
            if self.mapping.threshold:
                check_numbers(self.source, each, self.kept.mask, self.mapping)
            else:
                self.mapping = with_values(self.source, each, self.kept.mask, self.mapping)
        if self.mapping.beside and self.mapping.paired is None:
            self.mapping = replace(self.mapping, paired=names.are_repeated_measures(self.mapping.outcome_columns))
        return [Batches(each, each, each < BLANK) for each in weights]

    def _out_of_row(self, column: Column, weights: list[Integers], whole: int) -> list[Batches]:
        """Two rows such as "Passed" and "Tested"."""
        self.kept.refuse_uncalculated()
        self.kept.mask[whole], self.is_worked_out = False, True
        self.remarks.append(f"out of the trials in row {self.source.row_number(whole)}")
        self.mapping = with_values(self.source, column, self.kept.mask, self.mapping)
        is_success = successes_of(column, self.mapping)[self.kept.mask].any()
        wholes = [np.full_like(each, each[whole]) for each in weights]
        return [
            counting.batches_of(each, None, trials) if is_success else counting.batches_of(None, each, trials)
            for each, trials in zip(weights, wholes, strict=True)
        ]

    def _frequencies(self, name: str) -> Integers:
        column = self.scan.columns[name]
        if self.mapping.per != 0 and percentages.holds_shares(column):
            raise Refusal(
                f"Column {quoted(name)} holds percentages or proportions, which do not say how many trials there were. "
                "Use the counts instead."
            )
        counts = counting.counts_of(self.source, column, self.mapping)
        if name == self.source.grid.weight and (counts == counting.NOT_A_COUNT).any():
            raise Undecided(
                f"The file weights its cases by {quoted(name)}, but not by whole numbers, so they are no counts of "
                "trials. Say whether to count each case once, without its weight.",
                replace(self.mapping, weight=""),
            )
        return counts

    def _count_rows(self) -> Batches:
        source, mapping, columns = self.source, self.mapping, self.scan.columns
        trials = counting.counts_of(source, columns[mapping.trials], mapping) if mapping.trials else None
        parts = [columns[name] for name in (mapping.successes, mapping.failures) if name]
        if trials is None:
            if mapping.per or (mapping.per is None and any(map(percentages.holds_shares, parts))):
                raise Refusal(
                    f"{quoted(*mapping.count_columns)} hold percentages or proportions. Choose the column with the "
                    "number of trials too, or use the counts."
                )
            per = 0
        else:
            per = percentages.scale_of(source, parts[0], trials, self.kept.mask, mapping)
        if per and trials is not None:
            counts = {parts[0].name: percentages.counts_from(parts[0], trials, per, mapping)}
            self.is_worked_out = True
            self.remarks.append(f"counts worked out from {quoted(parts[0].name)}, to the nearest whole number")
            self.mapping = mapping = replace(mapping, per=per, failures=None if mapping.successes else mapping.failures)
        else:
            counts = {part.name: counting.counts_of(source, part, mapping) for part in parts}
        batches = counting.batches_of(counts.get(mapping.successes or ""), counts.get(mapping.failures or ""), trials)
        if not self.exported:
            self.mapping = self.kept.settle_totals(np.stack(batches[:2]), batches.complete(), mapping)
        self.kept.refuse_uncalculated()
        if len(counts) == 2 and trials is not None and not mapping.skip_impossible and not self.exported:
            ask_if_no_whole(source, np.add(*counts.values()), trials, self.kept.mask, self.mapping)
        return batches

    def _without_running_totals(self, batches: Batches, groups: Codes) -> Batches:
        mapping, details = self.mapping, (self.source, batches, self.kept.mask, groups, self.mapping)
        self.mapping = replace(mapping, running_totals=bool(mapping.running_totals))
        if mapping.running_totals:
            self.is_worked_out = True
            self.remarks.append("read as running totals")
            return running_totals.increments(*details)
        if mapping.running_totals is None:
            running_totals.ask_if_running_totals(*details)
        return batches
