"""Groups against closed forms, scipy's distributions and plain grids."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from betadesk.core import Beta, Counts, ImproperError, Mixture, Point
from betadesk.core.groups import Difference, OddsRatio, Ratio, chances_of_best, log_bayes_factor

FLAT = Beta(1, 1)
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


def test_an_improper_belief_is_refused():
    with pytest.raises(ImproperError):
        Difference(Beta(0, 3), FLAT)
