import numpy as np
import pytest
from scipy import stats

from betadesk.core import Counts
from betadesk.core.quality.acceptance import Plan, Quality, qualities, smallest_plan, stretched
from betadesk.core.quality.limits import Expectation, binomial_limits, binomial_sides
from betadesk.core.quality.stability import diagnose, funnel


@pytest.mark.parametrize("rate", [0, 1e-5, 0.004, 0.23, 0.5, 0.97, 1])
def test_a_count_is_outside_when_its_binomial_tail_is_under_three_sigmas(rate):
    sizes = np.array([1, 2, 9, 50, 333, 4000])
    n = sizes.repeat(sizes + 1)
    k = np.concatenate([np.arange(size + 1) for size in sizes])
    expected = (stats.binom.sf(k - 1, n, rate) < 0.00135) * 1 - (stats.binom.cdf(k, n, rate) < 0.00135)
    low, high = binomial_limits(n, rate)
    assert (binomial_sides(k, n, rate) == expected).all()
    assert ((k > high) * 1 - (k < low) == expected).all()


@pytest.mark.parametrize(("a", "b"), [(0.3, 20), (4, 100), (900, 30), (0.5, 50_000), (2000, 2000)])
@pytest.mark.parametrize("n", [1, 40, 700, 30_000])
def test_the_wider_limits_are_those_of_the_beta_binomial(a, b, n):
    chances = stats.betabinom.pmf(np.arange(n + 1), n, a, b)
    inside = np.flatnonzero((chances.cumsum() >= 0.00135) & (chances[::-1].cumsum()[::-1] >= 0.00135))
    found = np.ravel(Expectation(a, b, Counts(0, 0), 0, True).limits(np.array([n])))
    assert found == pytest.approx(inside[[0, -1]], abs=0 if n < 1000 else 0.03 * stats.betabinom.std(n, a, b))


def simulated(seed, rates, size=300, spread=0.0):
    random, rates = np.random.default_rng(seed), np.array(rates)
    trials = random.integers(size // 2, 2 * size, len(rates))
    if spread:
        rates = random.beta(1 / (spread**2 * (1 - rates)), 1 / (spread**2 * rates))
    return random.binomial(trials, rates), trials


@pytest.mark.parametrize(
    ("rates", "starts", "odd"),
    [
        ([0.02] * 40, [], []),
        ([0.02] * 39 + [0.2], [], [39]),
        ([0.2] + [0.02] * 39, [], [0]),
        ([0.02] * 20 + [0.2] * 2 + [0.02] * 20, [], [20, 21]),
        ([0.02] * 8 + [0.6] + [0.02] * 16 + [0.05] * 25, [25], [8]),
        ([0.02] * 20 + [0.07] * 10 + [0.02] * 20, [20, 30], []),
        ([0.02] * 60 + [0.2] * 3, [60], []),
        ([0.98] * 25 + [0.7] + [0.98] * 4 + [0.94] * 20, [30], [25]),
    ],
)
def test_planted_shifts_and_bad_batches_are_told_apart(rates, starts, odd):
    def is_right(found):
        shifts = [each.start for each in found.shifts]
        return shifts == pytest.approx(starts, abs=3) and np.flatnonzero(found.odd).tolist() == odd

    assert sum(is_right(diagnose(*simulated(seed, rates))) for seed in range(8)) >= 7


def test_a_rare_outcome_is_no_handicap():
    found = diagnose(*simulated(1, [2e-6] * 20 + [5e-6] * 20, size=3_000_000))
    assert [each.start for each in found.shifts] == pytest.approx([20], abs=2)


def test_varying_rates_are_no_shift_and_do_not_hide_one():
    level = [diagnose(*simulated(seed, [0.05] * 40, 1000, 0.4)) for seed in range(8)]
    assert all(each.varies for each in level)
    assert sum(bool(each.shifts or each.odd.any()) for each in level) <= 1
    found = diagnose(*simulated(0, [0.05] * 20 + [0.15] * 20, 1000, 0.4))
    assert (found.varies, [each.start for each in found.shifts]) == (True, pytest.approx([20], abs=2))


def test_a_funnel_flags_the_wild_group_and_not_the_ordinary_spread():
    k, n = simulated(2, [0.1] * 60, 5000, 0.3)
    assert np.count_nonzero(binomial_sides(k, n, k.sum() / n.sum())) > 30
    k[7] = n[7] // 2
    expected, sides = funnel(k, n)
    assert (expected.varies, np.flatnonzero(sides).tolist()) == (True, [7])


def test_a_huge_odd_group_does_not_make_the_others_look_odd():
    k, n = np.array([10, 12, 9, 11, 8, 30_000]), np.array([500] * 5 + [200_000])
    assert funnel(k, n)[1].tolist() == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("good", "bad", "risks", "lot", "defects"),
    [
        (0.01, 0.05, (0.05, 0.1), None, None),
        (0, 0.05, (0.05, 0.05), None, None),
        (0.3, 0.4, (0.01, 0.2), None, None),
        (0.9, 1, (0.1, 0.1), None, None),
        (0.01, 0.05, (0.05, 0.1), 500, (5, 25)),
        (0.01, 0.07, (0.05, 0.05), 100, (1, 7)),
        (0.29, 0.305, (0.05, 0.1), 100, (29, 31)),
        (0.01, 0.05, (0.05, 0.1), 10, (0, 1)),
        (0.01, 0.05, (0.05, 0.1), 100_000, (1000, 5000)),
    ],
)
def test_the_plan_is_the_smallest_that_brute_force_finds(good, bad, risks, lot, defects):
    def accepted(c, n, side):
        return stats.hypergeom.cdf(c, lot, defects[side], n) if lot else stats.binom.cdf(c, n, (good, bad)[side])

    def allowances(n):
        c = np.arange(min(n, int(bad * n) + 2))
        return c[(1 - accepted(c, n, 0) <= risks[0] + 1e-12) & (accepted(c, n, 1) <= risks[1] + 1e-12)]

    lots = qualities(good, bad, lot)
    plan = smallest_plan(*lots, *risks, lot or 10**6)
    assert plan == next((n, c[0]) for n in range(1, 2000) if len(c := allowances(n)))
    chances = [accepted(plan.allowed, plan.trials, side) for side in (0, 1)]
    assert [each.accepted(plan) for each in lots] == pytest.approx(chances, abs=1e-8)
    assert [1 - each.rejected(plan) for each in lots] == pytest.approx(chances, abs=1e-8)


def test_rates_that_are_too_close_have_no_plan():
    assert smallest_plan(Quality(0.5), Quality(0.50001), 0.05, 0.1, 10**8) is None


@pytest.mark.parametrize("trials", [133, 200, 5000])
def test_a_larger_sample_keeps_the_consumers_risk(trials):
    within = stats.binom.cdf(np.arange(trials), trials, 0.05) <= stats.binom.cdf(3, 132, 0.05)
    assert stretched(Plan(132, 3), trials, Quality(0.05)) == (trials, within.sum() - 1)
