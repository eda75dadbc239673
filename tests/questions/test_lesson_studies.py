from msgspec.structs import replace

from betadesk.questions.lessons import LESSONS
from betadesk.questions.sections import SECTIONS
from betadesk.study.outcomes import Outcomes


def test_the_coin_keeps_out_of_a_lessons_study():
    finding = SECTIONS["sequence/coin"].ask(LESSONS.own_study("ignorance"))
    assert (finding.is_answered, [each.name for each in finding.offers]) == (False, ["start_coin_study"])


def test_a_name_cannot_break_the_formula_of_bayes_rule():
    study = replace(LESSONS.own_study("bayes", 3), outcomes=Outcomes("a // b]]", "c"))
    assert "(P(a b | School) × P(School)) ÷ (P(a b))" in LESSONS.ask(study).answer
