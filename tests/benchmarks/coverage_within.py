"""How often comparisons within strata hold the truth, by simulation: python -m tests.benchmarks.coverage_within"""

import numpy as np
from scipy.special import expit

from betadesk.core.groups import CommonOddsRatio, Difference, MeanDifference, standardised_rates

# Strata, trials in each group of each, the typical log odds, the mean log odds ratio, and its SD between strata.
PEOPLE = [
    (24, (20, 20), 1.7, 0, 0),
    (24, (20, 20), 1.7, 0, 0.5),
    (24, (20, 20), 1.7, 0, 1),
    (24, (100, 100), 1.7, 0, 0.5),
    (6, (50, 50), 0, 0, 1),
    (40, (3, 3), -2.5, 0, 0.5),
    (24, (20, 20), 1.7, 0.7, 0),
    (24, (20, 20), 1.7, 0.7, 1),
]
COLUMNS = [
    (2, (4000, 4000), -3, 0, 0),
    (6, (30, 10), 0, 0.7, 1),
    (60, (1, 1), 0, 0, 0),
    (200, (1, 4), -3, 0, 0),
    (10, (5, 5), -2, 0.7, 0.5),
]


def rates(random, strata, level, effect, spread):
    levels, effects = random.normal(level, 0.8, strata), random.normal(effect, spread, strata)
    return expit([levels + effects / 2, levels - effects / 2])


def misses(gap, truth):
    return min(gap.cdf(truth), gap.sf(truth)) < 0.025


def simulate(setting, runs, with_odds_ratio=True):
    """The share of 95% intervals that miss: of the common odds ratio against 1, and of the difference."""
    random, (strata, sizes, *model) = np.random.default_rng(1), setting
    trials, common, average = np.tile(np.array(sizes)[:, None], strata), 0, 0
    in_population = np.subtract(*rates(random, 10**6, *model)).mean()
    for _ in range(runs):
        true = rates(random, strata, *model)
        k = random.binomial(trials, true)
        if with_odds_ratio:
            odds = CommonOddsRatio(k[0], trials[0], k[1], trials[1])
            common += min(odds.first_higher(), odds.second_higher()) < 0.025
        if setting not in COLUMNS:
            average += misses(MeanDifference(k, trials, np.arange(strata)), in_population)
        else:
            average += misses(Difference(*standardised_rates(k, trials)), np.subtract(*true).mean())
    return common / runs if with_odds_ratio else None, average / runs


if __name__ == "__main__":
    for setting in PEOPLE + COLUMNS:
        print(setting, *simulate(setting, 500, with_odds_ratio=not setting[3]), flush=True)
