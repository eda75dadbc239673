import math

import mpmath as mp
import numpy as np
import pytest

from betadesk.core import Beta, Counts, ImproperError
from tests.core.reference import evidence, integral

HARD = [
    (12.5, 14, 0.3, 0.8),
    (1131, 1001, 0.7, 1),
    (5e9, 5e9, 0.7, 1),  # the range holds e^(−10⁹) of the whole
    (3e9, 7e9, 0.1, 0.30001),
    (1e10, 2, 0, 1e-6),
    (1e-6, 1e-6, 0.2, 0.8),
    (3, 4, 0.5, 0.5 + 1e-7),
    (0, 0, 0.001, 0.9),
]


def eight_digits(expected):
    return pytest.approx(float(expected), rel=5e-9, abs=0)


@pytest.mark.parametrize(("a", "b", "low", "high"), HARD)
def test_moments_tails_and_density_match_high_precision(a, b, low, high):
    belief, area = Beta(a, b, low, high), integral(a, b, low, high)
    mean = integral(mp.mpf(a) + 1, b, low, high) / area
    assert belief.mean() == eight_digits(mean)
    assert belief.sd() == eight_digits(mp.sqrt(integral(a, b, low, high, lambda x: (x / mean - 1) ** 2) / area) * mean)
    x = belief.quantile(0.999)
    assert belief.sf(x) == eight_digits(integral(a, b, x, high) / area)
    density = mp.mpf(x) ** (mp.mpf(a) - 1) * (1 - mp.mpf(x)) ** (mp.mpf(b) - 1) / area
    assert math.exp(belief.log_pdf(np.array([x]))[0]) == eight_digits(density)


@pytest.mark.parametrize(("a", "b", "low", "high"), HARD[::2])
def test_the_evidence_of_ten_billion_trials_matches_high_precision(a, b, low, high):
    expected = mp.log(evidence(a, b, low, high, 7 * 10**9, 10**10))
    assert Beta(a, b, low, high).log_evidence(Counts(7 * 10**9, 10**10)) == eight_digits(expected)


@pytest.mark.parametrize(("a", "b", "low", "high"), [HARD[0], HARD[2], HARD[7]])
def test_predictive_chances_match_high_precision(a, b, low, high):
    chances = Beta(a, b, low, high).predictive(400)
    for k in (0, 290, 399):
        assert chances[k] == eight_digits(evidence(a, b, low, high, k, 400))


def test_a_million_trials_under_a_cut_uniform_are_equally_likely_well_inside_the_range():
    chances = Beta(1, 1, 0.7, 0.9).predictive(10**6)
    assert np.allclose(chances[710_000:890_000], 5 / (10**6 + 1), rtol=5e-9, atol=0)


def test_a_sliver_of_a_range_predicts_like_a_point():
    assert Beta(3, 4, 0.5, 0.5 + 1e-14).predictive(3) == pytest.approx([1 / 8, 3 / 8, 3 / 8, 1 / 8], rel=5e-9)


def test_data_far_outside_the_range_pile_up_at_the_bound():
    posterior = Beta(1, 1, 0.7, 1).update(Counts(1130, 2130))
    assert posterior.mean() == pytest.approx(0.70058, abs=5e-6)
    assert posterior.modes() == (0.7,)
    assert posterior.hdi(0.95) == ((0.7, posterior.quantile(0.95)),)


def test_a_power_law_has_its_closed_forms():
    belief = Beta(1e-3, 1, 0, 0.5)
    assert belief.mean() == eight_digits(0.5 * 1e-3 / 1.001)
    assert belief.sd() == eight_digits(0.5 * math.sqrt(1e-3 / 2.001) / 1.001)
    assert belief.quantile(0.6) == eight_digits(0.5 * mp.mpf(0.6) ** 1000)
    assert belief.quantile(0.1) == 0
    assert Beta(100, 1, 0, 0.5).cdf(0.001) == eight_digits(0.002**100)


def test_a_tail_next_to_a_bound_keeps_its_digits():
    belief, x = Beta(1, 1, 0.001, 0.9), 0.001 + 1e-17
    assert belief.cdf(x) == eight_digits((x - 0.001) / 0.899)


def test_a_cut_uniform_is_flat():
    belief = Beta(1, 1, 0.2, 0.6)
    assert belief.modes() == ()
    assert np.ravel(belief.hdi(0.9)) == pytest.approx([0.22, 0.58])
    assert belief.effective_sample_size == pytest.approx(0.4 * 0.6 / (0.4**2 / 12) - 1)
    assert belief.log_pdf(np.array([0.1, 0.3, 0.7])) == pytest.approx([-math.inf, math.log(2.5), -math.inf])


def test_a_cut_u_shape_peaks_at_both_bounds():
    belief = Beta(0.5, 0.5, 0.25, 0.75)
    inner = math.sin(math.pi / 6 + 0.45 * math.pi / 6) ** 2
    assert belief.modes() == (0.25, 0.75)
    assert np.ravel(belief.hdi(0.9)) == pytest.approx([0.25, inner, 1 - inner, 0.75], rel=5e-9)


def test_haldane_stays_improper_at_an_edge_that_is_not_cut_off():
    belief = Beta(0, 0, 0.5, 1)
    assert belief.mean() == 1
    assert belief.update(Counts(0, 1)).is_proper
    for question in (belief.sd, belief.modes, belief.median, lambda: belief.cdf(0.2), lambda: belief.predictive(3)):
        with pytest.raises(ImproperError):
            question()


@pytest.mark.parametrize(("low", "high"), [(0.5, 0.5), (0.6, 0.4), (-0.1, 1), (0, math.nan)])
def test_impossible_bounds_are_refused(low, high):
    with pytest.raises(ValueError, match="bounds"):
        Beta(1, 1, low, high)
