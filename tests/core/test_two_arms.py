import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

from betadesk.core import Beta, Counts, Mixture, Point, progress
from betadesk.core.groups import Difference
from betadesk.core.groups.stopping import expected_losses, further_trials
from betadesk.core.planning.count_blocks import Arm, Block, lead_factors
from betadesk.core.planning.two_arms import TwoArms, size_for_power

FLAT = Beta(1, 1)
PRIORS = [
    Beta(0.5, 0.5),
    Beta(0.001, 0.001),
    Beta(11, 32),
    Beta(3000, 2000),
    Beta(2, 3, 0.2, 0.7),
    Mixture([0.8, 0.2], [Beta(20, 60), FLAT]),
    Mixture([0.3, 0.2, 0.1, 0.4], [Point(0.4), Point(0.3), Point(0), Beta(2, 2)]),
    Mixture([1, 1, 1], [Point(0.2), Point(0.3), Point(0.5)]),
]


def posteriors(arm, counts):
    return [arm.prior.update(Counts(count, arm.size)) for count in counts]


@pytest.mark.parametrize("seed", range(16))
def test_the_walk_finds_what_trying_every_pair_of_counts_does(seed):
    random = np.random.default_rng(seed)
    first, second = (Arm(PRIORS[at], int(random.integers(1, 14))) for at in (seed % 8, random.integers(8)))
    margin, certainty = float(random.choice([0, -0.1, 0.1, -0.25])), random.uniform(0.5, 0.99)
    firsts, seconds = (posteriors(arm, range(arm.size + 1)) for arm in (first, second))
    succeeds = np.array([[Difference(x, y).sf(margin) > certainty for y in seconds] for x in firsts])

    study, rates = TwoArms(first, second, margin, certainty), random.uniform(size=2)
    assert ((np.arange(first.size + 1)[:, None] >= study.needed(range(second.size + 1))) == succeeds).all()
    x, y = (
        stats.binom.pmf(range(arm.size + 1), arm.size, rate) for arm, rate in zip((first, second), rates, strict=True)
    )
    assert study.power(*rates) == pytest.approx(x @ succeeds @ y, abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_a_large_study_succeeds_on_its_boundary_and_not_one_count_short(seed):
    random = np.random.default_rng(seed)
    first, second = (Arm(PRIORS[at], int(10 ** random.uniform(2, 4.7))) for at in (seed % 3, seed))
    margin, count = float(random.choice([0, -0.1, 0.03])), int(second.size * random.uniform(0.2, 0.6))
    (needed,) = TwoArms(first, second, margin, 0.975).needed(range(count, count + 1)).tolist()
    short, enough = (Difference(x, *posteriors(second, [count])) for x in posteriors(first, [needed - 1, needed]))
    assert short.sf(margin) <= 0.975 < enough.sf(margin)


def test_a_block_has_the_chances_of_the_closed_form():
    def exact(x, y):
        """Altham (1969): under uniform priors it is a hypergeometric tail."""
        return stats.hypergeom.cdf(x, 31 + 21, x + y + 1, 31)

    first, second = Arm(FLAT, 30), Arm(FLAT, 20)
    for xs, ys in zip(first.blocks(), second.blocks(), strict=False):
        firsts, seconds = lead_factors(Block(first, xs), Block(second, ys), 0)
        assert firsts @ seconds.T == pytest.approx(exact(np.array(xs)[:, None], np.array(ys)), abs=1e-10)


def test_a_chance_that_only_equals_the_certainty_is_no_success():
    # 2 of 2 against 0 of 2 gives exactly 19/20.
    assert TwoArms(Arm(FLAT, 2), Arm(FLAT, 2), 0, 0.95).power(1, 0) == 0
    assert TwoArms(Arm(FLAT, 2), Arm(FLAT, 2), 0, 0.9499).power(1, 0) == 1


def test_the_chance_of_success_sums_over_what_may_come():
    seen, study = (Counts(4, 6), Counts(1, 5)), TwoArms(Arm(FLAT, 15), Arm(FLAT, 12), 0, 0.9)
    x, y = np.arange(10)[:, None], np.arange(8)
    succeeds = stats.hypergeom.cdf(4 + x, 16 + 13, 5 + x + y + 1, 16) > 0.9
    chances = stats.betabinom.pmf(x, 9, 5, 3) * stats.betabinom.pmf(y, 7, 2, 5)
    assert study.chance_of_success(*seen) == pytest.approx((chances * succeeds).sum())


@pytest.mark.parametrize(("rates", "ratio"), [((0.7, 0.3), 1), ((0.5, 0.1), 2), ((0.95, 0.6), 0.5)])
def test_the_size_is_the_smallest_that_has_the_power(rates, ratio):
    def power(first, second):
        x, y = np.arange(first + 1)[:, None], np.arange(second + 1)
        succeeds = stats.hypergeom.cdf(x, first + second + 2, x + y + 1, first + 1) > 0.975
        return (stats.binom.pmf(x, first, rates[0]) * stats.binom.pmf(y, second, rates[1]) * succeeds).sum()

    sizes = ((math.ceil(size * max(ratio, 1)), math.ceil(size * max(1 / ratio, 1))) for size in range(1, 99))
    found = size_for_power((FLAT, FLAT), rates, 0, 0.975, 0.8, ratio)
    assert (found.first.size, found.second.size) == next(each for each in sizes if power(*each) >= 0.8)


def test_a_search_can_be_cancelled():
    def cancel(fraction):
        if fraction > 0.1:
            raise InterruptedError

    token = progress.listener.set(cancel)
    with pytest.raises(InterruptedError):
        size_for_power((FLAT, FLAT), (0.52, 0.5), 0, 0.975, 0.8)
    progress.listener.reset(token)


def test_expected_losses_have_closed_forms():
    # The greatest of Beta(a, 1), Beta(b, 1) … is Beta(a + b + …, 1).
    losses = [float(Fraction(10, 11) - Fraction(a, a + 1)) for a in (2, 5, 3)]
    assert expected_losses([Beta(a, 1) for a in (2, 5, 3)]) == pytest.approx(losses)
    assert expected_losses([Beta(1, a) for a in (2, 5, 3)], higher_is_better=False) == pytest.approx(losses)
    assert expected_losses([Point(0.5), FLAT]) == pytest.approx([1 / 8, 1 / 8])


def test_further_trials_bring_the_loss_down_to_what_can_be_borne():
    def loss(trials):
        a, b = (stats.beta(mean * (1000 + trials), (1 - mean) * (1000 + trials)) for mean in (0.11, 0.1))
        return integrate.quad(lambda x: a.cdf(x) * b.sf(x), 0.03, 0.2)[0]

    trials = further_trials([Beta(100, 900), Beta(110, 890)], 0.0002)
    assert loss(trials) <= 0.0002 < loss(trials - 100)
    assert further_trials([FLAT, FLAT], 1e-7) is None
