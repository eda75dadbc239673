"""Is it steady? Batches get a control chart. Single trials have one rate, or a change, or depend on the last."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from betadesk.core import Counts, Distribution, Floats, Ints, progress, sequences
from betadesk.findings.cells import Chance, Logarithm, Rate
from betadesk.findings.figure import Axis, Curve, Figure
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.shown_numbers import RateFormat, chance_words, fraction, joined, sentences
from betadesk.questions.common.basis import data_words, filter_words, group_name, prior_words
from betadesk.questions.common.batches import Timeline
from betadesk.questions.common.chances import honest, shares
from betadesk.questions.common.evidence import need_prior_with_evidence
from betadesk.questions.common.needs import Needs, need_posterior, need_trials
from betadesk.questions.common.rows import row_axis
from betadesk.questions.sequence import baseline, chart
from betadesk.study.analysis import Analysis
from betadesk.study.dataset import Dataset
from betadesk.study.table.caches import table_cache

_NAMES = ("One steady rate", "The rate changed at some point", "Each outcome depends on the last")
_VERDICTS = ("one steady rate", "a change in the rate", "each outcome depending on the last")
_BRIEFLY = ("that the rate is steady", "that the rate changed", "that each outcome depends on the last")
_LEAST_TRIALS = 3
_SETTLED = 0.75
_MOST_BARS = 300


class _Series(NamedTuple):
    """The single trials of one group or unit, in order: their steps, counted from 1, and their outcomes."""

    name: str
    group: str
    steps: Ints
    outcomes: Ints


class _Explanations(NamedTuple):
    """For each of the three, the log evidence and the chance of a success next. `places` are those of a change."""

    logs: Floats
    nexts: Floats
    places: Floats


@table_cache(maxsize=2)
def _series(dataset: Dataset, group: str | None) -> tuple[list[_Series], bool]:
    """Those that are long enough, the one with the last trial last, and whether they look sorted by outcome."""
    in_order, positions = dataset.series(group)
    rows = in_order.rows()
    successes, trials = rows.counts()
    steps, units = np.flatnonzero(trials), dataset.labels(dataset.roles.unit) if dataset.unit else None
    codes = rows.group_codes + (units.codes[positions] * len(rows.group_names) if units else 0)
    steps = steps[np.argsort(codes[steps], kind="stable")]
    starts = np.flatnonzero(np.diff(codes[steps], prepend=-1))
    spans = [(start, stop) for start, stop in pairwise([*starts.tolist(), len(steps)]) if stop - start >= _LEAST_TRIALS]
    if not spans or 2 * sum(stop - start for start, stop in spans) < len(steps):
        each = f" from each {dataset.unit or 'group'}" if len(starts) > 1 else ""
        raise Needs(f"This needs at least {_LEAST_TRIALS} single trials{each}.")

    def series(own: Ints) -> _Series:
        name = rows.group_names[rows.group_codes[own[0]]]
        return _Series(
            units.name(units.codes[positions[own[0]]]) if units else group_name(name), name, own + 1, successes[own]
        )

    found = sorted((series(steps[start:stop]) for start, stop in spans), key=lambda each: each.steps[-1])
    return found, sequences.looks_sorted(successes[steps], codes[steps])


def _explained(prior: Distribution, outcomes: Ints) -> _Explanations:
    progress.tell(0)
    change, places = sequences.changing_rate(prior, outcomes)
    models = sequences.steady_rate(prior, outcomes), change, sequences.dependent_outcomes(prior, outcomes)
    logs, nexts = np.array([(model.log_evidence, model.next_success) for model in models]).T
    return _Explanations(logs, nexts, places)


def _combined(logs: Floats) -> tuple[Floats, Floats]:
    """The evidences of all groups together, and for each explanation the chance that it holds in each group.

    Each group has a rate of its own. An explanation holds, with even odds, in just one of them or in them all.
    """
    factors = logs - logs[:, :1]
    in_one, in_all = factors - math.log(len(logs)), factors.sum(axis=0)
    either = np.logaddexp(logsumexp(in_one, axis=0), in_all)
    return logs[:, 0].sum() + either - math.log(2), np.exp(np.logaddexp(in_one, in_all) - either)


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    return chart.find(analysis) if baseline.is_charted(analysis) else _of_single_trials(analysis)


def _of_single_trials(analysis: Analysis) -> Finding:
    series, looks_sorted = _series(analysis.study.dataset, analysis.group)
    are_several, names = len(series) > 1, list({each.group for each in series})
    has_groups = analysis.group is None and len(analysis.trials.groups) > 1
    members = dict(zip(names, analysis.groups(names), strict=True)) if has_groups else dict.fromkeys(names, analysis)
    for member in members.values():
        need_prior_with_evidence(member.belief)
        # This refuses a prior that rules out any group's trials.
        need_posterior(member.as_one_rate())
    last = members[series[-1].group]
    found = [_explained(members[own.group].belief, own.outcomes) for own in series]
    posterior = last.as_one_rate().posterior
    evidences, holds = _combined(np.array([each.logs for each in found]))
    weights = shares([1, 1, 1], evidences.tolist())
    nexts = holds[-1] * found[-1].nexts + (1 - holds[-1]) * found[-1].nexts[0]
    averaged, digits = honest(posterior, float(nexts @ weights)), RateFormat.of(posterior)

    steps = np.concatenate([own.steps[:-1] for own in series])
    places = np.concatenate([share * each.places for share, each in zip(holds[:, 1], found, strict=True)])
    step, best = int(steps[places.argmax()]), int(np.argmax(weights))
    row, changed = analysis.table_row(step) + 1, next(own for own in series if step in own.steps)
    order = np.argsort(steps) if are_several else slice(None)
    success, unit = analysis.study.outcomes.success, analysis.study.dataset.unit or "group"
    within = f" within each {unit}, which has a rate of its own" if are_several else ""
    where, whose = (f", in “{changed.name}”", f" in “{series[-1].name}”") if are_several else ("", "")
    opening = "If the rows are in the order in which they happened, then of" if looks_sorted else "Of"
    table = zip(
        _NAMES, map(Logarithm, evidences), map(Chance, weights), (Rate(each, digits) for each in nexts), strict=True
    )
    when = Timeline.of(analysis.study.dataset).when(row - 1)
    place = f"after row {row:,} ({when}){where}" if when else f"after row {row:,}{where}"
    k, cut = changed.outcomes, int(changed.steps.searchsorted(step)) + 1
    before, after = (fraction(Counts(int(each.sum()), len(each))) for each in (k[:cut], k[cut:]))
    verdicts = (
        "One steady rate explains the order of your trials best, though a small change could go unseen.",
        f"It most likely changed {place}: {before} were “{success}” before, and {after} after.",
        "The outcomes come in streaks, or alternate, more than one steady rate explains.",
    )
    caution = ""
    if looks_sorted:
        caution = "That holds only if the rows are in the order in which they happened: they look sorted by outcome."
    headline = Headline(chance_words(weights[best]), f"chance {_BRIEFLY[best]}", sentences(verdicts[best], caution))
    if weights[best] < _SETTLED and not looks_sorted:
        doubt = (
            "The rate may be steady, may have changed, or may come in streaks. The plot shows where a change would be."
        )
        headline = Headline("Too few trials to tell", "", doubt)
    return Finding(
        sentences(
            f"{opening} three explanations{within}, {_VERDICTS[best]} is the most probable "
            f"({chance_words(weights[best])}).",
            f"If the rate changed, it most likely did so {place}.",
            "A table that was sorted by outcome would look the same, and says nothing about time."
            if looks_sorted
            else f"Averaged over all three, the chance that the next trial{whose} is “{success}” is "
            f"{digits.words(averaged)}.",
        ),
        joined(
            data_words(analysis),
            filter_words(analysis.study),
            f"Prior: {prior_words(analysis.study, last.prior)}",
            "Steady, changed and streaky are equally likely beforehand",
        ),
        Table(
            ("Explanation", "Chance of these trials", "Probability", "Next trial"),
            (*table, ("Average", "", "", Rate(averaged, digits))),
        ),
        _figure(analysis, steps[order], places[order]),
        values=lambda: {
            "probabilities": weights,
            "next": averaged,
            "change_after_row": row,
            "log_bf_change": float(evidences[1] - evidences[0]),
            "looks_sorted": looks_sorted,
        },
        headline=headline,
    )


def _figure(analysis: Analysis, rows: Ints, chances: Floats) -> Figure:
    def sample(low: float, high: float) -> tuple[Floats, Floats]:
        """Where rows outnumber the bars, a bar is the highest of its rows, so that no peak is lost."""
        first, last = np.searchsorted(rows, (int(low), int(high) + 2))
        first = min(first, len(rows) - 1)
        last = max(last, first + 1)
        starts = np.unique(np.linspace(first, last - 1, _MOST_BARS).astype(int))
        heights = np.maximum.reduceat(chances[:last], starts)
        edges = np.append(rows[starts], rows[last - 1] + 1) - 0.5
        return np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])

    bars = Curve("Chance that the change came after this row, if there was one", "posterior", sample, ((0, np.inf),))
    return Figure(row_axis(analysis), Axis("Probability", 0, float(chances.max()), "rate", (0, 1.05)), (bars,))
