"""Lesson 3: prior times likelihood, scaled by the evidence, and why a Beta stays a Beta."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from betadesk.core import Beta, Counts, Distribution
from betadesk.findings.cells import Amount, Logarithm
from betadesk.findings.figure import Curve, Figure, Mark, Rule
from betadesk.findings.finding import Table
from betadesk.findings.shown_numbers import fraction, from_log, percent, plain, shape
from betadesk.questions.common import beta_formulas, densities
from betadesk.questions.common.beta_formulas import Shapes as ShapePair
from betadesk.questions.common.beta_formulas import beta_name, kernel, powers
from betadesk.questions.lessons import curves
from betadesk.questions.lessons.lesson import Exercise, Lesson, Scene, Slide, Step, need_few_trials, need_shapes
from betadesk.study.analysis import Analysis
from betadesk.study.priors.basic import Shapes

_SEEDS = Scene(("Sprouted", "Failed"), (("", 8, 10),), (("My prior", Shapes(3, 3)),))
_HEIGHT = "Height"


class _Parts(NamedTuple):
    before: ShapePair
    after: ShapePair
    log_evidence: float
    prior: Curve
    likelihood: Curve
    product: Curve
    posterior: Curve
    table: Table


def _parts(analysis: Analysis) -> _Parts:
    need_few_trials(analysis)
    prior, posterior = analysis.belief, analysis.posterior
    before, after, log = need_shapes(prior), need_shapes(posterior), analysis.log_evidence(prior)
    rows = (
        ("Evidence", Logarithm(log)),
        ("Posterior α", Amount(after[0])),
        ("Posterior β", Amount(after[1])),
        ("Mean", Amount(posterior.mean())),
        ("Variance", Amount(posterior.sd() ** 2)),
    )
    return _Parts(
        before,
        after,
        log,
        curves.scaled("Prior", "prior", prior),
        curves.likelihood_curve(analysis)[0],
        curves.scaled("Prior × likelihood", 6, posterior, math.exp(log), f"An area of {from_log(log)}"),
        curves.scaled("Posterior", "posterior", posterior),
        Table(("", "Value"), rows),
    )


def _mean(belief: Distribution) -> str:
    return percent(belief.mean(), 2)


def _figure(analysis: Analysis, *marks: Mark, has_posterior: bool = False) -> Figure:
    prior = analysis.belief
    top = max(densities.peak(analysis.posterior) if has_posterior else 1, densities.peak(prior))
    handle = prior.mean(), densities.density_at(prior, prior.mean())
    return replace(curves.over_all_rates(analysis, _HEIGHT, top, marks), handle=handle)


def _prior(analysis: Analysis) -> Slide:
    parts = _parts(analysis)
    return Slide(
        _mean(analysis.belief),
        "is what you expect beforehand (prior)",
        "What share x of a packet of seeds will sprout? The curve is high over the rates that you find plausible. It "
        f"is called {beta_name(parts.before)}: you are as sure as if you had already seen α = {shape(parts.before[0])} "
        f"seeds sprout and β = {shape(parts.before[1])} fail. Read ∝ as “in proportion to”.",
        _figure(analysis, parts.prior),
        parts.table,
        f"prior(x) ∝ x^{{α − 1}} (1 − x)^{{β − 1}} = {kernel(parts.before)}",
        prompt="Drag the ring to change the curve.",
    )


def _product(analysis: Analysis) -> Slide:
    parts, counts = _parts(analysis), analysis.counts
    return Slide(
        fraction(counts),
        "sprout: multiply the prior by the likelihood",
        "The likelihood is the chance of this result if the rate were x. At every rate, multiply the two heights. The "
        "product is large only where a rate was plausible beforehand and also fits what happened.",
        _figure(analysis, parts.prior, parts.likelihood, replace(parts.product, shaded=(), shade_label="")),
        parts.table,
        f"likelihood(x) ∝ x^{{k}} (1 − x)^{{n − k}} = {powers(counts.successes, counts.failures)}",
    )


def _evidence(analysis: Analysis) -> Slide:
    parts = _parts(analysis)
    return Slide(
        from_log(parts.log_evidence),
        "is the area under the product (evidence)",
        "Some rate has to be the true one, so the area under a belief's curve is 1, or 100%. The product has the "
        f"right shape, but an area of only {percent(math.exp(parts.log_evidence), 2)}: the chance that you gave "
        f"beforehand to {fraction(analysis.counts)}. Read ∫ … dx as “the area under”.",
        curves.over_all_rates(
            analysis,
            _HEIGHT,
            max(
                curves.likelihood_curve(analysis)[1], math.exp(parts.log_evidence) * densities.peak(analysis.posterior)
            ),
            (parts.likelihood, parts.product),
        ),
        parts.table,
        f"evidence = ∫ prior(x) × likelihood(x) dx = {from_log(parts.log_evidence)}",
    )


def _posterior(analysis: Analysis) -> Slide:
    parts = _parts(analysis)
    return Slide(
        f"× {from_log(-parts.log_evidence)}",
        "brings the area back to 1 (posterior)",
        "Divide by the evidence. Every height grows by the same factor, so the shape stays as it was. The result is "
        f"what you should believe now: its mean has moved from {_mean(analysis.belief)} to "
        f"{_mean(analysis.posterior)}.",
        _figure(analysis, parts.prior, parts.product, parts.posterior, has_posterior=True),
        parts.table,
        "posterior(x) = [[prior(x) × likelihood(x) // evidence]]",
    )


def _conjugate(analysis: Analysis) -> Slide:
    parts, counts = _parts(analysis), analysis.counts
    return Slide(
        beta_name(parts.after),
        "is the same kind of curve as before (conjugate)",
        f"There is a short cut: just count. α gains the successes, {shape(parts.before[0])} + {counts.successes:,}, "
        f"and β the failures, {shape(parts.before[1])} + {counts.failures:,}. It works because both curves are powers "
        "of x and of 1 − x, and multiplying only adds the powers.",
        _figure(analysis, parts.prior, parts.posterior, has_posterior=True),
        parts.table,
        beta_formulas.conjugacy(parts.before, counts),
    )


def _moments(analysis: Analysis) -> Slide:
    parts, posterior = _parts(analysis), analysis.posterior
    return Slide(
        plain(posterior.mean(), 3),
        "is the posterior's mean, α ÷ (α + β)",
        f"That is the curve's point of balance. The variance says how unsure you still are. "
        f"Its square root, the standard deviation, was {plain(analysis.belief.sd(), 2)} and is now "
        f"{plain(posterior.sd(), 2)}.",
        _figure(analysis, parts.prior, parts.posterior, has_posterior=True),
        parts.table,
        beta_formulas.variance(posterior, parts.after),
        prompt="Add trials to narrow it more.",
    )


def _conclusion(analysis: Analysis) -> Slide:
    parts, counts = _parts(analysis), analysis.counts
    before, seen, after = (
        _mean(analysis.belief),
        percent(counts.successes / counts.trials, 2),
        _mean(analysis.posterior),
    )
    observed = Rule(f"What you saw: {seen}", "guide", counts.successes / counts.trials)
    marks = parts.prior, observed, replace(parts.posterior, flags=((analysis.posterior.mean(), after),))
    return Slide(
        after,
        "is the share that you now expect to sprout",
        f"So: you expected {before}, you saw {seen}, and you now expect {after}. The new belief is a compromise "
        "between the old belief and the data. The more seeds you plant, the more the data count.",
        _figure(analysis, *marks, has_posterior=True),
        parts.table,
        "new belief ∝ old belief × how well each rate fits the data",
    )


def _exercises() -> tuple[Exercise, ...]:
    twice, once = Beta(3, 3).update(Counts(8, 10)).update(Counts(4, 10)), Beta(2, 2).update(Counts(1, 6))
    return (
        Exercise(
            "You started from Beta(3, 3), and 8 of 10 seeds sprouted. From a second tray, 4 of 10 do. What is the "
            "posterior now, and would it differ if the trays had come in the other order?",
            f"{beta_name((twice.alpha, twice.beta))}, with a mean of {plain(twice.mean(), 3)}. No: the counts are only "
            "added, so their order cannot matter.",
            scene=_SEEDS._replace(batches=(("", 12, 20),)),
        ),
        Exercise(
            "The prior is Beta(2, 2), and 1 of 6 seeds sprouts. Give the posterior, its mean and its variance.",
            f"{beta_name((once.alpha, once.beta))}; mean 3 ÷ 10 = {plain(once.mean(), 3)}; "
            f"variance 3 × 7 ÷ (10² × 11) = {plain(once.sd() ** 2, 3)}.",
        ),
        Exercise(
            "Why does dividing by the evidence not move the peak?",
            "The evidence is one number, the same at every rate. It changes the heights, but not their ratios.",
        ),
    )


LESSON = Lesson(
    "3 Updating",
    "From prior to posterior",
    "Data move your belief from what you expected towards what you saw. Bayes' rule does that with one multiplication "
    "and one division, and every curve here is at its true height. Change the prior or the trials to see.",
    tuple(Step(_SEEDS, show) for show in (_prior, _product, _evidence, _posterior, _conjugate, _moments, _conclusion)),
    _exercises,
)
