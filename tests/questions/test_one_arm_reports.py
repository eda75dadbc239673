"""What the protocol and the committee's report of a one-arm study say, and what their figure shows."""

import pytest
from msgspec.structs import replace

from betadesk.files import study_file
from betadesk.files.import_attempt import first_attempt
from betadesk.files.import_request import Request
from betadesk.files.import_result import joined
from betadesk.findings.figure import Band, Curve, Dots
from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import kept
from betadesk.study import role_edits, table_edits
from betadesk.study.keeping import restored
from betadesk.study.outcomes import Outcomes
from betadesk.study.study import Study
from tests.asking import ask, set_for, study_of, written
from tests.questions.test_one_arm import CHECK, DESIGN, RUN, SIMON, edited, press

NAMES = Outcomes("Responder", "Non-responder", "patients")
RESPONSES = [{"1": NAMES.success, "0": NAMES.failure, "?": ""}[each] for each in "10010001000100100001??"]
CHANGED = "the outcome has changed"


def with_file(study, heading="Response", mode=None):
    text = f"Patient,{heading}\n" + "\n".join(f"P{at},{each}" for at, each in enumerate(RESPONSES))
    return joined(study, study, first_attempt(Request(text, mode=mode), study)).study


@pytest.fixture
def locked():
    return press(CHECK, press(DESIGN, set_for(DESIGN, Study(), shown="simon_optimal"), "Use"), "Adopt")


@pytest.fixture
def running(locked):
    return with_file(role_edits.renamed(locked, NAMES))


def test_the_protocol_is_a_statistical_section(locked):
    text = written(CHECK, role_edits.renamed(locked, NAMES))
    # Simon (1989), Table 1: 3/13 and 12/43, with an expected size of 20.6 and a chance of 0.75 of stopping early.
    for part in (
        "Simon's optimal two-stage design, with a maximum sample size of 43 patients",
        "is at most 20%, and the alternative is a rate of 40%",
        "one-sided type I error rate is 5.0%, and the power is 80.0%",
        "will stop for futility if 3 or fewer of the first 13 patients",
        "reject the null hypothesis if 13 or more of all 43",
        "early termination is 74.7% and the expected sample size is 20.6 patients",
        "(Simon, 1989)",
    ):
        assert part in text
    assert [part for part in ("Jeffreys", "Liu", "Gelman", "Settings") if part in text] == []


def test_a_supposed_rate_does_not_move_the_locked_alternative(locked):
    answer = ask(CHECK, locked, true_rate=0.3).answer
    assert "alternative is a rate of 40%" in answer
    assert "At a true rate of 30%" in answer


def test_a_rate_that_misses_the_goal_has_no_power():
    assert "power" not in ask(CHECK, Study(), **SIMON | {"true_rate": 0.1}).answer


def test_a_bayesian_protocol_names_its_prior_and_every_rule():
    text = written(CHECK, press(CHECK, set_for(CHECK, Study(), early_success=0.99), "Add a rule"))
    parts = "4 stages", "for futility", "stop early, and reject", "stop for harm if", "Jeffreys", "Lee & Liu"
    assert [part for part in parts if part not in text] == []
    assert "Simon" not in text


def test_the_locked_design_is_the_only_one_put_forward(locked):
    finding = ask(DESIGN, locked, shown="best")
    assert finding.headline.words == "trials at the latest, and sooner if it goes badly"
    assert "at most 3 of 13." in finding.headline.verdict
    assert "Simon's optimal (locked)" in finding.table.headings
    by_hand = press(CHECK, set_for(CHECK, Study(), **SIMON | {"bounds": "1/9, 7/24"}), "Adopt")
    assert ask(DESIGN, by_hand).headline.number == "After 24"
    assert "Simon" not in ask(DESIGN, by_hand).as_text() + written(DESIGN, by_hand)
    assert ask(DESIGN, edited(DESIGN, by_hand, "unlock", "A slip")).headline.number == "After 43"


