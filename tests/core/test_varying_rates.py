"""Varying rates against closed forms, plain grids and high-precision arithmetic."""

import math

import mpmath
import numpy as np
import pytest
from scipy import special, stats

from betadesk.core import Beta, ContradictionError, Counts, ImproperError, Mixture, Point, PosteriorPredictive, progress
from betadesk.core.elicitation import LEAST_SHAPE, MOST_SHAPE, beta_mixture_like
from betadesk.core.sampling import Binomial, VaryingRates
from betadesk.core.sequences import log_orders

JEFFREYS, HALDANE = Beta(0.5, 0.5), Beta(0, 0)
LOTS = [2, 1, 3, 0, 2, 61, 1, 2, 48, 3], [500] * 10
# Placebo arms in ankylosing spondylitis.
STUDIES = [23, 12, 19, 9, 39, 6, 9, 10], [107, 44, 51, 39, 139, 20, 78, 35]
RARE = [30, 28, 33], [10**5] * 3
SMALL = [0, 4, 9, 7, 0, 4], [20, 14, 24, 7, 0, 14]


def points(distribution):
    return distribution.median(), *distribution.central_interval(0.95)


def numbers(estimates):
    return np.array([(each.mean, each.median, *each.interval) for each in estimates])


def totals(successes, trials):
    return Counts(sum(successes), sum(trials))


def test_uneven_lots():
    model = VaryingRates(*LOTS)
    batch = PosteriorPredictive(model.predictive_rate(JEFFREYS), 500)
    assert model.log_bayes_factor() == pytest.approx(125.200029, abs=1e-6)
    assert points(model.posterior(JEFFREYS)) == pytest.approx((0.029717774, 0.0121674774, 0.0968099891))
    assert (*batch.interval(0.95), batch.at_least(26)) == pytest.approx((0, 109, 0.206251668))


@pytest.mark.parametrize(
    ("data", "mean", "new"),
    [
        (RARE, (3.08661255e-4, 2.12787112e-4, 6.37572686e-4), (3.029478e-4, 1.043366e-4, 7.35932e-4)),
        (STUDIES, (0.253012812, 0.194409352, 0.332493151), (0.248662221, 0.104894921, 0.45170796)),
    ],
)
def test_the_mean_and_a_new_group(data, mean, new):
    model = VaryingRates(*data)
    assert points(model.posterior(JEFFREYS)) == pytest.approx(mean)
    assert points(model.predictive_rate(JEFFREYS)) == pytest.approx(new)


def test_the_factor_for_two_groups():
    assert VaryingRates([10, 30], [10**5] * 2).log_bayes_factor() == pytest.approx(3.38273236)
    assert VaryingRates([843, 768], [25411, 26538]).log_bayes_factor() == pytest.approx(1.23557758)


def exact_log_likelihood(successes, trials, log_odds):
    """The definition in 110 digits, by the trapezoid rule over ln τ around its peak."""
    gamma, total = mpmath.loggamma, totals(successes, trials)

    def log_integrand(log_tau):
        variance, odds = mpmath.exp(2 * log_tau), mpmath.exp(log_odds)
        a, b = (1 + odds) / variance, (1 + 1 / odds) / variance
        units = (gamma(a + k) + gamma(b + (n - k)) - gamma(a + b + n) for k, n in zip(successes, trials, strict=True))
        return sum(units) - len(trials) * (gamma(a) + gamma(b) - gamma(a + b)) + log_tau - variance / 2

    with mpmath.workdps(110):
        nodes = np.arange(-32.0, 13)
        for count in (40, 160):
            logs = np.array([log_integrand(x) for x in nodes])
            live, step = nodes[logs > logs.max() - 20], nodes[1] - nodes[0]
            nodes, step = np.linspace(live[0] - step, live[-1] + step, count, retstep=True)
        area = sum(mpmath.exp(log_integrand(x)) for x in nodes) * step * mpmath.sqrt(2 / mpmath.pi)
        return float(mpmath.log(area * mpmath.binomial(total.trials, total.successes)))


