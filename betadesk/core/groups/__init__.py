"""Comparing the rates of several groups."""

from betadesk.core.groups.averages import MeanDifference, standardised_rates
from betadesk.core.groups.best import chances_of_best
from betadesk.core.groups.evidence import log_bayes_factor
from betadesk.core.groups.measures import Difference, OddsRatio, Ratio
from betadesk.core.groups.paired import PairedDifference
from betadesk.core.groups.strata import CommonOddsRatio, breslow_day, mantel_haenszel

__all__ = [
    "CommonOddsRatio",
    "Difference",
    "MeanDifference",
    "OddsRatio",
    "PairedDifference",
    "Ratio",
    "breslow_day",
    "chances_of_best",
    "log_bayes_factor",
    "mantel_haenszel",
    "standardised_rates",
]
