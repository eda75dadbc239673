"""Decides which rows are trials."""

from functools import cache, partial

import numpy as np
from msgspec.structs import replace

from betadesk.files.importing.counting import Integers, Mask
from betadesk.files.importing.mapping import Mapping, Undecided, quoted, rows_named
from betadesk.files.importing.source import Column, Scan, Source
from betadesk.files.importing.totals import labelled_totals
from betadesk.files.importing.unlabelled_totals import unlabelled_totals
from betadesk.files.readers.messages import UNCALCULATED
from betadesk.findings.shown_numbers import counted
from betadesk.refusal import Refusal

CALCULATE_FIRST = "Open the workbook in a spreadsheet program, let it calculate, and save it."
_MOST_LABELS = 8


class KeptRows:
    """`mask` marks the rows that are still in, and `remarks` tell of those that are not."""

    def __init__(self, source: Source, scan: Scan) -> None:
        self._source, self._scan = source, scan
        self.mask: Mask = scan.is_data.copy()
        self.remarks: list[str] = []
        if headings := source.layout.extra_headings:
            self.remarks.append(f"{rows_named(headings)} left out (headings)")

    def leave_out(self, rows: list[int], reason: str) -> None:
        if rows:
            self.mask[rows] = False
            self.remarks.append(f"{self._named(rows)} left out ({reason})")

    def _named(self, rows: list[int]) -> str:
        return rows_named(sorted(map(self._source.row_number, rows)))

    def settle_hidden(self, mapping: Mapping) -> None:
        hidden = np.array(self._source.grid.hidden_rows, np.intp) - self._source.layout.start
        hidden = hidden[(hidden >= 0) & (hidden < len(self.mask))]
        if not (rows := hidden[self.mask[hidden]].tolist()):
            return
        if mapping.skip_hidden is None:
            raise Undecided(
                f"{len(rows):,} of the {np.count_nonzero(self.mask):,} rows {'is' if len(rows) == 1 else 'are'} hidden "
                "in the sheet, by a filter or by hand. Say whether to count them or leave them out.",
                replace(mapping, skip_hidden=False),
            )
        if mapping.skip_hidden:
            self.leave_out(rows, "hidden")
        else:
            self.remarks.append(f"{counted(len(rows), 'hidden row')} counted")

    def settle_totals(self, counts: Integers, complete: Mask, mapping: Mapping) -> Mapping:
        """`counts` has a line for each kind of count, and the sizes last. The result says if any went by their sums."""
        labelled, doubtful = labelled_totals(self._scan.totals, counts, self.mask, complete)
        rest = self.mask & complete
        rest[labelled + doubtful] = False
        by_sums: list[int] = []
        if mapping.skip_totals is not False and not mapping.running_totals:
            labels = cache(partial(self._labels, mapping))
            by_sums, further = unlabelled_totals(counts, rest, labels)
            # A total may also take in what is known of the rows that lack a count.
            if not (by_sums or further or labelled) and (self.mask & ~complete & (counts[-1] > 0)).any():
                by_sums, further = unlabelled_totals(np.maximum(counts, 0), self.mask & (counts[-1] > 0), labels)
                further = [row for row in further if row not in doubtful]
            doubtful += further
        if doubtful and mapping.skip_totals is None:
            subject = "look like totals or averages" if len(doubtful) > 1 else "looks like a total or an average"
            raise Undecided(
                f"{self._named(doubtful).capitalize()} {subject} of other rows, which would count their trials twice. "
                "Say whether to leave out such rows.",
                replace(mapping, skip_totals=True),
            )
        left_out = labelled + by_sums + (doubtful if mapping.skip_totals else [])
        self.leave_out(left_out + self._fractions_after(left_out, complete), "total")
        return replace(mapping, skip_totals=True) if by_sums else mapping

    def _fractions_after(self, totals: list[int], complete: Mask) -> list[int]:
        """The rows without counts below a closing total, such as an average or a footnote."""
        after = max(totals, default=len(self.mask)) + 1
        return [] if (self.mask & complete)[after:].any() else (after + np.flatnonzero(self.mask[after:])).tolist()

    def _labels(self, mapping: Mapping) -> list[Column]:
        counts = (*mapping.count_columns, *mapping.frequency_columns)
        names = [name for name in self._source.columns if name not in counts][:_MOST_LABELS]
        return list(self._source.read(names).columns.values()) if names else []

    def refuse_uncalculated(self) -> None:
        for column in self._scan.columns.values():
            if UNCALCULATED in column.cells and (rows := self.mask & column.mapped(UNCALCULATED.__eq__, bool)).any():
                raise Refusal(
                    f"Column {quoted(column.name)} has formulas that were never calculated, from row "
                    f"{self._source.row_number(int(np.argmax(rows)))} on. {CALCULATE_FIRST}"
                )
