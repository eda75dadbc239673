import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from betadesk.core import Beta, Counts, ImproperError
from betadesk.core.numerics.incomplete import lower_tails

mp.mp.dps = 60

shapes = st.floats(-6, 10).map(lambda power: 10**power)
ordinary_shapes = st.floats(-0.5, 10).map(lambda power: 10**power)
levels = st.floats(0.5, 0.9999)
counts = st.tuples(st.integers(0, 2 * 10**9), st.integers(0, 2 * 10**9)).map(lambda pair: Counts(pair[0], sum(pair)))


def eight_digits(expected):
    return pytest.approx(float(expected), rel=5e-9, abs=0)


def log_beta(a, b):
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


def exact_log_pdf(a, b, x):
    a, b, x = map(mp.mpf, (a, b, x))
    return (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - log_beta(a, b)


def exact_cdf(a, b, x):
    if max(a, b) < 20_000:
        return mp.betainc(a, b, 0, x, regularized=True)
    # mpmath's series does not converge for huge shapes, so integrate the density back from x.
    sd, top = mp.sqrt(mp.mpf(a) * b / (a + b + 1)) / (a + b), exact_log_pdf(a, b, x)
    knots = sorted({max(x - z * sd, 0) for z in (40, 12, 5, 2, 0.5, 0.1, 0)})
    with mp.workdps(30):
        return mp.quad(lambda t: mp.exp(exact_log_pdf(a, b, t) - top), knots) * mp.exp(top)


@pytest.mark.parametrize(
    ("a", "b", "p"),
    [
        (1000, 9090, 0.975),  # scipy's own inverse says 0.2508
        (9090, 1000, 0.025),
        (0.5, 0.5, 0.025),
        (0.5, 3.5, 1e-100),
        (0.01, 0.01, 0.3),
        (1e-6, 5, 0.9999),
        (26, 24, 1e-250),
        (3.5, 1e10, 0.5),
        (3e9, 7e9, 0.025),
        (1e10, 1e10, 1e-200),
    ],
)
def test_a_quantile_is_right_to_eight_digits(a, b, p):
    x = Beta(a, b).quantile(p)
    assert exact_cdf(a, b, x * (1 - 5e-9)) < p < exact_cdf(a, b, x * (1 + 5e-9))


def test_a_quantile_too_small_for_a_float_is_zero():
    assert Beta(1e-6, 1).quantile(0.5) == 0
    assert Beta(1e-3, 1).quantile(0.495) == eight_digits(mp.mpf(0.495) ** 1000)


@pytest.mark.parametrize(("a", "b", "x"), [(1, 101, 0.99), (4, 99_998, 0.001), (3e9, 7e9, 0.3001), (0.5, 0.5, 0.3)])
def test_a_far_upper_tail_keeps_its_digits(a, b, x):
    assert Beta(a, b).sf(x) == eight_digits(exact_cdf(b, a, 1 - mp.mpf(x)))


def test_the_mass_of_a_range_in_either_tail_keeps_its_digits():
    assert Beta(1, 100).mass_between(0.8, 0.9) == eight_digits(0.2**100 - 0.1**100)
    assert Beta(100, 1).mass_between(0.1, 0.2) == eight_digits(0.2**100 - 0.1**100)


@given(shapes, shapes, st.floats(-6, 6))
def test_the_density_matches_high_precision(a, b, z):
    belief = Beta(a, b)
    x = min(max(belief.mean() + z * belief.sd(), 1e-200), 1 - 1e-12)
    assert belief.log_pdf(np.array([x]))[0] == pytest.approx(float(exact_log_pdf(a, b, x)), rel=1e-9, abs=1e-9)


@given(shapes, shapes, counts)
def test_the_evidence_matches_high_precision(a, b, data):
    k, f, exact_a, exact_b = data.successes, data.failures, mp.mpf(a), mp.mpf(b)
    expected = mp.log(mp.binomial(k + f, k)) + log_beta(exact_a + k, exact_b + f) - log_beta(exact_a, exact_b)
    assert Beta(a, b).log_evidence(data) == pytest.approx(float(expected), rel=5e-9, abs=5e-9)


def test_a_uniform_prior_makes_every_count_equally_likely():
    assert Beta(1, 1).log_evidence(Counts(3 * 10**9, 10**10)) == eight_digits(-math.log(10**10 + 1))


@given(shapes, shapes, st.floats(1e-9, 1 - 1e-9))
def test_the_quantile_inverts_the_cdf(a, b, p):
    belief = Beta(a, b)
    x = belief.quantile(p)
    assert belief.cdf(x * (1 - 1e-9) - 1e-300) <= p * (1 + 1e-12)
    assert belief.cdf(x * (1 + 1e-9) + 1e-300) >= p * (1 - 1e-12)


@given(ordinary_shapes, ordinary_shapes, levels)
def test_an_hdi_holds_its_mass_and_is_no_longer_than_the_central_interval(a, b, level):
    belief = Beta(min(a, b), max(a, b))  # next to 1, floats are too coarse to check the mass
    pieces, (low, high) = belief.hdi(level), belief.central_interval(level)
    assert sum(belief.mass_between(*piece) for piece in pieces) == pytest.approx(level, rel=1e-7)
    assert sum(end - start for start, end in pieces) <= (high - low) * (1 + 1e-9)


@given(shapes, shapes, levels)
def test_the_hdi_of_a_mirrored_belief_is_mirrored(a, b, level):
    ends = np.ravel(Beta(a, b).hdi(level))
    assert (np.diff(ends) >= 0).all()
    assert ends == pytest.approx(1 - np.ravel(Beta(b, a).hdi(level))[::-1], abs=1e-9)


@pytest.mark.parametrize(("a", "b"), [(2, 4), (1.2, 50), (3e9, 7e9), (4, 1e10), (0.3, 0.8)])
def test_the_inner_ends_of_an_hdi_have_equal_density(a, b):
    low, high = (end for piece in Beta(a, b).hdi(0.95) for end in piece if 0 < end < 1)
    heights = sorted(exact_log_pdf(a, b, high * nudge) for nudge in (1 - 5e-9, 1 + 5e-9))
    assert heights[0] < exact_log_pdf(a, b, low) < heights[1]


def test_the_hdi_of_each_shape_has_its_closed_form():
    arcsine = math.sin(0.475 * math.pi / 2) ** 2
    assert np.ravel(Beta(0.5, 0.5).hdi(0.95)) == pytest.approx([0, arcsine, 1 - arcsine, 1])
    assert np.ravel(Beta(1, 21).hdi(0.95)) == pytest.approx([0, 1 - 0.05 ** (1 / 21)])
    assert np.ravel(Beta(11, 1).hdi(0.95)) == pytest.approx([0.05 ** (1 / 11), 1])
    assert np.ravel(Beta(1, 1).hdi(0.95)) == pytest.approx([0.025, 0.975])
    assert np.ravel(Beta(1 + 1e-9, 21).hdi(0.95)) == pytest.approx([0, 1 - 0.05 ** (1 / 21)])


@pytest.mark.parametrize(
    ("a", "b", "modes"),
    [(2, 4, (0.25,)), (1, 1, ()), (0.5, 0.5, (0, 1)), (0.5, 3, (0,)), (1, 3, (0,)), (1, 0.5, (1,)), (3, 1, (1,))],
)
def test_the_mode_follows_the_shape(a, b, modes):
    assert Beta(a, b).modes() == modes


def test_moments_have_their_closed_forms():
    assert (Beta(12, 12).mean(), Beta(12, 12).sd()) == pytest.approx((0.5, 0.1))
    assert Beta(3, 1).median() == eight_digits(0.5 ** (1 / 3))


def test_haldane_becomes_proper_with_a_success_and_a_failure():
    assert Beta(0, 0).update(Counts(3, 10)) == Beta(3, 7)


def test_haldane_with_one_kind_of_outcome_has_a_limiting_mean_and_nothing_else():
    posterior = Beta(0, 0).update(Counts(10, 10))
    assert posterior.mean() == 1
    for question in (lambda: posterior.hdi(0.9), posterior.sd, lambda: Beta(0, 0).log_evidence(Counts(3, 10))):
        with pytest.raises(ImproperError):
            question()


@pytest.mark.parametrize(
    ("k", "n", "reason"), [(5, 4, "more successes"), (-1, 4, "negative"), (1.5, 4, "whole"), (0, 10**10 + 1, "up to")]
)
def test_impossible_counts_are_refused(k, n, reason):
    with pytest.raises(ValueError, match=reason):
        Counts(k, n)


def test_38_in_two_billion_where_scipy_gives_nan():
    """So rare a rate has a Gamma distribution."""
    belief = Beta(1, 1).update(Counts(38, 2 * 10**9))
    ends = [float(mp.gammainc(39, 0, end * 2e9, regularized=True)) for end in belief.central_interval(0.95)]
    assert [*ends, belief.cdf(0.5)] == pytest.approx([0.025, 0.975, 1], rel=1e-5)
    assert lower_tails(39.0, 2e9, np.array([1e-6, 0.5])) == pytest.approx([1, 1])
