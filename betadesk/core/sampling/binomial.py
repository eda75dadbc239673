from dataclasses import dataclass

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.sampling.model import SamplingModel


@dataclass(frozen=True)
class Binomial(SamplingModel):
    """Independent trials with one rate. Betas, points and their mixtures have closed forms for it."""

    counts: Counts

    def posterior(self, prior: Distribution) -> Distribution:
        return prior.update(self.counts)

    def log_evidence(self, prior: Distribution) -> float:
        return prior.log_evidence(self.counts)
