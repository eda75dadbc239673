"""Results of a test that misses some cases and raises some false alarms, on single samples or on pools."""

from betadesk.core.sampling.imperfect_test.assay import LEAST_ACCURACY_SHAPE, Accuracy, Assay
from betadesk.core.sampling.imperfect_test.model import ImperfectTest

__all__ = ["LEAST_ACCURACY_SHAPE", "Accuracy", "Assay", "ImperfectTest"]
