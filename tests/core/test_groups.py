"""Groups against closed forms, scipy's distributions and plain grids."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from betadesk.core import Beta, Counts, ImproperError, Mixture, Point
from betadesk.core.groups import Difference, OddsRatio, Ratio, chances_of_best, log_bayes_factor, pool

FLAT, JEFFREYS = Beta(1, 1), Beta(0.5, 0.5)
shapes = st.floats(-6, 10).map(lambda power: 10**power)
leaves = (
    st.builds(Beta, shapes, shapes)
    | st.builds(Beta, shapes, shapes, st.just(0.2), st.just(0.7))
    | st.builds(Point, st.sampled_from([0.0, 0.3, 1.0]))
)
beliefs = leaves | st.builds(Mixture, st.just((1, 2)), st.tuples(leaves, leaves))


def test_published_chances_that_the_first_is_better():
    assert Difference(Beta(33, 17), Beta(25, 25)).sf(0) == pytest.approx(0.950, abs=5e-4)
    # Cookie Cats, seven-day retention.
    assert Difference(Beta(8502.5, 36198.5), Beta(8279.5, 37210.5)).sf(0) == pytest.approx(0.9992, abs=5e-5)


@pytest.mark.parametrize(("a", "b", "c"), [(3e8, 7e8, 10), (0.5, 1e10, 3), (1e-6, 1e-6, 2e-6), (20, 300, 200)])
def test_beating_a_power_law_is_a_moment(a, b, c):
    moment = (
        special.poch(a, c) / special.poch(a + b, c) if c < 100 else math.prod((a + i) / (a + b + i) for i in range(c))
    )
    assert Difference(Beta(a, b), Beta(c, 1)).sf(0) == pytest.approx(moment, rel=1e-6, abs=0)


def test_two_flat_rates_have_closed_forms():
    gap = Difference(FLAT, FLAT)
    assert gap.quantile(0.025) == pytest.approx(math.sqrt(0.05) - 1)
    assert gap.expected_losses() == pytest.approx((1 / 6, 1 / 6))
    assert gap.density(np.array([-0.5, 0, 0.2, 1.5])) == pytest.approx([0.5, 1, 0.8, 0], abs=2e-3)
    assert gap.averaged_quantile(0.025, 0.5) == pytest.approx(math.sqrt(0.1) - 1)
    assert gap.averaged_quantile(0.6, 0.5) == 0
    assert Ratio(FLAT, FLAT).central_interval(0.95) == pytest.approx((0.05, 20))
    assert OddsRatio(FLAT, FLAT).cdf(3) == pytest.approx(3 * (2 - math.log(3)) / 4)


def test_poles_agree_with_adaptive_quadrature():
    x, y = stats.beta(0.5, 10.5), stats.beta(0.5, 20.5)
    expected = integrate.quad(lambda p: x.sf(y.ppf(p) - 0.01), 0, 1, points=[y.cdf(0.01)])[0]
    assert Difference(Beta(0.5, 10.5), Beta(0.5, 20.5)).sf(-0.01) == pytest.approx(expected)


def test_points_make_atoms():
    gap = Difference(Mixture([1, 1], [Point(0.4), FLAT]), Point(0.1))
    assert gap.atoms() == {0.3: 0.5}
    assert (gap.cdf(0.3), gap.median(), gap.quantile(0.1)) == pytest.approx((0.7, 0.3, 0.1))
    assert Ratio(FLAT, Point(0)).median() == math.inf
    assert Ratio(Point(0), FLAT).median() == 0


@settings(max_examples=40)
@given(beliefs, beliefs)
def test_the_answers_for_two_groups_agree(first, second):
    gap = Difference(first, second)
    losses = gap.expected_losses()
    assert losses[1] - losses[0] == pytest.approx(gap.mean(), abs=1e-6 * max(losses) + 1e-15)
    assert chances_of_best([first, second])[0] == pytest.approx(gap.sf(0) + gap.atoms().get(0, 0) / 2, abs=1e-6)


def test_the_bayes_factor_is_a_ratio_of_beta_functions():
    expected = special.betaln(33, 17) + special.betaln(25, 25) - special.betaln(57, 41)
    assert log_bayes_factor((FLAT, FLAT), (Counts(32, 48), Counts(24, 48)), FLAT) == pytest.approx(expected)


def test_power_laws_are_best_in_proportion_to_their_shapes():
    powers = np.linspace(0.5, 9, 200)
    assert chances_of_best([Beta(a, 1, 0, 0.5) for a in powers]) == pytest.approx(powers / powers.sum())
    assert chances_of_best([Beta(1, b) for b in powers], higher_is_better=False) == pytest.approx(powers / powers.sum())


def test_ties_are_shared():
    assert chances_of_best([Point(0.6), Point(0.6), FLAT, Point(0.1)]) == pytest.approx([0.3, 0.3, 0.4, 0])


@pytest.mark.parametrize("prior", [JEFFREYS, Beta(2, 3, 0.2, 0.6)])
def test_pooling_agrees_with_a_plain_grid(prior):
    data = [(0, 20), (4, 14), (9, 24), (7, 7), (0, 0)]
    nodes, weights = special.roots_legendre(160)
    ends = np.arcsin(np.sqrt([prior.low, prior.high]))
    angle = ends.mean() + nodes * (ends[1] - ends[0]) / 2
    mean, worth = np.sin(angle)[:, None] ** 2, np.exp(np.arange(-14, 17, 0.25))
    a, b = mean * worth, (1 - mean) * worth
    mass = weights[:, None] * mean ** (prior.alpha - 0.5) * (1 - mean) ** (prior.beta - 0.5) * worth / (1 + worth) ** 2
    mass *= math.prod(stats.betabinom.pmf(k, n, a, b) for k, n in data)
    mass /= mass.sum()
    pooled = pool(prior, [Counts(*row) for row in data], 0.95)
    assert pooled.population.mean == pytest.approx((mass * mean).sum())
    assert pooled.groups[-1] == pooled.new_group
    for (k, n), group in zip(data, pooled.groups, strict=True):
        assert group.mean == pytest.approx((mass * (a + k) / (worth + n)).sum())
        tails = [(mass * special.betainc(a + k, b + n - k, end)).sum() for end in group.interval]
        assert tails == pytest.approx([0.025, 0.975], abs=3e-7)


def test_pooling_under_a_mixture_that_adds_up_to_a_flat_prior():
    """Beta(1, 2) and Beta(2, 1) average to the uniform density. With many groups they share their nodes."""
    data = [Counts(int(k), 30) for k in stats.betabinom.rvs(30, 4, 9, size=200, random_state=1)]
    mixed, flat = (pool(prior, data, 0.95) for prior in (Mixture([1, 1], [Beta(1, 2), Beta(2, 1)]), FLAT))
    for ours, theirs in ((mixed.population, flat.population), (mixed.groups[0], flat.groups[0])):
        assert (ours.mean, *ours.interval) == pytest.approx((theirs.mean, *theirs.interval))


def test_pooling_nothing_returns_the_prior():
    assert pool(Beta(3, 9), [], 0.9).population.interval == pytest.approx(stats.beta(3, 9).interval(0.9))
    assert pool(Beta(1e-6, 1), [], 0.9).population.mean == pytest.approx(1e-6 / (1 + 1e-6), rel=1e-5, abs=0)


def test_pooling_leaves_huge_groups_alone():
    group = pool(JEFFREYS, [Counts(3 * 10**8, 10**9), Counts(1, 10), Counts(10**8, 10**9)], 0.95).groups[0]
    half_width = special.ndtri(0.975) * math.sqrt(0.21e-9)
    assert group.interval == pytest.approx((0.3 - half_width, 0.3 + half_width), abs=1e-8)


def test_an_improper_belief_is_refused():
    with pytest.raises(ImproperError):
        Difference(Beta(0, 3), FLAT)
    with pytest.raises(ImproperError):
        pool(Beta(0, 0), [Counts(0, 5)], 0.95)
