"""Lesson 5: three ways of knowing nothing, on three axes."""

import math
from functools import partial

import numpy as np
from scipy.special import log_expit, logit

from betadesk.core import Beta, Counts, Distribution, Floats
from betadesk.findings.cells import Amount, Chance
from betadesk.findings.figure import Axis, Curve, Figure
from betadesk.findings.finding import Table
from betadesk.findings.inputs import Input, choice
from betadesk.findings.shown_numbers import fraction, listed, percent, plain
from betadesk.questions.common import densities
from betadesk.questions.common.needs import Needs
from betadesk.questions.lessons.lesson import RESTORE, Exercise, Lesson, Scene, Slide, Step, place_of
from betadesk.study.analysis import Analysis
from betadesk.study.lesson_place import Scale
from betadesk.study.priors.basic import Standard

_PRIORS = ("Uniform", Standard("uniform")), ("Jeffreys", Standard("jeffreys")), ("Haldane", Standard("haldane"))
_NOTHING = Scene(("Yes", "No"), (), _PRIORS)
_SCALES: dict[Scale, str] = {"rate": "Rate", "log": "Log of the rate", "log odds": "Log odds"}
_LOG_AXIS = Axis("Rate, in steps of ten times (log scale)", -4, 0, "log", (-4, 0))
_LOG_ODDS_AXIS = Axis("Log odds (−4.6 is 1 to 100, 0 is evens, 4.6 is 100 to 1)", -8, 8, limits=(-8, 8))
# A curve of infinite area has no true height. This one fits among the others.
_IMPROPER_HEIGHT = 0.08
_POINTS = 400
_Beliefs = dict[str, Distribution]


def heights(belief: Distribution, scale: Scale, places: Floats) -> Floats:
    """The density of the rate, of its logarithm to base 10, or of its log odds."""
    rates = places if scale == "rate" else 10**places
    log_odds = places if scale == "log odds" else logit(np.clip(rates, 1e-9, 1 - 1e-9))
    logs = belief.log_odds_density(log_odds) + (0 if belief.is_proper else math.log(_IMPROPER_HEIGHT))
    if scale != "log odds":
        logs = logs - log_expit(-log_odds) + (math.log(math.log(10)) if scale == "log" else -log_expit(log_odds))
    return np.exp(logs)


def _beliefs(analysis: Analysis, is_after: bool) -> _Beliefs:
    priors = {prior.name: prior.belief() for prior in analysis.study.priors}
    if not all(prior.shapes for prior in priors.values()):
        raise Needs("This lesson needs priors that are each one Beta curve.", RESTORE)
    return {name: analysis.posterior_under(prior) for name, prior in priors.items()} if is_after else priors


def _figure(analysis: Analysis, beliefs: _Beliefs, scale: Scale) -> Figure:
    def sample(belief: Distribution, low: float, high: float) -> tuple[Floats, Floats]:
        return (places := np.linspace(low, high, _POINTS)), heights(belief, scale, places)

    rates = densities.rate_axis_between(analysis.study.outcomes, 0, 1)
    x = {"rate": rates, "log": _LOG_AXIS, "log odds": _LOG_ODDS_AXIS}[scale]
    # The ends are left out, where a curve may rise without limit.
    top = max(sample(belief, x.low, x.high)[1][8:-8].max() for belief in beliefs.values())
    marks = tuple(
        Curve(name if belief.is_proper else f"{name} (shape only)", 2 * series, partial(sample, belief))
        for series, (name, belief) in enumerate(beliefs.items())
    )
    return Figure(x, densities.density_axis(top), marks, prefers_legend=True)


def _estimate(belief: Distribution) -> float | None:
    return None if belief.shapes == (0, 0) else belief.mean()


def _table(beliefs: _Beliefs) -> Table:
    rows = tuple(
        (
            name,
            None if (mean := _estimate(belief)) is None else Amount(mean),
            Chance(belief.cdf(0.01)) if belief.is_proper else None,
        )
        for name, belief in beliefs.items()
    )
    return Table(("", "Mean", "Chance of a rate below 1%"), rows)


