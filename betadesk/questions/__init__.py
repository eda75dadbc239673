"""One package for each family of views."""

from collections.abc import Sequence
from typing import Any

from betadesk.questions.common.question import Question
from betadesk.questions.estimate import ESTIMATE


def _later_questions() -> tuple[Question, ...]:
    from betadesk.questions.groups import GROUPS
    from betadesk.questions.lessons import LESSONS
    from betadesk.questions.plan import PLAN
    from betadesk.questions.predict import PREDICT
    from betadesk.questions.robustness import ROBUSTNESS
    from betadesk.questions.sequence import SEQUENCE
    from betadesk.questions.testing import TEST

    return SEQUENCE, TEST, ROBUSTNESS, PREDICT, GROUPS, PLAN, LESSONS


class _Questions(Sequence[Question]):
    """The window starts with the estimate. The others load when one of them is first wanted, to keep that quick."""

    def __getitem__(self, index: Any) -> Any:
        return ESTIMATE if index == 0 else (ESTIMATE, *_later_questions())[index]

    def __len__(self) -> int:
        return 1 + len(_later_questions())


QUESTIONS: Sequence[Question] = _Questions()
