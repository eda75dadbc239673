"""Sampling models: how the data came about, as a likelihood of the rate."""

from betadesk.core.sampling.binomial import Binomial
from betadesk.core.sampling.model import SamplingModel

__all__ = ["Binomial", "SamplingModel"]
