"""Groups against a control."""

import pytest
from scipy import integrate, stats

from betadesk.refusal import Refusal
from tests.asking import UNEVEN_LOTS, ask, study_of

KEY = "groups/control"
BOUGHT = ("Bought", "Left")
CLEAR = {"A": (100, 2000), "B": (190, 2000)}


@pytest.mark.parametrize(
    ("names", "control"),
    [
        (["Drug A", "Drug B", "PLACEBO"], "PLACEBO"),
        (["New", "usual_care"], "usual_care"),
        (["Variant B", "Variant A"], "Variant A"),
        (["Control + drug", "control"], "control"),
        (["Uncontrolled", "Baseline2"], "Baseline2"),
        (["Red", "Aqua"], "Red"),
    ],
)
def test_the_control_is_known_by_its_name(names, control):
    assert ask(KEY, study_of(**dict.fromkeys(names, (5, 10)))).values()["control"] == control


def test_a_control_that_is_no_group_is_refused():
    with pytest.raises(Refusal, match="“A” or “B”"):
        ask(KEY, study_of(**CLEAR), control="Z")


def test_difference_lift_and_loss_agree_with_plain_integration():
    found = ask(KEY, study_of(prior=(1, 1), outcomes=BOUGHT, A=(10, 50), B=(18, 50), C=(15, 50))).values()
    a, b, c = (stats.beta(k + 1, 51 - k) for k in (10, 18, 15))

    def below(bound):
        return integrate.quad(lambda x: a.pdf(x) * b.cdf(bound(x)), 0, 1)[0]

    own = found["groups"]["B"]
    assert own["difference"] == pytest.approx(8 / 52)
    assert below(lambda x: x + own["interval"][0]) == pytest.approx(0.025)
    assert below(lambda x: x * (1 + own["lift"]["interval"][1])) == pytest.approx(0.975)
    best = integrate.quad(lambda x: 1 - a.cdf(x) * b.cdf(x) * c.cdf(x), 0, 1)[0]
    assert (found["leader"], found["verdict"]) == ("B", "go on")
    assert found["expected_loss"] == pytest.approx(best - b.mean())


def test_where_lower_is_better_the_control_can_win():
    found = ask(KEY, study_of(outcomes=("Defective", "Good"), **CLEAR))
    assert "stop and choose “A”" in found.headline.verdict


def test_there_is_no_advice_to_stop_without_a_direction_or_with_a_group_that_cannot_be_ranked():
    undirected = ask(KEY, study_of(**CLEAR))
    assert "verdict" not in undirected.values()
    assert [offer.value for offer in undirected.offers] == ["higher", "lower"]
    found = ask(KEY, study_of(outcomes=BOUGHT, **CLEAR, C=(0, 3)))
    assert (found.values()["verdict"], found.values()["groups"]["C"]["chance_better"]) == ("go on", None)
    assert "too few trials" in found.headline.verdict


def test_rates_that_vary_leave_no_number_of_further_trials():
    found = ask(KEY, study_of(outcomes=BOUGHT, A=UNEVEN_LOTS, B=(130, 5000)))
    assert (found.values()["verdict"], found.values()["more_trials"]) == ("go on", None)
    assert "Rates vary" in found.basis


@pytest.mark.parametrize(
    ("loss", "limit"), [(None, "a default limit of 0.04 points"), (0.001, "the chosen limit of 0.1 points")]
)
def test_advice_to_stop_says_whose_limit_it_is_and_that_the_lead_is_not_proven(loss, limit):
    found = ask(KEY, study_of(outcomes=BOUGHT, A=(164, 3995), B=(198, 3973)), bearable_loss=loss)
    assert found.values()["groups"]["B"]["interval"][0] < 0
    for said in (found.answer, found.headline.verdict):
        assert "You can stop and choose “B”. It is not proven better than “A”" in said
        assert limit in said
    assert "not proven" not in ask(KEY, study_of(outcomes=BOUGHT, **CLEAR)).answer


def test_of_several_groups_the_leader_is_compared_with_the_control_and_the_runner_up_is_named():
    study = study_of(outcomes=BOUGHT, Green=(30, 1000), Control=(40, 1000), Short=(70, 1000), Tiny=(1, 1))
    assert ask("groups/pair", study).values()["groups"] == ["Short", "Control"]
    study = study_of(outcomes=BOUGHT, Green=(30, 1000), Control=(40, 1000), Short=(70, 1000))
    assert "next comes “Control”" in ask("groups/all", study).headline.verdict


@pytest.mark.parametrize("key", [KEY, "groups/pair"])
def test_a_negative_margin_is_put_in_words(key):
    found = ask(key, study_of(prior=(1, 1), outcomes=("Died", "Lived"), New=(1, 2), Usual=(1, 2)), margin=-0.2)
    # The difference of two Beta(2, 2) has the density 6(1 − d)³(1 + 3d + d²)/5.
    assert found.headline.number == f"{1 - 0.8**4 * (5 + 8 * 0.2 + 2 * 0.04) / 10:.1%}"
    assert found.headline.words == "chance that “New” is no more than 20 points worse than “Usual”"
