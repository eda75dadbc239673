"""Lesson 6: credible against confidence intervals, and random draws against the exact posterior.

The simulations are seeded, so the same study shows the same figure.
"""

import math
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from betadesk.core import Beta, Counts, Floats, Ints, Point
from betadesk.core.classical import clopper_pearson
from betadesk.findings.cells import Amount, Chance, Count
from betadesk.findings.figure import Axis, Bars, Dots, Figure, Mark, Rule, Whiskers
from betadesk.findings.finding import Table
from betadesk.findings.inputs import COUNT, Action, Input, Number
from betadesk.findings.shown_numbers import RateFormat, chance_words, counted, fraction, percent, plain
from betadesk.questions.common import densities
from betadesk.questions.lessons import curves
from betadesk.questions.lessons.lesson import (
    COIN,
    Exercise,
    Lesson,
    Scene,
    Slide,
    Step,
    need_few_trials,
    need_shapes,
    place_of,
    rate_input,
)
from betadesk.study.analysis import Analysis
from betadesk.study.lesson_place import MOST_DRAWS

_FLIPS = Scene(COIN, (("", 7, 20),))
_LEVEL, _TRUE_RATE, _REPEATS, _BINS = 0.95, 0.4, 40, 40
_DRAWS = replace(COUNT, stops=(*(unit * 10**power for power in range(1, 5) for unit in (1, 2, 5)), MOST_DRAWS))


@lru_cache(maxsize=4)
def _confidence_intervals(trials: int) -> Floats:
    """One for each possible count."""
    return np.array([clopper_pearson(Counts(count, trials), (1 - _LEVEL) / 2) for count in range(trials + 1)])


def _holds(intervals: Floats, rates: Floats | float) -> np.ndarray:
    return np.asarray((intervals[:, 0] <= rates) & (rates <= intervals[:, 1]))


def _two_intervals(analysis: Analysis) -> Slide:
    need_few_trials(analysis)
    need_shapes(analysis.belief)
    posterior, counts = analysis.posterior, analysis.counts
    credible, confidence = posterior.central_interval(_LEVEL), clopper_pearson(counts, (1 - _LEVEL) / 2)
    top, words = densities.peak(posterior), RateFormat.of(posterior).words
    marks = (
        *densities.belief_marks("Posterior", "posterior", posterior, [credible], "95% credible interval"),
        Whiskers("95% confidence interval", 1, 1.08 * top, counts.successes / counts.trials, (confidence,)),
    )
    kinds = {"Credible": credible, "Confidence (Clopper–Pearson)": confidence}
    rows = tuple((name, Amount(low), Amount(high)) for name, (low, high) in kinds.items())
    return Slide(
        " to ".join(map(words, credible)),
        "is the 95% credible interval",
        f"Given the prior and {fraction(counts)}, the rate lies in there with a probability of 95%. The classical "
        f"confidence interval, {' to '.join(map(words, confidence))}, uses no prior. The two nearly agree, but "
        "mean different things, as the next steps show.",
        Figure(densities.rate_axis_between(analysis.study.outcomes, 0, 1), densities.density_axis(1.08 * top), marks),
        Table(("Interval", "From", "To"), rows),
    )


def _repeats(analysis: Analysis, counts: Ints, intervals: Floats, holds: np.ndarray, truth: Mark) -> Figure:
    marks = [
        Whiskers(
            "Holds the true rate" if held else "Misses it",
            "posterior" if held else 1,
            at,
            count / analysis.counts.trials,
            ((low, high),),
            hollow=not held,
        )
        for at, (count, (low, high), held) in enumerate(zip(counts, intervals, holds, strict=True))
    ]
    x = densities.rate_axis_between(analysis.study.outcomes, 0, 1)
    return Figure(x, Axis("Experiments", -1, _REPEATS, "bare", (-1, _REPEATS)), (*marks, truth))


def _tally(holds: np.ndarray, in_the_long_run: float) -> tuple[str, Table]:
    rows = ("Held", Count(holds.sum())), ("In the long run", Chance(in_the_long_run))
    return f"{holds.sum()} of {_REPEATS}", Table(("", "Value"), rows)


def _confidence(analysis: Analysis) -> Slide:
    need_few_trials(analysis)
    place, trials = place_of(analysis), analysis.counts.trials
    rate, every = place.rate or _TRUE_RATE, _confidence_intervals(trials)
    counts = np.random.default_rng(place.seed).binomial(trials, rate, _REPEATS)
    coverage = min(float(Point(rate).predictive(trials)[_holds(every, rate)].sum()), 1)
    number, table = _tally(holds := _holds(every[counts], rate), coverage)
    return Slide(
        number,
        "confidence intervals hold the true rate",
        f"Fix the true rate at {percent(rate)}, and repeat the {counted(trials, 'flip')} many times. Whatever that "
        f"rate is, at least 95% of the intervals hold it in the long run (at this rate, {chance_words(coverage)}), "
        f"though a run of {_REPEATS} may get more or fewer. The promise is about the method, not any one interval.",
        _repeats(analysis, counts, every[counts], holds, Rule("The true rate", "guide", rate)),
        table,
    )


