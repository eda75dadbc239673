from collections.abc import Callable
from typing import Any

from msgspec import Struct

from betadesk.core import ContradictionError
from betadesk.study.finding import Finding
from betadesk.study.inputs import Input
from betadesk.study.study import Study
from betadesk.study.summary import basis


class Question(Struct, frozen=True):
    """A pure function from a study to a finding, and the controls of its tab.

    `key` names the field of the study that holds its settings, and its page of the manual. A change to an input
    goes to the setting of the same name, unless `edit` gives a study for it.
    """

    key: str
    title: str
    find: Callable[[Study], Finding]
    inputs: Callable[[Study], tuple[Input, ...]]
    edit: Callable[[Study, str, Any], Study | None] = lambda study, name, value: None

    def ask(self, study: Study) -> Finding:
        try:
            return self.find(study)
        except ContradictionError:
            return Finding(
                "The prior says that these trials could not have happened. Choose a prior that allows other rates.",
                basis(study),
            )

    def edited(self, study: Study, name: str, value: Any) -> Study:
        return self.edit(study, name, value) or study.with_settings(self.key, **{name: value})
