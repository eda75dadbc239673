"""The models against their definitions, worked out by plain sums and quadrature, on random inputs.

Each comparison gives what was found and what was expected.
"""

import math

import mpmath
import numpy as np
import pytest
from scipy import integrate, special, stats

from betadesk.core import Beta, Counts, sequences
from betadesk.core.groups import PairedDifference
from betadesk.core.groups.accuracy import DiagnosticAccuracy
from betadesk.core.lots import LotCount
from betadesk.core.planning import Monitoring
from betadesk.core.planning.count_blocks import Arm
from betadesk.core.planning.one_arm import best_bounds
from betadesk.core.planning.two_arms import TwoArms
from betadesk.core.quality.acceptance import qualities, smallest_plan
from betadesk.core.quality.limits import binomial_sides
from betadesk.core.sampling import Assay, ImperfectTest, VaryingRates
from tests.core.test_imperfect_test import chances_by_cases
from tests.core.test_one_arm import every_design, random_requirements
from tests.core.test_strata import paired_cdf


def shapes(random, most=30):
    return np.exp(random.uniform(math.log(0.5), math.log(most), 2)).tolist()


def varying_rates(random):
    trials = random.integers(2, random.choice([8, 40, 300]), random.integers(2, 9))
    rates = special.expit(random.normal(random.uniform(-3, 1), random.choice([0, 1]), len(trials)))
    successes = random.binomial(trials, rates)
    (alpha, beta), tau = shapes(random), np.exp(np.arange(-8, 2.5, 0.15))

    def masses(t):
        """Of the log odds of the mean and of ln τ. The first τ also stands for all those below it."""
        a, b = (1 + np.exp(t)) / tau**2, (1 + np.exp(-t)) / tau**2
        logs = alpha * special.log_expit(t) + beta * special.log_expit(-t) - special.betaln(alpha, beta)
        for k, n in zip(successes, trials, strict=True):
            logs = logs + sum(np.log(a + j) for j in range(k)) + sum(np.log(b + j) for j in range(n - k))
            logs = logs - sum(np.log(a + b + j) for j in range(n)) + math.log(math.comb(n, k))
        return np.exp(logs) * stats.halfnorm.pdf(tau) * np.append(tau[0] / -math.expm1(-0.15), tau[1:]) * 0.15, a, b

    model, prior = VaryingRates(successes, trials), Beta(alpha, beta)
    median = special.logit(model.posterior(prior).median())
    # The trapezoid rule in u, where the log odds are the median ± exp(u − exp(−u)), crowds its nodes at the median.
    u = np.arange(-3.2, 4.2, 0.04)[:, None]
    gaps = np.exp(u - np.exp(-u))
    log_odds, weights = median + np.concatenate([-gaps, gaps]), np.tile(0.04 * gaps * (1 + np.exp(-u)), (2, 1))
    mass, a, b = masses(log_odds)
    mass *= weights
    evidence, mass = mass.sum(), mass / mass.sum()
    first = model.unit_estimates(prior, 0.9)[0]
    found = math.exp(model.log_evidence(prior)), model.posterior(prior).mean(), 0.5, first.mean
    own = (a + successes[0]) / (a + b + trials[0])
    return found, (evidence, (mass * special.expit(log_odds)).sum(), mass[: len(u)].sum(), (mass * own).sum())


def pairs(random):
    counts = random.multinomial(random.integers(1, random.choice([20, 500])), random.dirichlet([1] * 4)).tolist()
    gap = PairedDifference(*counts)
    tails = [paired_cdf(*counts, x) for x in gap.central_interval(0.9)]
    return (0.05, 0.95, 1 + gap.mean()), (*tails, 1 + (counts[1] - counts[2]) / (sum(counts) + 2))


