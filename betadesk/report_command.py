"""`betadesk report`: the window's findings, without the window."""

import gc
import os
import sys
from argparse import Namespace
from pathlib import Path

import msgspec
from msgspec.structs import replace

from betadesk.files import study_file
from betadesk.files.characters import readable
from betadesk.files.file_type import writer_for
from betadesk.files.importing import Mapping, Undecided, open_source, read_trials
from betadesk.findings.shown_numbers import listed
from betadesk.findings.typed_numbers import read_number
from betadesk.questions.controls import with_controls
from betadesk.questions.sections import SECTIONS, Section, chosen_sections
from betadesk.refusal import Refusal
from betadesk.study.priors.basic import Shapes, Standard
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.settings import SamplingSettings, SavedFinding
from betadesk.study.study import Study


def run(options: Namespace) -> int:
    gc.freeze()
    gc.enable()
    try:
        study, summary = _read(options)
        if options.prior:
            study = study.with_prior(_prior(study.prior.name, *map(read_number, options.prior)))
        sections = _sections(study, options.ask)
        study = with_controls(study, [SECTIONS["estimate"], *sections], list(map(_name_and_value, options.set)))
        study = replace(study, report=tuple(SavedFinding(section.key) for section in sections))
        if options.output:
            _save(study, options.file.stem, options.output)
        print(_as_json(study, summary) if options.json else summary if options.output else _as_text(study, summary))
    except Refusal as refusal:
        hint = " The options for that are listed by: betadesk report --help" * isinstance(refusal, Undecided)
        print(f"betadesk: {refusal}{hint}", file=sys.stderr)
        return 1
    return 0


def _read(options: Namespace) -> tuple[Study, str]:
    given = {name: value for name in Mapping.__struct_fields__ if (value := getattr(options, name, None)) is not None}
    if options.file.suffix.lower() == study_file.SUFFIX:
        if given:
            raise Refusal(f"--{next(iter(given)).replace('_', '-')} is for a file of trials, and this is a study.")
        return study_file.load(options.file), f"Read the study “{options.file.name}”."
    source = open_source(options.file, options.sheet, encoding=options.encoding, header=options.header)
    imported = read_trials(source, msgspec.convert(given, Mapping))
    study = Study(table=imported.table, sampling=SamplingSettings(tallied=bool(imported.mapping.weight)))
    return replace(study, outcomes=imported.outcomes or study.outcomes), f"Read {imported.summary}."


def _sections(study: Study, asked: list[str]) -> list[Section]:
    if unknown := [key for key in asked if key not in SECTIONS]:
        raise Refusal(f"There is no question “{unknown[0]}”. Ask for {listed(list(SECTIONS), 'or')}.")
    keys = {section.key for section in chosen_sections(study)} | ({"estimate", *asked} if asked else set())
    return [section for key, section in SECTIONS.items() if key in keys]


def _name_and_value(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise Refusal(f"--set takes a name and a value, as in level=0.9, and not “{setting}”.")
    return name.strip(), value.strip()


def _prior(name: str, alpha: float, beta: float) -> Prior:
    return Prior(name, (Part(Standard("haldane") if alpha == beta == 0 else Shapes(alpha, beta)),))


def _as_text(study: Study, summary: str) -> str:
    return "\n\n".join([summary, *(f"{each.title}\n{each.ask(study).as_text()}" for each in chosen_sections(study))])


def _as_json(study: Study, summary: str) -> str:
    tally, groups = study.trials.tally, study.trials.groups
    findings = {section.key: section.ask(study) for section in (SECTIONS["estimate"], *chosen_sections(study))}
    results = {key: {"answer": each.answer, "basis": each.basis, **each.values()} for key, each in findings.items()}
    content = {
        "read": readable(summary),
        "successes": tally.successes,
        "trials": tally.trials,
        "missing": tally.pending,
        **({"groups": {name: {"successes": k, "trials": n} for name, (k, n) in groups.items()}} if groups else {}),
        **results,
    }
    return msgspec.json.format(msgspec.json.encode(content, enc_hook=lambda number: number.tolist())).decode()


def _save(study: Study, name: str, path: Path) -> None:
    if sys.platform == "linux":
        # Figures need Qt's fonts, but no screen.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from betadesk import app
    from betadesk.controllers.disk import write_whole
    from betadesk.reports.content import blocks
    from betadesk.reports.formats import REPORT_FORMATS, drawn

    writer = writer_for(path, REPORT_FORMATS)
    app.make_application()
    write_whole(path, writer([drawn(block)() for block in blocks(study, name)]))
