"""Whatever is done under Columns, or to the cells, the totals are those of counting by hand."""

import operator
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from betadesk.files import study_file
from betadesk.findings.inputs import Choice, Ticks, Toggle
from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study import cell_edits, role_edits, role_inputs, suggestions, table_edits
from betadesk.study.entering import with_trials
from betadesk.study.roles import Arm, Meaning, Roles
from betadesk.study.sheet import Sheet, Sort, sorted_order
from betadesk.study.study import Study
from tests.strategies import check_shown
from tests.tables import table_with, texts

SIDES = {"above": operator.gt, "at least": operator.ge, "below": operator.lt, "at most": operator.le}
YES_OR_NO = Roles((Arm(0),), meaning=Meaning(("yes",), ("no",)))
TYPED = ["", "yes", "no", "1", "3", "12", "2026-03-02", "a", "?", "2,5"]


def random_study(seed):
    random = np.random.default_rng(seed)

    def some(*values):
        return [values[at] for at in random.integers(len(values), size=18)]

    table = table_with(
        before=some("yes", "no", "no", ""),
        after=some("yes", "no", "NA"),
        person=some("P1", "P2", "P3", "P4", ""),
        arm=some("a", "b"),
        k=some(0, 1, 4),
        n=some(3, 10, 12),
        score=some(*np.arange(0, 20, 0.5).tolist()),
        date=some("2026-03-01", "2026-03-02 10:00", "2026-03-09", ""),
    )
    return Study(table=table, roles=YES_OR_NO)


def edited_at_random(study, data):
    def pick(options):
        return data.draw(st.sampled_from(list(options)))

    columns, row = [column.id for column in study.table.columns], pick(range(len(study.table) + 1))
    match pick(["role"] * 8 + ["cell", "cell", "trial", "untick", "remove"]):
        case "cell":
            return cell_edits.typed(study, row, pick(columns), pick(TYPED))
        case "trial":
            return with_trials(study, pick([0, 1]))
        case "untick":
            return table_edits.ticked(study, np.array([row % len(study.table)]), False)
        case "remove":
            return table_edits.without_column(study, pick(columns))
    match control := pick(role_inputs.inputs(study.table, study.roles)):
        case Choice():
            value = pick(control.options).value
        case Ticks():
            value = tuple(text for text in control.options if pick([True, True, False]))
        case Toggle():
            value = not control.value
        case _:
            value = pick(TYPED)
    return role_edits.edited(study, control.name, value)


def by_hand(study):
    table, roles, meaning = study.table, study.roles, study.roles.meaning

    def number(text):
        with suppress(ValueError):
            return float(text)

    def passes(text, wanted):
        if wanted.values is not None:
            return text in wanted.values
        if table.column(wanted.column).kind == "date":
            return (not wanted.low or text >= wanted.low) and (not wanted.high or "" < text[:10] <= wanted.high)
        ends = ((wanted.low, operator.ge), (wanted.high, operator.le))
        return all(number(text) is not None and holds(float(text), float(end)) for end, holds in ends if end)

    def counts(row, arm):
        if arm.outcome is None:
            k, n = (number(table.text(row, id)) for id in (arm.successes, arm.trials))
            if meaning.blank and not table.text(row, arm.successes):
                k = 0
            return (k, n) if None not in (k, n) and k <= n and k % 1 == n % 1 == 0 else (0, 0)
        text = table.text(row, arm.outcome)
        if meaning.blank and not text:
            return meaning.blank == "success", 1
        if meaning.threshold:
            side, value = SIDES[meaning.threshold.side], meaning.threshold.value
            return (0, 0) if number(text) is None else (side(float(text), value), 1)
        return (1, 1) if text in meaning.success else (0, 1) if text in meaning.failure else (0, 0)

    sheet = Sheet(study)
    kept = [
        counts(row, arm)
        for row in range(len(table))
        if sheet.line(row).is_ticked and all(passes(table.text(row, each.column), each) for each in roles.only)
        for arm in roles.arms
    ]
    return sum(k for k, _ in kept), sum(n for _, n in kept)


@settings(max_examples=settings().max_examples * 2, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 50), st.data())
def test_any_run_of_edits_counts_right_answers_and_saves(seed, data):
    study = random_study(seed)
    for _ in range(data.draw(st.integers(1, 8))):
        with suppress(Refusal):
            study = edited_at_random(study, data)
        assert study.trials.tally[:2] == by_hand(study)
    for key in data.draw(st.lists(st.sampled_from(list(SECTIONS)), min_size=3, max_size=3)):
        check_shown(SECTIONS[key].ask(study))
    opened = study_file.decode(study_file.encode(study), "")
    assert (texts(opened.table), opened.trials.tally) == (texts(study.table), study.trials.tally)
    assert replace(opened, table=study.table) == study


@pytest.mark.parametrize(
    ("name", "role"),
    [("Subject ID", "unit"), ("participant", "unit"), ("subject age", None), ("trial_id", None), ("lot", "offer")],
)
def test_only_a_plain_id_is_the_unit_at_once(name, role):
    table = table_with(y=["yes", "no"] * 6, **{name: [1, 2, 3, 4] * 3})
    roles = suggestions.with_plain_roles(table, YES_OR_NO)
    found = "unit" if roles.unit else "offer" if suggestions.offers(table, roles, has_groups=False) else None
    assert found == role


def test_dates_give_the_order_but_not_a_date_of_birth():
    days = ["2026-03-09", "2026-03-01", "2026-03-02"]
    table = table_with(y=["no", "yes", "yes"], birth_date=days[::-1], date=days)
    study = Study(table=table, roles=suggestions.with_plain_roles(table, YES_OR_NO))
    assert study.dataset.series(None).trials.running_totals()[0].tolist() == [0, 1, 2, 2]


@pytest.mark.parametrize(("descending", "order"), [(False, [2, 0, 3, 1]), (True, [0, 3, 2, 1])])
def test_text_sorts_in_any_case_with_blanks_last(descending, order):
    study = Study(table=table_with(y=["no"] * 4, name=["b", "", "A", "B"]), roles=YES_OR_NO)
    assert sorted_order(study, Sort(1, descending)).tolist() == order


def test_very_many_texts_sort_as_python_sorts_them():
    random = np.random.default_rng(3)
    names = ["".join(each) for each in random.choice(["", "", "a", "A", "b", "é", "Ω", " ", "7", "😀"], (90_000, 9))]
    study = Study(table=table_with(y=["no"] * len(names), name=names), roles=YES_OR_NO)
    expected = sorted(range(len(names)), key=lambda row: (not names[row], names[row].lower()))
    assert sorted_order(study, Sort(1, False)).tolist() == expected


@pytest.mark.parametrize(("ids", "unit"), [(np.arange(240_000), None), (np.arange(240_000) % 120_000, 1)])
def test_among_very_many_ids_a_second_wave_is_still_seen(ids, unit):
    table = table_with(y=["yes", "no"] * 120_000, id=ids.tolist())
    assert suggestions.with_plain_roles(table, YES_OR_NO).unit == unit


@pytest.mark.parametrize("key", ["test/each", "groups/pooled"])
def test_a_view_that_lists_every_unit_says_when_there_are_too_many(key):
    table = table_with(y=["yes", "no"] * 30_000, who=[f"P{number}" for number in range(60_000)])
    finding = SECTIONS[key].ask(Study(table=table, roles=replace(YES_OR_NO, unit=1)))
    assert not finding.is_answered
    assert "up to 50,000 of them, and here there are 60,000" in finding.answer
