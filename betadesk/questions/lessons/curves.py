"""Curves at their true height, which the rest of the program scales to an area of 1."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from betadesk.core import Beta, Distribution, Floats
from betadesk.findings.figure import Axis, Curve, Figure, Mark, Style
from betadesk.questions.common import densities
from betadesk.study.analysis import Analysis


def scaled(label: str, style: Style, belief: Distribution, area: float = 1, shade_label: str = "") -> Curve:
    def sample(low: float, high: float) -> tuple[Floats, Floats]:
        rates, heights = curve.sample(low, high)
        return rates, area * heights

    mark = densities.belief_marks(label, style, belief, [(0, 1)] if shade_label else [], shade_label)[0]
    assert isinstance(mark, Curve)
    curve: Curve = mark
    return replace(curve, sample=sample)


def likelihood_area(analysis: Analysis) -> float:
    return math.exp(analysis.log_evidence(Beta(1, 1)))


def likelihood_curve(analysis: Analysis, shade_label: str = "") -> tuple[Curve, float]:
    """With the height of its peak."""
    area = likelihood_area(analysis)
    curve = scaled("Likelihood", "likelihood", analysis.likelihood, area, shade_label)
    return curve, area * densities.peak(analysis.likelihood)


def over_all_rates(analysis: Analysis, label: str, top: float, marks: Sequence[Mark]) -> Figure:
    x = densities.rate_axis_between(analysis.study.outcomes, 0, 1)
    return Figure(x, Axis(label, 0, top, limits=(0, 1e300)), tuple(marks))