def lots(random):
    size, (alpha, beta) = int(10 ** random.uniform(1, 4.3)), shapes(random)
    trials = int(random.integers(1, min(size, 300)))
    seen, counts = Counts(int(random.binomial(trials, random.beta(alpha, beta))), trials), np.arange(size + 1)
    after = stats.betabinom.pmf(counts, size, alpha, beta) * np.exp(
        stats.hypergeom.logpmf(seen.successes, size, counts, trials)
    )
    after /= after.sum()
    lot, (low, high) = LotCount(Beta(alpha, beta).update(seen), seen, size), after.cumsum().searchsorted([0.05, 0.95])
    found = lot.mean(), lot.sd(), *lot.central_interval(0.9), lot.between(0, int(low)), lot.between(int(high), size)
    spread = math.sqrt(after @ (counts - after @ counts) ** 2)
    return found, (after @ counts, spread, low, high, after[: low + 1].sum(), after[high:].sum())


def change_point(random):
    trials = random.integers(1, 10 ** random.integers(1, 7), random.integers(2, 30))
    rates = np.where(
        np.arange(len(trials)) < random.integers(len(trials)), 1, random.uniform(1, 1.5)
    ) * 0.6 ** random.uniform(1, 15)
    successes, (alpha, beta) = random.binomial(trials, rates), shapes(random)

    def evidence(rows):
        k, n = int(successes[rows].sum()), int(trials[rows].sum())
        return mpmath.beta(mpmath.mpf(alpha) + k, mpmath.mpf(beta) + n - k) / mpmath.beta(alpha, beta)

    with mpmath.workdps(30):
        factors = [
            evidence(slice(at)) * evidence(slice(at, None)) / evidence(slice(None)) for at in range(1, len(trials))
        ]
        logs = np.array([float(mpmath.log(each)) for each in factors])
    high, low = stats.binom.sf(successes - 1, trials, rates[0]), stats.binom.cdf(successes, trials, rates[0])
    assert (binomial_sides(successes, trials, rates[0]) == (high < 0.00135).astype(int) - (low < 0.00135)).all()
    return np.exp(sequences.log_change_factors(Beta(alpha, beta), successes, trials) - logs), np.ones(len(logs))


def pools_under_an_imperfect_test(random):
    trials, pool, (alpha, beta) = int(random.integers(1, 9)), int(random.choice([1, 3, 20])), shapes(random, 5)
    positives, accuracies = (
        int(random.integers(trials + 1)),
        [Beta(*random.uniform([2, 0.5], [150, 12])) for _ in range(2)],
    )
    chances = chances_by_cases(positives, trials, *accuracies)

    def area(end, power=0):
        def integrand(angle):
            rate, rest = math.sin(angle) ** 2, math.cos(angle) ** 2
            likelihood = stats.binom.pmf(np.arange(trials, -1, -1), trials, rest**pool) @ chances
            return 2 * rate ** (alpha + power - 0.5) * rest ** (beta - 0.5) * likelihood / special.beta(alpha, beta)

        return integrate.quad(integrand, 0, math.asin(math.sqrt(end)), epsabs=0, epsrel=1e-8, limit=200)[0]

    model, prior = ImperfectTest(Counts(positives, trials), Assay(*accuracies, pool)), Beta(alpha, beta)
    posterior, whole = model.posterior(prior), area(1)
    found = math.exp(model.log_evidence(prior)), posterior.mean(), 0.025
    return found, (whole, area(1, 1) / whole, area(posterior.quantile(0.025)) / whole)


def accuracy(random):
    cases, others = ((0.5 + random.integers(0, random.choice([5, 60, 2000]), 2)).tolist() for _ in range(2))
    found = DiagnosticAccuracy.of(Beta(*cases), Beta(*others), 0.9, of_positives=True)

    def ratio_below(x, top, bottom):
        """P(top ≤ x · bottom), over the quantiles of the bottom."""
        end = special.betainc(*bottom, min(1 / x, 1))
        below = integrate.tanhsinh(
            lambda p: special.betainc(*top, np.minimum(x * special.betaincinv(*bottom, p), 1)), 0, end, minlevel=7
        )
        return 1 - end + below.integral

    prevalence = random.uniform(0.001, 0.9)
    (low, *_), odds = found.ppv(prevalence), prevalence / (1 - prevalence)
    tails = [ratio_below(x, cases, others) for x in (*found.lr_positive, low / (1 - low) / odds)]
    tails += [ratio_below(x, cases[::-1], others[::-1]) for x in found.lr_negative]
    return (0.05, 0.5, 0.95, 0.05, 0.05, 0.5, 0.95), tails


