"""What a stopping table does at a true rate, and the tables that make up a protocol."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from betadesk.core import Counts, Floats
from betadesk.core.planning import Look, Monitoring
from betadesk.findings.cells import Amount, Cell, Chance, Count, Phrase
from betadesk.findings.finding import Row, Table
from betadesk.findings.shown_numbers import off_the_edges, percent
from betadesk.questions.plan.one_arm.protocol import Protocol

_NONE_SEEN = Counts(0, 0)


class Outlook(NamedTuple):
    """The chances of success, of an early stop for any reason and of a stop for harm, and the average size."""

    success: float
    early_stop: float
    harm: float
    expected_trials: float


@lru_cache(maxsize=16)
def outlooks(
    plan: Monitoring,
    rates: tuple[float, ...],
    seen: Counts = _NONE_SEEN,
    harm: tuple[Monitoring, float] | None = None,
) -> tuple[Outlook, ...]:
    """One for each rate. `harm` is a table for harm, and the true rate of harm."""
    crossings = harm_crossings(*harm) if harm else None
    found = plan.characteristics(np.array(rates), seen, crossings)
    can_stop = any(look.trials >= seen.trials and (look.futility, look.success) != (None, None) for look in plan.looks)
    could_harm = crossings is not None and crossings.sum() > 0 and harm is not None and harm[1] < 1

    def outlook(rate: float, success: float, stop: float, harmed: float, trials: float) -> Outlook:
        if 0 < rate < 1:
            is_doomed = harm is not None and harm[1] == 1 and harmed > 0.5
            success, stop = 0.0 if is_doomed else off_the_edges(success), off_the_edges(stop) if can_stop else stop
        elif not harm:
            success, stop = round(success), round(stop)
        return Outlook(success, stop, off_the_edges(harmed) if could_harm and 0 < rate < 1 else harmed, trials)

    columns = found.success, found.early_stop, found.harm, found.expected_trials
    return tuple(map(outlook, rates, *(column.tolist() for column in columns)))


@lru_cache(maxsize=4)
def harm_crossings(harm: Monitoring, rate: float) -> Floats:
    return harm.crossings(rate)


def outlook_at(protocol: Protocol, rate: float, harm_rate: float | None = None) -> Outlook:
    """Without `harm_rate`, as if nothing stopped the study for harm."""
    rates = _named_rates(protocol)
    harm = (protocol.harm, harm_rate) if protocol.harm and harm_rate is not None else None
    return outlooks(protocol.plan, rates, _NONE_SEEN, harm)[rates.index(rate)]


def _named_rates(protocol: Protocol) -> tuple[float, ...]:
    adopted = protocol.adoption.rule if protocol.adoption else protocol.settings
    return tuple(sorted({protocol.settings.target, protocol.settings.true_rate, adopted.true_rate}))


def outlook_table(protocol: Protocol, seen: Counts | None = None) -> Table:
    """With `seen`, also from those counts on."""
    settings, rates = protocol.settings, _named_rates(protocol)
    named = {percent(rate): outlook_at(protocol, rate) for rate in rates}
    if seen:
        ahead = outlooks(protocol.plan, rates, seen)
        named |= {f"{percent(rate)}, from here": outlook for rate, outlook in zip(rates, ahead, strict=True)}
    rows: list[Row] = [(name, *_cells(each), None) for name, each in named.items()]
    for harm_rate in sorted({settings.true_harm, settings.harm_limit}) if protocol.harm else ():
        for rate in rates:
            joint = outlook_at(protocol, rate, harm_rate)
            rows.append((f"{percent(rate)}, with {percent(harm_rate)} harm", *_cells(joint), Chance(joint.harm)))
    trials = protocol.analysis.study.outcomes.trials
    headings = "True rate", f"Ends in {protocol.win}", "Stops early", f"Average {trials}", "Stops for harm"
    width = len(headings) if protocol.harm else len(headings) - 1
    return Table(headings[:width], tuple(row[:width] for row in rows))


def _cells(outlook: Outlook) -> Row:
    return Chance(outlook.success), Chance(outlook.early_stop), Amount(outlook.expected_trials, 1)


def count_or_beyond(count: int | None, upwards: bool) -> Cell:
    if count is None:
        return None
    return Phrase("", Count(count), " or more" if upwards else " or fewer" if count else "")


def stopping_table(protocol: Protocol) -> Table:
    plan, outcome = protocol.plan, f"“{protocol.analysis.study.outcomes.success}”"

    def row(look: Look) -> Row:
        return (
            Phrase("", Count(look.trials), " (the end)" if look.trials == plan.total else ""),
            count_or_beyond(look.futility, not plan.above),
            count_or_beyond(look.success, plan.above),
        )

    headings = (
        f"After {protocol.analysis.study.outcomes.trials}",
        f"Give up with {outcome}",
        f"{protocol.win.capitalize()} with {outcome}",
    )
    table = Table(headings, tuple(map(row, plan.all_looks)))
    if not protocol.harm:
        return table
    limits = (count_or_beyond(look.success, True) for look in protocol.harm.all_looks)
    rows = tuple((*each, limit) for each, limit in zip(table.rows, limits, strict=True))
    return Table((*headings, "Stop for harm with"), rows)


def stacked(*tables: Table) -> Table:
    """One under another, so that a report prints them all."""
    width = max(len(table.headings) for table in tables)
    rows = [row for table in tables[1:] for row in ((), table.headings, *table.rows)]

    def padding(row: Row) -> tuple[str, ...]:
        return ("",) * (width - len(row))

    headings = tables[0].headings
    return Table((*headings, *padding(headings)), tuple((*row, *padding(row)) for row in (*tables[0].rows, *rows)))
