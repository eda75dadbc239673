"""Questioning the likelihood: one steady rate, a change at some point, or dependence on the last outcome."""

from functools import lru_cache

import numpy as np
from scipy.special import logsumexp

from betadesk.core import Floats, Ints, sequences
from betadesk.findings.figure import Axis, Curve, Figure
from betadesk.findings.finding import Finding, Table
from betadesk.findings.shown_numbers import RateFormat, chance_cell, chance_words, from_log, off_the_edges
from betadesk.questions.common.question import Needs, need_trials
from betadesk.questions.common.summary import basis, honest
from betadesk.questions.sequence.steps import row_axis
from betadesk.questions.testing.hypotheses import need_prior_with_evidence
from betadesk.study.study import Study
from betadesk.study.trials import TrialTable

_NAMES = ("One steady rate", "The rate changed at some point", "Each outcome depends on the last")
_VERDICTS = ("one steady rate", "a change in the rate", "each outcome depending on the last")
_LEAST_TRIALS = 3
_MOST_BARS = 300


@lru_cache(maxsize=2)
def _single_trials(table: TrialTable) -> tuple[Ints, Ints, bool]:
    """The counted rows' numbers and outcomes, and whether they look sorted by outcome."""
    successes, trials = map(np.diff, table.running_totals())
    rows = np.flatnonzero(trials)
    if len(rows) < _LEAST_TRIALS or trials.max() > 1:
        raise Needs(f"This needs at least {_LEAST_TRIALS} single trials, in order. A batch does not record its order.")
    groups = table.rows().group_codes[rows] if table.has_groups else np.zeros(len(rows), np.int32)
    return rows + 1, successes[rows], sequences.looks_sorted(successes[rows], groups)


def find(study: Study) -> Finding:
    need_trials(study)
    rows, outcomes, looks_sorted = _single_trials(study.trials)
    if looks_sorted:
        raise Needs(
            "These rows look sorted by outcome, so their order says nothing about when the trials happened. "
            "This needs the trials in the order in which they came."
        )
    prior, posterior = study.prior.belief(), study.posterior()
    need_prior_with_evidence(prior)
    change, places = sequences.changing_rate(prior, outcomes)
    models = sequences.steady_rate(prior, outcomes), change, sequences.dependent_outcomes(prior, outcomes)
    evidences = np.array([model.log_evidence for model in models])
    weights = np.exp(evidences - logsumexp(evidences))
    averaged = honest(posterior, float(weights @ [model.next_success for model in models]))
    best, place = int(weights.argmax()), int(places.argmax())
    digits = RateFormat.of(posterior)
    table = [
        (name, from_log(model.log_evidence), chance_cell(off_the_edges(weight)), digits.cell(model.next_success))
        for name, model, weight in zip(_NAMES, models, weights, strict=True)
    ]
    return Finding(
        f"Of three explanations, {_VERDICTS[best]} is the most probable "
        f"({chance_words(off_the_edges(weights[best]))}). "
        f"If the rate changed, it most likely did so after row {rows[place]:,}. Averaged over all three, the chance "
        f"that the next trial is “{study.outcomes.success}” is {digits.words(averaged)}.",
        basis(study, "The three are equally likely beforehand"),
        Table(
            ("Explanation", "Evidence", "Probability", "Next trial"),
            (*table, ("Average", "", "", digits.cell(averaged))),
        ),
        _figure(study, rows[:-1], places),
        values=lambda: {"probabilities": weights.tolist(), "next": averaged, "change_after_row": int(rows[place])},
    )


def _figure(study: Study, rows: Ints, chances: Floats) -> Figure:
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
    return Figure(row_axis(study), Axis("Probability", 0, float(chances.max()), "rate", (0, 1.05)), (bars,))
