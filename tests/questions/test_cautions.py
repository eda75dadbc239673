"""What has to be said beside a sound number."""

from msgspec.structs import replace

from betadesk.questions.sections import SECTIONS
from betadesk.study import suggestions
from betadesk.study.roles import Arm, Meaning, Roles
from betadesk.study.study import Study
from tests.asking import UNEVEN_LOTS, ask, study_of
from tests.tables import table_with

YES_OR_NO = Roles((Arm(0),), meaning=Meaning(("yes",), ("no",)))


def verdict(key, study):
    finding = ask(key, study)
    assert finding.headline.verdict.split(". ")[-1] in finding.answer
    return finding.headline.verdict


def test_a_shift_is_named_and_one_click_keeps_the_rows_since():
    days = [f"2026-03-{day:02}" for day in range(1, 21)]
    table = table_with(k=[5] * 15 + [30] * 5, n=[500] * 20, date=days)
    study = Study(table=table, roles=Roles((Arm(successes=0, trials=1),), order=2))
    assert "shifted around 16 Mar 2026, from 1.0% to 6.0%" in verdict("predict", study)
    since = ask("estimate", study).offers[0]
    recent = SECTIONS["estimate"].question.edited(study, since.name, since.value)
    assert recent.trials.tally[:2] == (150, 2500)
    assert "shifted" not in ask("estimate", recent).answer


def test_an_average_that_small_batches_carry_gives_the_rate_of_all_trials_too():
    assert verdict("estimate", study_of([(100, 10_000), *[(5, 20)] * 4])).endswith("Over all trials it is 1.2%.")
    assert "Over all trials" not in ask("estimate", study_of(UNEVEN_LOTS)).answer


def test_an_outcome_that_is_copied_into_each_of_a_persons_rows():
    people = [person for person in range(20) for _ in range(4 if person < 5 else 2)]
    table = table_with(died=["yes" if person < 5 else "no" for person in people], patient=people)
    assert verdict("estimate", Study(table=table, roles=replace(YES_OR_NO, unit=1))).endswith("5 of 20, or 25%.")


def test_many_without_an_outcome_are_given_by_group():
    table = table_with(
        quit=["yes", "no", "", ""] * 10 + ["yes", "no", "no", "no"] * 10, arm=["app"] * 40 + ["usual"] * 40
    )
    study = Study(table=table, roles=replace(YES_OR_NO, group=1))
    assert "20 in “app” and 0 in “usual”" in verdict("groups/pair", study)
    assert "leaves out 20 rows" in verdict("estimate", study)


def test_names_whose_rates_differ_are_the_units():
    names = [name for name in ("A", "B", "C", "D") for _ in range(40)]
    uneven = table_with(correct=["yes"] * 75 + ["no"] * 85, Name=names)
    even = table_with(correct=["yes", "no"] * 80, Name=names)
    assert [suggestions.with_plain_roles(each, YES_OR_NO).unit for each in (uneven, even)] == [1, None]


def test_any_two_groups_are_not_taken_for_a_test_unasked():
    study = study_of(North=(30, 40), South=(10, 40))
    finding = ask("groups/accuracy", study)
    assert finding.headline.number == "Is this a test?"
    assert ask("groups/accuracy", study, condition=finding.offers[0].value).headline.number.endswith("%")
