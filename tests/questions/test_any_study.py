import pytest
from hypothesis import HealthCheck, Phase, given, settings

from betadesk.questions.sections import SECTIONS
from betadesk.study.priors import editing
from tests.asking import written
from tests.strategies import NOT_A_NUMBER, check_shown, studies

few = settings(
    max_examples=settings().max_examples // 5, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)


@pytest.mark.parametrize("section", SECTIONS.values(), ids=list(SECTIONS))
@few
@given(studies)
def test_every_question_answers_any_study_or_says_what_it_needs(section, study):
    check_shown(section.ask(study))


@few
@given(studies)
def test_any_prior_and_any_result_can_be_put_into_words(study):
    assert not NOT_A_NUMBER.search(
        editing.feedback(study.prior, 0) + written("estimate", study) + written("test/value", study)
    )
