from betadesk.study.outcomes import Outcomes


def test_trials_are_counted_in_the_users_word():
    assert [Outcomes().counted(n) for n in (1, 1200)] == ["1 trial", "1,200 trials"]
    assert [Outcomes(subject="mice").counted(n) for n in (0, 1)] == ["0 mice", "1 of the mice"]
