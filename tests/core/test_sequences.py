import math
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
from scipy.special import betaln, logsumexp, softmax

from betadesk.core import Beta, Mixture, Point, sequences
from betadesk.core.hypotheses import alternative_to

OUTCOMES = [0, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1]


def uniform_evidence(outcomes):
    return Fraction(1, (len(outcomes) + 1) * math.comb(len(outcomes), sum(outcomes)))


def test_the_change_model_is_the_average_over_every_place():
    terms = [uniform_evidence(OUTCOMES[:at]) * uniform_evidence(OUTCOMES[at:]) for at in range(1, len(OUTCOMES))]
    nexts = [Fraction(sum(OUTCOMES[at:]) + 1, len(OUTCOMES) - at + 2) for at in range(1, len(OUTCOMES))]
    model, places = sequences.changing_rate(Beta(1, 1), np.array(OUTCOMES))
    assert model.log_evidence == pytest.approx(math.log(sum(terms) / len(terms)))
    assert places == pytest.approx([float(term / sum(terms)) for term in terms])
    assert model.next_success == pytest.approx(float(sum(map(math.prod, zip(terms, nexts, strict=True))) / sum(terms)))


def test_the_dependence_model_has_a_rate_after_each_outcome():
    after = [[now for last, now in zip(OUTCOMES, OUTCOMES[1:], strict=False) if last == side] for side in (0, 1)]  # noqa: RUF007
    model = sequences.dependent_outcomes(Beta(1, 1), np.array(OUTCOMES))
    assert model.log_evidence == pytest.approx(math.log(uniform_evidence(after[0]) * uniform_evidence(after[1]) / 2))
    assert model.next_success == pytest.approx((sum(after[1]) + 1) / (len(after[1]) + 2))


@pytest.mark.parametrize(("k", "n"), [(0, 0), (0, 5), (5, 5), (3, 9), (1130, 2130)])
def test_a_sequences_evidence_under_a_mixture_of_every_kind(k, n):
    prior = Mixture([0.2, 0.3, 0.5], [Point(0.4), Beta(2, 3), Beta(0.5, 0.5, 0.7, 1)])
    cut = mp.betainc(n - k + 0.5, k + 0.5, 0, 0.3) / mp.betainc(0.5, 0.5, 0.7, 1)
    exact = (
        0.2 * mp.mpf(0.4) ** k * mp.mpf(0.6) ** (n - k) + 0.3 * mp.beta(2 + k, 3 + n - k) / mp.beta(2, 3) + 0.5 * cut
    )
    got = prior.log_evidences(np.array([k]), np.array([n - k]))[0]
    assert got == pytest.approx(float(mp.log(exact)), abs=1e-6)


def test_bounds_that_the_data_are_clear_of_only_rescale_the_evidence():
    got = Beta(1, 1, 0.1, 0.6).log_evidences(np.array([3000]), np.array([10_000 - 3000]))[0]
    assert got == pytest.approx(float(mp.log(mp.beta(3001, 7001) / 0.5)), abs=1e-8)


def test_a_long_sequence_has_its_change_found_and_its_next_trial_predicted():
    outcomes = np.array([0, 0, 0, 1] * 10_000 + [1, 1, 1, 0] * 5_000)
    model, places = sequences.changing_rate(Mixture([1, 1], [Beta(1, 1), Point(0.5)]), outcomes)
    assert (places.argmax() + 1, model.next_success) == (39_999, pytest.approx(0.75, abs=1e-3))


@pytest.mark.parametrize("rates", [(0.37, 0.37), (0.3, 0.32), (1e-4, 1e-4), (0, 0), (1, 0.999)])
def test_a_long_sequence_gives_what_every_place_would(rates):
    outcomes = (np.random.default_rng(3).random(60_000) < np.repeat(rates, 30_000)).astype(np.int64)

    def log_evidence(k, f):
        return np.logaddexp(betaln(0.5 + k, 2 + f) - betaln(0.5, 2), k * math.log(0.31) + f * math.log(0.69))

    k, f = outcomes.cumsum(), (1 - outcomes).cumsum()
    early, late = log_evidence(k[:-1], f[:-1]), (k[-1] - k[:-1], f[-1] - f[:-1])
    logs = early + log_evidence(*late) - math.log(4)
    model, places = sequences.changing_rate(Mixture([1, 1], [Beta(0.5, 2), Point(0.31)]), outcomes)
    assert model.log_evidence == pytest.approx(logsumexp(logs) - math.log(len(logs)), abs=1e-6)
    assert places == pytest.approx(softmax(logs), rel=1e-6, abs=1e-30)
    nexts = np.exp(log_evidence(late[0] + 1, late[1]) - log_evidence(*late))
    assert model.next_success == pytest.approx(softmax(logs) @ nexts, rel=1e-5)


