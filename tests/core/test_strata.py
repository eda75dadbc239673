import math

import mpmath
import numpy as np
import pytest
from scipy import integrate, special, stats

from betadesk.core import progress
from betadesk.core.groups import CommonOddsRatio, PairedDifference, mantel_haenszel

# Berkeley's admissions of 1973 (Bickel, Hammel and O'Connell, 1975): men admitted, men, women admitted, women.
ADMISSIONS = np.array(
    [
        [512, 353, 120, 138, 53, 22],
        [825, 560, 325, 417, 191, 373],
        [89, 17, 202, 131, 94, 24],
        [108, 25, 593, 375, 393, 341],
    ]
)


def close(expected):
    return pytest.approx(expected, rel=1e-6, abs=1e-300)


def pairs(*counts):
    return np.repeat([[1, 1, 0, 0], [1, 1, 1, 1], [1, 0, 1, 0], [1, 1, 1, 1]], counts, axis=1)


def summed_over_the_support(strata):
    """The prior times the likelihood over that at an odds ratio of 1, as a function of the log odds ratio."""
    terms = []
    for a, first, c, second in strata.T.tolist():
        support = range(max(0, a + c - second), min(first, a + c) + 1)
        logs = [mpmath.log(mpmath.binomial(first, k) * mpmath.binomial(second, a + c - k)) for k in support]
        logs = np.array([float(log - logs[0]) for log in logs])
        terms.append((logs - np.logaddexp.reduce(logs), np.array(support) - a))

    def density(t):
        log_prior = -np.logaddexp(t / 2, -t / 2) - math.log(math.pi)
        return math.exp(log_prior - sum(np.logaddexp.reduce(logs + gaps * t) for logs, gaps in terms))

    return density


def check_against_sums(strata):
    odds, density = CommonOddsRatio(*strata), summed_over_the_support(strata)
    low, high = np.log(odds.central_interval(0.95))

    def area(start, end):
        points = [t for t in (low - 8, low - 1, low, high, high + 1, high + 8, -2, 2) if start < t < end]
        return integrate.quad(density, start, end, points=points, epsabs=0, epsrel=1e-10, limit=200)[0]

    below, above = area(-150, 0), area(0, 150)
    whole = below + above
    assert odds.log_bayes_factor() == pytest.approx(math.log(whole), abs=1e-6)
    assert (odds.second_higher(), odds.first_higher()) == close((below / whole, above / whole))
    tails = area(-150, low), area(-150, math.log(odds.median())), area(high, 150)
    assert np.divide(tails, whole) == close([0.025, 0.5, 0.025])


def test_admissions_within_departments():
    odds = CommonOddsRatio(*ADMISSIONS)
    assert odds.informative == 6
    assert (odds.median(), *odds.central_interval(0.95)) == close((0.905002867, 0.772157762, 1.05973902))
    assert (odds.first_higher(), odds.log_bayes_factor()) == close((0.107795324, -2.67200958))


@pytest.mark.parametrize("seed", range(12))
def test_random_strata_agree_with_sums_over_the_support(seed):
    random = np.random.default_rng(seed)
    first, second = random.integers(0, [4, 30, 200][seed % 3], (2, random.integers(1, 6)))
    rates = random.beta(0.7, 0.7, 2)
    check_against_sums(np.array([random.binomial(first, rates[0]), first, random.binomial(second, rates[1]), second]))


@pytest.mark.parametrize(
    "stratum", [(3, 10**9, 11, 10**9), (10**9 - 2, 10**9, 5, 9), (1, 1, 1, 10**9), (0, 1, 1, 10**9), (200, 200, 0, 200)]
)
def test_lopsided_strata(stratum):
    with mpmath.workdps(30):
        check_against_sums(np.array(stratum)[:, None])


@pytest.mark.parametrize("counts", [(14, 0, 8, 18), (0, 1, 0, 0), (5, 900, 30, 5), (0, 500_900, 499_100, 0)])
def test_pairs_give_a_beta_of_the_discordant_ones(counts):
    odds, (_, first, second, _) = CommonOddsRatio(*pairs(*counts)), counts
    a, b = first + 0.5, second + 0.5
    assert odds.informative == first + second
    assert odds.median() == close(stats.betaprime.median(a, b))
    level = 1 - 2.0**-30
    ends = stats.betaprime.ppf(2.0**-31, a, b), 1 / stats.betaprime.ppf(2.0**-31, b, a)
    assert odds.central_interval(level) == close(ends)
    assert (odds.second_higher(), odds.first_higher()) == close(special.betainc([a, b], [b, a], 0.5))
    log_factor = special.betaln(a, b) - math.log(math.pi) + (first + second) * math.log(2)
    assert odds.log_bayes_factor() == pytest.approx(log_factor, abs=1e-6)


