"""How a belief about a rate is drawn."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from msgspec.structs import replace

from betadesk.core import ABOVE_ZERO, BELOW_ONE, Counts, Distribution, Floats, Interval
from betadesk.findings.figure import Axis, Curve, Figure, Mark, Rule, Stems, Style, Whiskers, names_axis
from betadesk.findings.shown_numbers import RateFormat, chance_words, height, percent
from betadesk.questions.common.assays import APPARENT, apparent_belief, main_modes, stray_poles
from betadesk.questions.common.chances import honest_chance
from betadesk.questions.common.summary import Summary
from betadesk.study.analysis import Analysis
from betadesk.study.outcomes import Outcomes

PRIOR, LIKELIHOOD, POSTERIOR = "Before (prior)", "The data alone (likelihood)", "After the data (posterior)"

_ACROSS_THE_VIEW = np.linspace(0, 1, 49)
_AROUND_THE_MEAN = np.sinh(np.linspace(-1.7, 1.7, 85)) * 2.4
_NEXT_TO_AN_EDGE = np.array([-1e-9, 1e-9, 1e-5, 2e-4, 1e-3, 2.5e-3, 5e-3, 9e-3, 0.014, 0.03])
_INVISIBLE = 5e-4
_ZOOM_BELOW_WIDTH = 0.15
# The long tail of a density without a closed form makes it look wider than its bulk is.
_ZOOM_NUMERICAL_BELOW_WIDTH = 0.6
# An infinite peak is cut off at this many times the height at the mean.
_POLE_HEIGHT = 3.5


def density(belief: Distribution, rates: Floats) -> Floats:
    return np.exp(np.minimum(belief.log_pdf(np.minimum(np.maximum(rates, ABOVE_ZERO), BELOW_ONE)), 600))


def density_at(belief: Distribution, rate: float) -> float:
    return float(density(belief, np.array([rate]))[0])


@lru_cache(maxsize=64)
def _bulk(component: Distribution) -> tuple[float, float, Interval]:
    """Its centre, its spread, and the range worth showing. Only a Beta's mean and SD can be trusted to say."""
    if component.shapes:
        mean, sd = component.mean(), component.sd()
        return mean, sd, (max(mean - 4.5 * sd, 0), min(mean + 4.5 * sd, 1))
    median, (low, high) = component.median(), component.central_interval(0.95)
    return median, (high - low) / 5, (max(2 * low - median, 0), min(1.6 * high - 0.6 * median, 1))


def belief_marks(
    label: str,
    style: Style,
    belief: Distribution,
    shaded: Sequence[Interval] = (),
    shade_label: str = "",
    flags: tuple[tuple[float, str], ...] = (),
) -> list[Mark]:
    """A curve for the density, and stems for any single values."""
    parts = belief.continuous_components()
    sample = partial(_sample, belief, tuple(shaded))
    marks: list[Mark] = (
        [Curve(label, style, sample, tuple(shaded), shade_label, () if belief.atoms() else flags)] if parts else []
    )
    if chances := belief.atoms():
        marks.append(
            Stems(f"{label}: exact values" if parts else label, style, tuple(chances), tuple(chances.values()))
        )
    return marks


@lru_cache(maxsize=32)
def _sample(belief: Distribution, shaded: tuple[Interval, ...], low: float, high: float) -> tuple[Floats, Floats]:
    width = high - low
    places = [low + width * _ACROSS_THE_VIEW, np.ravel(shaded)]
    for _, component in belief.continuous_components():
        (centre, spread, _), ((start, end),), near_edges = (
            _bulk(component),
            component.support(),
            width * _NEXT_TO_AN_EDGE,
        )
        places += (centre + spread * _AROUND_THE_MEAN, start + near_edges, end - near_edges)
    rates = np.sort(np.concatenate(places))
    rates = rates[(rates >= low) & (rates <= high)]
    heights = density(belief, rates)
    if not belief.shapes and len(belief.flattened()) == 1 and belief.has_pole:
        # A pole that holds little probability would stand there as the highest peak, so the curve is held level.
        for edge, turn in stray_poles(belief):
            heights[rates > turn if edge else rates < turn] = density_at(belief, turn)
    # Tails that lie flat on the axis would only clutter it, and take as long to draw as the rest.
    seen = np.flatnonzero(heights >= _INVISIBLE * min(heights.max(), peak(belief)))
    kept = slice(max(seen[0] - 1, 0), seen[-1] + 2)
    return rates[kept], heights[kept]


