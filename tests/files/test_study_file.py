import json
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from betadesk.core import Beta, elicitation
from betadesk.files import study_file
from betadesk.questions.sections import SECTIONS
from betadesk.refusal import Refusal
from betadesk.study.priors.basic import GuessAndWorth
from betadesk.study.priors.prior import DESCRIPTIONS
from betadesk.study.rows import BLANK
from betadesk.study.study import Study
from tests.asking import differences, numbers
from tests.strategies import studies
from tests.tables import Row, listed

SAMPLE = Path(__file__).parent / "samples" / "version-1.betadesk"


def rows_of(study):
    return listed(study.table)


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def test_a_study_saved_in_format_1_opens_whole():
    study = study_file.load(SAMPLE)
    assert {type(part.description) for prior in study.priors for part in prior.parts} == set(DESCRIPTIONS) - {
        GuessAndWorth
    }
    assert study.priors[0].parts[1].belief() == Beta(6, 14, 0.1, 0.9)
    assert rows_of(study) == [
        Row(14, 26, note="=1+1 <b> é", group="A"),
        Row(1, group="B", simulated=True),
        Row(0, included=False),
        Row(BLANK, group="B"),
    ]
    old = json.loads(SAMPLE.read_bytes())["study"]
    new = json.loads(study_file.encode(study))["study"]
    assert new["viewpoint"] == {
        "question": "plan",
        "held": [],
        "views": [[name, old[name]["view"]] for name in ("sequence", "test", "robustness", "groups", "plan")],
        "group": "A",
        "step": 2,
        "order": "name",
        "lesson": None,
    }
    assert [each["question"] for each in new["report"]] == ["estimate", "test/value"]
    assert all(each["choices"][name] == new[name] for each in new["report"] for name in ("priors", "settings"))
    assert new["settings"]["test"]["rivals"] == [1, 0]
    assert dict(new["groups"]["priors"]) == {"": 1, "A": 1, "B": 0}
    # Every other value is still there, under its name.
    moved = {"tab", "view", "shown", "rivals", "report", "coin_is_secret", "guess", "worth", "kind"}
    kept = {(name, value) for path, value in leaves(new) for name in path if value != []}
    for path, value in leaves(old | {"groups": old["groups"] | {"priors": {}}}):
        name = next(part for part in reversed(path) if isinstance(part, str))
        assert name in moved or value == {} or (name, value) in kept


@pytest.mark.parametrize(("name", "old"), json.loads((SAMPLE.parent / "numbers-of-0.2.json").read_bytes()).items())
def test_format_1_gives_the_numbers_that_version_0_2_gave(name, old):
    """With the settings that the changelog names. What it lists as defined anew is left out of the record."""
    study = study_file.load(SAMPLE.parent / "format-1" / f"{name}.betadesk" if name != SAMPLE.stem else SAMPLE)
    study = study.with_settings("sampling", rates="one").with_settings("test", alternative="prior")
    for key, values in old.items():
        assert not differences(numbers(SECTIONS[key].ask(study).values()), numbers(values)), key


def format_1(study, rows=()):
    return json.dumps({"format": "betadesk-study", "version": 1, "study": study, "rows": rows}).encode()


def test_old_priors_keep_their_beta_and_their_groups():
    descriptions = [{"kind": "guess-and-worth", "guess": 0.25}, {"kind": "sure-range", "low": 0.01, "high": 0.1}]
    priors = [{"name": each["kind"], "parts": [{"description": each}]} for each in descriptions]
    rows = [{"successes": [5, 20], "trials": [50, 50], "group_names": ["A", "B"], "groups": [0, 1]}]
    study = study_file.decode(format_1({"priors": priors}, rows), "")
    assert study.prior.belief().shapes == (2.5, 7.5)
    assert study.priors[1].belief() == elicitation.from_range(0.01, 0.1, 0.9)
    assert SECTIONS["groups/difference"].ask(study).values()["mean"] == pytest.approx(-15 / 60)


def test_an_old_tally_is_not_taken_for_uneven_batches():
    study = study_file.decode(format_1({}, [{"successes": [30, 0, 10, 0], "trials": [30, 70, 10, 90]}]), "")
    assert SECTIONS["estimate"].ask(study).values()["model"] == "one rate"


@pytest.mark.parametrize("content", [format_1({}), study_file.encode(Study())])
def test_an_unknown_field_is_refused_and_a_byte_order_mark_is_not(content):
    assert study_file.decode(b"\xef\xbb\xbf" + content, "").priors == Study().priors
    for spoilt in (
        content.replace(b'"study":', b'"Rows": [], "study":'),
        re.sub(rb'"study": ?{', b'"study": {"Rows": 1, "title": ""' + b"," * (b"title" in content), content),
    ):
        with pytest.raises(Refusal, match="`Rows`"):
            study_file.decode(spoilt, "")


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(studies)
def test_any_study_comes_back_the_same(study):
    opened = study_file.decode(study_file.encode(study), "")
    assert rows_of(opened) == rows_of(study)
    assert replace(opened, table=study.table) == study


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
