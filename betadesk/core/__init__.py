"""Distributions of a rate, and inference from yes/no trials."""

from betadesk.core.beta import Beta, ImproperError
from betadesk.core.counts import MAX_TRIALS, Counts

__all__ = ["MAX_TRIALS", "Beta", "Counts", "ImproperError"]
