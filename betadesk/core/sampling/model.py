from abc import ABC, abstractmethod

from betadesk.core.distributions.distribution import Distribution


class SamplingModel(ABC):
    """Data, and how they came about."""

    @abstractmethod
    def posterior(self, prior: Distribution) -> Distribution:
        """Raises `ContradictionError` if the prior rules the data out. It is improper only if the prior is."""

    @abstractmethod
    def log_evidence(self, prior: Distribution) -> float:
        """ln P(data), the likelihood averaged over a proper prior; −∞ if the data are impossible."""

    def predictive_rate(self, prior: Distribution) -> Distribution:
        """The distribution of the rate that the next trials will have."""
        return self.posterior(prior)
