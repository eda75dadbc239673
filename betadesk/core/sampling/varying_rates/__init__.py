"""The hierarchical Beta-binomial model: each unit has a rate of its own."""

from betadesk.core.sampling.varying_rates.model import LEAST_UNITS, LOG_FACTOR_TO_VARY, VaryingRates
from betadesk.core.sampling.varying_rates.units import UnitEstimate

__all__ = ["LEAST_UNITS", "LOG_FACTOR_TO_VARY", "UnitEstimate", "VaryingRates"]
