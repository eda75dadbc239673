"""Planning a comparison of two arms."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats

from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from tests.asking import UNEVEN_LOTS, ask, set_for, study_of
from tests.strategies import check_shown

KEY = "plan/comparison"
UNIFORM = study_of(prior=(1, 1))


def exact_power(sizes, rates, control_shapes=(1, 1)):
    """With whole shapes, the chance of a lead is a hypergeometric tail (Altham, 1969)."""
    (first, second), (alpha, beta) = sizes, control_shapes
    x, y = np.arange(first + 1)[:, None], np.arange(second + 1)
    succeeds = stats.hypergeom.cdf(x, first + second + alpha + beta, x + y + alpha, first + 1) > 0.975
    return (stats.binom.pmf(x, first, rates[0]) * stats.binom.pmf(y, second, rates[1]) * succeeds).sum()


def pressed(study, finding):
    question, view = SECTIONS[KEY]
    return question.edited(question.turned_to(study, view), finding.offers[0].name, finding.offers[0].value)


def test_unequal_arms_have_their_power_and_false_positives_whichever_way_is_better():
    expected = exact_power((40, 20), (0.6, 0.25)), exact_power((40, 20), (0.25, 0.25))
    higher = ask(KEY, UNIFORM, sizes=[40, 20], true_rates=[0.6, 0.25]).values()
    lower = ask(
        KEY, study_of(prior=(1, 1), outcomes=("Died", "Lived")), sizes=[40, 20], true_rates=[0.4, 0.75]
    ).values()
    for found in (higher, lower):
        assert (found["power"], found["false_positive"]) == pytest.approx(expected)


@pytest.mark.parametrize(("better", "rates"), [("higher", [0.7, 0.3]), ("lower", [0.3, 0.7])])
def test_a_size_keeps_the_ratio_of_the_arms(better, rates):
    least = next(size for size in range(1, 50) if exact_power((2 * size, size), (0.7, 0.3)) >= 0.9)
    found = ask(KEY, UNIFORM, ratio=2, power=0.9, better=better, true_rates=rates)
    assert found.values()["sizes"] == (2 * least, least)
    assert found.headline.words == f"in all: {2 * least} for the new version and {least} for the control"


def test_borrowing_for_the_control_shows_its_price():
    study = replace(UNIFORM, priors=(*UNIFORM.priors, Prior("Earlier", (Part(Shapes(11, 32)),), id=1)))
    found = ask(KEY, study, sizes=[40, 10], true_rates=[0.6, 0.25], control_prior="Earlier")
    rate, chance = found.values()["false_positive_by_control_rate"][-1]
    assert chance == pytest.approx(exact_power((40, 10), (rate, rate), (11, 32)))
    assert (
        f"if the control's true rate is 50%, the chance of a false positive is {chance:.1%}" in found.headline.verdict
    )


def test_an_informative_prior_waits_to_be_given_to_an_arm_and_goes_when_it_is_removed():
    study = set_for(KEY, study_of(prior=(11, 32)), sizes=[30, 30])
    found = ask(KEY, study)
    assert "not used here" in found.headline.verdict
    given = pressed(study, found)
    assert "the control, Beta(11, 32)" in ask(KEY, given).basis
    removed = replace(given.with_added_prior(Prior()), active=0).without_active_prior()
    assert removed.settings.two_arms.priors == (None, None)


def test_the_trials_so_far_count_for_the_right_arms():
    study = study_of(prior=(1, 1), Placebo=(1, 5), Drug=(4, 6))
    x, y = np.arange(10)[:, None], np.arange(8)
    succeeds = stats.hypergeom.cdf(4 + x, 16 + 13, 5 + x + y + 1, 16) > 0.975
    chance = (stats.betabinom.pmf(x, 9, 5, 3) * stats.betabinom.pmf(y, 7, 2, 5) * succeeds).sum()
    assert ask(KEY, study, sizes=[15, 12]).values()["chance_of_success"] == pytest.approx(chance)
    assert ask(KEY, study, sizes=[5, 5]).headline.number == "No success"


def test_among_several_groups_the_leader_is_held_against_the_control():
    study = study_of(A=(3, 9), B=(5, 9), C=(8, 9))
    found = ask(KEY, study, sizes=[9, 9])
    assert (found.table.headings[1:3], found.values()["chance_of_success"]) == (("C", "A"), 1)
    assert "“B” is better than “A”" in ask(KEY, study, sizes=[9, 9], treated="B").headline.verdict


def test_a_rare_rate_is_not_supposed_to_double_and_the_headline_counts_what_is_left():
    found = ask(KEY, study_of(Control=(80, 2000), Short=(90, 1900)))
    treated, control = found.values()["sizes"]
    assert found.values()["true_rates"] == (0.05, 0.04)
    assert found.headline.number == f"{treated + control - 3900:,} more trials"
    assert found.headline.words == f"in all: {treated - 1900:,} for “Short” and {control - 2000:,} for “Control”"


@pytest.mark.parametrize(
    ("successes", "number", "words"), [(250, "No more trials", "passes"), (155, "Not shown", "falls short")]
)
def test_with_enough_trials_it_says_what_they_show(successes, number, words):
    headline = ask(KEY, study_of(Control=(150, 500), New=(successes, 500))).headline
    assert headline.number == number
    assert words in headline.verdict


@pytest.mark.parametrize(
    ("study", "controls", "cause"),
    [
        (UNIFORM, {"true_rates": [0.3, 0.3]}, "no number of trials"),
        (UNIFORM, {"true_rates": [0.00101, 0.001]}, "1,000,000 trials in a group"),
        (study_of(A=UNEVEN_LOTS, B=(9, 500)), {"sizes": [6000, 6000]}, "varies"),
    ],
)
def test_what_cannot_be_planned_says_why_and_has_a_way_out(study, controls, cause):
    study = set_for(KEY, study, **controls)
    found = ask(KEY, study)
    assert cause in found.answer
    assert ask(KEY, pressed(study, found)).is_answered


@pytest.mark.parametrize("rates", [[1, 0], [0, 1], [0.02, 0.02], [1, 1]])
def test_rates_at_an_edge_or_a_margin_past_one_can_be_shown(rates):
    check_shown(ask(KEY, UNIFORM, sizes=[1, 30], true_rates=rates, margin=-0.4))


@pytest.mark.parametrize("controls", [{"sizes": [0, 5]}, {"sizes": [5, 10**7]}, {"margin": -1}, {"treated": "Nobody"}])
def test_impossible_settings_are_refused(controls):
    with pytest.raises(Refusal):
        set_for(KEY, UNIFORM, **controls)
