import math
from collections.abc import Sequence

from betadesk.core.counts import Counts
from betadesk.core.distributions.distribution import ContradictionError, Distribution


def log_bayes_factor(priors: Sequence[Distribution], counts: Sequence[Counts], shared_prior: Distribution) -> float:
    """ln of the evidence for "each group has its own rate" over that for "they share one rate" (Jeffreys, 1935).

    The shared evidence is a chain, P(first)·P(second | first). The result is ±∞ if the data contradict one model.
    Raises `ContradictionError` if they contradict both, and `ImproperError` for an improper prior.
    """
    separate = sum(prior.log_evidence(seen) for prior, seen in zip(priors, counts, strict=True))
    shared = 0.0
    for seen in counts:
        shared += shared_prior.log_evidence(seen)
        if shared == -math.inf:
            break
        shared_prior = shared_prior.update(seen)
    if separate == shared == -math.inf:
        raise ContradictionError
    return separate - shared