def test_a_huge_stratum_gives_the_normal_limit():
    a, c, trials = 400_050_000, 400_000_000, 10**9
    odds = CommonOddsRatio(*np.array([[a], [trials], [c], [trials]]))
    centre = math.log(a * (trials - c) / (c * (trials - a)))
    limit = stats.norm(centre, math.sqrt(sum(1 / cell for cell in (a, c, trials - a, trials - c))))
    assert np.log(odds.central_interval(0.95)) == close(limit.interval(0.95))
    assert odds.second_higher() == close(limit.cdf(0))
    assert odds.log_bayes_factor() == close(-math.log(2 * math.pi) - limit.logpdf(0))


def test_huge_separated_strata_mirror_each_other():
    full, none = np.array([10**9, 10**8]), np.zeros(2, int)
    ahead, behind = CommonOddsRatio(full, full, none, full), CommonOddsRatio(none, full, full, full)
    assert ahead.median() > 1e18
    assert ahead.median() * behind.median() == close(1)
    assert (ahead.first_higher(), ahead.second_higher()) == (close(1), 0)


@pytest.mark.parametrize("strata", [np.zeros((4, 0), int), np.array([[0, 2, 0], [0, 2, 4], [1, 3, 0], [5, 3, 6]])])
def test_strata_that_say_nothing_leave_the_prior(strata):
    odds = CommonOddsRatio(*strata)
    assert (odds.informative, odds.log_bayes_factor(), mantel_haenszel(*strata)) == (0, 0, None)
    assert (odds.median(), odds.first_higher()) == close((1, 0.5))
    assert odds.central_interval(0.9) == close(np.tan(np.pi / 2 * np.array([0.05, 0.95])) ** 2)


def test_many_strata_can_be_cancelled():
    def cancel(fraction):
        if fraction > 0:
            raise InterruptedError

    trials = np.arange(10, 5000)
    token = progress.listener.set(cancel)
    with pytest.raises(InterruptedError):
        CommonOddsRatio(trials // 2, trials, trials // 3, trials).median()
    progress.listener.reset(token)


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="between 0 and its trials"):
        CommonOddsRatio(*np.array([[3], [2], [1], [2]]))
    with pytest.raises(ValueError, match="negative"):
        PairedDifference(5, -1, 2, 3)


def test_mantel_haenszel_reduces_to_the_textbook_forms():
    woolf = math.log(512 * 19 / (313 * 89)), math.sqrt(1 / 512 + 1 / 313 + 1 / 89 + 1 / 19)
    assert mantel_haenszel(*ADMISSIONS[:, :1]) == close(woolf)
    assert mantel_haenszel(*pairs(4, 9, 3, 7)) == close((math.log(3), math.sqrt(1 / 9 + 1 / 3)))
    assert mantel_haenszel(*pairs(4, 9, 0, 7)) is None


def paired_cdf(both, first, second, neither, x):
    """Integrates over W, where the code under test integrates over S."""
    share, a, b = (first + second + 1, both + neither + 1), first + 0.5, second + 0.5

    def integrand(angle):
        w, lead = math.sin(angle) ** 2, -math.cos(2 * angle)
        chance = (special.betainc if x > 0 else special.betaincc)(*share, min(x / lead, 1))
        return stats.beta.pdf(w, a, b) * math.sin(2 * angle) * chance

    edge = math.acos(-x) / 2
    start, end, sure = (edge, math.pi / 2, special.betainc(a, b, (1 + x) / 2)) if x > 0 else (0, edge, 0)
    points = np.append(np.linspace(start, end, 8)[1:-1], edge + math.copysign(end - start, x) * 0.1 ** np.arange(1, 8))
    return sure + integrate.quad(integrand, start, end, points=points, epsabs=0, epsrel=1e-9, limit=200)[0]


def test_before_and_after():
    gap = PairedDifference(14, 0, 8, 18)
    assert (gap.mean(), *gap.central_interval(0.95)) == close((-0.19047619, -0.326826846, -0.0759810749))
    assert (gap.sf(0), gap.sf(1e-200)) == close((0.000710327046, 0.000710327046))
    assert (gap.cdf(-1), gap.cdf(1), gap.sf(-1), gap.sf(1)) == (0, 1, 1, 0)


@pytest.mark.parametrize("counts", [(0, 0, 0, 0), (9, 0, 0, 30), (0, 25, 0, 0), (3, 1, 7, 2), (400, 90, 60, 450)])
def test_paired_tails_and_quantiles(counts):
    gap, (both, first, second, neither) = PairedDifference(*counts), counts
    for x in (-0.6, -0.05, 0.001, 0.3):
        assert gap.cdf(x) == close(paired_cdf(*counts, x))
        assert gap.sf(x) == close(paired_cdf(both, second, first, neither, -x))
    assert [*map(gap.cdf, (gap.median(), *gap.central_interval(0.9)))] == close([0.5, 0.05, 0.95])


def test_a_billion_pairs_give_the_normal_limit():
    first, second, total = 100_020_000, 100_000_000, 10**9
    gap = PairedDifference(total - first - second, first, second, 0)
    limit = stats.norm((first - second) / total, math.sqrt(first + second) / total)
    assert gap.central_interval(0.95) == close(limit.interval(0.95))