def test_the_committee_gets_the_evidence_and_the_enrolment(locked, running):
    assert "chance" not in ask(RUN, locked).answer
    finding = ask(RUN, running)
    assert "had 4 “Responder” in 13, where 3 or fewer stops" in finding.headline.verdict
    assert "22 patients: 20 assessed, with 6 “Responder”, and 2 pending" in finding.answer
    assert "7 more “Responder” among the 2 pending and the next 21" in finding.answer
    assert [offer.label for offer in finding.offers] == ["Record the look at 13"]


@pytest.mark.parametrize("key", [DESIGN, CHECK, RUN])
def test_the_trials_go_by_the_users_word(key, running):
    for study in (running, replace(running, adoptions=())):
        finding = ask(key, study)
        labels = (each.label for each in (finding.figure.x, finding.figure.y, *finding.figure.marks))
        assert "trial" not in " ".join((finding.as_text(), finding.headline.words, finding.headline.verdict, *labels))


def test_the_figure_joins_no_looks_and_takes_no_pending_outcome_for_a_failure(running):
    marks = ask(RUN, press(RUN, running, "Record")).figure.marks
    gates = [mark.sample(0, 43) for mark in marks if isinstance(mark, Curve) and mark.style == 1]
    assert [(x.tolist(), y.tolist()) for x, y in gates] == [([13, 13], [3, 0]), ([43, 43], [12, 0])]
    dots = [(*mark.x, *mark.y, mark.hollow) for mark in marks if isinstance(mark, Dots) and mark.style == "posterior"]
    assert dots == [(13, 4, True), (20, 6, False)]
    (band,) = (mark.sample(0, 43) for mark in marks if isinstance(mark, Band))
    assert [each.tolist() for each in band] == [[20, 21, 22], [6, 6, 6], [6, 7, 8]]


def test_new_names_and_first_data_are_no_change_of_outcome(locked, running):
    column = running.roles.arms[0].outcome
    for study in (
        running,
        with_file(locked),
        role_edits.renamed(running, Outcomes("Shrank", "Grew")),
        table_edits.with_column_renamed(running, column, "RECIST"),
        with_file(running, mode="replace"),
    ):
        assert "Go on" in ask(RUN, study).answer
        assert CHANGED not in ask(RUN, study).answer


def test_a_protocol_that_was_kept_before_the_first_file_misses_no_columns(locked, running):
    assert not restored(running, kept(SECTIONS[CHECK], locked).choices).caution


def test_a_swap_is_told_until_it_is_undone(locked, running):
    swapped = role_edits.edited(running, "success", (NAMES.failure,))
    swapped = study_file.decode(study_file.encode(swapped), "")
    assert f"{CHANGED} from “Responder” to “Non-responder”" in ask(RUN, swapped).headline.verdict
    assert CHANGED in ask(RUN, role_edits.renamed(swapped, NAMES)).answer
    assert CHANGED not in ask(RUN, role_edits.edited(swapped, "success", (NAMES.success,))).answer
    assert CHANGED in ask(RUN, role_edits.renamed(locked, Outcomes("No", "Yes"))).answer


def test_another_column_is_told_even_with_the_same_words(running):
    assert "column “Response” to “Responder” in “Later”" in ask(RUN, with_file(running, "Later", "replace")).answer
    assert CHANGED in ask(RUN, role_edits.edited(running, "outcome 0", running.table.named("Patient").id)).answer


@pytest.mark.parametrize("key", [DESIGN, CHECK, RUN])
def test_groups_and_lots_are_not_passed_over(key):
    for second in (11, 35):
        offers = ask(key, study_of(A=(10, 40), B=(second, 40))).offers
        assert "groups/control" in [offer.value for offer in offers]
    lot = ask(key, study_of([(3, 9)]).with_settings("observing", population=50))
    assert not lot.is_answered
    assert "does not allow for a lot" in lot.answer