@lru_cache(maxsize=32)
def peak(belief: Distribution) -> float:
    """How high the y axis has to reach to show this density."""
    heights = [0.0]
    for weight, component in belief.continuous_components():
        centre = _bulk(component)[0]
        if not component.has_pole:
            heights += (density_at(belief, mode) for mode in component.modes() or (centre,))
        elif not component.shapes and (inner := [mode for mode in main_modes(component) if 0 < mode < 1]):
            heights += (density_at(belief, rate) for rate in (centre, *inner))
        else:
            heights.append(_POLE_HEIGHT * weight * density_at(component, centre))
    return max(heights)


def rate_axis(outcomes: Outcomes, *beliefs: Distribution) -> Axis:
    """All of 0 to 1, unless the beliefs would then be a mere spike."""
    reaches = [_bulk(each)[2] for belief in beliefs for weight, each in belief.continuous_components() if weight > 1e-3]
    reaches += ((value, value) for belief in beliefs for value, weight in belief.atoms().items() if weight > 1e-3)
    low, high = min((low for low, _ in reaches), default=0), max((high for _, high in reaches), default=1)
    parts = [each for belief in beliefs for _, each in belief.continuous_components()]
    widest = _ZOOM_BELOW_WIDTH if all(each.shapes for each in parts) else _ZOOM_NUMERICAL_BELOW_WIDTH
    if not 0 < high - low < widest:
        low, high = 0, 1
    return rate_axis_between(outcomes, low, high)


def rate_axis_between(outcomes: Outcomes, low: float, high: float) -> Axis:
    return Axis(f"Rate of “{outcomes.success}”", low, high, "rate", (0, 1))


def intervals_axis(outcomes: Outcomes, estimates: Floats, lows: Floats, highs: Floats) -> Axis:
    """The open end of a bound may run out of view, or it would flatten all else."""
    starts = np.where(lows > 0, lows, np.maximum(estimates - 3 * np.abs(highs - estimates), 0))
    ends = np.where(highs < 1, highs, np.minimum(estimates + 3 * np.abs(estimates - lows), 1))
    shown = np.concatenate((estimates, starts, ends))
    return rate_axis_between(outcomes, float(shown.min()), float(shown.max()))


def whiskers_axis(outcomes: Outcomes, marks: Sequence[Mark]) -> Axis:
    whiskers = [mark for mark in marks if isinstance(mark, Whiskers)]
    rows = [(each.estimate, *piece) for each in whiskers for piece in each.pieces or [(each.estimate,) * 2]]
    return intervals_axis(outcomes, *np.array(rows or [(0.5, 0, 1)]).T)


def forest(outcomes: Outcomes, names: Sequence[str], marks: Sequence[Mark]) -> Figure:
    """The names from the top down."""
    rules = [mark.at for mark in marks if isinstance(mark, Rule)]
    return Figure(whiskers_axis(outcomes, marks).taking_in(*rules), names_axis(list(names[::-1])), tuple(marks))


def shared_top(beliefs: Sequence[Distribution]) -> float:
    """Room for every density, but not so much that it flattens the last, which is the one that matters."""
    highest = max(map(peak, beliefs), default=0)
    matters = beliefs and sum(beliefs[-1].atoms().values()) < 0.5
    return min(highest, 2.5 * peak(beliefs[-1])) if matters else highest