def acceptance(random):
    good, risks, lot = int(random.integers(0, 12)), random.uniform(0.01, 0.25, 2), int(random.choice([0, 100, 700]))
    percents = good, good + int(random.integers(5, 30))

    def accepted(allowed, trials, percent):
        if lot:
            return stats.hypergeom.pmf(np.arange(allowed + 1), lot, percent * lot // 100, trials).cumsum()
        return stats.binom.cdf(np.arange(allowed + 1), trials, percent / 100)

    for trials in range(1, 3000):
        chances = [accepted(trials * percents[1] // 100, trials, percent) for percent in percents]
        if len(fits := np.flatnonzero((1 - chances[0] <= risks[0]) & (chances[1] <= risks[1]))):
            break
    both = qualities(percents[0] / 100, percents[1] / 100, lot or None)
    plan = smallest_plan(*both, *risks, lot or 10**6)
    return (*plan, *(each.accepted(plan) for each in both)), (trials, fits[0], *(each[fits[0]] for each in chances))


def one_arm(random):
    designs = None
    while not designs:
        wanted, looks = random_requirements(random), np.unique(random.integers(2, 30, random.integers(1, 5))).tolist()
        designs = every_design(wanted, looks)
    best, rate = best_bounds(wanted, looks), random.uniform(0.05, 0.95)
    running, size = np.ones(1), 0
    for step, bound in zip(np.diff([0, *looks]), best.bounds, strict=True):
        size += running.sum() * step
        running = np.convolve(running, stats.binom.pmf(range(step + 1), step, rate))
        running[: bound + 1] = 0
    found = Monitoring.of_bounds(looks, best.bounds).characteristics(np.array(rate))
    return (best.en0, float(found.success), float(found.expected_trials)), (min(designs.values()), running.sum(), size)


def two_arms(random):
    sizes, rates, priors = (
        random.integers(3, 40, 2).tolist(),
        random.uniform(0.05, 0.95, 2),
        (shapes(random, 8), shapes(random, 8)),
    )
    margin, certainty = random.choice([0, random.uniform(-0.2, 0.1)]), random.uniform(0.6, 0.99)
    x, y = np.arange(sizes[0] + 1)[:, None], np.arange(sizes[1] + 1)[:, None]
    (a, b), (c, d) = priors
    # Over the control's rate, as an angle, on the stretch where the treated rate can be on either side of it.
    (nodes, weights), ends = special.roots_legendre(300), np.clip([-margin, 1 - margin], 0, 1)
    angles = (nodes + 1) * np.pi / 4
    control = ends[0] + np.ptp(ends) * np.sin(angles) ** 2
    masses = stats.beta.pdf(control, c + y, d + sizes[1] - y) * weights * np.ptp(ends) * np.sin(2 * angles) * np.pi / 4
    ahead = stats.beta.sf(control + margin, a + x, b + sizes[0] - x) @ masses.T
    ahead += stats.beta.cdf(ends[0], c + y, d + sizes[1] - y).T
    chances = stats.binom.pmf(x, sizes[0], rates[0]) * stats.binom.pmf(y, sizes[1], rates[1]).T
    study = TwoArms(Arm(Beta(a, b), sizes[0]), Arm(Beta(c, d), sizes[1]), margin, certainty)
    # Only the probable counts enter, so a tiny power has no digits of its own.
    return [1e-3 + study.power(*rates)], [1e-3 + chances[ahead > certainty].sum()]


COMPARISONS = (
    varying_rates,
    pairs,
    lots,
    change_point,
    pools_under_an_imperfect_test,
    accuracy,
    acceptance,
    one_arm,
    two_arms,
)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("compare", COMPARISONS)
def test_a_model_agrees_with_its_definition(compare, seed):
    found, expected = compare(np.random.default_rng(seed))
    assert list(found) == pytest.approx(list(expected), rel=1e-6, abs=0)
