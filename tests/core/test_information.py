import math

import mpmath as mp
import numpy as np
import pytest
from scipy import integrate, special, stats

from betadesk.core import Beta, Counts, ImproperError, Mixture, Point
from betadesk.core.information import best_symmetric_shape, divergence, expected_gain

BIT = math.log(2)
COIN_OR_CHEAT = Mixture([1, 1], [Point(0.25), Point(0.75)])


@pytest.mark.parametrize(("a", "b", "k", "n"), [(1, 1, 7, 10), (1e-6, 0.5, 0, 40), (12, 12, 3 * 10**9, 10**10)])
def test_the_divergence_of_a_beta_has_its_closed_form(a, b, k, n):
    with mp.workdps(40):
        c, d = mp.mpf(a) + k, mp.mpf(b) + n - k
        nats = mp.log(mp.beta(a, b) / mp.beta(c, d)) + k * mp.psi(0, c) + (n - k) * mp.psi(0, d) - n * mp.psi(0, c + d)
    assert divergence(Beta(a, b), Counts(k, n)) == pytest.approx(float(nats) / BIT, rel=1e-7)


def test_the_divergence_of_other_kinds_has_its_closed_form():
    assert divergence(Point(0.3), Counts(9, 10)) == 0
    assert divergence(COIN_OR_CHEAT, Counts(900, 1000)) == pytest.approx(1)
    # From 2 to 8x on 0 to ½.
    assert divergence(Beta(1, 1, 0, 0.5), Counts(1, 1)) == pytest.approx(1 - 0.5 / BIT)


@pytest.mark.parametrize(("shape", "bits"), [(0.5, 3.003), (1, 2.742), (12, 1.184)])
def test_the_expected_gain_of_a_hundred_trials(shape, bits):
    assert expected_gain(Beta(shape, shape), 100) == pytest.approx(bits, abs=5e-4)


@pytest.mark.parametrize(("a", "b", "n"), [(0.5, 0.5, 300), (0.01, 3, 50_000), (3000, 200, 50_000)])
def test_the_expected_gain_is_the_mean_divergence_over_every_count(a, b, n):
    k = np.arange(n + 1)
    c, d = a + k, b + n - k
    nats = special.betaln(a, b) - special.betaln(c, d) + k * special.psi(c) + (n - k) * special.psi(d)
    expected = stats.betabinom.pmf(k, n, a, b) @ (nats - n * special.psi(c + d)) / BIT
    assert expected_gain(Beta(a, b), n) == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0.7, 1), (0.2, 0.6)])
def test_the_expected_gain_of_ten_billion_trials_is_at_its_asymptote(low, high):
    # Clarke and Barron: ½·ln(n / 2πe) + the entropy of the prior + the mean of ½·ln(Fisher information).
    fisher = integrate.quad(lambda x: -0.5 * math.log(x * (1 - x)), low, high)[0] / (high - low)
    nats = 0.5 * math.log(1e10 / (2 * math.pi * math.e)) + math.log(high - low) + fisher
    assert expected_gain(Beta(1, 1, low, high), 10**10) == pytest.approx(nats / BIT, abs=1e-4)


def test_a_list_of_values_can_teach_no_more_than_its_entropy():
    assert expected_gain(COIN_OR_CHEAT, 1) == pytest.approx(1 - stats.entropy([1, 3], base=2))
    assert expected_gain(COIN_OR_CHEAT, 10**10) == pytest.approx(1, abs=1e-4)
    assert expected_gain(Point(0.3), 100) == expected_gain(Beta(1, 1), 0) == 0


@pytest.mark.parametrize(("trials", "shape"), [(1, 0), (10, 0.21), (100, 0.38), (10_000, 0.48), (10**10, 0.5)])
def test_the_best_symmetric_shape_rises_to_that_of_jeffreys(trials, shape):
    assert best_symmetric_shape(trials) == pytest.approx(shape, abs=0.005)


def test_an_improper_prior_is_refused():
    haldane, counts = Beta(0, 0), Counts(3, 10)
    for measure, data in ((divergence, counts), (expected_gain, 10)):
        with pytest.raises(ImproperError):
            measure(haldane, data)