def _priors_on(scale: Scale, number: str, words: str, text: str, formula: str) -> Step:
    def show(analysis: Analysis) -> Slide:
        priors = _beliefs(analysis, is_after=False)
        return Slide(number, words, text, _figure(analysis, priors, scale), _table(priors), formula)

    return Step(_NOTHING, show)


def _three_say_no(analysis: Analysis) -> Slide:
    posteriors = _beliefs(analysis, is_after=True)
    means = ["none" if (mean := _estimate(each)) is None else percent(mean, 3) for each in posteriors.values()]
    return Slide(
        ", ".join(means[:3]),
        f"after {fraction(analysis.counts)}: {listed(list(posteriors)[:3])}",
        "You ask three people, and all say no. So: with few answers the way of knowing nothing matters. Haldane "
        "repeats the observed rate, and gives no interval until it has heard both answers. BetaDesk starts from "
        "Jeffreys, which lies between the other two, and whose recipe does not depend on the axis.",
        _figure(analysis, posteriors, place_of(analysis).scale or "rate"),
        _table(posteriors),
        "uniform: [[k + 1 // n + 2]]      Jeffreys: [[k + ½ // n + 1]]      Haldane: [[k // n]]",
    )


def _axis_input(analysis: Analysis) -> tuple[Input, ...]:
    return (choice("scale", "Axis", place_of(analysis).scale or "rate", _SCALES),)


def _exercises() -> tuple[Exercise, ...]:
    def means(counts: Counts) -> str:
        return listed([percent(Beta(both, both).update(counts).mean(), 3) for both in (1, 0.5, 0)])

    return (
        Exercise(
            "You go on asking, and in the end 30 of 100 people say yes. What do the uniform, Jeffreys and Haldane "
            "priors estimate? Does the choice still matter?",
            f"{means(Counts(30, 100))}. Hardly: none of these priors is worth more than 2 trials.",
            scene=_NOTHING._replace(batches=(("", 30, 100),)),
        ),
        Exercise(
            "Under the uniform prior, how much more probable is a rate from 10% to 100% than one from 1% to 10%?",
            f"{plain(0.9 / 0.09)} times: 90% against 9%. On a log axis the two stretches are equally wide.",
        ),
        Exercise(
            "Why can no prior be flat on both the rate and the log odds?",
            "Changing the axis stretches some parts more than others. Each part keeps its probability, so where it "
            "is stretched its height has to fall.",
        ),
    )


LESSON = Lesson(
    "5 Knowing nothing",
    "Three ways of knowing nothing",
    "“No idea” can be drawn in several ways, and each assumes a little. With very few trials the choice matters, but "
    "after a few of each outcome they nearly agree. Only the shape of Haldane's curve counts, not its height.",
    (
        _priors_on(
            "rate",
            "Uniform",
            "is one way to know nothing",
            "There are three usual ways to say “no idea”. The uniform prior finds every rate equally plausible, while "
            "Jeffreys' and Haldane's lean towards 0% and 100%. The next steps show why none is simply right.",
            "uniform = Beta(1, 1)      Jeffreys = Beta(½, ½)      Haldane = Beta(0, 0)",
        ),
        _priors_on(
            "log",
            "Not flat",
            "if you ask how rare it is (log axis)",
            "These are the same priors, but each step along the axis now makes the rate ten times as large. Is it "
            "about 1 in 1,000, 1 in 100 or 1 in 10? The uniform prior turns out to have a strong opinion: it is 90% "
            "sure of a rate above 10%. Where the axis is stretched, the same belief is spread thinner.",
            "height on a log axis ∝ height on the rate × x",
        ),
        _priors_on(
            "log odds",
            "Haldane",
            "is flat if you think in odds (log odds)",
            "Odds are yes to no. On this axis, 1 to 100, 1 to 10, evens, 10 to 1 and 100 to 1 are equal steps apart. "
            "Now Haldane's prior looks like “no idea”, and the uniform one favours 50%. So which looks neutral "
            "depends on how you ask. Jeffreys' lies between them.",
            "log odds = ln [[x // 1 − x]]      height = height on the rate × x (1 − x)",
        ),
        Step(_NOTHING._replace(batches=(("", 0, 3),)), _three_say_no, _axis_input),
    ),
    _exercises,
)
