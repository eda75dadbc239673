"""Says in one line what an import counted, and names its outcomes."""

import numpy as np

from betadesk.files.importing import names
from betadesk.files.importing.mapping import Mapping, quoted
from betadesk.files.importing.profiles import profiles_of
from betadesk.files.importing.source import Scan, Source
from betadesk.files.importing.words import is_derived, key, tidy
from betadesk.findings.shown_numbers import counted
from betadesk.study.outcome_words import outcomes_for
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import Roles
from betadesk.study.table.table import Table
from betadesk.study.trials import Trials


def outcomes_of(mapping: Mapping, table: Table, roles: Roles) -> Outcomes | None:
    """None where the source has no words for them."""
    if mapping.per or any(names.suggests(name, names.CUMULATIVE) for name in mapping.count_columns):
        return None
    outcomes = outcomes_for(table, roles)
    return None if outcomes == Outcomes() and "yes" not in map(key, mapping.success) else outcomes


def summary_line(source: Source, mapping: Mapping, table: Trials, outcomes: Outcomes | None, remarks: list[str]) -> str:
    counts, used, missing = table.counts, mapping.trial_columns, table.tally.pending
    if outcomes:
        yes, no = outcomes.success, outcomes.failure
    else:
        yes, no = "success" if counts.successes == 1 else "successes", "failure" if counts.failures == 1 else "failures"
    left = counted(missing, "row") if missing and len(used) > 1 else f"{missing:,}"
    line = f"{counts.successes:,} {yes}, {counts.failures:,} {no}, {left} missing"
    if table.tally.unticked:
        line += f", {table.tally.unticked:,} unticked"
    if used and (source.has_header or len(source.columns) > 1):
        line += f", from {'columns' if len(used) > 1 else 'column'} {quoted(*used)}"
    if len(source.sheets) > 1:
        line += f" of sheet {quoted(source.sheet or '')}"
    if mapping.group:
        line += f", grouped by {quoted(mapping.group)}"
    elif mapping.counts:
        line += ", with each column of counts as a group"
    if not outcomes and mapping.success and key(mapping.success[0]) not in ("1", "true"):
        remarks = [f"{quoted(*mapping.success)} counted as a success", *remarks]
    return tidy("; ".join([line, *remarks]))


def remarks_on_the_rest(source: Source, mapping: Mapping, scan: Scan) -> list[str]:
    """What the source holds beside the trials, where it could be taken to have been counted."""
    remarks = []
    are_gaps_skipped = len(source.columns) == 1 and mapping.blank not in ("success", "failure")
    if are_gaps_skipped and (gaps := np.count_nonzero(~np.trim_zeros(scan.is_data))):
        remarks.append(f"{counted(int(gaps), 'empty or comment line')} skipped")
    if mapping.successes and mapping.failures and not mapping.trials and (others := other_counts(source, mapping)):
        remarks.append(f"{quoted(*others)} not counted")
    if (weight := source.grid.weight) and weight not in mapping.columns:
        remarks.append(f"the file's weights in {quoted(weight)} not applied")
    return remarks


def other_counts(source: Source, mapping: Mapping) -> list[str]:
    """The unused columns that may count a third outcome, such as "undecided"."""
    return [
        p.name
        for p in profiles_of(source, mapping.missing_words)
        if p.is_counts and any(p.numbers) and p.name not in mapping.columns
        if not (p.is_index or p.is_descriptor or is_derived(p.name) or names.says(p.name, names.TRIALS))
    ]
