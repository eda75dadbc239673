"""Ordinary data on which a simpler program gives a confident, wrong headline.

Six-digit values for varying rates come from an independent integration of the same model.
"""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from betadesk.questions import QUESTIONS
from betadesk.questions.carrying import next_study
from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study.direction import direction_of
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import GuessAndWorth
from betadesk.study.priors.statements import SureRange
from betadesk.study.rows import BLANK
from tests.asking import UNEVEN_LOTS, ask, set_for, study_of, written

LOTS = study_of(UNEVEN_LOTS)
PROTOCOL = {"side": "above", "target": 0.8, "certainty": 0.9, "maximum": 40, "looks": "every 10", "futility": 0.1}
EARLIER = dict(
    zip("ABCDEFGH", zip((23, 12, 19, 9, 39, 6, 9, 10), (107, 44, 51, 39, 139, 20, 78, 35), strict=True), strict=True)
)


def test_uneven_batches_have_rates_that_vary():
    finding = ask("estimate", LOTS)
    assert "varies from batch to batch" in finding.answer
    assert "average rate of “Yes” is about 3.0%" in finding.answer
    assert finding.values()["posterior"]["interval"][0] == pytest.approx((0.0121674774, 0.0968099891), rel=5e-6)
    assert ask("predict", LOTS, trials=500).values()["interval"] == (0, 109)
    assert [(offer.name, offer.value) for offer in finding.offers] == [("rates", "one")]


def test_one_rate_on_request_says_that_it_does_not_fit():
    finding = ask("estimate", LOTS, rates="one")
    assert finding.values()["posterior"]["mean"] == pytest.approx(123.5 / 5001)
    assert "too narrow" in finding.answer


def test_even_batches_keep_their_beta():
    posterior = ask("estimate", study_of([(14, 26), (99, 187), (1017, 1917)])).values()["posterior"]
    assert (posterior["alpha"], posterior["beta"]) == (1130.5, 1000.5)


def test_a_tally_is_not_taken_for_batches():
    tally = study_of([(30, 30), (0, 70), (10, 10), (0, 90)]).with_settings("sampling", tallied=True)
    assert ask("estimate", tally).values()["model"] == "one rate"


@pytest.mark.parametrize("key", [key for key in SECTIONS if not key.startswith(("groups", "sequence/models"))])
def test_no_page_falls_back_to_one_rate(key):
    study = LOTS.with_added_prior(study_of(prior=(2, 60)).prior).with_settings("tipping", threshold=0.005)
    finding, merged = ask(key, study), ask(key, study, rates="one")
    assert not finding.is_answered or ("Rates vary" in finding.basis and finding.values() != merged.values())


def test_the_paragraph_follows_the_model():
    assert "Mdn = .030, 95% CrI [.012, .097]" in written("estimate", LOTS)
    assert "hierarchical" in written("estimate", LOTS)


def test_a_group_with_uneven_batches_is_compared_by_its_own_model():
    finding = ask("groups/difference", study_of(A=UNEVEN_LOTS, B=[(15, 1000), (13, 1000), (16, 1000)]))
    low, high = finding.values()["interval"]
    assert low < 0 < high
    assert finding.values()["log_bf_different"] is None


def test_pooling_at_low_rates():
    finding = ask("groups/pooled", study_of(A=(30, 10**5), B=(28, 10**5), C=(33, 10**5)))
    assert finding.values()["population"]["median"] == pytest.approx(0.000308661255, rel=5e-6)
    assert "about 309 ppm" in finding.answer


def test_a_rare_rate_is_tested_against_rates_like_it():
    finding = ask("test/value", study_of([(19, 10**5)]), value=1e-4, exact=True)
    null, centred = stats.binom.pmf(19, 10**5, 1e-4), stats.betabinom.pmf(19, 10**5, 0.5, 4999.5)
    assert finding.answer.startswith("The chance that the rate of “Yes” is above 100 ppm is 99.50%")
    assert "evidence for a different rate" in finding.answer
    assert finding.values()["log_bf10"] == pytest.approx(math.log(centred / null))
    assert finding.values()["log_bf10_under_prior"] == pytest.approx(
        math.log(stats.betabinom.pmf(19, 10**5, 0.5, 0.5) / null)
    )


@pytest.mark.parametrize(
    ("first", "second", "log_factor"),
    [((10, 10**5), (30, 10**5), 3.38273236), ((843, 25411), (768, 26538), 1.23557758)],
)
def test_rates_that_differ_get_a_factor_that_says_so(first, second, log_factor):
    finding = ask("groups/difference", study_of(A=first, B=second))
    assert finding.answer.startswith("The chance that")
    assert "evidence for different rates" in finding.answer
    assert finding.values()["log_bf_different"] == pytest.approx(log_factor, rel=5e-6)


