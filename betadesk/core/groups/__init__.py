"""Comparing the rates of several groups."""

from betadesk.core.groups.best import chances_of_best
from betadesk.core.groups.evidence import log_bayes_factor
from betadesk.core.groups.measures import Difference, OddsRatio, Ratio

__all__ = ["Difference", "OddsRatio", "Ratio", "chances_of_best", "log_bayes_factor"]
