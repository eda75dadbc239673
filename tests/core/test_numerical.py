"""The general distribution and the general sampling model, against the Beta's closed forms."""

import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, log_expit, logit

from betadesk.core import Beta, ContradictionError, Counts, ImproperError, Mixture, Numerical, Point
from betadesk.core.sampling import Binomial, SamplingModel
from tests.core.stand_ins import Foreign, numerical

BETAS = [
    Beta(0.5, 0.5),
    Beta(1, 1),
    Beta(1, 7),
    Beta(14.5, 12.5),
    Beta(0.5, 1e5),
    Beta(1e7, 3),
    Beta(0.02, 3),
    Beta(3e7, 7e7),
    Beta(2, 3, 0.1, 0.8),
    Beta(1131, 1001, 0.7, 1),
]


class ByQuadrature(SamplingModel):
    def __init__(self, successes, trials):
        self.counts = Counts(successes, trials)

    def log_likelihood(self, log_odds):
        return Binomial(self.counts).log_likelihood(log_odds)

    def landmarks(self):
        return np.array([logit((self.counts.successes + 1) / (self.counts.trials + 2))])


def six_digits(expected):
    return pytest.approx(expected, rel=5e-7, abs=1e-290)


def assert_alike(found, expected):
    assert (found.mean(), found.sd()) == six_digits((expected.mean(), expected.sd()))
    assert found.modes() == six_digits(expected.modes())
    assert (found.has_pole, found.support()) == (expected.has_pole, expected.support())
    assert np.ravel(found.hdi(0.9)) == six_digits(np.ravel(expected.hdi(0.9)))
    for p in (1e-100, 1e-9, 0.025, 0.5, 0.975, 1 - 1e-6):
        x = expected.quantile(p)
        assert found.quantile(p) == six_digits(x)
        if 1e-290 < x < 1 and x not in expected.bounds():
            assert (found.cdf(x), found.sf(x)) == six_digits((expected.cdf(x), expected.sf(x)))
            assert found.log_pdf(np.array([x])) == pytest.approx(expected.log_pdf(np.array([x])), abs=5e-7)


@pytest.mark.parametrize("beta", BETAS, ids=str)
def test_a_numerical_beta_answers_as_the_beta_does(beta):
    found, counts = numerical(beta), Counts(13, 40)
    assert_alike(found, beta)
    assert_alike(found.update(counts).update(counts), beta.update(Counts(26, 80)))
    assert found.truncated(0.2, 0.75).median() == six_digits(beta.truncated(0.2, 0.75).median())
    assert found.log_evidence(counts) == pytest.approx(beta.log_evidence(counts), abs=5e-7)
    assert found.predictive(30) == six_digits(beta.predictive(30))


@pytest.mark.parametrize("data", [(0, 0), (0, 12), (13, 40), (19, 10**5), (10**6, 10**6), (3 * 10**9, 10**10)])
@pytest.mark.parametrize(
    "prior", [Beta(0.5, 0.5), Beta(1e-6, 1e-6), Beta(300, 700), Beta(2, 3, 0, 0.8), Foreign(Beta(0.5, 2))], ids=str
)
def test_a_binomial_likelihood_by_quadrature_gives_the_closed_form(prior, data):
    model = ByQuadrature(*data)
    found, expected = model.posterior(prior), prior.update(model.counts)
    assert (found.mean(), found.sd()) == six_digits((expected.mean(), expected.sd()))
    assert found.central_interval(0.95) == six_digits(expected.central_interval(0.95))
    assert found.modes() == six_digits(expected.modes())
    assert model.log_evidence(prior) == pytest.approx(prior.log_evidence(model.counts), abs=5e-7, rel=1e-12)


def test_a_mixture_is_updated_component_by_component():
    prior = Mixture([1, 2, 3, 1], [Point(0), Beta(2, 9), Point(0.3), Mixture([1, 1], [Beta(1, 1, 0.2, 1), Point(1)])])
    model = ByQuadrature(13, 40)
    found, expected = model.posterior(prior), prior.update(model.counts)
    assert found.weights == six_digits(expected.weights)
    assert (found.components[0], found.components[2]) == (Point(0), Point(0.3))
    assert_alike(found, expected)
    assert model.log_evidence(prior) == pytest.approx(prior.log_evidence(model.counts))
    with pytest.raises(ContradictionError):
        model.posterior(Mixture([1, 1], [Point(0), Point(1)]))


def test_haldane_stays_improper_unless_the_likelihood_vanishes_at_both_edges():
    assert_alike(ByQuadrature(3, 10).posterior(Beta(0, 0)), Beta(3, 7))
    limit = ByQuadrature(10, 10).posterior(Beta(0, 0))
    assert (limit.is_proper, limit.mean()) == (False, 1)
    assert limit.update(Counts(0, 2)).mean() == six_digits(10 / 12)
    for question in (limit.sd, limit.modes, limit.median, lambda: ByQuadrature(3, 10).log_evidence(Beta(0, 0))):
        with pytest.raises(ImproperError):
            question()


def test_needles_on_a_plateau_are_found_from_their_landmarks():
    parts = Mixture([1, 1, 2], [Beta(1e9, 9e9), Beta(6e5, 4e5), Beta(1, 1)])
    found = Numerical(parts.log_odds_density, landmarks=logit([0.1, 0.6]))
    assert found.modes() == six_digits((0.1, (6e5 - 1) / (1e6 - 2)))
    assert (found.mean(), found.cdf(0.5), found.sf(0.9)) == six_digits((0.425, 0.5, 0.05))


def test_long_tails_jumps_and_rounding_noise_are_integrated():
    student = Numerical(lambda t: -2.5 * np.log1p(t * t / 4))
    assert student.cdf(expit(-600)) == six_digits(stats.t.cdf(-600, 4))
    step = Numerical(lambda t: np.where(t < 1, log_expit(t) + log_expit(-t), -math.inf))
    assert step.mean() == six_digits(expit(1) / 2)
    noisy = Numerical(lambda t: 3e9 * log_expit(t) + 7e9 * log_expit(-t) + 6.1e9)
    assert noisy.central_interval(0.95) == pytest.approx(Beta(3e9, 7e9).central_interval(0.95), rel=1e-9)


def test_the_support_interval_ends_where_the_likelihood_equals_the_evidence():
    ends = ByQuadrature(32, 48).support_interval(Beta(1, 1))
    assert ends[0] < 2 / 3 < ends[1]
    assert stats.binom.pmf(32, 48, ends) == pytest.approx([1 / 49, 1 / 49])
    assert Binomial(Counts(0, 9)).support_interval(Beta(1, 1)) == pytest.approx((0, 1 - 0.1 ** (1 / 9)))
    assert Binomial(Counts(9, 9)).support_interval(Beta(1, 1)) == pytest.approx((0.1 ** (1 / 9), 1))
