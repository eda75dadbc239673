"""Lots of a known size, and the classical figures, against scipy.stats and trying every count."""

import numpy as np
import pytest
from scipy import stats

from betadesk.core import Beta, Counts, Mixture, Point
from betadesk.core.classical import clopper_pearson, hypergeometric_interval
from betadesk.core.distributions import beta_binomial
from betadesk.core.lots import LotCount, counts_within
from betadesk.core.planning import Precision, demonstrations

TIE = 1e-9


def listed_interval(trials, alpha, beta, tail):
    chances = stats.betabinom.pmf(np.arange(trials + 1), trials, alpha, beta)
    return int((chances.cumsum() <= tail + TIE).sum()), trials - int((chances[::-1].cumsum() <= tail + TIE).sum())


def test_tails_and_intervals_are_those_of_listing_every_count():
    random = np.random.default_rng(1)
    for _ in range(300):
        trials, (alpha, beta) = int(10 ** random.uniform(0, 3.7)), 10 ** random.uniform(-2, 4, 2)
        count, tail = stats.betabinom.rvs(trials, alpha, beta, random_state=random), 10 ** random.uniform(-4, -0.4)
        expected = stats.betabinom.pmf(np.arange(count), trials, alpha, beta).sum()
        assert beta_binomial.below(count, trials, alpha, beta)[0] == pytest.approx(expected, abs=1e-9)
        assert np.ravel(beta_binomial.intervals(trials, alpha, beta, tail)).tolist() == [
            *listed_interval(trials, alpha, beta, tail)
        ]


@pytest.mark.parametrize(
    ("size", "drawn", "successes"), [(20, 20, 7), (20, 0, 7), (50, 45, 10), (9, 4, 0), (10**5, 90, 5000)]
)
def test_hypergeometric_tails(size, drawn, successes):
    counts = np.arange(-1, drawn + 3)
    expected = stats.hypergeom.cdf(counts - 1, size, successes, drawn)
    assert beta_binomial.hypergeometric_below(counts, drawn, successes, size) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("size", [60, 500, 30_000])
def test_the_count_in_a_lot_is_bayes_theorem_with_a_hypergeometric_likelihood(size):
    prior, seen, counts = Mixture([0.7, 0.3], [Beta(2, 30), Point(0.1)]), Counts(3, 58), np.arange(size + 1)
    before = 0.7 * stats.betabinom.pmf(counts, size, 2, 30) + 0.3 * stats.binom.pmf(counts, size, 0.1)
    after = before * np.exp(stats.hypergeom.logpmf(3, size, counts, 58))
    after /= after.sum()
    lot, mean = LotCount(prior.update(seen), seen, size), after @ counts
    assert (lot.mean(), lot.sd()) == pytest.approx((mean, np.sqrt(after @ (counts - mean) ** 2)))
    assert lot.central_interval(0.9) == tuple(after.cumsum().searchsorted([0.05, 0.95]))
    edge = size // 20
    assert lot.span_chances(0.05, 0.05) == pytest.approx((after[:edge].sum(), after[edge], after[edge + 1 :].sum()))


def test_a_rate_that_gives_a_whole_count_is_that_count():
    assert [counts_within(rate, rate, 100) for rate in (0.07, 0.29, 0.075)] == [(7, 7), (29, 29), (8, 7)]
    assert counts_within(1 / 3, 2 / 3, 300) == (100, 200)


@pytest.mark.parametrize(("successes", "trials"), [(0, 30), (1, 58), (20, 45), (12, 12)])
def test_classical_intervals_invert_the_exact_tests(successes, trials):
    seen = Counts(successes, trials)
    assert clopper_pearson(seen, 0.05) == pytest.approx(stats.binomtest(successes, trials).proportion_ci(0.9))
    for size in (trials, 100, 300):
        test = stats.hypergeom(size, np.arange(size + 1), trials)
        chances = test.pmf(np.arange(trials + 1)[:, None])
        kept = np.flatnonzero((chances[: successes + 1].sum(0) > 0.05) & (chances[successes:].sum(0) > 0.05))
        assert hypergeometric_interval(seen, size, 0.05) == (kept[0], kept[-1])


@pytest.mark.parametrize("size", [19, 100, 1000])
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("split", [False, True])
def test_demonstrations_in_a_lot(size, above, split):
    shapes, failing = (9, 1) if above else (1, 9), -(-size // 20)
    prior = Mixture([0.5, 0.5], [Beta(*shapes)] * 2) if split else Beta(*shapes)
    target, trials = 0.95 if above else 0.05, np.arange(size + 1)
    for plan in demonstrations(prior, Counts(0, 0), target, 0.95, 3, above=above, lot=size):
        c = plan.contrary
        if c >= failing:
            assert plan.trials is plan.classical_trials is None
            continue
        sure = stats.betabinom.pmf(np.arange(failing - c)[:, None], size - trials[c:], 1 + c, 9 + trials[c:] - c).sum(0)
        risks = stats.hypergeom.pmf(np.arange(c + 1)[:, None], size, failing, trials).sum(0)
        assert plan.trials == c + np.argmax(sure >= 0.95 - TIE)
        assert plan.classical_trials == np.argmax(risks <= 0.05 + TIE)
        assert plan.chance_of_passing([target])[0] == pytest.approx(risks[plan.trials], abs=1e-9)


@pytest.mark.parametrize(("size", "width", "rate", "seen"), [(60, 0.2, 0.5, (0, 0)), (120, 0.1, 0.1, (2, 15))])
def test_precision_in_a_lot(size, width, rate, seen):
    (k, n), chances = seen, []
    for more in range(size - n + 1):
        found, rest = np.arange(more + 1)[:, None], np.arange(size - n - more + 1)
        below = stats.betabinom.pmf(rest, rest[-1], 0.5 + k + found, 0.5 + n - k + more - found).cumsum(axis=1)
        widths = (below < 0.975).sum(axis=1) - (below <= 0.025).sum(axis=1)
        likely = stats.hypergeom.pmf(found[:, 0], size - n, round(rate * size) - k, more)
        chances.append(likely @ (widths <= round(width * size)))
    precision = Precision(Beta(0.5, 0.5), Counts(*seen), width, 0.95, rate, lot=size)
    needed, reaches = precision.trials_needed(0.8), np.array(chances) >= 0.8
    assert (needed.first, needed.lasting) == (reaches.argmax(), np.flatnonzero(~reaches)[-1] + 1)
    trials, curve = precision.curve(2 * size)
    assert curve == pytest.approx(np.array(chances)[trials], abs=1e-5)
