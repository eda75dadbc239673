"""The same trials give the same answers however they are laid out, and what sets trials apart is never ignored."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from betadesk.questions.sections import SECTIONS
from betadesk.study import observing, table_edits
from betadesk.study.priors.prior import Prior
from betadesk.study.roles import Arm, Meaning, Roles
from betadesk.study.settings.shared import ObservingSettings
from betadesk.study.study import Study
from tests.asking import ask, numbers
from tests.questions.test_pages_agree import assert_same, seeded, values
from tests.random_studies import DATE, F, K, pick, random_study
from tests.tables import table_with

KEYS = [key for key in SECTIONS if not key.startswith(("lessons", "sequence/coin"))]
IN_ORDER = ("sequence/path", "sequence/replay", "sequence/models", "test/sequence", "plan/monitoring")
ORDER_FREE = [key for key in KEYS if key not in (*IN_ORDER, "plan/design", "plan/comparison")]
ROW_NUMBERS = {"row", "first_crossing_row", "change_after_row", "after_row", "outside", "stand_out", "starts"}


def some(random, keys):
    return random.choice(keys, 3, replace=False).tolist()


def without_row_numbers(found):
    return {path: each for path, each in numbers(found).items() if not ROW_NUMBERS.intersection(path)}


def with_pair_settled(study):
    """By default the groups go by their order in the table."""
    names = sorted(name for name, (_, trials) in study.trials.groups.items() if trials)
    if len(names) < 2:
        return study
    study = study.with_settings("comparison", pair=tuple(names[:2])).with_settings("groups", control=names[0])
    return study.with_settings("accuracy", condition=names[0], others=names[1])


def a_filter_is_as_good_as_deleting_the_rows(random, study):
    if not study.roles.only or study.viewpoint.group:
        return
    cut = table_edits.without_rows(study, np.flatnonzero(study.dataset.rows().filtered[: len(study.table)]))
    cut = replace(cut, roles=replace(study.roles, only=()))
    for key in some(random, ORDER_FREE) + some(random, IN_ORDER):
        if not (study.roles.is_wide and key in ("test/each", "groups/pooled")):
            assert_same(without_row_numbers(values(key, study)), without_row_numbers(values(key, cut)), key)


def rows_that_do_not_count_change_nothing(random, study):
    if study.roles.is_wide or study.viewpoint.group:
        return
    cut = table_edits.without_rows(study, np.flatnonzero(study.dataset.rows().counts()[1] == 0))
    if cut.trials.groups.keys() == study.trials.groups.keys():
        for key in some(random, ORDER_FREE):
            assert_same(values(key, with_pair_settled(study)), values(key, with_pair_settled(cut)), key)


def shuffling_changes_no_answer_that_has_no_order(random, study):
    if study.roles.is_wide:
        return
    study = with_pair_settled(study)
    shuffled = replace(study, table=study.table.taken(random.permutation(len(study.table))))
    for key in some(random, [key for key in ORDER_FREE if key not in ("groups/funnel", "plan/acceptance")]):
        assert_same(values(key, study), values(key, shuffled), key)


def an_order_is_as_good_as_sorting(random, study):
    if study.roles.order is None:
        return
    ordered = replace(study, table=study.table.taken(np.argsort(study.table.values(DATE), kind="stable")))
    for key in IN_ORDER:
        assert_same(without_row_numbers(values(key, study)), without_row_numbers(values(key, ordered)), key)


def a_step_of_the_path_is_the_estimate_of_the_rows_so_far(random, study):
    roles = study.roles
    if roles.only or roles.is_wide or roles.order is not None or study.viewpoint.group:
        return
    study, step = study.with_settings("sampling", rates="one"), int(random.integers(1, len(study.table) + 1))
    path = values("sequence/path", study.with_settings("viewpoint", step=step))
    if path and (estimate := values("estimate", replace(study, table=study.table.taken(np.arange(step))))):
        (at,) = (each for each in path["by_row"] if each["row"] == step)
        assert_same(estimate["posterior"], {name: at[name] for name in ("estimate", "interval")})


def counting_the_other_outcome_mirrors_the_rate(random, study):
    roles, meaning = study.roles, study.roles.meaning
    if meaning.threshold:
        roles = replace(roles, meaning=replace(meaning, threshold=replace(meaning.threshold, side="below")))
    elif roles.has_counts:
        roles = replace(roles, arms=(Arm(successes=F, failures=K),))
    else:
        roles = replace(roles, meaning=replace(meaning, success=meaning.failure, failure=meaning.success))
    study = replace(study, priors=(Prior(),), active=0).with_settings("interval", kind="central")
    study = with_pair_settled(study).with_settings("observing", pool=1)
    observed, mirrored = study.observing, replace(study, roles=roles)
    mirrored = mirrored.with_settings("observing", sensitivity=observed.specificity, specificity=observed.sensitivity)
    if estimate := values("estimate", study):
        ((low, high),) = values("estimate", mirrored)["posterior"]["interval"]
        assert_same(estimate["posterior"]["interval"], [(1 - high, 1 - low)])
    if (gap := values("groups/difference", study)) and gap["first_higher"] is not None:
        other = values("groups/difference", mirrored)
        assert_same(1 + gap["first_higher"], 2 - other["first_higher"])
        assert_same(gap["log_bf_different"], other["log_bf_different"])


def no_view_ignores_a_lot_or_a_test(random, study):
    """It says that it has no answer, or its numbers differ from those for faultless draws without end."""
    if not (held := observing.circumstances(study)):
        return
    for key in some(random, KEYS):
        if found := values(key, study):
            assert set(held) <= set(SECTIONS[key].question.views[SECTIONS[key].view].supports), key
            # The next few items of a lot are predicted just like those of an endless supply.
            if key not in ("predict", "plan/acceptance", "robustness/tipping") and not any(
                each.belief().atoms() for each in study.priors
            ):
                assert found != values(key, replace(study, observing=ObservingSettings())), key


def no_view_takes_varying_rates_for_one(random, study):
    analysis = SECTIONS["estimate"].analysis(study)
    if analysis.varies and analysis.sample.looks_uneven and not (analysis.belief.atoms() or analysis.lot_size):
        for key in some(random, [key for key in KEYS if key.startswith(("est", "test", "rob", "pre", "plan/"))]):
            if not SECTIONS[key].question.views[SECTIONS[key].view].has_own_models and (found := values(key, study)):
                assert found != values(key, study.with_settings("sampling", rates="one")), key


def no_comparison_ignores_the_column_to_allow_for(random, study):
    if study.roles.within is None or study.roles.is_wide:
        return
    key, plain = (
        pick(random, "groups/pair", "groups/difference", "groups/all", "groups/control"),
        replace(study, roles=replace(study.roles, within=None)),
    )
    if values(key, study):
        assert SECTIONS[key].ask(study).as_text() != SECTIONS[key].ask(plain).as_text(), key


LIKENESSES = (
    a_filter_is_as_good_as_deleting_the_rows,
    rows_that_do_not_count_change_nothing,
    shuffling_changes_no_answer_that_has_no_order,
    an_order_is_as_good_as_sorting,
    a_step_of_the_path_is_the_estimate_of_the_rows_so_far,
    counting_the_other_outcome_mirrors_the_rate,
    no_view_ignores_a_lot_or_a_test,
    no_view_takes_varying_rates_for_one,
    no_comparison_ignores_the_column_to_allow_for,
)


@seeded
@given(st.integers(0, 2**32))
def test_the_same_trials_give_the_same_answers(seed):
    study = random_study(np.random.default_rng(seed))
    for likeness in LIKENESSES:
        likeness(np.random.default_rng(seed + 1), study)


def tally(*lines, order=None):
    days, outcomes, counts = map(list, zip(*lines, strict=True))
    roles = Roles((Arm(outcome=1),), meaning=Meaning(("yes",), ("no",)), weight=2, order=order)
    return Study(table=table_with(day=days, outcome=outcomes, count=counts), roles=roles)


@pytest.mark.parametrize("step", [1, -1])
def test_a_tally_is_judged_whole_whichever_line_comes_first(step):
    study = tally(*[(1, "no", 14), (1, "yes", 16)][::step])
    monitored = ask("plan/monitoring", study, side="above", target=0.3, maximum=40, looks="every 10").values()
    assert (monitored["verdict"], {look["trials"] for look in monitored["taken"]}) == ("go on", {30})
    assert ask("test/sequence", study, value=0.5).values()["first_crossing_row"] is None
    lot = tally(*[(1, "yes", 5), (1, "no", 130), (1, "no", 165)][::step])
    assert ask("plan/acceptance", lot, defect="success").values()["verdict"] == "accept"


def test_a_tally_makes_a_batch_for_each_date_and_later_single_trials_stand_alone():
    lines = (1, "yes", 1), (1, "no", 9), (2, "no", 7), (2, "yes", 1), (3, "yes", 1), (3, "no", 1)
    assert SECTIONS["estimate"].analysis(tally(*lines, order=0)).batch_ends.tolist() == [0, 2, 4, 5, 6]
    assert SECTIONS["estimate"].analysis(tally(*lines)).batch_ends.tolist() == [0, 4, 5, 6]
