"""Every verdict follows from the digits that are shown beside it. Counts are steered onto the borderlines."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from betadesk.findings.shown_numbers import RateFormat, chance_words
from betadesk.questions.common.evidence import verdict
from tests.asking import ask, study_of

NUMBER = r"(−?[\d,]*\d(?:\.\d+)?)"
few = settings(max_examples=settings().max_examples // 2)
sizes = st.sampled_from([20, 58, 400, 5000, 10**5, 10**7])
rates = st.sampled_from([0.0004, 0.02, 0.3, 0.5, 0.9])
hairs = st.sampled_from([-3e-3, -1e-4, -1e-6, 1e-6, 1e-4, 3e-3])


def read(text):
    number = float(re.search(NUMBER, text)[1].replace(",", "").replace("−", "-"))
    return number / (1e6 if "ppm" in text else 100 if "%" in text else 1)


def cell(finding, name):
    return next(row for row in finding.table.texts() if row[0].startswith(name))[-1]


def ends(text):
    return [read(end) for end in text.split(" to ")]


def near_the_limit(rate, trials):
    return min(max(round(trials * rate + 1.96 * math.sqrt(trials * rate * (1 - rate))), 1), trials - 1)


@given(st.sampled_from([1, 3, 10, 30, 100]), hairs, st.sampled_from([1, -1]))
def test_a_bayes_factors_label(boundary, hair, sign):
    words = verdict(sign * math.log(boundary * (1 + hair)), "this", "that")
    if found := re.search(rf"{NUMBER} times .*: (.+) evidence", words):
        shown = read(found[1])
        labels = {1.001: "", 3: "anecdotal", 10: "moderate", 30: "strong", 100: "very strong", math.inf: "extreme"}
        assert found[2] == next(label for end, label in labels.items() if shown < end)
    else:
        assert (boundary, "no evidence" in words) == (1, True)


@few
@given(sizes, rates, hairs)
def test_an_interval_beside_a_tested_value(trials, rate, hair):
    successes = near_the_limit(rate, trials)
    low = stats.beta.ppf(0.025, successes + 0.5, trials - successes + 0.5)
    value = float(f"{low * (1 + hair):.8g}")
    finding = ask("test/value", study_of([(successes, trials)]), value=value)
    assert (ends(cell(finding, "95% interval"))[0] > value) == (low > value)
    if found := re.search(r"interval \((.+?) and .*\) (leaves out|still takes in)", finding.answer):
        assert (read(found[1]) > value) == (found[2] == "leaves out")


@few
@given(sizes, rates, st.integers(-2, 2))
def test_a_difference_that_leaves_out_zero_shows_it(trials, rate, shift):
    second = max(round(trials * rate), 2)
    first = min(second + round(1.96 * math.sqrt(2 * second * (1 - rate))) + shift, trials)
    finding = ask("groups/difference", study_of(A=(first, trials), B=(second, trials)))
    low, high = finding.values()["interval"]
    in_words = [read(end) for end in re.search(rf"between {NUMBER} and {NUMBER}", finding.answer).groups()]
    for shown in (in_words, ends(cell(finding, "Difference ("))):
        assert [math.copysign(1, end) if end else 0 for end in shown] == [math.copysign(1, end) for end in (low, high)]
    assert ("leaves out 0" in finding.answer) <= (low > 0)
    assert (ends(cell(finding, "Odds ratio"))[0] > 1) == (low > 0)


@few
@given(sizes, rates, hairs)
def test_practical_equivalence(trials, rate, hair):
    study = study_of([(near_the_limit(rate, trials), trials)])
    ((low, high),) = ask("test/equivalence", study).values()["interval"]
    start = float(f"{low * (1 + hair):.8g}")
    finding = ask("test/equivalence", study, region=[start, 1.0])
    shown = ends(cell(finding, "95% HDI"))
    assert ("practically equal" in finding.answer) == (shown[0] >= start)
    assert shown[1] == pytest.approx(high, rel=0.02)


@given(st.sampled_from([0.05, 0.1, 0.9, 0.95, 0.99]), hairs)
def test_a_chance_is_not_rounded_onto_its_threshold(threshold, hair):
    chance = threshold * (1 + hair)
    assert (read(chance_words(chance, beside=[threshold])) - threshold) * hair > 0


@given(st.floats(1e-5, 1 - 1e-5), st.integers(3, 6))
def test_a_rate_in_a_sentence_has_two_digits_of_its_distance_from_the_edge(rate, decimals):
    assert abs(read(RateFormat(decimals).words(rate)) - rate) <= 0.051 * min(rate, 1 - rate)