def _credible(analysis: Analysis) -> Slide:
    need_few_trials(analysis)
    prior, trials, random = analysis.belief, analysis.counts.trials, np.random.default_rng(place_of(analysis).seed)
    rates = random.beta(*need_shapes(prior), _REPEATS)
    counts = random.binomial(trials, rates)
    intervals = np.column_stack(prior.central_intervals_after(counts, trials - counts, _LEVEL))
    number, table = _tally(holds := _holds(intervals, rates), _LEVEL)
    return Slide(
        number,
        "credible intervals hold their own rate",
        "Now each experiment takes a new coin from a bag of coins that matches your prior. In the long run 95% hold, "
        "and so do 95% of those that gave the very same count as yours. So you may say “95% sure” of your own "
        "interval, if the prior is right. A confidence interval promises that only of all experiments together.",
        _repeats(analysis, counts, intervals, holds, Dots("Its true rate", 5, rates, np.arange(float(_REPEATS)))),
        table,
    )


def _draws(analysis: Analysis) -> Slide:
    place, posterior = place_of(analysis), analysis.posterior
    draws = np.random.default_rng(place.seed).beta(*need_shapes(posterior), place.draws)
    low, high = posterior.central_interval(0.9999)
    counts, edges = np.histogram(draws, _BINS // 2 if place.draws < 1000 else _BINS, (low, max(high, low + 1e-9)))
    heights = counts / place.draws / np.diff(edges)
    bars = Bars("Random draws", "posterior", lambda *_: (edges[:-1], edges[1:], heights), is_faint=True)
    marks = bars, curves.scaled("Exact posterior", "posterior", posterior)
    error = posterior.sd() / math.sqrt(place.draws)
    rows = ("Mean of the draws", Amount(draws.mean(), 4)), ("Exact mean", Amount(posterior.mean(), 4))
    top = densities.density_axis(1.3 * densities.peak(posterior))
    return Slide(
        f"{draws.mean():.4f}",
        f"from {counted(place.draws, 'draw')}; the exact mean is {posterior.mean():.4f}",
        "Harder problems have no formula, so programs draw rates at random from the posterior. With more draws, "
        "the bars close in on the curve. They sharpen the picture; only more data would narrow it.",
        Figure(densities.rate_axis(analysis.study.outcomes, posterior), top, marks),
        Table(("", "Value"), (*rows, ("Typical error", Amount(error)))),
        f"typical error of the mean = [[standard deviation // √draws]] = {plain(error, 2)}",
        prompt="Move the slider to make more.",
    )


def _again(analysis: Analysis) -> tuple[Input, ...]:
    return (Action("seed", "Again", place_of(analysis).seed + 1, "With new random numbers"),)


def _rate_and_again(analysis: Analysis) -> tuple[Input, ...]:
    return *rate_input("True rate", _TRUE_RATE)(analysis), *_again(analysis)


def _draws_and_again(analysis: Analysis) -> tuple[Input, ...]:
    return Number("draws", "Draws", place_of(analysis).draws, quantity=_DRAWS, slider=True), *_again(analysis)


def _exercises() -> tuple[Exercise, ...]:
    error = Beta(8, 14).sd() / math.sqrt(100)
    return (
        Exercise(
            "A paper gives a 95% confidence interval of 15% to 59%. A reader says: “So the rate is in there with a "
            "probability of 95%.” Is that what was promised?",
            "No. The promise is that at least 95% of such intervals hold the rate. A probability for this one takes "
            "a prior, and is what a credible interval gives.",
        ),
        Exercise(
            "Each of 200 laboratories gives an interval that holds the true rate 95% of the time. How many miss?",
            f"About {plain(200 * (1 - _LEVEL))}, and none of them can tell that it is one of those.",
        ),
        Exercise(
            f"With 100 draws, the mean is typically off by {plain(error, 2)}. How many give a tenth of that?",
            "10,000. The error falls with the square root of the number of draws.",
        ),
    )


LESSON = Lesson(
    "6 Intervals",
    "Credible and confidence intervals",
    "A credible interval says where the rate probably is, given your prior and these data. A confidence interval says "
    "how often its method is right. Only this lesson uses random numbers: BetaDesk's answers need none.",
    (
        Step(_FLIPS, _two_intervals),
        Step(_FLIPS, _confidence, _rate_and_again),
        Step(_FLIPS, _credible, _again),
        Step(_FLIPS, _draws, _draws_and_again),
    ),
    _exercises,
)
