"""How far the data moved each belief, and how far they were expected to."""

import math
from functools import lru_cache

import numpy as np

from betadesk.core import Beta, Distribution, Floats, information
from betadesk.findings.figure import Axis, Figure, Rule, Whiskers, line
from betadesk.findings.finding import Finding, Table
from betadesk.findings.shown_numbers import counted, plain
from betadesk.questions.common.question import need_trials
from betadesk.questions.common.summary import NO_NUMBER, basis
from betadesk.questions.robustness.comparison import candidates
from betadesk.study.study import Study

_POWERS = np.linspace(-2, 2, 25)
_expected_gain = lru_cache(maxsize=64)(information.expected_gain)


@lru_cache(maxsize=8)
def _symmetric_gains(trials: int) -> tuple[Floats, float]:
    """The expected gain of Beta(a, a) across the plot, and the best a."""
    gains = [information.expected_gain(Beta(10**power, 10**power), trials) for power in _POWERS]
    return np.array(gains), information.best_symmetric_shape(trials)


def _bits(prior: Distribution, study: Study) -> tuple[float, float] | None:
    if not prior.is_proper or prior.log_evidence(study.counts) == -math.inf:
        return None
    return information.divergence(prior, study.counts), _expected_gain(prior, study.counts.trials)


def find(study: Study) -> Finding:
    need_trials(study)
    trials = study.counts.trials
    gains, best = _symmetric_gains(trials)
    reference = f"Reference prior, Beta({plain(best, 2)}, {plain(best, 2)})"
    priors = {each.name: each.belief for each in candidates(study)} | {reference: Beta(best, best)}
    bits = {name: _bits(belief, study) for name, belief in priors.items()}
    own, most = list(bits.values())[study.active], _expected_gain(priors[reference], trials)
    moved = (
        f"The data moved your belief by {own[0]:,.2f} bits; your prior expected {own[1]:.2f} from "
        f"{counted(trials, 'trial')}."
        if own
        else "Your prior is improper or contradicted, so how far the data moved it cannot be measured."
    )
    rows = tuple(
        (name, *((f"{value:,.3f}" for value in pair) if pair else (NO_NUMBER, NO_NUMBER)))
        for name, pair in bits.items()
    )
    marks = (
        line("Expected under Beta(a, a)", "posterior", _POWERS, gains),
        *([Rule("Expected under your prior", "prior", own[1], upright=False)] if own else []),
        Whiskers("Reference prior", 1, most, max(math.log10(best), _POWERS[0]), ()),
    )
    x = Axis("Shape a of a symmetric prior", _POWERS[0], _POWERS[-1], "log", (_POWERS[0], _POWERS[-1]))
    return Finding(
        f"{moved} Of the symmetric priors, the one with shapes of {plain(best, 2)} leaves the most to this many "
        f"trials: {most:.2f} bits.",
        basis(study, "Kullback–Leibler divergence"),
        Table(("Prior", "Moved (bits)", "Expected (bits)"), rows),
        Figure(x, Axis("Information gained (bits)", 0, max(most, own[1] if own else 0), limits=(0, 1e300)), marks),
        values=lambda: {"bits": bits, "best_symmetric_shape": best},
    )
