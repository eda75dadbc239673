"""How far the data moved each belief, and how far they were expected to."""

import math
from functools import lru_cache

import numpy as np

from betadesk.core import Beta, Distribution, information
from betadesk.findings.cells import Amount
from betadesk.findings.figure import Figure
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.shown_numbers import counted, fixed, plain
from betadesk.questions.common import densities
from betadesk.questions.common.basis import basis
from betadesk.questions.common.needs import need_one_rate, need_trials
from betadesk.questions.common.summary import summarise
from betadesk.questions.robustness.comparison import candidates
from betadesk.study.analysis import Analysis

_POWERS = np.linspace(-2, 2, 9)
_expected_gain = lru_cache(maxsize=64)(information.expected_gain)
_best_shape = lru_cache(maxsize=8)(information.best_symmetric_shape)


def _symmetric_gains(trials: int) -> Table:
    shapes = (10**_POWERS).tolist()
    rows = tuple((plain(shape, 2), Amount(_expected_gain(Beta(shape, shape), trials), 3)) for shape in shapes)
    return Table(("Alpha and Beta of the prior", "Expected (bits)"), rows)


def _figure(analysis: Analysis) -> Figure:
    beliefs = analysis.belief, analysis.posterior
    before, after = (summarise(analysis, each) for each in beliefs)
    marks = *before.whiskers("prior", 1), *after.whiskers("posterior", 0)
    return densities.forest(analysis.study.outcomes, ["Before (prior)", "After your trials"], marks)


def _bits(prior: Distribution, analysis: Analysis) -> tuple[float, float] | None:
    if not prior.is_proper or analysis.log_evidence(prior) == -math.inf:
        return None
    return information.divergence(prior, analysis.counts), _expected_gain(prior, analysis.counts.trials)


def _headline(analysis: Analysis, moved: float) -> Headline:
    before, after = (summarise(analysis, each).interval_words() for each in (analysis.belief, analysis.posterior))
    said = f"Before your trials, the rate could be anywhere {before}. Now it is {after}."
    return Headline("A lot" if moved >= 1 else "A little", f"was learnt ({fixed(moved, 2)} bits)", said)


def find(analysis: Analysis) -> Finding:
    need_trials(analysis)
    need_one_rate(analysis)
    trials = analysis.counts.trials
    best = _best_shape(trials)
    reference = f"Reference prior, Beta({plain(best, 2)}, {plain(best, 2)})"
    priors = {each.name: each.belief for each in candidates(analysis)} | {reference: Beta(best, best)}
    bits = {name: _bits(belief, analysis) for name, belief in priors.items()}
    own, most = _bits(analysis.belief, analysis), _expected_gain(priors[reference], trials)
    moved = (
        f"The data moved your belief by {fixed(own[0], 2)} bits; your prior expected {fixed(own[1], 2)} from "
        f"{counted(trials, 'trial')}."
        if own
        else "Your prior is improper or contradicted, so how far the data moved it cannot be measured."
    )
    rows = tuple(
        (name, *((Amount(value, 3) for value in pair) if pair else (None, None))) for name, pair in bits.items()
    )
    return Finding(
        f"{moved} Of the symmetric priors, the one with shapes of {plain(best, 2)} leaves the most to this many "
        f"trials: {fixed(most, 2)} bits.",
        basis(analysis, "Kullback–Leibler divergence"),
        Table(("Prior", "Moved (bits)", "Expected (bits)"), rows),
        _figure(analysis) if own else None,
        workings=lambda: _symmetric_gains(trials),
        headline=_headline(analysis, own[0]) if own else None,
        values=lambda: {"bits": bits, "best_symmetric_shape": best},
    )
