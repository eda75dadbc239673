"""Plans against published numbers and enumeration with scipy's distributions."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import comb

from betadesk.core import Beta, Counts, ImproperError, Mixture, Point
from betadesk.core.planning import Precision, chance_of_success, demonstrations, plan_monitoring

NONE, FLAT = Counts(0, 0), Beta(1, 1)
PRIORS = [Beta(0.6, 0.4), Beta(2, 3, 0.1, 0.8), Mixture([1, 2], [Point(0.5), Beta(3, 1)])]


def test_the_published_monitoring_plan():
    """The chance at 16 of 23 is that in the tests of Genentech's phase1b."""
    assert chance_of_success(PRIORS[0], Counts(16, 23), 40, 0.6, 0.9) == pytest.approx(0.5655588975)
    plan = plan_monitoring(PRIORS[0], 40, 0.6, 0.9, [10, 20, 30], 0.1)
    assert (plan.needed, [look.futility for look in plan.looks]) == (28, [5, 11, 19])
    found = plan.characteristics(np.array([0.6, 0.8]))
    assert [*found.success, *found.early_stop] == pytest.approx([0.111, 0.927, 0.744, 0.052], abs=5e-4)
    assert found.expected_trials == pytest.approx([23.9, 38.8], abs=0.05)


def test_a_huge_plan_under_a_flat_prior_has_equally_likely_counts():
    k = np.arange(29_000, 32_000)
    needed = k[stats.beta.sf(0.3, k + 1, 100_001 - k) > 0.9][0]
    assert chance_of_success(FLAT, NONE, 100_000, 0.3, 0.9) == pytest.approx(1 - needed / 100_001)
    assert chance_of_success(FLAT, NONE, 100_000, 0.7, 0.9, above=False) == pytest.approx(1 - needed / 100_001)


@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("prior", PRIORS)
def test_monitoring_agrees_with_every_path(prior, above):
    goal, rates, seen = (10, 0.45, 0.7), np.array([0, 0.35, 0.8, 1]), Counts(1, 2)
    plan = plan_monitoring(prior, *goal, [1, 4, 5, 8], 0.2, 0.9, above=above)
    chances = {
        (k, n): chance_of_success(prior, Counts(k, n), *goal, above=above) for n in (4, 5, 8, 10) for k in range(n + 1)
    }
    expected = np.zeros((3, 4))
    for path in product((0, 1), repeat=8):
        n, chance = next((n, c) for n in (4, 5, 8, 10) if not 0.2 <= (c := chances[1 + sum(path[: n - 2]), n]) <= 0.9)
        expected += np.outer([chance > 0.9, n < 10, n], rates ** sum(path) * (1 - rates) ** (8 - sum(path)))
    found = plan.characteristics(rates, seen)
    assert np.array([found.success, found.early_stop, found.expected_trials]) == pytest.approx(expected)


def test_the_published_demonstrations():
    plans = demonstrations(FLAT, NONE, 0.95, 0.9, 2)
    assert [(plan.trials, plan.classical_trials) for plan in plans] == [(44, 45), (76, 77)]
    assert plans[0].chance_of_passing(np.array([0.99])) == pytest.approx([0.99**44])
    assert [plan.trials for plan in demonstrations(Beta(0.5, 0.5), NONE, 0.95, 0.9, 2)] == [27, 62]


def test_a_demonstration_counts_what_was_seen():
    (plan,) = demonstrations(FLAT, Counts(1, 30), 0.05, 0.9, 1, above=False)
    assert (plan.contrary, plan.trials) == (1, 76)
    assert plan.chance_of_passing(np.array([0.01])) == pytest.approx([0.99**46])
    assert demonstrations(Beta(1, 1, 0, 0.9), NONE, 0.95, 0.9, 1)[0].trials is None


def enumerated_chance(a, b, n, width, rate):
    k = np.arange(n + 1)
    low, high = stats.beta.interval(0.95, a + k, b + n - k)
    return stats.binom.pmf(k, n, rate)[high - low <= width].sum()


@settings(max_examples=10)
@given(st.floats(0.3, 9), st.floats(0.3, 40), st.floats(0.22, 0.5), st.floats(0.2, 0.95), st.integers(0, 100))
def test_precision_agrees_with_enumeration(a, b, width, probability, percent):
    rate = percent / 100
    expected = np.array([enumerated_chance(a, b, n, width, rate) for n in range(86)])
    precision = Precision(Beta(a, b), NONE, width, 0.95, rate)
    needed, short = precision.trials_needed(probability), np.flatnonzero(expected < probability)
    assert (needed.first, needed.lasting) == (np.argmax(expected >= probability), short.max(initial=-1) + 1)
    assert precision.curve(85)[1] == pytest.approx(expected, abs=1e-10)


def test_precision_works_for_mixtures_and_for_many_trials():
    twins = Mixture([1, 1], [Beta(2, 9), Beta(2, 9)])
    assert Precision(twins, NONE, 0.12, 0.95, 0.18).chance(150) == pytest.approx(
        enumerated_chance(2, 9, 150, 0.12, 0.18)
    )
    assert Precision(Beta(2, 9), NONE, 0.01, 0.95, 0.163).chance(21_000) == pytest.approx(
        enumerated_chance(2, 9, 21_000, 0.01, 0.163)
    )


