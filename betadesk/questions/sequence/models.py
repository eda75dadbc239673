"""Questioning the likelihood: one steady rate, a change at some point, or dependence on the last outcome."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from betadesk.core import Distribution, Floats, Ints, progress, sequences
from betadesk.findings.cells import Chance, Logarithm, Rate
from betadesk.findings.figure import Axis, Curve, Figure
from betadesk.findings.finding import Finding, Table
from betadesk.findings.shown_numbers import RateFormat, chance_words, counted, fraction, sentences
from betadesk.questions.common.basis import asides, group_name, joined, prior_words, scope
from betadesk.questions.common.chances import honest, shares
from betadesk.questions.common.evidence import need_prior_with_evidence
from betadesk.questions.common.question import Needs, need_trials
from betadesk.questions.common.rows import row_axis
from betadesk.study.analysis import Analysis
from betadesk.study.trials import TrialTable

_NAMES = ("One steady rate", "The rate changed at some point", "Each outcome depends on the last")
_VERDICTS = ("one steady rate", "a change in the rate", "each outcome depending on the last")
_LEAST_TRIALS = 3
_MOST_BARS = 300


class _Series(NamedTuple):
    """The single trials of one group, in order: their rows, counted from 1, and their outcomes."""

    rows: Ints
    outcomes: Ints


class _Explanations(NamedTuple):
    """For each of the three, the log evidence and the chance of a success next. `places` are those of a change."""

    logs: Floats
    nexts: Floats
    places: Floats


@lru_cache(maxsize=2)
def _series(table: TrialTable) -> tuple[dict[str, _Series], bool]:
    """Those that are long enough, the one with the last row last, and whether they look sorted by outcome."""
    successes, trials = table.counted_rows()
    if trials.max() > 1:
        raise Needs("This needs single trials, in order. A batch does not record its order.")
    rows = np.flatnonzero(trials)
    names: tuple[str, ...] = ("",)
    codes = np.zeros(len(rows), np.int32)
    if table.has_groups:
        whole = table.rows()
        rows = rows[np.argsort(whole.group_codes[rows], kind="stable")]
        codes, names = whole.group_codes[rows], whole.group_names
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    pieces = sorted(zip(codes[starts].tolist(), np.split(rows, starts[1:]), strict=True), key=lambda each: each[1][-1])
    series = {names[code]: _Series(own + 1, successes[own]) for code, own in pieces if len(own) >= _LEAST_TRIALS}
    if not series:
        raise Needs(f"This needs at least {_LEAST_TRIALS} single trials{' in a group' if table.has_groups else ''}.")
    return series, sequences.looks_sorted(successes[rows], codes)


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
    series, looks_sorted = _series(analysis.trials)
    are_groups = analysis.group is None and len(analysis.trials.groups) > 1
    members = analysis.groups(list(series)) if are_groups else [analysis]
    for member in members:
        need_prior_with_evidence(member.belief)
    # This also refuses a prior that rules out any group's trials.
    posterior = [member.posterior for member in members][-1]
    found = [_explained(member.belief, own.outcomes) for member, own in zip(members, series.values(), strict=True)]
    evidences, holds = _combined(np.array([each.logs for each in found]))
    weights = shares([1, 1, 1], evidences.tolist())
    nexts = holds[-1] * found[-1].nexts + (1 - holds[-1]) * found[-1].nexts[0]
    averaged, digits = honest(posterior, float(nexts @ weights)), RateFormat.of(posterior)

    rows = np.concatenate([own.rows[:-1] for own in series.values()])
    places = np.concatenate([share * each.places for share, each in zip(holds[:, 1], found, strict=True)])
    row, best = int(rows[places.argmax()]), int(np.argmax(weights))
    order = np.argsort(rows) if are_groups else slice(None)
    success = analysis.study.outcomes.success
    within = f" within the {counted(len(series), 'group')}, each with its own rate" if are_groups else ""
    where = f", in “{group_name(analysis.trials.row(row - 1).group)}”" if are_groups else ""
    whose = f" in “{group_name(list(series)[-1])}”" if are_groups else ""
    opening = "If the rows are in the order in which they happened, then of" if looks_sorted else "Of"
    table = zip(
        _NAMES, map(Logarithm, evidences), map(Chance, weights), (Rate(each, digits) for each in nexts), strict=True
    )
    return Finding(
        sentences(
            f"{opening} three explanations{within}, {_VERDICTS[best]} is the most probable "
            f"({chance_words(weights[best])}).",
            f"If the rate changed, it most likely did so after row {row:,}{where}.",
            "A table that was sorted by outcome would look the same, and says nothing about time."
            if looks_sorted
            else f"Averaged over all three, the chance that the next trial{whose} is “{success}” is "
            f"{digits.words(averaged)}.",
        ),
        joined(
            f"Data: {fraction(analysis.counts)}{'' if are_groups else scope(analysis)}{asides(analysis.trials)}",
            f"Prior: {prior_words(analysis.study, members[-1].prior)}",
            "The three are equally likely beforehand",
        ),
        Table(
            ("Explanation", "Evidence", "Probability", "Next trial"),
            (*table, ("Average", "", "", Rate(averaged, digits))),
        ),
        _figure(analysis.trials, rows[order], places[order]),
        values=lambda: {
            "probabilities": weights,
            "next": averaged,
            "change_after_row": row,
            "looks_sorted": looks_sorted,
        },
    )


def _figure(table: TrialTable, rows: Ints, chances: Floats) -> Figure:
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
    return Figure(row_axis(table), Axis("Probability", 0, float(chances.max()), "rate", (0, 1.05)), (bars,))
