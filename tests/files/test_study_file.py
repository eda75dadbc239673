import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from betadesk.files import study_file
from betadesk.refusal import Refusal
from betadesk.study.priors.prior import DESCRIPTIONS
from betadesk.study.rows import BLANK, Row
from tests.strategies import studies

SAMPLE = Path(__file__).parent / "samples" / "version-1.betadesk"


def rows_of(study):
    return [study.trials.row(index) for index in range(len(study.trials))]


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def test_a_study_saved_in_format_1_opens_whole():
    study = study_file.load(SAMPLE)
    assert {type(part.description) for prior in study.priors for part in prior.parts} == set(DESCRIPTIONS)
    assert rows_of(study) == [
        Row(14, 26, note="=1+1 <b> é", group="A"),
        Row(1, group="B", simulated=True),
        Row(0, included=False),
        Row(BLANK, group="B"),
    ]
    saved, saved_again = (json.loads(content)["study"] for content in (SAMPLE.read_bytes(), study_file.encode(study)))
    assert dict(leaves(saved)).items() <= dict(leaves(saved_again)).items()


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(studies)
def test_any_study_comes_back_the_same(study):
    opened = study_file.decode(study_file.encode(study), "")
    assert rows_of(opened) == rows_of(study)
    assert replace(opened, trials=study.trials) == study


@given(st.data())
def test_a_study_with_any_one_value_spoilt_opens_or_is_refused(data):
    content = json.loads(SAMPLE.read_bytes())
    *path, last = data.draw(st.sampled_from([path for path, _ in leaves(content)]))
    holder = content
    for key in path:
        holder = holder[key]
    holder[last] = data.draw(st.sampled_from([None, -2, 0, 1, 7, 1e-320, 1e308, 10**30, "", "x", [], [[]], {}, True]))
    try:
        study = study_file.decode(json.dumps(content).encode(), "spoilt")
    except Refusal as refusal:
        assert "“spoilt”" in str(refusal)  # noqa: PT017
    else:
        assert study.counts.successes <= study.counts.trials
        assert study.prior.words()


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"[" * 100_000, b'{"format": "other", "version": 1}'])
def test_what_is_no_study_is_refused(content):
    with pytest.raises(Refusal, match="damaged or is not a study"):
        study_file.decode(content, "file")