def test_where_factor_and_interval_differ_a_sentence_reconciles_them():
    answer = ask("test/value", study_of([(5110, 10_000)]), exact=True).answer
    assert "evidence for a rate of exactly 50%" in answer
    assert "leaves out 50%" in answer


@pytest.mark.parametrize("key", ["test/value", "test/sequence", "test/width"])
def test_no_winner_where_the_data_lie_on_the_other_side(key):
    answer = ask(key, study_of([(20, 100)]), side="above").answer
    assert "names no winner" in answer
    assert "evidence for" not in answer


def test_no_winner_where_the_prior_missed_too():
    assert "names no winner" in ask("test/value", study_of([(80, 100)], (30, 70)), exact=True).answer


def test_a_rate_far_from_the_value_is_still_a_win_for_the_alternative():
    answer = ask("test/value", study_of([(500, 10_000)]), value=1e-4, exact=True).answer
    assert "extreme evidence for a different rate" in answer


@pytest.mark.parametrize("small", [(0, 0), (0, 2)])
def test_a_group_with_next_to_no_data_is_not_ranked(small):
    finding = ask("groups/all", study_of(A=(300, 10_000), B=(340, 10_000), C=small))
    first, second = stats.beta(300.5, 9700.5), stats.beta(340.5, 9660.5)
    ahead = integrate.quad(lambda x: second.pdf(x) * first.cdf(x), 0.02, 0.05)[0]
    assert finding.values()["chance_best"] == pytest.approx({"A": 1 - ahead, "B": ahead, "C": None})
    for key in ("groups/pair", "groups/difference"):
        answer = ask(key, study_of(A=(400, 10_000), C=small)).answer
        assert answer.startswith(f"“C”, with 0 of {small[1]}, has too few trials to rank")


@pytest.mark.parametrize(
    ("outcomes", "words"),
    [
        (("Defective", "Good"), "“A” has the greatest chance"),
        (("Cured", "Not"), "“B” has"),
        (("Yes", "No"), "being the highest"),
    ],
)
def test_the_best_group_goes_by_the_outcomes_name(outcomes, words):
    assert words in ask("groups/all", study_of(outcomes=outcomes, A=(2, 100), B=(20, 100), C=(9, 100))).answer


@pytest.mark.parametrize(
    ("names", "direction"),
    [
        (("died", "lived"), "lower"),
        (("No. of errors", "Others"), "lower"),
        (("Not recovered", "Recovered"), "lower"),
        (("defect-free", "other"), "higher"),
        (("Took", "Failed"), "higher"),
        (("Positive", "Negative"), "neither"),
        (("Heads", "Tails"), "neither"),
        (("Infection cleared", "Not infection cleared"), "neither"),
        (("Passed away", "Not passed away"), "neither"),
        (("Lost weight", "No"), "neither"),
        (("Defective items", "Others"), "lower"),
    ],
)
def test_names_that_are_plain_give_a_direction(names, direction):
    assert direction_of(Outcomes(*names)) == direction


def test_an_informative_prior_describes_one_group():
    study = study_of(prior=(100, 300), A=(5, 50), B=(20, 50))
    unnamed, named = ask("groups/difference", study), ask("groups/difference", study, described_group="A")
    assert unnamed.values()["mean"] == pytest.approx(-15 / 51)
    assert "say which group" in unnamed.answer
    assert named.values()["mean"] == pytest.approx(105 / 450 - 20.5 / 51)
    assert ask("estimate", study, group="B").values()["posterior"]["mean"] == pytest.approx(20.5 / 51)


def test_a_demonstration_keeps_its_risk():
    finding = ask("plan/demonstration", study_of(), target=0.95, certainty=0.95)
    assert (finding.values()["trials"], finding.values()["false_pass"]) == (59, pytest.approx(0.95**59))
    assert "you need 59 trials" in finding.answer
    assert "4.8% of the time" in finding.answer


def test_a_demonstration_that_leans_on_a_prior_gives_both_numbers():
    # Beta(20 + n, 1) has 0.95^(20 + n) below the target.
    finding = ask("plan/demonstration", study_of(prior=(20, 1)), target=0.95, certainty=0.95)
    assert "you need 39 trials" in finding.answer
    assert "takes 59 in all" in finding.answer


@pytest.mark.parametrize("guess", [0.001, 0.25])
def test_a_best_guess_is_the_peak(guess):
    study = study_of(prior=GuessAndWorth(guess, 10))
    assert ask("estimate", study).values()["prior"]["modes"] == pytest.approx([guess])
    assert "already" not in ask("plan/demonstration", study, side="below", target=0.01).answer
    with pytest.raises(Refusal, match="more than 2"):
        study_of(prior=GuessAndWorth(guess, 2))


