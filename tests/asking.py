"""Small studies, and questions put to them without a window."""

import json

import pytest

from betadesk.questions.controls import with_controls
from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import write_up
from betadesk.study.keeping import Restored
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import Shapes
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.study import Study
from tests.tables import Row, table_of

UNEVEN_LOTS = [(defects, 500) for defects in (2, 1, 3, 0, 2, 61, 1, 2, 48, 3)]


def study_of(rows=(), prior=None, outcomes=("Yes", "No"), **groups):
    """`rows` and each group are lists of (successes, trials) or of single outcomes. `prior` may be two shapes."""
    listed = [
        Row(*(counts if isinstance(counts, tuple) else (counts, 1)), group=name)
        for name, own in {"": rows, **groups}.items()
        for counts in ([own] if isinstance(own, tuple) and own else own)
    ]
    description = Shapes(*prior) if isinstance(prior, tuple) else prior
    priors = (Prior(parts=(Part(description),)) if description else Prior(),)
    return Study(outcomes=Outcomes(*outcomes), priors=priors, table=table_of(*listed))


def set_for(key, study, **controls):
    return with_controls(study, [SECTIONS[key]], [(name, json.dumps(value)) for name, value in controls.items()])


def ask(key, study, **controls):
    return SECTIONS[key].ask(set_for(key, study, **controls))


def numbers(value, path=()):
    """Every number, truth value and word in a finding's values, by its path."""
    if isinstance(value, dict | list | tuple):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {inner: each for key, item in pairs for inner, each in numbers(item, (*path, str(key))).items()}
    return {path: value}


def differences(found, expected):
    """Where two sets of `numbers` differ beyond the sixth digit."""
    close = {
        path: pytest.approx(each, rel=2e-6, abs=1e-10) if isinstance(each, float) else each
        for path, each in expected.items()
    }
    return {path: (found.get(path), expected[path]) for path in expected if found.get(path) != close[path]}


def written(key, study):
    """The paragraph, in APA style, and the methods."""
    up = write_up(SECTIONS[key], Restored(study))
    return f"{''.join(up.paragraph(in_apa_style=True))} {up.account}"
