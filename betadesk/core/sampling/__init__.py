"""Sampling models: how the data came about, as a likelihood of the rate."""

from betadesk.core.sampling.binomial import Binomial
from betadesk.core.sampling.imperfect_test import Assay, ImperfectTest
from betadesk.core.sampling.model import SamplingModel
from betadesk.core.sampling.varying_rates import UnitEstimate, VaryingRates

__all__ = ["Assay", "Binomial", "ImperfectTest", "SamplingModel", "UnitEstimate", "VaryingRates"]
