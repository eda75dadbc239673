import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import kept, write_up
from betadesk.study.keeping import restored
from betadesk.study.priors import editing
from tests.random_studies import random_study, with_random_controls
from tests.strategies import NOT_A_NUMBER, check_shown, studies

few = settings(
    max_examples=settings().max_examples // 5, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)


def check_written_up(section, study):
    up = write_up(section, restored(study, kept(section, study).choices))
    check_shown(up.finding)
    assert not NOT_A_NUMBER.search("".join(up.paragraph(in_apa_style=True)) + up.account)


@pytest.mark.parametrize("section", SECTIONS.values(), ids=list(SECTIONS))
@few
@given(studies)
def test_every_question_answers_any_study_or_says_what_it_needs(section, study):
    check_written_up(section, study)


@settings(few, max_examples=few.max_examples // 3)
@given(st.integers(0, 2**32))
def test_every_question_takes_any_roles_model_and_controls(seed):
    study = random_study(np.random.default_rng(seed))
    for section in SECTIONS.values():
        check_written_up(section, with_random_controls(np.random.default_rng(seed + 1), section, study))


@few
@given(studies)
def test_any_prior_can_be_put_into_words(study):
    assert not NOT_A_NUMBER.search(editing.feedback(study.prior, 0))
