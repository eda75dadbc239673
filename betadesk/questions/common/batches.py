"""The batches of each group in order, and how to name one."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from betadesk.core import Counts, Floats, Ints, progress
from betadesk.core.quality.stability import SHORTEST_STRETCH, Diagnosis, diagnose
from betadesk.findings.dates import date_words
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import RateFormat
from betadesk.questions.common.basis import group_name
from betadesk.questions.common.needs import CHOOSE_COLUMNS, Needs
from betadesk.questions.common.question import TURN_TO
from betadesk.study.analysis import Analysis
from betadesk.study.dataset import Dataset
from betadesk.study.study import Study
from betadesk.study.table.caches import table_cache
from betadesk.study.table.table import Column

MOST_GROUPS = 200
# A longer name of a group explains itself.
_LONGEST_CODE = 3
_NUMBERING = r"(id|no|nr|num|number|code|name|ref)"
_NAMES_A_BATCH = re.compile(
    rf"(\w+ )?(lot|batch|charge|lote|serial|sample|subgroup|run|order|job|shipment|delivery) ?{_NUMBERING}?|(\w+ )?id"
)


class Timeline(NamedTuple):
    """The columns that say when a row happened, and which lot it is."""

    dataset: Dataset
    order: Column | None
    name: Column | None

    @classmethod
    def of(cls, dataset: Dataset) -> "Timeline":
        table, roles = dataset.table, dataset.roles
        named = (
            each
            for each in table.columns
            if each.id not in roles.columns
            and each.kind != "date"
            and _NAMES_A_BATCH.fullmatch(" ".join(re.findall(r"[^\W_]+", each.name.casefold())))
        )
        # "Lot" says more than "Operator ID".
        name = min(named, key=lambda each: not re.search("lot|batch", each.name.casefold()), default=None)
        unit = None if roles.unit is None else table.column(roles.unit)
        return cls(dataset, None if roles.order is None else table.column(roles.order), name or unit)

    @property
    def is_dated(self) -> bool:
        return bool(self.order and self.order.kind == "date")

    def when(self, row: int) -> str:
        """ "3 May 2026" or "Week 19", or nothing."""
        if not self.order or not (text := self.dataset.table.text(row, self.order.id)):
            return ""
        if not self.is_dated:
            return _labelled(self.order, text)
        piece, at = self.dataset.table.place(row)
        cells = piece.column(self.order.id)
        return text if np.isnan(seconds := cells.dictionary.seconds()[cells.codes[at]]) else date_words(seconds)

    def name_of(self, row: int) -> str:
        """ "Lot A-17", or else "row 52"."""
        text = self.dataset.table.text(row, self.name.id) if self.name else ""
        return _labelled(self.name, text) if self.name and text else f"row {row + 1:,}"

    def when_or_name(self, row: int) -> str:
        return self.when(row) or self.name_of(row)

    def label(self, row: int) -> str:
        """ "Lot A-17 (3 May 2026)", or without a name "3 May 2026 (row 52)", with as much of that as the table has."""
        name, when = self.name_of(row), self.when(row)
        if not when or when == name:
            return name
        is_named = self.name and self.dataset.table.text(row, self.name.id)
        return f"{name} ({when})" if is_named else f"{when} ({name})"


def group_noun(study: Study) -> str:
    """The column's name, if that says more than "group"."""
    name = "" if study.roles.group is None or study.roles.is_wide else study.table.column(study.roles.group).name
    return "group" if name.casefold() in ("", "group") else f"“{name}”"


def group_label(study: Study, group: str | None) -> str:
    """Like “Line” B, or “B” where the column's name would add nothing."""
    noun = group_noun(study)
    if noun == "group" or not group or len(group) > _LONGEST_CODE or noun.strip("“”").casefold() in group.casefold():
        return f"“{group_name(group)}”"
    return f"{noun} {group}"


def _labelled(column: Column, text: str) -> str:
    return text if text.casefold().startswith(column.name.casefold()) else f"{column.name} {text}"


@dataclass(frozen=True, eq=False)
class Batches:
    """`rows` are those of the table, from 0. `x` is a date, a number from the order's column, or else a count."""

    group: str | None
    successes: Ints
    trials: Ints
    rows: Ints
    x: Floats
    diagnosis: Diagnosis

    def counts(self, which: int | slice) -> Counts:
        return Counts(int(self.successes[which].sum()), int(self.trials[which].sum()))


