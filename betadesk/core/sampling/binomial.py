from dataclasses import dataclass

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import Distribution
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.density import binomial_landmarks, log_binomial_chance
from betadesk.core.sampling.model import SamplingModel


@dataclass(frozen=True)
class Binomial(SamplingModel):
    """Independent trials with one rate. Betas, points and their mixtures have closed forms for it."""

    counts: Counts

    def log_likelihood(self, log_odds: Floats) -> Floats:
        return log_binomial_chance(self.counts, log_odds)

    def landmarks(self) -> Floats:
        return binomial_landmarks(self.counts)

    def posterior(self, prior: Distribution) -> Distribution:
        return prior.update(self.counts)

    def log_evidence(self, prior: Distribution) -> float:
        return prior.log_evidence(self.counts)
