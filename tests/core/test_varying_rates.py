"""Varying rates against closed forms, plain grids and high-precision arithmetic."""

import pytest

from betadesk.core import Beta, PosteriorPredictive
from betadesk.core.sampling import VaryingRates

JEFFREYS = Beta(0.5, 0.5)
LOTS = [2, 1, 3, 0, 2, 61, 1, 2, 48, 3], [500] * 10


def test_uneven_lots():
    model = VaryingRates(*LOTS)
    posterior, batch = model.posterior(JEFFREYS), PosteriorPredictive(model.predictive_rate(JEFFREYS), 500)
    assert model.log_bayes_factor() == pytest.approx(125.200029, abs=1e-6)
    assert (posterior.median(), *posterior.central_interval(0.95)) == pytest.approx(
        (0.029717774, 0.0121674774, 0.0968099891)
    )
    assert (*batch.interval(0.95), batch.at_least(26)) == pytest.approx((0, 109, 0.206251668))
