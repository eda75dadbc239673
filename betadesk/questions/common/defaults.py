"""Settings that follow the data until the user has set any of that question's own. They go by the counts alone."""

import math
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from betadesk.core import Counts
from betadesk.findings.inputs import rounded, rounded_rate
from betadesk.study.direction import direction_of
from betadesk.study.holding import held_counts
from betadesk.study.settings.questions import MOST_PREDICTED, QuestionSettings
from betadesk.study.study import Study

_UNTOUCHED = QuestionSettings()
# Beyond this, nobody wonders whether the rate is 50%.
_RARE = 0.05
# So few trials tell apart only rates that are far enough apart to be rounded to 5%.
_FEW = 50
# A plan for more trials than this is slow, and is left until it is asked for.
_MOST_SUGGESTED_FOR = 4000


def is_suggested(study: Study, name: str, counts: Counts) -> bool:
    """`name` is that of the question's settings."""
    if name not in _SUGGESTIONS or name in study.settings.chosen or not (held_counts(study, name) or counts).trials:
        return False
    return bool(study.settings_named(name) == getattr(_UNTOUCHED, name))


def with_defaults(study: Study, name: str, counts: Counts) -> Study:
    if not is_suggested(study, name, counts):
        return study
    counts = held_counts(study, name) or counts
    rate = (counts.successes + 0.5) / (counts.trials + 1)
    error = math.sqrt(rate * (1 - rate) / counts.trials)
    if assay := study.observing.assay:
        q, error = assay.roughly_corrected(rate, error)
        rate, error = -math.expm1(math.log1p(-q) / assay.pool), error / assay.pool
    return study.with_settings(name, **_SUGGESTIONS[name](study, rate, error))


def as_chosen(study: Study, name: str) -> Study:
    if name not in _SUGGESTIONS or name in study.settings.chosen:
        return study
    return replace(study, settings=replace(study.settings, chosen=(*study.settings.chosen, name)))


def _round_above(size: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(size))
    return rounded(next(step * power for step in (1, 2, 5, 10) if step * power >= size), 1)


def _landmark(rate: float) -> float:
    gap = min(rate, 1 - rate)
    return 0.5 if gap >= _RARE else _round_above(gap) if rate < 0.5 else rounded(1 - _round_above(gap), 14)


def _prediction(study: Study, rate: float, _: float) -> dict[str, Any]:
    """Enough trials to expect the rarer outcome at least once."""
    trials = min(max(round(_round_above(1 / min(rate, 1 - rate))), 10), MOST_PREDICTED)
    if size := study.observing.population:
        trials = max(min(trials, size - study.counts.trials), 1)
    return {"trials": trials, "successes": max(round(rate * trials), 1)}


def _hopes_for_less(study: Study, rate: float) -> bool:
    direction = direction_of(study.outcomes)
    return direction == "lower" or (direction == "neither" and rate < _RARE)


def _demonstration(study: Study, rate: float, error: float) -> dict[str, Any]:
    """A target that the trials so far make likely, but have not shown."""
    is_below = _hopes_for_less(study, rate)
    target = min(rate + error, (1 + rate) / 2) if is_below else max(rate - error, rate / 2)
    digits = max(math.ceil(math.log10(min(target, 1 - target) / error)) + 1, 2)
    side, target, rate = "below" if is_below else "above", rounded_rate(target, digits), rounded_rate(rate, digits)
    return {"side": side, "target": target, "true_rate": rate}


def _told_apart(study: Study, rate: float, trials: int) -> tuple[float, float]:
    """A poor rate and a good one, of which one is `rate`, that about so many trials tell apart."""
    # On the arcsine scale, the error of an estimate is the same at every rate.
    angle, gap = math.asin(math.sqrt(rate)), (-1.3 if _hopes_for_less(study, rate) else 1.3) / math.sqrt(trials)
    poor = angle - gap if abs(gap) / 2 < angle - gap < (math.pi - abs(gap)) / 2 else angle
    rates = math.sin(poor) ** 2, math.sin(poor + gap) ** 2
    if trials <= _FEW and all(0.1 <= each <= 0.9 for each in rates):
        return round(20 * rates[0]) / 20, round(20 * rates[1]) / 20
    digits = 2 if trials <= 200 else 3
    return rounded_rate(rates[0], digits), rounded_rate(rates[1], digits)


def _design(study: Study, rate: float, _: float) -> dict[str, Any]:
    return dict(zip(("null", "hoped"), _told_apart(study, rate, _UNTOUCHED.monitoring.maximum), strict=True))


def _monitoring(study: Study, rate: float, _: float) -> dict[str, Any]:
    """A study that has room for the trials so far."""
    maximum = _UNTOUCHED.monitoring.maximum
    if maximum < study.counts.trials <= _MOST_SUGGESTED_FOR:
        maximum = round(_round_above(1.2 * study.counts.trials))
    target, hoped = _told_apart(study, rate, maximum)
    side = "above" if hoped > target else "below"
    return {"side": side, "target": target, "true_rate": hoped, "maximum": maximum, "looks": f"every {maximum // 4}"}


_SUGGESTIONS: dict[str, Callable[[Study, float, float], dict[str, Any]]] = {
    "test": lambda _, rate, __: {"value": _landmark(rate)},
    "tipping": lambda _, rate, __: {
        "threshold": _landmark(rate),
        "side": "above" if rate > _landmark(rate) else "below",
    },
    "predict": _prediction,
    "precision": lambda _, __, error: {"width": min(_round_above(1.4 * error), _UNTOUCHED.precision.width)},
    "demonstration": _demonstration,
    "design": _design,
    "monitoring": _monitoring,
}
