import math
from abc import ABC, abstractmethod

import numpy as np
from scipy.special import expit, logit

from betadesk.core.distributions.distribution import ContradictionError, Distribution, ImproperError, Interval
from betadesk.core.distributions.mixture import Mixture
from betadesk.core.distributions.numerical import Numerical
from betadesk.core.distributions.point import Point
from betadesk.core.numerics.arrays import Floats
from betadesk.core.numerics.panels import Panels
from betadesk.core.numerics.rates import find_rate


class SamplingModel(ABC):
    """Data, and how they came about. A subclass gives the likelihood, and Bayes' theorem is done by quadrature."""

    @abstractmethod
    def log_likelihood(self, log_odds: Floats) -> Floats:
        """ln P(data | rate) for a flat array of log odds of any size, ±∞ included. It may be −∞."""

    @abstractmethod
    def landmarks(self) -> Floats:
        """A few log odds around which the likelihood changes."""

    def posterior(self, prior: Distribution) -> Distribution:
        """Raises `ContradictionError` if the prior rules the data out. It is improper only if the prior is.

        A mixture gives a mixture of its components' posteriors, in their order.
        """
        posterior, log_evidence = self._update(prior)
        if log_evidence == -math.inf:
            raise ContradictionError
        return posterior

    def log_evidence(self, prior: Distribution) -> float:
        """ln P(data), the likelihood averaged over a proper prior; −∞ if the data are impossible."""
        if not prior.is_proper:
            raise ImproperError("An improper prior has no evidence: its area is infinite.")
        return self._update(prior)[1]

    def predictive_rate(self, prior: Distribution) -> Distribution:
        """The distribution of the rate that the next trials will have."""
        return self.posterior(prior)

    def support_interval(self, prior: Distribution) -> Interval:
        """From the least to the greatest rate whose likelihood is at least the evidence (Wagenmakers et al., 2022)."""
        # With the likelihood's own constant, which a subclass may take out of its evidence.
        log_evidence = SamplingModel.log_evidence(self, prior)

        def gain(rate: float) -> float:
            return max(float(self.log_likelihood(logit(np.array([rate], float)))[0]), -1e300) - log_evidence

        knots = Panels(self.log_likelihood, 0.0, 1.0, self.landmarks()).knots()
        rates = np.unique(np.append(expit(np.linspace(knots[:-1], knots[1:], 8)), (0.0, 1.0)))
        logs = self.log_likelihood(logit(rates))
        supported = np.flatnonzero(logs >= min(log_evidence, logs.max()) - 1e-12)
        first, last = supported[[0, -1]].tolist()
        low = find_rate(gain, rates[first - 1 : first + 1].tolist()) if first else 0.0
        return low, find_rate(lambda rate: -gain(rate), rates[last : last + 2].tolist())

    def _update(self, prior: Distribution) -> tuple[Distribution, float]:
        """The posterior and the log evidence. A prior that is contradicted comes back as it is."""
        if isinstance(prior, Mixture):
            posteriors, log_evidences = zip(*map(self._update, prior.components), strict=True)
            log_evidence = float(np.logaddexp.reduce(np.add(prior.log_weights, log_evidences)))
            return prior.reweighted(log_evidences, posteriors) if log_evidence > -math.inf else prior, log_evidence
        if atoms := prior.atoms():
            parts = [*prior.continuous_components(), *((weight, Point(rate)) for rate, weight in atoms.items())]
            if len(parts) > 1:
                return self._update(Mixture(*zip(*parts, strict=True)))
            return prior, float(self.log_likelihood(logit(np.array([*atoms], float)))[0])

        def joint(log_odds: Floats) -> Floats:
            return prior.log_odds_density(log_odds) + self.log_likelihood(log_odds)

        posterior = Numerical(joint, *prior.bounds(), np.append(prior.landmarks(), self.landmarks()))
        log_evidence = posterior.panels.log_area
        return posterior if log_evidence > -math.inf else prior, log_evidence
