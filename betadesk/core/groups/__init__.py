"""Comparing the rates of several groups, and letting them inform each other."""

from betadesk.core.groups.best import chances_of_best
from betadesk.core.groups.evidence import log_bayes_factor
from betadesk.core.groups.measures import Difference, OddsRatio, Ratio
from betadesk.core.groups.pooling import Estimate, Pooled, pool

__all__ = ["Difference", "Estimate", "OddsRatio", "Pooled", "Ratio", "chances_of_best", "log_bayes_factor", "pool"]
