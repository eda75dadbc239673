"""Figures in which a prior keeps its mean while its worth varies."""

import math

from betadesk.core import Distribution, Floats
from betadesk.findings.figure import Axis, Mark, Rule
from betadesk.questions.common.needs import Needs


def steady_mean(prior: Distribution) -> float:
    """Haldane, being symmetric, takes ½."""
    mean = prior.mean() if prior.is_proper else 0.5
    if not 0 < mean < 1:
        raise Needs("This needs a prior whose mean is above 0% and below 100%.")
    return mean


def worth_axis(powers: Floats, label: str = "How firm the starting belief (prior) is, in trials' worth") -> Axis:
    return Axis(label, powers[0], powers[-1], "log", (powers[0], powers[-1]))


def worth_rule(label: str, prior: Distribution, powers: Floats) -> list[Mark]:
    worth = prior.effective_sample_size
    return [Rule(label, "prior", math.log10(worth))] if 10 ** powers[0] <= worth <= 10 ** powers[-1] else []