def test_a_precision_plan_holds_at_the_rate_that_it_names():
    finding = ask("plan/precision", study_of(), width=0.1, assurance=0.8)

    def chance(n):
        k = np.arange(n + 1)
        low, high = stats.beta.interval(0.95, k + 0.5, n - k + 0.5)
        return stats.binom.pmf(k, n, 0.5) @ (high - low <= 0.1)

    trials = finding.values()["lasting"]
    assert chance(trials - 1) < 0.8 <= min(map(chance, range(trials, trials + 5)))
    assert "true rate is 50%" in finding.answer


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        ([(0, 12)], "futility"),
        ([(12, 12)], "go on"),
        ([1] * 7 + [BLANK] * 3 + [1] * 3, "wait"),
        ([1] * 9 + [BLANK] + [0], "go on"),
        ([0] * 7 + [BLANK] * 3, "futility"),
        ([0] * 10 + [1] * 20, "futility"),
        ([1] * 45, "success"),
        ([(50, 50)], "success"),
        ([1] * 5, "go on"),
    ],
)
def test_monitoring_gives_a_verdict_that_nothing_later_can_change(rows, verdict):
    assert ask("plan/monitoring", study_of(rows), **PROTOCOL).values()["verdict"] == verdict


def test_each_plan_keeps_its_own_target():
    study = set_for("plan/monitoring", study_of([(7, 9)]), **PROTOCOL)
    assert (
        ask("plan/monitoring", set_for("plan/demonstration", study, target=0.3)).answer
        == ask("plan/monitoring", study).answer
    )


def test_a_process_that_broke_is_answered():
    finding = ask("sequence/models", study_of([1] * 200 + [0] * 2))
    assert finding.values()["change_after_row"] == 200
    assert "a change in the rate is the most probable" in finding.answer


def test_people_one_after_another_are_no_change_in_time():
    random = np.random.default_rng(3)
    people = {
        f"P{index}": random.binomial(1, rate, 10).tolist() for index, rate in enumerate(np.linspace(0.1, 0.9, 28))
    }
    assert "one steady rate is the most probable" in ask("sequence/models", study_of(**people)).answer
    people["P5"] = [0] * 30 + [1] * 30
    assert "after row 80, in “P5”" in ask("sequence/models", study_of(**people)).answer


def question_at(key, study):
    question, view = SECTIONS[key]
    return question, question.turned_to(study, view)


def test_the_next_study_starts_from_what_is_on_show():
    study = study_of(**EARLIER)
    prior = next_study(*question_at("groups/pooled", study)).prior.belief()
    assert prior.central_interval(0.95) == pytest.approx((0.104894921, 0.45170796), rel=0.03)

    both = next_study(*question_at("groups/pair", study))
    assert [each.belief().shapes for each in both.priors] == [(23.5, 84.5), (12.5, 32.5)]
    assert both.groups.priors == (("A", 0), ("B", 1))
    assert next_study(QUESTIONS[0], study_of([(3, 10)])).prior.belief().shapes == (3.5, 7.5)


@pytest.mark.parametrize(("low", "high", "sure"), [(0.01, 0.1, 0.9), (0.6, 0.95, 0.95), (0.2, 0.5, 0.5)])
def test_a_range_prior_gives_back_its_range(low, high, sure):
    prior = ask("estimate", study_of(prior=SureRange(sure, low, high)), level=sure).values()["prior"]
    assert stats.beta.interval(sure, prior["alpha"], prior["beta"]) == pytest.approx((low, high))


def test_the_prior_is_judged_on_the_groups_that_are_compared():
    finding = ask("robustness/posteriors", study_of(A=(0, 6), B=(400, 1000)))
    assert finding.answer.startswith("For comparing the groups, the choice of prior matters")
    assert "all groups together it hardly matters" in finding.answer


def test_a_one_sided_support_interval_lies_within_the_alternative():
    assert ask("test/value", study_of([(55, 100)]), side="above").values()["support_interval"][0] == 0.5


def test_the_hdi_of_a_flat_curve_is_called_arbitrary():
    assert "arbitrary" in ask("estimate", study_of(prior=(1, 1)), kind="hdi").answer


def test_three_uneven_batches_of_a_rare_outcome_give_no_estimate_beyond_them_all():
    batches = [(events, 10**7) for events in (30, 10, 60)]
    assert (
        "from 1 ppm to 6 ppm. That is too few to tell the average" in ask("estimate", study_of(batches, (1, 1))).answer
    )
    assert ask("estimate", study_of(batches)).answer.endswith("the upper end rests mostly on the prior.")
    assert "prior" not in ask("estimate", LOTS).answer
