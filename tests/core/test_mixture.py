import math

import mpmath as mp
import numpy as np
import pytest

from betadesk.core import Beta, ContradictionError, Counts, ImproperError, Mixture, Point

SPIKE_AND_SLAB = Mixture([1, 1], [Point(0.5), Beta(1, 1)])


def test_weights_follow_the_evidence():
    spike, slab = math.comb(60, 20) / 2**60, 1 / 61
    posterior = SPIKE_AND_SLAB.update(Counts(20, 60))
    assert posterior.weights == pytest.approx((spike / (spike + slab), slab / (spike + slab)), rel=1e-12)
    assert posterior.components == (Point(0.5), Beta(21, 41))
    assert SPIKE_AND_SLAB.log_evidence(Counts(20, 60)) == pytest.approx(math.log((spike + slab) / 2))


def test_a_weight_too_small_for_a_float_can_recover():
    halfway = Mixture([1, 3], [Point(0.25), Point(0.75)]).update(Counts(5000, 5000))
    assert halfway.weights == (0, 1)
    assert halfway.flattened() == ((1, Point(0.75)),)
    assert halfway.update(Counts(0, 5000)).weights == pytest.approx((0.25, 0.75), rel=1e-9)


def test_only_data_that_every_part_rules_out_are_a_contradiction():
    edges = Mixture([1, 1, 0], [Point(0), Point(1), Beta(1, 1)])
    assert edges.update(Counts(2, 2)).weights == (0, 1, 0)
    for prior in (edges, Point(0), Point(1)):
        assert prior.log_evidence(Counts(1, 2)) == -math.inf
        with pytest.raises(ContradictionError):
            prior.update(Counts(1, 2))


def test_nested_mixtures_flatten_and_equal_values_hash_alike():
    nested = Mixture([3, 1, 0], [SPIKE_AND_SLAB, Beta(2, 3), Point(0.1)])
    assert nested.flattened() == ((0.375, Point(0.5)), (0.375, Beta(1, 1)), (0.25, Beta(2, 3)))
    assert len({SPIKE_AND_SLAB, Mixture((0.5, 0.5), (Point(0.5), Beta(1.0, 1.0)))}) == 1
    with pytest.raises(AttributeError):
        nested.weights = (1, 0, 0)


@pytest.mark.parametrize("weights", [[1], [0, 0], [-1, 2], [math.nan, 1], [math.inf, 1]])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        Mixture(weights, [Point(0.5), Beta(1, 1)])


def test_an_improper_part_is_refused():
    with pytest.raises(ImproperError):
        Mixture([1, 1], [Beta(0, 0), Beta(1, 1)])


def test_an_atom_counts_on_the_closed_side():
    belief = SPIKE_AND_SLAB
    assert (belief.mass_below(0.5), belief.cdf(0.5), belief.sf(0.5)) == (0.25, 0.75, 0.25)
    assert (belief.mass_between(0.5, 0.5), belief.mass_between(0.5, 1)) == (0.5, 0.75)
    assert [belief.quantile(p) for p in (0, 0.1, 0.25, 0.6, 0.9, 1)] == pytest.approx([0, 0.2, 0.5, 0.5, 0.8, 1])
    assert belief.log_pdf(np.array([0.2, 0.5])) == pytest.approx([math.log(0.5)] * 2)
    assert (belief.sd(), belief.effective_sample_size) == pytest.approx((math.sqrt(1 / 24), 5))


def test_a_point_is_certain():
    point = Point(0.3)
    assert (point.sd(), point.effective_sample_size, point.hdi(0.9), point.modes()) == (
        0,
        math.inf,
        ((0.3, 0.3),),
        (0.3,),
    )
    assert point.predictive(2) == pytest.approx([0.49, 0.42, 0.09])
    assert Point(1).predictive(2).tolist() == [0, 0, 1]
    assert Mixture([1, 2], [point, point]).effective_sample_size == math.inf


def test_predictive_chances_of_a_million_trials_keep_their_digits():
    with mp.workdps(40):
        expected = mp.binomial(10**6, 290_000) * (
            mp.mpf(0.3) ** 290_000 * (1 - mp.mpf(0.3)) ** 710_000
            + mp.beta(290_000 + 3e9, 710_000 + 7e9) / mp.beta(3e9, 7e9)
        )
    chances = Mixture([1, 1], [Point(0.3), Beta(3e9, 7e9)]).predictive(10**6)
    assert chances[290_000] == pytest.approx(float(expected / 2), rel=5e-9, abs=0)


def test_the_median_between_distant_peaks_is_where_their_tails_balance():
    assert Mixture([1, 1], [Beta(20, 180), Beta(180, 20)]).median() == pytest.approx(0.5, rel=1e-12)
    assert Mixture([1, 1], [Beta(1, 1, 0.1, 0.2), Beta(1, 1, 0.8, 0.9)]).median() == 0.2


def test_an_hdi_takes_the_most_probable_atoms_first():
    values = Mixture([0.1, 0.2, 0.7], [Point(0.1), Point(0.9), Point(0.4)])
    assert values.hdi(0.9) == ((0.4, 0.4), (0.9, 0.9))
    assert values.modes() == (0.4,)
    assert np.ravel(Mixture([1, 4], [Point(0.1), Beta(2, 1)]).hdi(0.8)) == pytest.approx([0.1, 0.1, 0.5, 1])


def test_modes_and_hdi_of_two_peaks_match_high_precision():
    belief = Mixture([0.6, 0.4], [Beta(5, 20), Beta(30, 10)])

    def density(x):
        return 0.6 * x**4 * (1 - x) ** 19 / mp.beta(5, 20) + 0.4 * x**29 * (1 - x) ** 9 / mp.beta(30, 10)

    peaks = [
        float(mp.findroot(lambda x: mp.diff(density, x), (start, start + 0.001), tol=1e-24)) for start in (0.17, 0.76)
    ]
    assert belief.modes() == pytest.approx(peaks, rel=5e-9)
    pieces = belief.hdi(0.9)
    heights = [float(density(end)) for piece in pieces for end in piece]
    assert heights == pytest.approx([heights[0]] * 4, rel=1e-8)
    assert float(sum(mp.quad(density, piece) for piece in pieces)) == pytest.approx(0.9, rel=5e-9)


def test_a_needle_on_a_broad_peak_is_found():
    assert Mixture([1, 1], [Beta(2, 2), Beta(1e9, 9e9)]).modes() == pytest.approx((0.1, 0.5), rel=1e-8)


def test_an_hdi_spreads_over_a_flat_part_from_the_peak_that_stands_on_it():
    assert np.ravel(Mixture([4, 1], [Beta(2000, 2000), Beta(1, 1)]).hdi(0.95)) == pytest.approx([0.125, 0.875])
    steps = Mixture([1, 1], [Beta(1, 1, 0, 0.2), Beta(1, 1)])
    assert np.ravel(steps.hdi(0.8)) == pytest.approx([0, 0.6])
    assert np.ravel(steps.hdi(0.3)) == pytest.approx([0.05, 0.15])


def test_slopes_that_cancel_are_flat():
    belief = Mixture([1, 1], [Beta(2, 1), Beta(1, 2)])
    assert belief.modes() == ()
    assert np.ravel(belief.hdi(0.9)) == pytest.approx([0.05, 0.95])


def test_a_jump_down_is_a_peak():
    assert Mixture([1, 1], [Beta(2, 1, 0, 0.5), Beta(2, 1)]).modes() == (0.5, 1)
