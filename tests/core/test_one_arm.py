"""The searches for one-arm designs, against trying every design, and the joint chances against every path."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from betadesk.core import Beta, progress
from betadesk.core.planning import Look, Monitoring, posterior_monitoring
from betadesk.core.planning.one_arm import Requirements, best_bounds, simon_designs


def every_design(wanted, looks):
    """The en0 of every list of bounds that meets the requirements, whether or not the bounds rise."""
    rates, found = (wanted.null, wanted.hoped), {}
    steps = [[stats.binom.pmf(range(n + 1), n, rate) for rate in rates] for n in np.diff([0, *looks])]

    def extend(bounds, running, size):
        if (at := len(bounds)) == len(looks):
            if running[0].sum() <= wanted.alpha:
                found[bounds] = size
            return
        size += running[0].sum() * (len(steps[at][0]) - 1)
        running = np.array([np.convolve(*pair) for pair in zip(running, steps[at], strict=True)])
        for bound in range(-1, looks[at]):
            running[:, : bound + 1] = 0
            if running[1].sum() < wanted.power:
                break
            extend((*bounds, bound), running, size)

    extend((), np.ones((2, 1)), 0)
    return found


def random_requirements(random):
    null = random.uniform(0.03, 0.6)
    return Requirements(null, null + random.uniform(0.2, 0.38), random.uniform(0.03, 0.25), random.uniform(0.6, 0.92))


def test_the_best_bounds_equal_brute_force():
    random, possible = np.random.default_rng(19), 0
    for _ in range(80):
        wanted = random_requirements(random)
        looks = sorted(random.choice(range(1, 25), random.integers(1, 6), replace=False).tolist())
        designs, best = every_design(wanted, looks), best_bounds(wanted, looks)
        assert bool(best) == bool(designs)
        if best:
            possible += 1
            assert best.is_proven
            assert (best.en0, designs[best.bounds]) == pytest.approx([min(designs.values())] * 2)
    assert 30 < possible < 80


def test_simons_designs_equal_brute_force():
    random, most, possible = np.random.default_rng(89), 15, 0
    for _ in range(10):
        wanted = random_requirements(random)
        designs = {
            (total, first, bounds): en0
            for total in range(2, most + 1)
            for first in range(1, total)
            for bounds, en0 in every_design(wanted, (first, total)).items()
            if 0 <= bounds[0] <= bounds[1]
        }
        found = simon_designs(wanted, most)
        assert bool(found) == bool(designs)
        if found:
            possible += 1
            optimal, minimax = ((each.looks[1], designs[*each.looks[::-1], each.bounds]) for each in found)
            assert optimal[1] == pytest.approx(min(designs.values()))
            assert minimax == pytest.approx(min((key[0], en0) for key, en0 in designs.items()))
    assert possible > 3


@pytest.mark.parametrize(
    ("wanted", "optimal", "minimax"),
    [
        ((0.2, 0.4, 0.05, 0.8), ((13, 43), (3, 12)), ((18, 33), (4, 10))),
        ((0.05, 0.25, 0.1, 0.9), ((9, 24), (0, 2)), ((13, 20), (0, 2))),
        ((0.3, 0.45, 0.05, 0.9), ((40, 110), (13, 40)), ((77, 88), (27, 33))),
    ],
)
def test_simons_published_designs(wanted, optimal, minimax):
    assert [each[:2] for each in simon_designs(Requirements(*wanted))] == [optimal, minimax]


def test_more_looks_never_cost_trials_and_too_many_are_not_proven():
    wanted = Requirements(0.2, 0.4, 0.05, 0.9)
    few, more, all = (best_bounds(wanted, range(step, 55, step)) for step in (6, 3, 1))
    assert few.en0 > more.en0 > all.en0
    assert (more.is_proven, all.is_proven) == (True, False)


@pytest.mark.parametrize("search", [simon_designs, lambda wanted: best_bounds(wanted, range(20, 461, 20))])
def test_a_search_can_be_cancelled(search):
    def cancel(fraction):
        if fraction > 0.1:
            raise InterruptedError

    token = progress.listener.set(cancel)
    with pytest.raises(InterruptedError):
        search(Requirements(0.5, 0.575, 0.05, 0.9))
    progress.listener.reset(token)


@pytest.mark.parametrize("above", [True, False])
def test_the_posterior_rule_stops_where_the_beta_says(above):
    plan = posterior_monitoring(Beta(2, 3), 30, 0.3, 0.8, [1, 10, 20], 0.1, above=above)
    for look in plan.looks:
        k = np.arange(look.trials + 1)
        sure = (stats.beta.sf if above else stats.beta.cdf)(0.3, 2 + k, 3 + look.trials - k)
        nearest, farthest = (min, max) if above else (max, min)
        assert look.success == nearest(k[sure > 0.8], default=None)
        assert look.futility == farthest(k[sure < 0.1], default=None)


def test_the_joint_chances_agree_with_every_pair_of_paths():
    plan = Monitoring(6, 4, (Look(2, 0, None), Look(4, 1, 4)), True)
    harm = Monitoring(6, 3, (Look(2, None, 2), Look(4, None, 3)), True)
    expected = np.zeros(4)
    for good, bad in product(product((0, 1), repeat=6), repeat=2):
        for n, low, high, limit in ((2, 0, 3, 2), (4, 1, 4, 3), (6, 3, 4, 3)):
            if (harmed := sum(bad[:n]) >= limit) or not low < sum(good[:n]) < high:
                break
        chance = 0.6 ** sum(good) * 0.4 ** (6 - sum(good)) * 0.3 ** sum(bad) * 0.7 ** (6 - sum(bad))
        expected += chance * np.array([sum(good[:n]) >= high and not harmed, n < 6, harmed, n])
    found = plan.characteristics(np.array(0.6), harm=harm.crossings(0.3))
    assert [found.success, found.early_stop, found.harm, found.expected_trials] == pytest.approx(expected)


@pytest.mark.parametrize("trials", [13, 14, 20, 43, 44, 60])
def test_a_look_that_is_overrun_keeps_its_tail(trials):
    look = Monitoring.of_bounds([13, 43], [3, 12]).overrun(trials, 0.2)
    tails = stats.binom.cdf(range(trials + 1), trials, 0.2)
    if trials < 43:
        assert (look.futility, look.success) == (np.sum(tails <= stats.binom.cdf(3, 13, 0.2)) - 1, None)
    else:
        assert look.success - 1 == look.futility == np.sum(tails < stats.binom.cdf(12, 43, 0.2))
    mirrored = Monitoring.of_bounds([13, 43], [3, 12], above=False).overrun(trials, 0.8)
    assert mirrored.futility == trials - look.futility