@pytest.mark.parametrize("seed", range(6))
def test_precision_under_any_prior_agrees_with_enumeration(seed):
    """The reference puts the prior on a fine grid, and tries every count of every number of trials."""
    random, x = np.random.default_rng(seed), (np.arange(4000) + 0.5) / 4000
    (a, b, c, d), weights = random.uniform(1, 12, 4), random.dirichlet([2, 2, 1])
    atom, width = int(random.integers(4000)), random.uniform(0.25, 0.4)
    rate = random.uniform(0.05, 0.95)
    whole, cut = stats.beta.pdf(x, a, b), stats.beta.pdf(x, c, d) * ((x > 0.2) & (x < 0.7))
    grid = weights @ [whole / whole.sum(), cut / cut.sum(), x == x[atom]]

    def bracket(n):
        k = np.arange(n + 1)[:, None]
        below = (comb(n, k) * x**k * (1 - x) ** (n - k) * grid).cumsum(axis=1)
        low, high = (x[(below < p * below[:, -1:]).sum(axis=1)] for p in (0.025, 0.975))
        return [stats.binom.pmf(k, n, rate)[high - low <= width + slack].sum() for slack in (-3e-4, 3e-4)]

    least, most = np.transpose([bracket(n) for n in range(71)])
    precision = Precision(Mixture(weights, [Beta(a, b), Beta(c, d, 0.2, 0.7), Point(x[atom])]), NONE, width, 0.95, rate)
    needed = precision.trials_needed(0.8)
    trials, chances = precision.curve(60)
    assert ((least[trials] - 1e-5 <= chances) & (chances <= most[trials] + 1e-5)).all()
    assert np.argmax(most >= 0.8) <= needed.first <= np.argmax(least >= 0.8)
    assert (most[needed.lasting :] >= 0.8).all()
    assert needed.lasting == 0 or least[needed.lasting - 1] < 0.8


def test_impossible_plans_are_refused():
    with pytest.raises(ValueError, match="up to 100,000"):
        plan_monitoring(FLAT, 100_001, 0.5, 0.9, [], 0.1)
    with pytest.raises(ValueError, match="already 20 trials"):
        chance_of_success(FLAT, Counts(3, 20), 10, 0.5, 0.9)
    with pytest.raises(ImproperError):
        chance_of_success(Beta(0, 0), Counts(3, 3), 10, 0.5, 0.9)


def test_long_teeth_do_not_hide_the_first_or_the_last_crossing():
    """After k in n, the interval ends on 30% or on a quantile of the flat part's Beta(k + 1, n − k + 1)."""

    def chance(n):
        k = np.arange(n + 1)
        atom, flat = 0.9 * stats.binom.pmf(k, n, 0.3), 0.1 / (n + 1)
        share, rest = flat / (atom + flat), stats.beta(k + 1, n - k + 1)
        low, high = (
            np.minimum(
                np.maximum(rest.ppf(np.maximum(1 - (1 - p) / share, 0)), 0.3), rest.ppf(np.minimum(p / share, 1))
            )
            for p in (0.025, 0.975)
        )
        return stats.binom.pmf(k, n, 0.3)[high - low <= 0.1].sum()

    reaches = np.array([chance(n) >= 0.8 for n in range(120)])
    needed = Precision(Mixture([9, 1], [Point(0.3), FLAT]), NONE, 0.1, 0.95, 0.3).trials_needed(0.8)
    assert (needed.first, needed.lasting) == (reaches.argmax(), np.flatnonzero(~reaches)[-1] + 1)


def test_a_plan_near_the_limit_on_trials_is_sure_by_the_normal_approximation():
    precision = Precision(Beta(0.5, 0.5), NONE, 2e-5, 0.95, 0.5)
    needed = precision.trials_needed(0.999999)
    assert needed.lasting == pytest.approx((stats.norm.ppf(0.975) / 2e-5) ** 2, rel=1e-5)
    assert precision.curve(2 * needed.lasting)[0][-1] == 10**10


def test_a_long_plan_under_a_mixture_agrees_with_enumeration():
    """Beta(1, 2) and Beta(2, 1) average to the uniform density."""
    needed = Precision(Mixture([1, 1], [Beta(1, 2), Beta(2, 1)]), NONE, 0.07, 0.95, 0.37).trials_needed(0.8)
    reaches = [n for n in range(720, 780) if enumerated_chance(1, 1, n, 0.07, 0.37) >= 0.8 - 1e-9]
    assert (needed.first, needed.lasting) == (reaches[0], max(set(range(720, 780)) - set(reaches)) + 1)
    assert not needed.exact


def test_the_worst_case_needs_382_trials_for_ten_points():
    assert Precision(Beta(0.5, 0.5), NONE, 0.1, 0.95, 0.5).trials_needed(0.8).lasting == 382
