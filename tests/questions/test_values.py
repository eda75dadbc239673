"""Each view's numbers, against scipy.stats and closed forms."""

import math
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import integrate, special, stats

from betadesk.findings.cells import Value
from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from tests.asking import ask, set_for, study_of
from tests.tables import table_of_counts

OUTCOMES = [1, 1, 0, 1, 1, 1, 0, 1, 1, 0]
STUDY = study_of(OUTCOMES, (1, 1)).with_added_prior(Prior("Sceptic", (Part(Shapes(3, 5)),)))
STUDY = replace(STUDY, active=0)
POSTERIOR = stats.beta(8, 4)
TWO = study_of(prior=(1, 1), A=(7, 10), B=(3, 12))


def evidence(a, b, k=7, n=10):
    return stats.betabinom.pmf(k, n, a, b)


def chance_higher(first, second):
    return integrate.quad(lambda x: first.pdf(x) * second.cdf(x), 0, 1)[0]


def test_the_estimate():
    values = ask("estimate", STUDY, level=0.9, span=[0.5, 0.7]).values()
    assert values["model"] == "one rate"
    assert values["posterior"]["interval"][0] == pytest.approx(POSTERIOR.interval(0.9))
    assert (values["posterior"]["median"], values["posterior"]["below"]) == pytest.approx(
        (POSTERIOR.median(), POSTERIOR.cdf(0.5))
    )


@pytest.mark.parametrize("key", ["sequence/path", "sequence/replay"])
def test_a_step(key):
    at = next(each for each in ask(key, STUDY, step=3).values()["by_row"] if each["row"] == 3)
    assert (at["estimate"], *at["interval"][0]) == pytest.approx((3 / 5, *stats.beta.interval(0.95, 3, 2)))


def test_the_three_explanations():
    def one_order(outcomes):
        return special.beta(1 + sum(outcomes), 1 + len(outcomes) - sum(outcomes))

    change = np.mean([one_order(OUTCOMES[:at]) * one_order(OUTCOMES[at:]) for at in range(1, 10)])
    after = [[new for old, new in pairwise(OUTCOMES) if old == last] for last in (0, 1)]
    evidences = np.array([one_order(OUTCOMES), change, one_order([1]) * math.prod(map(one_order, after))])
    assert ask("sequence/models", STUDY).values()["probabilities"] == pytest.approx(evidences / evidences.sum())


def test_the_coin():
    flipped = replace(STUDY, table=table_of_counts(OUTCOMES, simulated=True))
    values = ask("sequence/coin", flipped, coin_rate=0.6).values()
    assert (values["estimate"], values["coin_rate"]) == (pytest.approx(8 / 12), None)


def test_the_tests():
    factor = math.log(evidence(1, 1) / stats.binom.pmf(7, 10, 0.5))
    value = ask("test/value", STUDY).values()
    assert (value["chance_below"], value["log_bf10"]) == pytest.approx((POSTERIOR.cdf(0.5), factor))
    assert stats.binom.pmf(7, 10, value["support_interval"]) == pytest.approx([1 / 11] * 2)
    assert ask("test/sequence", STUDY).values() == {"first_crossing_row": None, "log_bf10": pytest.approx(factor)}
    assert ask("test/equivalence", STUDY).values()["inside"] == pytest.approx(POSTERIOR.cdf(0.55) - POSTERIOR.cdf(0.45))
    assert ask("test/rivals", STUDY).values()["log_bf10"] == pytest.approx(math.log(evidence(3, 5) / evidence(1, 1)))
    ten = ask("test/width", STUDY).values()["by_worth"][1]
    assert ten == pytest.approx({"worth": 10, "log_bf10": math.log(evidence(5, 5) / stats.binom.pmf(7, 10, 0.5))})


