import pytest
from scipy import integrate, stats

from betadesk.core import Beta, Mixture, Point
from betadesk.study.analysis import analyse
from tests.asking import study_of


def seen(successes, trials):
    return analyse(study_of([(successes, trials)]))


@pytest.mark.parametrize("tail", [0.002, 0.02])
def test_the_quick_bounds_never_hide_or_invent_a_conflict(tail):
    def expected(k):
        below, _ = integrate.quad(lambda u: stats.beta.cdf(stats.beta.ppf(u, k + 0.5, 60.5 - k), 12, 30), 0, 1)
        fits_worse_than_flat = stats.betabinom.pmf(k, 60, 12, 30) <= 0.5 / 61
        return min(below, 1 - below) < tail and fits_worse_than_flat

    counts = range(0, 61, 2)
    assert [seen(k, 60).conflicts_with(Beta(12, 30), tail) for k in counts] == [expected(k) for k in counts]


@pytest.mark.parametrize(
    ("belief", "k", "n", "chance"),
    [
        (Point(0.30002), 3 * 10**9, 10**10, stats.binom.cdf(3 * 10**9, 10**10, 0.30002)),
        (Mixture([1, 1], [Point(0.25), Point(0.75)]), 50, 100, stats.beta.cdf(0.25, 50.5, 50.5)),
    ],
    ids=["ten billion trials", "between two peaks"],
)
def test_a_conflict_starts_at_the_chance_of_data_as_extreme(belief, k, n, chance):
    assert seen(k, n).conflicts_with(belief, chance * 1.003)
    assert not seen(k, n).conflicts_with(belief, chance * 0.997)


def test_impossible_data_are_a_conflict():
    assert seen(1, 500).conflicts_with(Point(0), 1e-12)
