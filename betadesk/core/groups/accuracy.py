"""How good a diagnostic test is, from its results on people with and without the condition."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from betadesk.core.distributions.distribution import Distribution, outside
from betadesk.core.groups.measures import ComplementRatio, Ratio
from betadesk.core.numerics.arrays import Floats


class Spread(NamedTuple):
    """A median between the ends of a central interval. A monotone function of the quantity carries all three over."""

    low: float
    median: float
    high: float

    def complement(self) -> "Spread":
        return Spread(1 - self.high, 1 - self.median, 1 - self.low)


class DiagnosticAccuracy(NamedTuple):
    """The likelihood ratios are ratios of two independent posteriors (Mossman and Berger, 2001)."""

    sensitivity: Spread
    specificity: Spread
    lr_positive: Spread
    lr_negative: Spread

    @classmethod
    def of(cls, cases: Distribution, others: Distribution, level: float, of_positives: bool) -> "DiagnosticAccuracy":
        """From the two rates of positive results or, unless `of_positives`, of negative ones."""
        tail = outside(level) / 2
        first, second, ratio, opposite = (
            Spread(*map(each.quantile, (tail, 0.5, 1 - tail)))
            for each in (cases, others, Ratio(cases, others), ComplementRatio(others, cases))
        )
        if of_positives:
            return cls(first, second.complement(), ratio, opposite)
        return cls(first.complement(), second, opposite, ratio)

    def ppv(self, prevalence: float) -> Spread:
        """The chance that a positive result is right."""
        return Spread(*chances_after(self.lr_positive, np.array([prevalence]))[:, 0].tolist())

    def npv(self, prevalence: float) -> Spread:
        """The chance that a negative result is right."""
        return Spread(*chances_after(self.lr_negative, np.array([prevalence]))[:, 0].tolist()).complement()


def chances_after(ratio: Spread, prevalences: Floats) -> Floats:
    """Of the condition, after a result with this likelihood ratio: a row for each of its three values."""
    return np.asarray(expit(logit(prevalences) + np.log(np.clip(ratio, 1e-300, 1e300))[:, None]))
