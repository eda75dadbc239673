"""Everything in the core gives the Beta's answers for another class of distribution that behaves like that Beta."""

import numpy as np
import pytest

from betadesk.core import Beta, Counts, Mixture, Point, PosteriorPredictive, information, planning, progress, sequences
from betadesk.core.groups import Difference, OddsRatio, Ratio, chances_of_best, log_bayes_factor
from betadesk.core.hypotheses import alternative_to
from betadesk.core.sampling import Binomial
from tests.core.stand_ins import Foreign, numerical

SEEN, OTHER = Counts(13, 40), Beta(8, 11)
OUTCOMES = (np.random.default_rng(1).random(200) < np.repeat([0.1, 0.5], 100)).astype(np.int64)
SUCCESSES, TRIALS = np.append(0, OUTCOMES.cumsum()), np.arange(201)
PRIORS = {
    "Jeffreys": lambda like: like(Beta(0.5, 0.5)),
    "truncated": lambda like: like(Beta(2, 3, 0.1, 0.8)),
    "mixture": lambda like: Mixture([2, 1, 1], [like(Beta(6, 20)), Point(0.5), like(Beta(1, 1))]),
}


def summaries(prior):
    for belief in (prior, prior.update(SEEN)):
        yield belief.mean(), belief.sd(), belief.effective_sample_size, belief.has_pole, *belief.modes()
        yield *belief.central_interval(0.95), *np.ravel(belief.hdi(0.9)), *np.ravel(belief.support())
    yield Binomial(SEEN).support_interval(prior)


def predictions(prior):
    for trials in (30, 10**6):
        predictive, count = PosteriorPredictive(prior.update(SEEN), trials), trials // 3
        yield *predictive.interval(0.95), predictive.at_least(count), *predictive.exactly(np.array([0, count]))


def comparisons(prior):
    belief = prior.update(SEEN)
    for contrast in (Difference(belief, OTHER), Ratio(OTHER, belief), OddsRatio(belief, prior)):
        yield *contrast.central_interval(0.95), contrast.sf(0.6), contrast.cdf(0.01)
    yield Difference(OTHER, belief).expected_losses()
    yield chances_of_best([belief, OTHER, prior], higher_is_better=False)
    yield [log_bayes_factor((prior, prior), (SEEN, Counts(3, 30)), prior)]


def alternatives(prior):
    for side in ("above", "below", "either"):
        alternative = alternative_to(prior, 0.3, side)
        yield alternative.mean(), alternative.log_evidence(SEEN), alternative.update(SEEN).median()


def information_measures(prior):
    yield (
        information.divergence(prior, SEEN),
        information.expected_gain(prior, 100),
        information.expected_gain(prior, 10**5),
    )


def sequence_models(prior):
    yield sequences.posterior_means(prior, SUCCESSES, TRIALS)
    yield from sequences.posterior_intervals(prior, SUCCESSES, TRIALS, 0.95)
    yield sequences.log_bayes_factors(prior, Point(0.4), SUCCESSES, TRIALS)
    yield [sequences.first_crossing(prior, Point(0.4), SUCCESSES, TRIALS, 5)]
    yield *sequences.steady_rate(prior, OUTCOMES), *sequences.dependent_outcomes(prior, OUTCOMES)
    yield from sequences.changing_rate(prior, OUTCOMES)


def plans(prior):
    yield [planning.chance_of_success(prior, SEEN, 80, 0.25, 0.9)]
    yield [plan.trials for plan in planning.demonstrations(prior, Counts(0, 0), 0.6, 0.9, 2)]
    plan = planning.plan_monitoring(prior, 40, 0.3, 0.9, [10, 20], 0.1, 0.99)
    yield [plan.needed, *(count for look in plan.looks for count in (look.futility, look.success))]
    precision = planning.Precision(prior, SEEN, 0.15, 0.95, 0.3)
    needed = precision.trials_needed(0.8)
    yield needed.first, needed.lasting, precision.chance(100)


@pytest.mark.parametrize("like", [numerical, Foreign])
@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize(
    "answers", [summaries, predictions, comparisons, alternatives, information_measures, sequence_models, plans]
)
def test_another_class_gives_the_same_answers(answers, prior, like):
    for found, expected in zip(answers(PRIORS[prior](like)), answers(PRIORS[prior](lambda beta: beta)), strict=True):
        assert list(found) == pytest.approx(list(expected), rel=5e-7, abs=0)


class Cancelled(Exception):
    pass


@pytest.mark.parametrize(
    "work",
    [
        lambda prior: sequences.changing_rate(prior, OUTCOMES.repeat(500)),
        lambda prior: chances_of_best([prior.update(Counts(k, 100)) for k in range(50)]),
        lambda prior: planning.Precision(prior, SEEN, 0.01, 0.95, 0.3).trials_needed(0.8),
        lambda prior: planning.plan_monitoring(prior, 900, 0.3, 0.9, range(0, 900, 9), 0.1),
    ],
)
@pytest.mark.parametrize("prior", [Beta(1, 1), Beta(1, 1, 0.1, 1)])
def test_long_work_tells_its_progress_and_can_be_cancelled(prior, work):
    told = []

    def hear(fraction):
        told.append(fraction)
        if len(told) == 8:
            raise Cancelled

    token = progress.listener.set(hear)
    with pytest.raises(Cancelled):
        work(prior)
    progress.tell(0.25)
    progress.listener.reset(token)
    assert told[:8] == sorted(told[:8])
    assert told[8:] == [0.25]