def test_robustness():
    means = {"My prior (Uniform)": 8 / 12, "Sceptic": 10 / 18, "Jeffreys": 7.5 / 11, "Haldane": 0.7}
    for key in ("robustness/posteriors", "robustness/intervals"):
        assert ask(key, STUDY).values()["means"] == pytest.approx(means)
    weights = np.array([evidence(1, 1), evidence(3, 5)]) / (evidence(1, 1) + evidence(3, 5))
    assert ask("robustness/average", STUDY).values()["mean"] == pytest.approx(weights @ [8 / 12, 10 / 18])
    assert ask("robustness/weight", STUDY).values()["by_worth"][2]["estimate"] == pytest.approx(12 / 20)
    worth = ask("robustness/tipping", STUDY, level=0.8).values()["tipping_point"]
    assert stats.beta.sf(0.5, 7 + worth / 2, 3 + worth / 2) == pytest.approx(0.8)
    moved = ask("robustness/information", STUDY).values()["bits"]["My prior (Uniform)"][0]
    assert moved == pytest.approx(-POSTERIOR.entropy() / math.log(2))


def test_the_prediction():
    values = ask("predict", STUDY, successes=15, trials=20).values()
    assert values["at least 15"] == pytest.approx(stats.betabinom.sf(14, 20, 8, 4))


def test_the_groups():
    higher = chance_higher(POSTERIOR, stats.beta(4, 10))
    assert ask("groups/pair", TWO).values()["chance_better"] == pytest.approx([higher, 1 - higher])
    assert ask("groups/all", TWO).values()["chance_best"] == pytest.approx({"A": higher, "B": 1 - higher})
    swapped = ask("groups/difference", TWO, first="B").values()
    assert (swapped["mean"], swapped["first_higher"]) == pytest.approx((4 / 14 - 8 / 12, 1 - higher))
    mirrored = ask("groups/pooled", study_of(A=(2, 10), B=(8, 10))).values()
    assert (mirrored["population"]["median"], sum(mirrored["pooled"].values())) == pytest.approx((0.5, 1))


def test_a_monitored_plan_without_looks_is_one_binomial_test():
    controls = {"target": 0.5, "certainty": 0.9, "maximum": 20, "looks": "none", "true_rate": 0.7}
    needed = next(k for k in range(21) if stats.beta.sf(0.5, 1 + k, 21 - k) > 0.9)
    values = ask("plan/monitoring", STUDY, **controls).values()
    assert (values["needed"], values["chance_of_success"]) == (
        needed,
        pytest.approx(stats.betabinom.sf(needed - 8, 10, 8, 4)),
    )
    assert ask("plan/operating", STUDY, **controls).values()["success"] == pytest.approx(
        stats.binom.sf(needed - 1, 20, 0.7)
    )


@pytest.mark.parametrize("key", [key for key in SECTIONS if not key.startswith("lessons")])
def test_a_table_holds_typed_values(key):
    study = TWO if key.startswith(("groups", "test/each")) else study_of() if key == "sequence/coin" else STUDY
    table = ask(key, study_of(A=(3, 9), B=(5, 9), C=(4, 9)) if key == "groups/funnel" else study).table
    assert any(isinstance(cell, Value) for row in table.rows for cell in row)
    assert not [cell for row in table.rows for cell in row[1:] if isinstance(cell, str) and cell[:1].isdigit()]


def test_controls_can_be_set_in_any_order_and_as_the_window_takes_them():
    for controls in ({"successes": 26, "trials": 500}, {"trials": 500, "successes": 26}):
        assert set_for("predict", STUDY, **controls).settings.predict.successes == 26


@pytest.mark.parametrize(
    ("controls", "cause"),
    [
        ({"colour": 1}, "They have alternative, better"),
        ({"side": "up"}, "“either”, “above” or “below”"),
        ({"value": 0}, "above 0%"),
        ({"group": "Z"}, "no such group"),
    ],
)
def test_a_control_that_cannot_be_set_says_why(controls, cause):
    with pytest.raises(Refusal, match=cause):
        set_for("test/value", STUDY, **controls)
