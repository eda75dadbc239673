"""What holds for every kind of prior."""

import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from betadesk.core import Beta, Counts, Mixture, Point
from betadesk.core.distributions.hdi import merged

shapes = st.just(1.0) | st.floats(-1, 3).map(lambda power: 10**power) | st.floats(-6, 10).map(lambda power: 10**power)
rates = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)
ranges = st.lists(rates, min_size=2, max_size=2, unique=True).map(sorted)
betas = st.builds(Beta, shapes, shapes)
bounded = st.builds(lambda a, b, ends: Beta(a, b, *ends), shapes, shapes, ranges)
points = st.builds(Point, rates)


def mixtures_of(parts):
    weighted = st.lists(st.tuples(st.floats(0.01, 1), parts), min_size=2, max_size=3)
    return weighted.map(lambda pairs: Mixture(*zip(*pairs, strict=True)))


def counts_up_to(most):
    return st.builds(lambda k, failures: Counts(k, k + failures), st.integers(0, most), st.integers(0, most))


leaves = betas | bounded | points
KINDS = {
    "beta": betas,
    "bounded": bounded,
    "point": points,
    "mixture": mixtures_of(leaves),
    "nested": mixtures_of(leaves | mixtures_of(leaves)),
}
every_kind = pytest.mark.parametrize("kind", KINDS)
quick = settings(max_examples=settings().max_examples // 3)


def just_below(x):
    return x * (1 - 1e-12) - 1e-299


def just_above(x):
    return x * (1 + 1e-12) + 1e-299


@every_kind
@quick
@given(st.data(), st.floats(1e-9, 1 - 1e-9))
def test_the_quantile_inverts_the_cdf(kind, data, p):
    belief = data.draw(KINDS[kind])
    x = belief.quantile(p)
    assert belief.cdf(just_below(x)) <= p * (1 + 1e-9)
    assert belief.cdf(just_above(x)) >= p * (1 - 1e-9)


@every_kind
@quick
@given(st.data(), st.floats(0.05, 0.9999))
def test_an_interval_holds_its_mass_and_no_more_than_its_ends_add(kind, data, level):
    belief = data.draw(KINDS[kind])
    for pieces in (belief.hdi(level), [belief.central_interval(level)]):
        assert (np.diff(np.ravel(pieces)) >= 0).all()
        widened = merged((just_below(low), just_above(high)) for low, high in pieces)
        assert sum(belief.mass_between(*piece) for piece in widened) >= level - 1e-8
        assert sum(belief.mass_between(just_above(low), just_below(high)) for low, high in pieces) <= level + 1e-8


@every_kind
@quick
@given(st.data(), counts_up_to(10**5), counts_up_to(10**5))
def test_updating_in_two_steps_equals_updating_in_one(kind, data, first, second):
    prior = data.draw(KINDS[kind])
    both = Counts(first.successes + second.successes, first.trials + second.trials)
    assume(prior.log_evidence(both) > -math.inf)
    stepwise, at_once = prior.update(first).update(second), prior.update(both)
    assert (stepwise.mean(), stepwise.sd()) == pytest.approx((at_once.mean(), at_once.sd()), rel=1e-8)
    if isinstance(prior, Mixture):
        assert stepwise.log_weights == pytest.approx(at_once.log_weights, rel=1e-9, abs=1e-8)


@every_kind
@quick
@given(st.data(), counts_up_to(30))
def test_the_predictive_chance_of_a_count_is_its_evidence(kind, data, counts):
    prior = data.draw(KINDS[kind])
    chance = prior.predictive(counts.trials)[counts.successes]
    assert chance == pytest.approx(math.exp(prior.log_evidence(counts)), rel=1e-8, abs=1e-300)


def test_the_core_leaves_the_slow_parts_of_scipy_alone():
    # What scipy.special itself needs depends on its version: from 1.18 on, that includes scipy.linalg.
    script = (
        "import sys, scipy.special; needed = set(sys.modules);"
        "from betadesk.core import Beta, elicitation, information;"
        "information.expected_gain(Beta(2, 3, 0.1, 0.9), 10**6); elicitation.from_chips([1, 2, 3]);"
        "sys.exit(any(f'scipy.{name}' in sys.modules.keys() - needed for name in scipy.submodules))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
