import math

import pytest

from betadesk.core import elicitation
from betadesk.core.roots import find_root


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
    assert elicitation.from_mean_density(0.5, -1, 0.1, 1e6).worth == pytest.approx(0.1)


def test_the_root_finder_is_exact_and_quick_on_a_smooth_function():
    tried = []
    root = find_root(lambda x: tried.append(x) or math.exp(x) - 2, -5, 5)
    assert root == pytest.approx(math.log(2), abs=1e-13)
    assert len(tried) < 15
