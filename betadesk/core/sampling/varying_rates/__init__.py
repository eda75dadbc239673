"""The hierarchical Beta-binomial model: each unit has a rate of its own."""

from betadesk.core.sampling.varying_rates.model import VaryingRates
from betadesk.core.sampling.varying_rates.units import UnitEstimate

__all__ = ["UnitEstimate", "VaryingRates"]
