"""The imperfect test against the exact mixture of n + 1 Betas, and against closed forms for many trials."""

import math
from itertools import product

import numpy as np
import pytest
from scipy import integrate, special, stats

from betadesk.core import Beta, ContradictionError, Counts, Mixture, Point
from betadesk.core.sampling import Assay, ImperfectTest

RATES = np.array([0, 1e-12, 1e-6, 0.003, 0.05, 0.3, 0.5, 0.8, 0.999, 1 - 1e-9, 1])


def moment(se, sp, found, missed, alarms, cleared):
    """E[Se^found·(1 − Se)^missed·(1 − Sp)^alarms·Sp^cleared; Se + Sp > 1], up to a constant."""
    if isinstance(sp, Point):
        if isinstance(se, Point):
            return se.mean() ** found * (1 - se.mean()) ** missed * (1 - sp.mean()) ** alarms * sp.mean() ** cleared
        return moment(sp, se, cleared, alarms, missed, found)
    a, b = sp.alpha + cleared, sp.beta + alarms

    def over_specificity(s):
        above = special.betainc(b, a, [min(s, 1 - sp.low), 1 - sp.high])
        return special.beta(a, b) * max(above[0] - above[1], 0)

    if isinstance(se, Point):
        return se.mean() ** found * (1 - se.mean()) ** missed * over_specificity(se.mean())

    def integrand(angle):
        sine, cosine = math.sin(angle), math.cos(angle)
        density = sine ** (2 * (se.alpha + found) - 1) * cosine ** (2 * (se.beta + missed) - 1)
        return density * over_specificity(sine**2)

    low, high, *kinks = np.arcsin(np.sqrt([se.low, se.high, 1 - sp.low, 1 - sp.high]))
    return integrate.quad(integrand, low, high, points=[x for x in kinks if low < x < high], epsabs=0, epsrel=1e-9)[0]


def chances_by_cases(k, n, se, sp):
    """P(k positives | j of the n tested are true cases), for each j."""
    chances = np.zeros(n + 1)
    for found, missed in product(range(k + 1), range(n - k + 1)):
        cases = found + missed
        ways = math.comb(cases, found) * math.comb(n - cases, k - found)
        chances[cases] += ways * moment(se, sp, found, missed, k - found, n - k - missed)
    return chances / moment(se, sp, 0, 0, 0, 0)


def seeded_cases(count):
    random = np.random.default_rng(18)
    for _ in range(count):
        n = int(random.integers(1, 12))
        se, sp = (Beta(*np.exp(random.uniform(math.log(0.5), np.log([150, 15])))) for _ in range(2))
        yield int(random.integers(n + 1)), n, se, sp


@pytest.mark.parametrize(
    ("k", "n", "se", "sp"),
    [
        (3, 14, Beta(104, 20), Beta(400, 3)),
        (0, 14, Beta(20.5, 0.5), Beta(50.5, 0.5)),
        (9, 9, Beta(0.5, 0.5), Beta(0.5, 0.5)),
        (4, 10, Beta(1, 1, 0.8, 1), Beta(1, 1, 0.9, 0.99)),
        (4, 10, Beta(2, 1, 0.3, 0.9), Beta(3, 1.5, 0.4, 1)),
        (2, 8, Beta(2, 1, 0.5, 1), Beta(2, 1, 0.5, 1)),
        (2, 8, Beta(2, 2, 0, 0.6), Beta(3, 1)),
        (3, 14, Beta(20, 3), Point(1)),
        (3, 14, Point(1), Beta(20, 3)),
        (3, 14, Point(0.6), Beta(2, 2)),
        (3, 14, Point(0.9), Point(0.95)),
        *seeded_cases(12),
    ],
)
def test_it_is_the_exact_mixture(k, n, se, sp):
    chances, cases, prior = chances_by_cases(k, n, se, sp), np.arange(n + 1), Beta(0.5, 0.5)
    model = ImperfectTest(Counts(k, n), Assay(se, sp))
    likelihood = stats.binom.pmf(cases, n, RATES[:, None]) @ chances
    assert np.exp(model.log_likelihood(special.logit(RATES))) == pytest.approx(likelihood, rel=3e-6, abs=0)
    weights = chances * stats.betabinom.pmf(cases, n, 0.5, 0.5)
    assert model.log_evidence(prior) == pytest.approx(math.log(weights.sum()), abs=1e-6)
    exact = Mixture(weights[weights > 0], [Beta(0.5 + j, 0.5 + n - j) for j in cases[weights > 0]])
    posterior = model.posterior(prior)
    assert posterior.mean() == pytest.approx(exact.mean(), rel=1e-6)
    assert posterior.central_interval(0.95) == pytest.approx(exact.central_interval(0.95), rel=1e-6)


