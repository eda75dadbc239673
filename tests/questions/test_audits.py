"""What has to hold for a working paper: the classical bound beside ours, and plans that stay what they were."""

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats

from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import kept, write_up
from betadesk.study.keeping import restored
from tests.asking import ask, set_for, study_of, written

PLAN = "plan/demonstration"
GOAL = {"population": 1850, "side": "below", "target": 0.05, "certainty": 0.95}
INVOICES = study_of((1, 90))


def classical_size(allowed):
    """93 is the least count that is not below 5% of 1,850."""
    return np.argmax(stats.hypergeom.cdf(allowed, 1850, 93, np.arange(1850)) <= 0.05)


@pytest.mark.parametrize("size", [None, 500, 1850])
@pytest.mark.parametrize("side", ["below", "above"])
@pytest.mark.parametrize("shapes", [(0.5, 0.5), (6, 6)])
def test_the_verdict_says_when_only_one_of_the_two_clears_the_value(size, side, shapes):
    said = set()
    for trials in range(55, 125, 3):
        a, b = shapes[0] + 1, shapes[1] + trials - 1
        if size:
            limit = -(-size // 20)
            chance = stats.betabinom.cdf(limit - 2, size - trials, a, b)
            risk = stats.hypergeom.cdf(1, size, limit, trials)
        else:
            chance, risk = stats.beta.cdf(0.05, a, b), stats.binom.cdf(1, trials, 0.05)
        study = study_of((1 if side == "below" else trials - 1, trials), shapes)
        finding = ask("test/value", study, population=size, side=side, value=0.05 if side == "below" else 0.95)
        differ = (chance >= 0.95) != (risk <= 0.05)
        ending = "and is met:" if risk <= 0.05 else "and is not met:"
        assert (ending in finding.answer) == differ
        # Without a lot, choosing a side asks for the Bayes factor, which then is the verdict.
        assert not size or (ending in finding.headline.verdict) == differ
        assert ("confidence" in finding.answer) == differ
        said.add(differ)
    assert said == {True, False}


def test_a_classical_bound_is_not_rounded_onto_the_limit():
    assert stats.hypergeom.cdf(1, 1850, 94, 90) <= 0.05 < stats.hypergeom.cdf(1, 1850, 93, 90)
    study = set_for("test/value", INVOICES, population=1850, value=0.05, kind="upper")
    for key in ("estimate", "test/value"):
        finding = ask(key, study)
        assert "93 (5.03%)" in finding.answer
        assert "93 (5.03%)" in finding.headline.verdict
        assert ("at most 93", "at most 5.03%") in [row[1:3] for row in finding.table.texts()]
    assert "is not met" in ask("test/value", INVOICES, value=0.05).headline.verdict
    assert "Scaling up 1 of 90 gives 21" in ask("estimate", study).answer


def test_a_plan_says_why_it_asks_for_more_than_the_chance_suggests():
    finding = ask(PLAN, INVOICES, **GOAL)
    assert f"1 more trial ({classical_size(1)} in all)" in finding.answer
    assert "stricter classical test" in finding.headline.verdict
    assert "true rate" not in finding.answer
    assert "stricter" not in ask(PLAN, study_of((1, 50)), **GOAL).answer


@pytest.mark.parametrize("allowed", [0, 1, 2, 3, 20])
def test_a_plan_allows_as_many_as_asked_or_as_were_found(allowed):
    assert ask(PLAN, INVOICES, **GOAL, allowed=allowed, fresh=True).values()["trials"] == classical_size(allowed)
    assert ask(PLAN, INVOICES, **GOAL, allowed=allowed).values()["trials"] == classical_size(max(allowed, 1))
    assert ask(PLAN, study_of((0, 90)), **GOAL, allowed=allowed).values()["further"] == 0


def test_an_allowance_that_the_target_has_no_room_for():
    (fewer,) = ask(PLAN, INVOICES, **GOAL, allowed=93).offers
    assert ask(PLAN, INVOICES, **GOAL, **{fewer.name: fewer.value}).is_answered


@pytest.mark.parametrize(("key", "controls"), [(PLAN, GOAL | {"allowed": 1}), ("plan/precision", {"width": 0.1})])
def test_a_plan_that_was_kept_before_any_trials_stays_what_it_was(key, controls):
    before = set_for(key, study_of(), **controls)
    choices = kept(SECTIONS[key], before).choices
    later = write_up(SECTIONS[key], restored(replace(before, table=INVOICES.table), choices))
    assert later.finding.answer == ask(key, before).answer
    assert "new sample" in later.grounds


def test_a_target_for_the_other_outcome_is_mirrored_where_the_trials_are_counts():
    question = SECTIONS[PLAN].question
    study = question.turned_to(set_for(PLAN, study_of((89, 90)), **GOAL), "demonstration")
    (mirror,) = question.ask(study).offers
    assert question.ask(question.edited(study, mirror.name, mirror.value)).values()["trials"] == classical_size(1)
    for counts, side in (((45, 90), "below"), ((3, 3), "below"), ((89, 90), "above")):
        assert not ask(PLAN, study_of(counts), **GOAL | {"side": side}).offers


def test_a_target_that_is_ruled_out_asks_about_the_other_outcome_too():
    finding = ask(PLAN, study_of((199, 200)), **GOAL)
    assert not finding.is_answered
    assert [each.label for each in finding.offers] == ["Aim above 95%"]


def test_a_paper_gives_the_classical_bound_and_claims_no_trials_for_a_new_sample():
    assert f"is {stats.beta.ppf(0.95, 2, 89):.1%}." in written("estimate", set_for("estimate", INVOICES, kind="upper"))
    assert "90 trials" not in written(PLAN, set_for(PLAN, INVOICES, **GOAL, fresh=True))