class Batched(NamedTuple):
    """`too_short` counts the groups without a chart, and `undated` the batches put last for want of a date."""

    groups: list[Batches]
    too_short: int
    undated: int


def rate_format(analysis: Analysis, groups: list[Batches]) -> RateFormat:
    """With the digits that a single batch can bear."""
    rate = (analysis.counts.successes + 0.5) / (analysis.counts.trials + 1)
    return RateFormat.around(rate, math.sqrt(rate * (1 - rate) / np.mean(groups[0].trials)) / 2)


def are_single(analysis: Analysis) -> bool:
    return analysis.counts.trials == analysis.trials.tally.counted


def can_be_gathered(study: Study) -> bool:
    return study.roles.order is not None or study.roles.unit is not None


def batches_of(analysis: Analysis) -> Batched:
    """A row is a batch, unless it is a single trial or a line of a tally. Those of one date and lot then make one."""
    study = analysis.study
    gathers = are_single(analysis) or study.sampling.is_tally(study.roles)
    if gathers and not can_be_gathered(study):
        raise Needs("These rows are totals, which say nothing of time. Choose a column of dates.", CHOOSE_COLUMNS)
    return _batches(study.dataset, analysis.group, gathers)


@table_cache(maxsize=2)
def _batches(dataset: Dataset, group: str | None, gathers: bool) -> Batched:
    in_order, positions = dataset.series(group)
    rows, table, timeline = in_order.rows(), dataset.table, Timeline.of(dataset)
    (successes, trials), table_rows = rows.counts(), positions % len(table)
    keys = table.sort_keys(timeline.order.id)[table_rows] if timeline.order else np.zeros(len(rows))
    lots = (
        dataset.labels(dataset.roles.unit).codes[positions] if dataset.roles.unit is not None else np.zeros(len(rows))
    )
    has_values = bool(timeline.order and timeline.order.kind != "text" and not np.isnan(keys).all())
    is_undated = np.isnan(keys)
    keys[is_undated] = keys[~is_undated].max() if not is_undated.all() else 0

    def gathered(own: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        steps = np.flatnonzero(trials[own])
        own = own[steps]
        k, n = successes[own], trials[own]
        if gathers and len(own):
            _, firsts, places = np.unique(keys[own] + 1j * lots[own], return_index=True, return_inverse=True)
            order = np.argsort(firsts)
            k, n = (np.bincount(places, each).astype(np.int64)[order] for each in (k, n))
            own, steps = own[firsts[order]], np.arange(len(order))
        return k, n, own, keys[own] if has_values else (steps + 1).astype(float)

    by_group = np.argsort(rows.group_codes, kind="stable")
    split = np.split(by_group, np.flatnonzero(np.diff(rows.group_codes[by_group])) + 1)
    split = sorted((own for own in split if trials[own].any()), key=lambda own: table_rows[own].min())
    parts = {rows.group_names[rows.group_codes[own[0]]] if len(split) > 1 else group: gathered(own) for own in split}
    if timeline.order and all(len(part[0]) < SHORTEST_STRETCH for part in parts.values()):
        # Groups of a row or two, at different times, are the batches themselves.
        parts = {group: gathered(np.arange(len(rows)))} if len(np.unique(keys)) >= len(parts) else parts
    long = [(name, *part) for name, part in parts.items() if len(part[0]) >= SHORTEST_STRETCH]
    if not long:
        if len(parts) > 1:
            raise Needs(
                f"This needs at least {SHORTEST_STRETCH} batches from one group, in the order in which they came.",
                Action(TURN_TO, "Show which groups stand out", "groups/funnel"),
            )
        raise Needs(f"This needs at least {SHORTEST_STRETCH} batches, in order. Enter each as a row, like “4 of 200”.")
    if len(long) > MOST_GROUPS:
        raise Needs(f"Up to {MOST_GROUPS} groups can be charted together. Choose one.")
    groups = []
    for index, (name, k, n, own, x) in enumerate(long):
        with progress.stage(index / len(long), (index + 1) / len(long)):
            groups.append(Batches(name, k, n, table_rows[own], x, diagnose(k, n)))
    return Batched(groups, len(parts) - len(long), sum(int(is_undated[part[3]].sum()) for part in long))
