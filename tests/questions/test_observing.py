"""A view allows for how the trials were observed, or says that it does not."""

import pytest

from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study import observing
from tests.asking import set_for, study_of


def test_a_view_that_cannot_use_a_lot_says_so_and_offers_to_clear_it():
    section, plain = SECTIONS["groups/pair"], study_of(A=(3, 20), B=(9, 20))
    study = set_for("groups/pair", plain, population=500)
    finding = section.ask(study)
    assert not finding.is_answered
    assert "lot of known size" in finding.answer
    (button,) = finding.offers
    assert section.question.edited(study, button.name, button.value) == plain


def test_the_lot_size_is_typed_and_emptied():
    study = observing.edited(study_of((1, 58)), "population", "12,500")
    assert (observing.summary(study), observing.inputs(study)[0].value) == ("From a lot of 12,500", "12,500")
    assert observing.summary(observing.edited(study, "population", " ")) == ""


@pytest.mark.parametrize(
    ("text", "cause"), [("57", "58 trials"), ("0", "from 1 to"), ("60.5", "whole"), ("x", "not a")]
)
def test_an_impossible_lot_size_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        observing.edited(study_of((1, 58)), "population", text)