@pytest.mark.parametrize(
    ("successes", "trials", "log_odds"),
    [
        ([0, 0], [10**9, 3], [-90, -21, 0]),
        ([7, 10**6], [7, 10**6], [-60, 3, 15]),
        ([1000, 1030], [10**9, 10**9], [-13.8, -5]),
        ([3 * 10**8, 3 * 10**8 + 9000], [10**9, 10**9], [-0.84728, -0.8]),
        ([0, 1, 10**8], [10**8, 2, 10**8], [-25, 0.3]),
    ],
)
def test_the_likelihood_at_the_limits(successes, trials, log_odds):
    found = VaryingRates(successes, trials).log_likelihood(np.array(log_odds, float))
    assert found == pytest.approx([exact_log_likelihood(successes, trials, t) for t in log_odds], abs=1e-6, rel=1e-9)


def test_the_likelihood_ends_in_powers_of_the_rate():
    far = VaryingRates([2, 3], [6, 6]).log_likelihood(np.array([-np.inf, -1001, -1000, 1000, 1001, np.inf]))
    assert (far[0], far[2] - far[1], far[3] - far[4], far[5]) == pytest.approx((-math.inf, 5, 7, -math.inf))
    assert VaryingRates([0, 0], [6, 6]).log_likelihood(np.array([-np.inf])) == pytest.approx([0], abs=1e-8)


@pytest.mark.parametrize("prior", [JEFFREYS, HALDANE, Beta(2, 3, 0.2, 0.6), Beta(900, 100), Point(0.3)], ids=str)
def test_everything_agrees_with_a_plain_grid(prior):
    tau = np.exp(np.arange(-7, 3, 0.1))
    if prior.atoms():
        mean, mass = np.array([[prior.value]]), 1.0
    else:
        nodes, weights = special.roots_legendre(400)
        low, high = np.arcsin(np.sqrt([prior.low, prior.high]))
        mean = np.sin(low + (nodes[:, None] + 1) * (high - low) / 2) ** 2
        mass = weights[:, None] * mean ** (prior.alpha - 0.5) * (1 - mean) ** (prior.beta - 0.5)
    a, b = 1 / (tau**2 * (1 - mean)), 1 / (tau**2 * mean)
    # The first node also stands for all those below it.
    mass = mass * np.append(tau[0] / -math.expm1(-0.1), tau[1:]) * stats.halfnorm.pdf(tau)
    mass = mass * math.prod(stats.betabinom.pmf(k, n, a, b) for k, n in zip(*SMALL, strict=True))
    mass /= mass.sum()
    model = VaryingRates(*SMALL)
    new, estimates = model.predictive_rate(prior), model.unit_estimates(prior, 0.9)
    assert (model.posterior(prior).mean(), new.mean()) == pytest.approx([(mass * mean).sum()] * 2)
    assert new.sf(0.8) == pytest.approx((mass * special.betaincc(a, b, 0.8)).sum())
    for k, n, unit in zip(*SMALL, estimates, strict=True):
        assert unit.mean == pytest.approx((mass * (a + k) / (a + b + n)).sum())
        below = [(mass * special.betainc(a + k, b + n - k, x)).sum() for x in (unit.median, *unit.interval)]
        assert below == pytest.approx([0.5, 0.05, 0.95], abs=3e-7)


@pytest.mark.parametrize("data", [([], []), ([0, 0], [0, 0]), ([1, 0, 0, 1, 0], [1, 1, 0, 1, 1])])
def test_units_of_one_trial_say_nothing_of_their_spread(data):
    model, binomial, prior = VaryingRates(*data), Binomial(totals(*data)), Beta(3, 9)
    assert model.log_bayes_factor() == 0
    orders = math.comb(sum(data[1]), sum(data[0]))
    assert model.log_evidence(prior) == pytest.approx(binomial.log_evidence(prior) - math.log(orders), abs=1e-8)
    assert points(model.posterior(prior)) == pytest.approx(points(binomial.posterior(prior)))
    assert len(model.unit_estimates(prior, 0.95)) == len(data[0])