@pytest.mark.parametrize("threshold", [3, 100, 1e9])
def test_the_first_crossing_is_found_however_late(threshold):
    k, n = np.append(0, np.random.default_rng(5).random(50_000) < 0.5).cumsum(), np.arange(50_001)
    crossed = np.flatnonzero(np.abs(betaln(k + 1, n - k + 1) + n * math.log(2)) >= math.log(threshold) - 1e-12)
    found = sequences.first_crossing(Beta(1, 1), Point(0.5), k, n, math.log(threshold))
    assert found == (crossed[0] if len(crossed) else None)


@pytest.mark.parametrize("n", [30, 3000, 10**6])
def test_failures_press_a_bounded_posterior_against_its_bound(n):
    """Under a flat prior from ½ up, 1 − rate then has the CDF (2x)ⁿ⁺¹."""
    prior, counts = Beta(1, 1, 0.5, 1), (np.array([0]), np.array([n]))
    assert prior.log_evidences(*counts)[0] == pytest.approx(-n * math.log(2) - math.log(n + 1), abs=1e-7)
    assert sequences.posterior_means(prior, *counts)[0] - 0.5 == pytest.approx(0.5 / (n + 2), rel=1e-5)
    above = [0.5 - 0.5 * p ** (1 / (n + 1)) for p in (0.975, 0.025)]
    assert np.ravel(sequences.posterior_intervals(prior, *counts, 0.95)) - 0.5 == pytest.approx(above, rel=1e-5)


def test_a_long_run_of_one_outcome_is_not_smoothed_over():
    """Its evidence is symmetric about the middle. Under a flat prior, t successes have the chance 1/(t + 1)."""
    t = np.arange(1, 2500)
    model, _ = sequences.changing_rate(Beta(1, 1), np.ones(2500, np.int64))
    assert model.log_evidence == pytest.approx(math.log(np.mean(1 / ((t + 1) * (2501 - t)))), abs=1e-6)


def test_close_bounds_and_tiny_shapes_keep_their_means_and_intervals():
    assert sequences.posterior_means(Beta(1, 1, 0.5, 0.5 + 2e-9), np.array([3]), np.array([5]))[
        0
    ] - 0.5 == pytest.approx(1e-9, rel=1e-3)
    high = sequences.posterior_intervals(Beta(1e-6, 1, 1e-9, 0.95), np.array([0]), np.array([300]), 0.95)[1][0]
    assert float(mp.betainc(1e-6, 301, high, 0.95) / mp.betainc(1e-6, 301, 1e-9, 0.95)) == pytest.approx(
        0.025, rel=1e-4
    )


def test_a_far_tail_keeps_its_digits():
    got = Beta(1, 1, 0, 0.2).log_evidences(np.array([3000]), np.array([5000 - 3000]))[0]
    assert got == pytest.approx(float(mp.log(mp.betainc(3001, 2001, 0, 0.2) / 0.2)), abs=1e-8)


def test_many_intervals_at_once_end_on_exact_values_or_between_them():
    prior = Mixture([0.02, 0.38, 0.6], [Point(0), Beta(1, 1), Point(0.5)])
    lows, highs = sequences.posterior_intervals(prior, np.array([0, 5000]), np.array([0, 10_000]), 0.95)
    assert [*lows, *highs] == pytest.approx([0.005 / 0.38, 0.5, 1 - 0.025 / 0.38, 0.5])


def test_many_intervals_at_once_include_the_case_that_scipy_gets_wrong():
    lows, highs = sequences.posterior_intervals(Beta(1, 1), np.array([0, 999]), np.array([0, 10_088]), 0.95)
    assert [*lows, *highs] == pytest.approx([0.025, 0.09335, 0.975, 0.10501], abs=1e-5)


@pytest.mark.parametrize(
    ("outcomes", "groups", "expected"),
    [
        ([1] * 10 + [0] * 10, [0] * 20, True),
        (([0] * 4 + [1] * 4) * 3, [0] * 8 + [1] * 8 + [2] * 8, True),
        ([1, 1, 0], [0] * 3, False),
        ([1] * 20, [0] * 20, False),
        (OUTCOMES * 2, [0] * 22, False),
    ],
)
def test_sorted_rows_are_recognised(outcomes, groups, expected):
    assert sequences.looks_sorted(np.array(outcomes), np.array(groups, np.int32)) is expected


def test_a_one_sided_alternative_reweights_the_parts_that_it_cuts():
    above = alternative_to(Mixture([1, 1, 1], [Beta(1, 1), Point(0.9), Point(0.5)]), 0.5, "above")
    assert above.mean() == pytest.approx((0.5 * 0.75 + 0.9) / 1.5)
    assert alternative_to(Beta(1, 1, 0.7, 1), 0.5, "below") is None


def test_many_means_follow_data_that_slowly_overcome_a_strong_prior():
    """The bound is too far away to matter, so these are the means of plain Betas."""
    trials = np.arange(0, 80_000, 7000)
    means = sequences.posterior_means(Beta(90_000, 1, 0.01, 1), trials // 40, trials)
    assert means == pytest.approx((90_000 + trials // 40) / (90_001 + trials))
