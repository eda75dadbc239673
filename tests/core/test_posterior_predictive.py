import numpy as np
import pytest
from scipy import stats

from betadesk.core import Beta, Mixture, Point, PosteriorPredictive


@pytest.mark.parametrize("trials", [50, 39_999, 10**6])
@pytest.mark.parametrize(
    ("belief", "reference"),
    [
        (Beta(1, 1), lambda n: stats.randint(0, n + 1)),
        (Point(0.3), lambda n: stats.binom(n, 0.3)),
        (Point(2e-6), lambda n: stats.binom(n, 2e-6)),
        (Point(1), lambda n: stats.binom(n, 1)),
        (Beta(0.5, 3.5), lambda n: stats.betabinom(n, 0.5, 3.5)),
        (Mixture([1, 1], [Beta(1, 2), Beta(2, 1)]), lambda n: stats.randint(0, n + 1)),
    ],
)
def test_a_forecast_is_the_same_whether_or_not_its_counts_are_listed(belief, reference, trials):
    chances, forecast = reference(trials).pmf(np.arange(trials + 1)), PosteriorPredictive(belief, trials)
    few, many = (np.count_nonzero(side.cumsum() <= 0.025 + 1e-10) for side in (chances, chances[::-1]))
    assert forecast.interval(0.95) == (few, trials - many)
    count = round(0.301 * trials)
    found = forecast.below(count), forecast.exactly(np.array([count]))[0], forecast.at_least(count + 1)
    assert found == pytest.approx(
        (chances[:count].sum(), chances[count], chances[count + 1 :].sum()), rel=1e-6, abs=1e-250
    )


def test_a_prediction_interval_leaves_no_more_than_its_share_on_each_side():
    assert PosteriorPredictive(Point(0.5), 100).interval(0.95) == stats.binom.interval(0.95, 100, 0.5)
    assert PosteriorPredictive(Beta(1, 1), 19).interval(0.9) == (1, 18)
    assert PosteriorPredictive(Point(1), 5).interval(0.9) == (5, 5)