def test_a_mixture_that_adds_up_to_a_flat_prior():
    model = VaryingRates(stats.betabinom.rvs(30, 4, 9, size=200, random_state=1), np.full(200, 30))
    mixed, flat = Mixture([1, 1], [Beta(1, 2), Beta(2, 1)]), Beta(1, 1)
    assert points(model.predictive_rate(mixed)) == pytest.approx(points(model.predictive_rate(flat)))
    assert numbers(model.unit_estimates(mixed, 0.95)) == pytest.approx(numbers(model.unit_estimates(flat, 0.95)))


@pytest.mark.parametrize("seed", range(12))
def test_random_data_and_their_mirror_image(seed):
    random = np.random.default_rng(seed)
    trials = (10 ** random.uniform(0, random.uniform(1, 9), random.integers(2, 9))).astype(int)
    log_odds = random.normal(random.uniform(-14, 0), random.choice([0, 0.1, 3]), len(trials))
    successes, (alpha, beta) = random.binomial(trials, special.expit(log_odds)), 10 ** random.uniform(-1, 6, 2)
    model, mirrored = VaryingRates(successes, trials), VaryingRates(trials - successes, trials)
    total = totals(successes, trials)
    assert model.log_evidence(JEFFREYS) < 0
    factor = model.log_evidence(JEFFREYS) - model.log_orders - (JEFFREYS.log_evidence(total) - log_orders(total))
    assert (model.log_bayes_factor(), mirrored.log_bayes_factor()) == pytest.approx(
        (factor, factor), abs=1e-6, rel=1e-8
    )
    prior = Beta(alpha, beta)
    assert model.predictive_rate(prior).mean() == pytest.approx(model.posterior(prior).mean(), rel=1e-6, abs=0)
    opposite = 1 - numbers(mirrored.unit_estimates(Beta(beta, alpha), 0.95))[:, [0, 1, 3, 2]]
    assert numbers(model.unit_estimates(prior, 0.95)) == pytest.approx(opposite)


def test_huge_units_are_left_alone():
    unit = VaryingRates([3 * 10**8, 1, 10**8], [10**9, 10, 10**9]).unit_estimates(JEFFREYS, 0.95)[0]
    assert unit.interval == pytest.approx(stats.norm(0.3, math.sqrt(0.21e-9)).interval(0.95), abs=1e-8)


def test_a_wild_unit_among_ten_thousand_like_ones():
    """The population is then known, so the wild unit's posterior is all but one Beta."""
    model = VaryingRates([300_000] * 9999 + [900_000], [10**6] * 10**4)
    first, *_, wild = model.unit_estimates(JEFFREYS, 0.95)
    assert (first.median, wild.median) == pytest.approx((0.3, wild.mean), abs=1e-5)
    assert 0.89 < wild.interval[0] < wild.interval[1] < 0.9


def test_a_mean_of_exactly_zero():
    model, prior = VaryingRates([0, 0], [50, 70]), Mixture([1, 1], [Point(0), JEFFREYS])
    at_zero = model.posterior(prior).atoms()[0]
    new, unit = model.predictive_rate(prior), model.unit_estimates(prior, 0.99)[0]
    assert new.atoms() == pytest.approx({0: at_zero})
    assert (unit.median, unit.interval[0]) == (0, 0)
    assert unit.interval[1] == pytest.approx(model.unit_estimates(JEFFREYS, 1 - 0.01 / (1 - at_zero))[0].interval[1])
    with pytest.raises(ContradictionError):
        model.predictive_rate(Point(1))


def test_what_has_no_answer_is_refused():
    model = VaryingRates([0, 0], [5, 5])
    assert not model.predictive_rate(HALDANE).is_proper
    with pytest.raises(ImproperError):
        model.unit_estimates(HALDANE, 0.95)
    with pytest.raises(ValueError, match="successes"):
        VaryingRates([6, 0], [5, 5])