def density_axis(top: float) -> Axis:
    if top > 0:
        return Axis("More plausible →", 0, top, "bare", limits=(0, 1e300))
    return Axis("Probability", 0, 1, "bare", limits=(0, 1e300))


def observed_rule(counts: Counts, upright: bool = True) -> Rule:
    return Rule("Observed", "guide", counts.successes / counts.trials, upright)


def bayes_figure(analysis: Analysis, posterior: Summary) -> Figure:
    """The prior, the likelihood and the posterior."""
    study, prior, has_trials = analysis.study, analysis.belief, bool(analysis.counts.trials)
    shade = posterior.pieces, f"{percent(study.interval.level)} sure to be in here", posterior.flags()
    beliefs = {"Prior": prior}
    marks: list[Mark] = []
    if prior.is_proper:
        name = "Before: no idea (prior)" if analysis.prior.is_vague else PRIOR
        marks += belief_marks(name, "prior", prior) if has_trials else belief_marks(PRIOR, "prior", prior, *shade)
    if has_trials and analysis.assay:
        true = belief_marks("True rate (posterior)", "posterior", posterior.belief, *shade)
        # A vague prior would be a third curve that says nothing, with a pole that looks like a result.
        return _beside_the_apparent_rate(analysis, posterior, true if analysis.prior.is_vague else marks + true)
    if has_trials:
        beliefs |= {"Likelihood": analysis.likelihood, "Posterior": posterior.belief}
        counts = analysis.counts
        # Otherwise it would only double the posterior's line.
        is_apart = not analysis.prior.is_vague or min(counts.successes, counts.failures) < 10
        if is_apart and prior.plain_shapes != (1, 1):
            marks += belief_marks(LIKELIHOOD, "likelihood", analysis.likelihood)
        if posterior.belief.is_proper:
            marks += belief_marks(POSTERIOR, "posterior", posterior.belief, *shade)
    drawn = {name: belief for name, belief in beliefs.items() if belief.is_proper}
    # Dragging changes the active prior, so a group's own prior has no handle.
    draggable = analysis.prior is study.prior and prior.is_proper and prior.shapes and not study.prior.parts[0].bounds
    x = rate_axis(study.outcomes, *list(drawn.values())[-1:])
    return Figure(
        replace(x, label=f"Average {study.outcomes.rate}") if analysis.varies else x,
        density_axis(shared_top(list(drawn.values()))),
        tuple(marks),
        handle=(prior.mean(), density_at(prior, prior.mean())) if draggable else None,
        readout=lambda rate: readout(rate, drawn, posterior.format),
    )


def _beside_the_apparent_rate(analysis: Analysis, posterior: Summary, marks: list[Mark]) -> Figure:
    """For an imperfect test, the apparent rate stands in the likelihood's place."""
    study, apparent, true = analysis.study, apparent_belief(analysis), posterior.belief
    beside = belief_marks("Pools that tested positive" if study.observing.pool > 1 else APPARENT, 2, apparent)
    x, drawn = rate_axis(study.outcomes, true), {"Apparent rate": apparent, "True rate": true}
    return Figure(
        x.taking_in(*apparent.central_interval(0.999)),
        density_axis(shared_top([apparent, true])),
        (*marks, *beside),
        readout=lambda rate: readout(rate, drawn, posterior.format),
    )


def readout(rate: float, beliefs: dict[str, Distribution], digits: RateFormat) -> str:
    """Each curve's height at a rate, and how much of the last one lies on either side."""
    lines = [f"At {digits.words(rate)}"]
    for name, belief in beliefs.items():
        if belief.continuous_components():
            lines.append(f"{name} height: {height(density_at(belief, rate))}")
    for name, belief in list(beliefs.items())[-1:]:
        below = honest_chance(belief, belief.mass_below(rate), -1, rate)
        above = honest_chance(belief, belief.sf(rate), rate, 2)
        lines.append(f"{name}: {chance_words(below)} below, {chance_words(above)} above")
    return "\n".join(lines)
