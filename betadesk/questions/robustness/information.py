"""How far the data moved each belief, and how far they were expected to."""

import math
from functools import lru_cache

import numpy as np

from betadesk.core import Beta, Distribution, Floats, information
from betadesk.findings.cells import Amount
from betadesk.findings.figure import Axis, Figure, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.shown_numbers import counted, fixed, plain
from betadesk.questions.common.basis import basis
from betadesk.questions.common.question import need_one_rate, need_trials
from betadesk.questions.common.summary import summarise
from betadesk.questions.robustness.comparison import candidates
from betadesk.study.analysis import Analysis

_POWERS = np.linspace(-2, 2, 25)
_expected_gain = lru_cache(maxsize=64)(information.expected_gain)


@lru_cache(maxsize=8)
def _symmetric_gains(trials: int) -> tuple[Floats, float]:
    """The expected gain of Beta(a, a) across the plot, and the best a."""
    gains = [information.expected_gain(Beta(10**power, 10**power), trials) for power in _POWERS]
    return np.array(gains), information.best_symmetric_shape(trials)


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
    gains, best = _symmetric_gains(trials)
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
    marks = (
        line("To be expected under each prior", "posterior", _POWERS, gains),
        *([Rule("Expected under your prior", "prior", own[1], upright=False)] if own else []),
        *([Rule("What you learnt", 0, own[0], upright=False)] if own else []),
        Whiskers("The prior that learns most", 1, most, max(math.log10(best), _POWERS[0]), ()),
    )
    x = Axis(
        "From an open mind to a firm belief in 50% (the prior's Alpha and Beta)",
        _POWERS[0],
        _POWERS[-1],
        "log",
        (_POWERS[0], _POWERS[-1]),
    )
    return Finding(
        f"{moved} Of the symmetric priors, the one with shapes of {plain(best, 2)} leaves the most to this many "
        f"trials: {fixed(most, 2)} bits.",
        basis(analysis, "Kullback–Leibler divergence"),
        Table(("Prior", "Moved (bits)", "Expected (bits)"), rows),
        Figure(x, Axis("Information gained (bits)", 0, max(most, *(own or ()), 0), limits=(0, 1e300)), marks),
        headline=_headline(analysis, own[0]) if own else None,
        values=lambda: {"bits": bits, "best_symmetric_shape": best},
    )
