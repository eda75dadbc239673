"""The table read under its roles: its trials, their order, and how they split into units."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from betadesk.core import Ints
from betadesk.study.reading import rows_of
from betadesk.study.roles import Roles
from betadesk.study.rows import Rows
from betadesk.study.table.caches import table_cache
from betadesk.study.table.table import Table
from betadesk.study.trials import Trials

By = Literal["unit", "group", "row"]


class Labels(NamedTuple):
    """A code for each row of trials. A code beyond the names stands for one row of the table, alone."""

    names: Sequence[str]
    codes: Ints

    def name(self, code: int) -> str:
        return self.names[code] if code < len(self.names) else f"Row {code - len(self.names) + 1:,}"


class Split(NamedTuple):
    """The counts of each unit that has trials, in order of first appearance, and whether any has several rows."""

    successes: Ints
    trials: Ints
    repeats: bool = False
    labels: Labels | None = None
    """With a code for each unit."""

    def names(self) -> list[str]:
        return [self.labels.name(code) for code in self.labels.codes.tolist()] if self.labels else []


class Series(NamedTuple):
    """Rows in the order in which they happened, without those that are filtered out."""

    trials: Trials
    positions: Ints
    """Where each stands among all the rows of trials."""


class Dataset:
    """A wide table has several rows of trials for each of its own: all those of its first arm, then the next."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self.table, self.roles = table, roles
        self.trials = Trials(*rows_of(table, roles), noun="result" if roles.is_wide else "row")

    @property
    def unit(self) -> str | None:
        """What to call one of those who gave the trials, if the table says who they are."""
        if self.roles.unit is not None:
            return f"“{self.table.column(self.roles.unit).name}”"
        return "row" if self.roles.is_wide and self.roles.paired else None

    def rows(self) -> Rows:
        return _rows(self)

    def labels(self, column: int | None) -> Labels:
        """With each blank cell, or without a column each row, on its own."""
        return _labels(self, column)

    def series(self, group: str | None) -> Series:
        return _series(self, group)

    def tally_ends(self, group: str | None) -> Ints:
        """The steps of the series, from 0, that lie outside a tally. The lines of a tally are kinds of outcome, so
        those of one date make one batch. Single trials after them are steps of their own again."""
        (trials, positions), order = self.series(group), self.roles.order
        keys = np.zeros(len(trials)) if order is None else self.table.sort_keys(order)[positions % len(self.table)]
        keys, lines = np.nan_to_num(keys, nan=np.inf), np.flatnonzero(trials.rows().trials > 1)
        steps = np.arange(1, len(trials))
        # The next line of several trials, from the row before each step on.
        following = np.append(keys[lines], np.nan)[lines.searchsorted(steps - 1)]
        is_inside = (keys[:-1] == keys[1:]) & (following == keys[1:])
        return np.delete(np.arange(len(trials) + 1), steps[is_inside])

    def split(self, by: By, positions: Ints | slice = slice(None)) -> Split:
        rows = self.rows()
        successes, trials = rows[positions].counts()
        if by == "row":
            return Split(successes[trials > 0], trials[trials > 0])
        names, codes = self.labels(self.roles.unit) if by == "unit" else (rows.group_names, rows.group_codes)
        used, firsts, places = np.unique(codes[positions][trials > 0], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        sums = (
            np.bincount(places, each[trials > 0], len(used)).astype(np.int64)[order] for each in (successes, trials)
        )
        return Split(
            next(sums),
            next(sums),
            by == "unit" and len(used) < len(places),
            Labels(names, used[order].astype(np.int64)),
        )


dataset_of = table_cache(maxsize=2)(Dataset)


@table_cache(maxsize=1)
def _rows(dataset: Dataset) -> Rows:
    return dataset.trials.rows()


@table_cache(maxsize=2)
def _labels(dataset: Dataset, column: int | None) -> Labels:
    table = dataset.table
    names, codes = (("",), np.zeros(len(table), np.int32)) if column is None else table.labels(column)
    alone: Ints = np.where(codes == (names.index("") if "" in names else -1), len(names) + np.arange(len(table)), codes)
    return Labels(names, np.concatenate([alone] * len(dataset.roles.arms)))


@table_cache(maxsize=2)
def _series(dataset: Dataset, group: str | None) -> Series:
    table, roles, trials = dataset.table, dataset.roles, dataset.trials
    if group is None and roles.order is None and not (roles.is_wide or trials.tally.filtered):
        return Series(trials, np.arange(len(trials)))
    order = np.arange(len(table)) if roles.order is None else np.argsort(table.sort_keys(roles.order), kind="stable")
    positions, rows = np.add.outer(order, len(table) * np.arange(len(roles.arms))).ravel(), dataset.rows()
    positions = positions[(~rows.filtered if group is None else ~rows.filtered & rows.is_in(group))[positions]]
    return Series(Trials(rows[positions]), positions)
