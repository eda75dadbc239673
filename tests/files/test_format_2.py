"""Studies saved in format 2. Between them the samples use every field, and they never change."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec import Struct, inspect
from scipy import stats

from betadesk.core import Beta
from betadesk.files import study_file
from betadesk.files.import_request import _Reading, request_for
from betadesk.files.refreshing import refreshed
from betadesk.questions.sections import SECTIONS
from betadesk.study.keeping import restored
from betadesk.study.roles import Filter, Threshold
from betadesk.study.study import Study
from betadesk.study.table.table import Column
from tests.files.test_study_file import leaves
from tests.strategies import check_shown
from tests.tables import texts

FOLDER = Path(__file__).parent / "samples" / "format-2"
SAMPLES = sorted(FOLDER.glob("*.betadesk"))
MANUAL = Path(__file__).parents[2] / "resources" / "manual" / "file-format.md"
NOT_SAVED = {("Study", "table"), ("SourceFile", "baseline")}
ROW_FIELDS = {"size", "cells", "texts", "codes", "unticked", "simulated", "sources"}


def sample(name):
    return study_file.load(FOLDER / f"{name}.betadesk")


def fields_of(kind):
    """By the name of their class, at any depth."""
    if isinstance(kind, inspect.StructType):
        for field in kind.fields:
            yield kind.cls.__name__, field.name
            yield from fields_of(field.type)
    for inner in (*getattr(kind, "types", ()), *getattr(kind, "item_types", ()), getattr(kind, "item_type", None)):
        if inner:
            yield from fields_of(inner)


def fields_set_in(value):
    if isinstance(value, Struct):
        for field in msgspec.structs.fields(value):
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            if (inner := getattr(value, field.name)) != default:
                yield type(value).__name__, field.name
            yield from fields_set_in(inner)
    elif isinstance(value, tuple):
        for inner in value:
            yield from fields_set_in(inner)


FIELDS = set(fields_of(inspect.type_info(tuple[Study, Column, _Reading]))) - NOT_SAVED


def test_every_field_of_the_format_is_set_in_a_sample():
    studies = tuple(map(study_file.load, SAMPLES))
    readings = tuple(msgspec.json.decode(each.reading, type=_Reading) for study in studies for each in study.sources)
    unset = FIELDS - set(fields_set_in((studies, readings, *(study.table.columns for study in studies))))
    assert not unset
    assert {
        name for path in SAMPLES for at, _ in leaves(json.loads(path.read_bytes())["rows"]) for name in at
    } >= ROW_FIELDS


def test_the_manual_names_every_field():
    manual = MANUAL.read_text(encoding="utf-8")
    assert not {name for name in ROW_FIELDS | {name for _, name in FIELDS} if f"`{name}`" not in manual}


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_keeps_every_value_and_can_be_asked(path):
    study, old = study_file.decode(path.read_bytes(), ""), json.loads(path.read_bytes())
    new = dict(leaves(json.loads(study_file.encode(study))))
    assert old["version"] == 2
    assert not {at: value for at, value in leaves(old) if at not in new or new[at] != value}
    for key in ("estimate", "test/value", "groups/pair", "plan/monitoring"):
        check_shown(SECTIONS[key].ask(study))


def test_a_study_with_a_source_opens_whole():
    study = sample("source")
    held, roles = texts(study.table), study.roles
    assert held["patient"] == ["p1", "p2", "p3", "p5", "p6", "p7", "p8"]
    assert held["passed"] == ["yes", "no", "yes", "yes", "no", "yes", ""]
    assert (held["Note"][0], held["day"][6], study.table.named("day").kind) == ("=1+1 <b> é", "2026-01-12", "date")
    named = [study.table.column(id).name for id in (roles.group, roles.unit, roles.within, roles.order, roles.stamp)]
    assert named == ["arm", "patient", "site", "day", "Time entered"]
    assert roles.only == (Filter(2, ("North", "South")), Filter(3, low="2026-01-02", high="2026-12-31"))
    assert (study.trials.tally[:3], study.trials.groups) == ((2, 4, 1), {"New": (2, 2), "Usual": (0, 2)})
    assert SECTIONS["estimate"].ask(study).values()["posterior"]["mean"] == pytest.approx(4 / 9)


def test_its_edits_survive_a_refresh(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "moved")
    result = refreshed(study_file.load(folder / "source.betadesk"), {})
    held = texts(result.study.table)
    assert held["patient"] == ["p1", "p2", "p3", "p5", "p6", "p7", "p8", "p9"]
    assert held["passed"] == ["yes", "no", "yes", "yes", "no", "yes", "no", "yes"]
    assert result.study.trials.tally[:3] == (3, 6, 0)


def test_priors_settings_and_records_open_whole():
    study = sample("settings")
    assert [prior.name for prior in study.priors] == ["Shapes", "Guess", "Standard", "Statements", "Earlier", "Values"]
    assert (study.prior.belief().shapes, study.prior_with(7).parts[0].belief()) == ((4, 8), Beta(6, 14, 0.1, 0.9))
    assert study.prior_with(4).parts[0].belief().shapes == (2.5, 8.5)
    assert study.prior_with(5).belief().atoms() == pytest.approx({0.1: 0.1, 0.25: 0.5, 0.4: 0.4})
    # The group on show has 7 of 30.
    posterior = stats.beta(11, 31)
    assert SECTIONS["estimate"].ask(study).values()["posterior"]["interval"][0] == pytest.approx(
        (0, posterior.ppf(0.9))
    )
    assert SECTIONS["test/value"].ask(study).values()["chance_below"] == pytest.approx(posterior.cdf(0.35))
    assert SECTIONS["predict"].ask(study).values()["at most 4"] == pytest.approx(stats.betabinom.cdf(4, 20, 11, 31))
    (design,), (kept, plain) = study.adoptions, study.report
    assert (design.rule.look_points(), design.looks[0].verdict, design.unlocked) == ((13, 43), "go on", "2026-04-01")
    assert (kept.caption, plain.question, plain.choices) == ("The lot", "groups/pair", None)
    lot = SECTIONS[kept.question].ask(restored(study, kept.choices).study).values()
    assert lot["count"]["mean"] == pytest.approx(16 + 452 * 20 / 60)
    assert dict(study.figures)["estimate"].x.high == 0.6


def test_counts_side_by_side_open_with_their_distant_source():
    study = sample("side by side")
    assert (list(study.trials.groups.values()), study.observing.assay.pool) == ([(7, 30), (3, 30)], 5)
    request = request_for(study.sources[0])
    assert ([path.name for path in request.paths], request.sheet) == (["a.xlsx", "b.xlsx"], "Herds")
    assert (request.mapping.threshold, request.mapping.decimal_mark) == (Threshold("above", 2.5), ",")


def test_measurements_and_a_lesson_open_whole():
    assert sample("measurements").trials.tally[:2] == (4, 11)
    lesson = sample("lesson")
    assert (lesson.trials.tally[:2], lesson.has_real_rows, lesson.viewpoint.lesson.scale) == ((2, 3), False, "log odds")