@pytest.mark.parametrize(("k", "n"), [(300_000, 10**6), (0, 10**6), (12, 10**6), (999_000, 10**6), (10**7, 10**8)])
def test_many_trials_of_a_test_that_is_only_known_to_be_some_use(k, n):
    """Under flat accuracies the chance p of a positive has the density 2·min(p/q, (1 − p)/(1 − q))."""
    q, f = np.append(RATES[1:-1], (k + 1) / n), n - k
    halves = (k + 1) * special.betainc(k + 2, f + 1, q) / q + (f + 1) * special.betaincc(k + 1, f + 2, q) / (1 - q)
    model = ImperfectTest(Counts(k, n), Assay(Beta(1, 1), Beta(1, 1)))
    assert model.log_likelihood(special.logit(q)) == pytest.approx(np.log(2 * halves / (n + 1) / (n + 2)), abs=2e-6)


def test_a_pool_is_one_sample_at_the_chance_that_it_holds_a_case():
    se, sp, rates = Beta(42.57, 5.62), Beta(151.77, 4.08), np.array([1e-30, 1e-9, 0.001, 0.02, 0.3])
    likelihood = stats.binom.pmf(np.arange(9), 8, 1 - (1 - rates[:, None]) ** 10) @ chances_by_cases(2, 8, se, sp)
    model = ImperfectTest(Counts(2, 8), Assay(se, sp, pool=10))
    assert np.exp(model.log_likelihood(special.logit(rates))) == pytest.approx(likelihood, rel=1e-6)


def test_pools_under_a_faultless_test_have_a_closed_form():
    """Under a uniform prior q has Beta(k + 1, n − k + 1/pool)."""
    posterior = ImperfectTest(Counts(6, 40), Assay(Point(1), Point(1), 25)).posterior(Beta(1, 1))
    expected = 1 - stats.beta.isf([0.025, 0.975], 34 + 1 / 25, 7) ** (1 / 25)
    assert posterior.central_interval(0.95) == pytest.approx(expected, rel=1e-7)


def test_fewer_positives_than_false_alarms_press_the_rate_against_zero():
    posterior = ImperfectTest(Counts(2, 500), Assay(Point(0.9), Point(0.95))).posterior(Beta(1, 1))
    apparent = stats.beta.isf(0.05 * stats.beta.sf(0.05, 3, 499), 3, 499)
    assert posterior.quantile(0.95) == pytest.approx((apparent - 0.05) / 0.85, rel=1e-6)
    assert posterior.modes() == (0,)


def test_only_a_test_without_false_alarms_can_contradict_a_rate_of_zero():
    assert ImperfectTest(Counts(2, 9), Assay(Beta(9, 1), Beta(9, 1))).posterior(Point(0)) == Point(0)
    with pytest.raises(ContradictionError):
        ImperfectTest(Counts(2, 9), Assay(Beta(9, 1), Point(1))).posterior(Point(0))


def test_a_test_no_better_than_a_coin_is_refused():
    with pytest.raises(ValueError, match="more than 100%"):
        Assay(Point(0.4), Beta(1, 1, 0.2, 0.6))
