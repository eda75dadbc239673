import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from betadesk.core import elicitation
from betadesk.core.numerics.roots import find_root


def test_mean_and_sd_give_the_beta_with_those_moments():
    belief = elicitation.from_mean_sd(0.5, 0.1)
    assert (belief.alpha, belief.beta) == pytest.approx((12, 12))


def test_an_sd_that_no_beta_has_is_refused():
    with pytest.raises(ValueError, match="SD"):
        elicitation.from_mean_sd(0.5, 0.6)


def test_a_height_at_the_mean_gives_the_beta_that_passes_through_it():
    # Beta(2, 2) is 6x(1 − x), which is 1.5 at its mean.
    belief = elicitation.from_mean_density(0.5, 1.5, 0.1, 1e6)
    assert (belief.alpha, belief.beta) == pytest.approx((2, 2))
    assert elicitation.from_mean_density(0.5, -1, 0.1, 1e6).effective_sample_size == pytest.approx(0.1)


def test_the_root_finder_is_exact_and_quick_on_a_smooth_function():
    tried = []
    root = find_root(lambda x: tried.append(x) or math.exp(x) - 2, -5, 5)
    assert root == pytest.approx(math.log(2), abs=1e-13)
    assert len(tried) < 15


def shapes_of(belief):
    return belief.alpha, belief.beta


rising_pairs = st.lists(st.integers(1, 999), min_size=2, max_size=2, unique=True).map(lambda two: np.sort(two) / 1000)


@given(rising_pairs, rising_pairs)
def test_two_quantiles_are_met_exactly(probabilities, values):
    belief = elicitation.from_quantiles(probabilities.tolist(), values.tolist())
    assert stats.beta.cdf(values, *shapes_of(belief)) == pytest.approx(probabilities, abs=1e-8)


def test_more_quantiles_are_met_by_least_squares_in_any_order():
    probabilities, values = [0.5, 0.05, 0.95, 0.25, 0.75], [0.3, 0.1, 0.55, 0.2, 0.5]
    expected, _ = optimize.curve_fit(lambda x, a, b: stats.beta.cdf(x, a, b), values, probabilities, ftol=1e-14)
    assert shapes_of(elicitation.from_quantiles(probabilities, values)) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("low", "high", "mass"), [(0.1, 0.4, 0.9), (0, 0.1, 0.9), (0.8, 1, 0.95), (0.1, 0.9, 0.5)])
def test_a_range_gives_the_beta_of_greatest_entropy(low, high, mass):
    best = optimize.minimize(
        lambda logs: -stats.beta.entropy(*np.exp(logs)),
        np.log([1 + 3 * (low + high), 7 - 3 * (low + high)]),
        constraints={"type": "eq", "fun": lambda logs: np.diff(stats.beta.cdf([low, high], *np.exp(logs))) - mass},
        tol=1e-13,
    )
    assert shapes_of(elicitation.from_range(low, high, mass)) == pytest.approx(np.exp(best.x), rel=1e-4)


def test_what_a_flat_belief_already_says_gives_the_uniform():
    assert shapes_of(elicitation.from_range(0.05, 0.95, 0.9)) == (1, 1)
    assert shapes_of(elicitation.from_mode(0.9, 0.8, 0.2)) == pytest.approx((1, 1))
    assert shapes_of(elicitation.from_chips([3, 3, 3, 3])) == pytest.approx((1, 1))


@pytest.mark.parametrize(
    ("mode", "bound", "above", "shapes"),
    [
        (0.9, 0.8, 0.95, (42.57, 5.62)),
        (0.1, 0.2, 0.05, (5.62, 42.57)),
        (1, 0.99, 0.975, (math.log(0.025) / math.log(0.99), 1)),
        (0, 1e-4, 0.05, (1, math.log(0.05) / math.log1p(-1e-4))),
    ],
)
def test_a_mode_and_a_bound_on_either_side(mode, bound, above, shapes):
    assert shapes_of(elicitation.from_mode(mode, bound, above)) == pytest.approx(shapes, abs=0.005)


def test_of_two_betas_with_a_mode_and_a_bound_the_stronger_is_taken():
    belief = elicitation.from_mode(0.3, 0.25, 0.72)
    assert stats.beta.sf(0.25, *shapes_of(belief)) == pytest.approx(0.72)
    assert belief.effective_sample_size > 5


def test_chips_laid_out_like_a_beta_give_it_back():
    # The CDF of Beta(2, 1) is x², so the bins hold the odd numbers.
    assert shapes_of(elicitation.from_chips([1, 3, 5, 7, 9])) == pytest.approx((2, 1))


@pytest.mark.parametrize(("chips", "low", "high"), [([0, 0, 0, 4, 0], 0.6, 0.8), ([0, 2, 2, 0, 0], 0.2, 0.6)])
def test_chips_in_one_or_two_bins_give_the_moments_of_those_bins(chips, low, high):
    moments = stats.beta.stats(*shapes_of(elicitation.from_chips(chips)))
    assert moments == pytest.approx(((low + high) / 2, (high - low) ** 2 / 12))


@pytest.mark.parametrize(
    ("fit", "statement", "reason"),
    [
        (elicitation.from_mode, (0.9, 0.8, 0.1), "more than 20% sure that it is above 80%"),
        (elicitation.from_mode, (0.1, 0.3, 0.9), "more than 30% sure that it is below 30%"),
        (elicitation.from_mode, (0.3, 0.3, 0.9), "between 50% and 70% sure"),
        (elicitation.from_mode, (0.9, 0.8, 1), "below 100%"),
        (elicitation.from_quantiles, ([0.5, 0.4], [0.2, 0.3]), "below 30% must be more than 50%"),
        (elicitation.from_quantiles, ([0.4, 0.5], [0.2, 0.2]), "two different chances"),
        (elicitation.from_quantiles, ([0.5], [0.2]), "at least two"),
        (elicitation.from_range, (0.4, 0.2, 0.9), "from a lower rate to a higher"),
        (elicitation.from_range, (0, 1, 0.9), "narrower"),
        (elicitation.from_range, (0.5, 0.500001, 0.9), "more certain than"),
        (elicitation.from_mean_sd, (0.1, 0.4), "below 30%"),
        (elicitation.from_chips, ([0, 0],), "at least one chip"),
    ],
)
def test_an_impossible_statement_gets_the_reason(fit, statement, reason):
    with pytest.raises(elicitation.StatementError) as raised:
        fit(*statement)
    assert reason in raised.value.worded("{:.0%}".format)