def test_a_million_rows_recover_their_population_and_tell_their_progress():
    random, heard = np.random.default_rng(1), []
    trials = random.integers(1, 10**4, 10**6)
    model = VaryingRates(random.binomial(trials, random.beta(3, 9, len(trials))), trials)
    token = progress.listener.set(heard.append)
    try:
        assert model.log_bayes_factor() > 1e6
    finally:
        progress.listener.reset(token)
    assert len(heard) > 20
    assert heard == sorted(heard)
    assert points(model.predictive_rate(JEFFREYS)) == pytest.approx(points(Beta(3, 9)), rel=0.005)


def simulate(units, trials, mean, tau, runs):
    """How often the rule switches, how often its 95% interval holds the mean, and how often that of one rate does."""
    random, outcomes = np.random.default_rng(2014), []
    for _ in range(runs):
        rates = random.beta(1 / (tau**2 * (1 - mean)), 1 / (tau**2 * mean), units) if tau else np.full(units, mean)
        data = random.binomial(trials, rates), np.full(units, trials)
        model, one_rate = VaryingRates(*data), JEFFREYS.update(totals(*data))
        switches = model.log_bayes_factor() > math.log(2)
        chosen = model.posterior(JEFFREYS) if switches else one_rate
        outcomes.append([switches, *(0.025 < each.cdf(mean) < 0.975 for each in (chosen, one_rate))])
    return np.mean(outcomes, axis=0)


@pytest.mark.parametrize(
    ("units", "trials", "mean", "tau", "one_rate_holds"),
    [(10, 500, 0.02, 1, 0.5), (28, 10, 0.44, 0.7, 0.9), (5, 10**5, 3e-4, 0.5, 0.7)],
)
def test_the_rule_keeps_its_coverage_where_one_rate_loses_it(units, trials, mean, tau, one_rate_holds):
    _, coverage, plain_coverage = simulate(units, trials, mean, tau, 100)
    assert coverage >= 0.84
    assert plain_coverage < min(one_rate_holds, coverage)


@pytest.mark.parametrize(("units", "trials", "mean"), [(10, 500, 0.02), (28, 10, 0.44), (3, 10**5, 3e-4)])
def test_the_rule_seldom_switches_when_there_is_one_rate(units, trials, mean):
    switches, coverage, _ = simulate(units, trials, mean, 0, 300)
    assert switches <= 0.04
    assert coverage >= 0.92


@pytest.mark.parametrize("beta", [JEFFREYS, Beta(3, 9), Beta(4, 1e6), Beta(2e5, 0.7)], ids=str)
def test_a_beta_stands_in_for_itself(beta):
    assert beta_mixture_like(beta).shapes == pytest.approx(beta.shapes, rel=0.01)


def test_a_mixture_is_recovered():
    found = beta_mixture_like(Mixture([1, 3], [Beta(3, 1e6), Beta(40, 1e6)]))
    assert found.weights == pytest.approx((0.75, 0.25), abs=0.005)
    assert np.ravel([each.shapes for each in found.components]) == pytest.approx([40, 1e6, 3, 1e6], rel=0.03)


@pytest.mark.parametrize("data", [STUDIES, LOTS, RARE, ([30, 28, 33], [10**7] * 3), ([0, 0, 0], [100] * 3)])
def test_a_prior_from_earlier_studies_keeps_the_interval(data):
    new = VaryingRates(*data).predictive_rate(JEFFREYS)
    assert points(beta_mixture_like(new)) == pytest.approx(points(new), rel=0.03)


@pytest.mark.parametrize("extreme", [Point(0), Point(1e-4), Beta(1e-6, 1e-6)], ids=str)
def test_a_stand_in_keeps_within_the_limits_on_priors(extreme):
    shapes = np.array([part.shapes for _, part in beta_mixture_like(extreme).flattened()])
    assert LEAST_SHAPE <= shapes.min() <= shapes.max() <= MOST_SHAPE
