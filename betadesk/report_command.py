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
from betadesk.files.importing import Imported, Mapping, Source, Undecided, open_source, read_trials
from betadesk.files.importing.mapping import quoted
from betadesk.files.importing.tabling import TooManyCells
from betadesk.findings.shown_numbers import listed
from betadesk.findings.typed_numbers import read_number
from betadesk.questions.controls import with_controls
from betadesk.questions.sections import SECTIONS, Section, chosen_sections, section_on_show
from betadesk.refusal import Refusal
from betadesk.study import role_edits
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.basic import Shapes, Standard
from betadesk.study.priors.prior import Part, Prior
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study

_ROLES = ("unit", "within", "order")
_SETTLE_DATES = "Say which, with --day-first or --no-day-first."
_SAY_MEANING = "--success, --failure or --missing"


def run(options: Namespace) -> int:
    gc.freeze()
    gc.enable()
    try:
        study, summary = _read(options)
        if options.prior:
            study = study.with_prior(_prior(study.prior.name, *map(read_number, options.prior)))
        sections = _sections(study, options.ask)
        study = with_controls(study, [SECTIONS["estimate"], *sections], list(map(_name_and_value, options.set)))
        if options.output:
            _save(replace(study, report=_report(study, sections, options)), options.file, options.output)
        study = replace(study, report=tuple(SavedFinding(section.key) for section in sections))
        print(_as_json(study, summary) if options.json else summary if options.output else _as_text(study, summary))
    except Refusal as refusal:
        hint = " The options for that are listed by: betadesk report --help" * isinstance(refusal, Undecided)
        print(f"betadesk: {refusal}{hint}", file=sys.stderr)
        return 1
    return 0


def _read(options: Namespace) -> tuple[Study, str]:
    given = {name: value for name in Mapping.__struct_fields__ if (value := getattr(options, name, None)) is not None}
    if options.file.suffix.lower() == study_file.SUFFIX:
        if refused := [name for name in given if name != "group"]:
            raise Refusal(f"--{refused[0].replace('_', '-')} is for a file of trials, and this is a study.")
        study = _with_roles(study_file.load(options.file), options, ("group", *_ROLES))
        return study, f"Read the study “{options.file.name}”."
    source = open_source(options.file, options.sheet, encoding=options.encoding, header=options.header)
    mapping = msgspec.convert(given, Mapping)
    named = [getattr(options, role) or "" for role in _ROLES] + [each.partition("=")[0] for each in options.only]
    named = list(filter(None, map(source.column_named, named)))
    imported = _imported(source, mapping, named, is_filtered=any(options.only))
    if any(imported.doubtful_date.endswith(quoted(name)) for name in named if name != options.unit):
        raise Refusal(f"{imported.doubtful_date} could have the day or the month first. {_SETTLE_DATES}")
    study = Study(table=imported.table, roles=imported.roles, outcomes=imported.outcomes or Outcomes())
    study = _with_roles(study, options, _ROLES)
    if not options.only:
        return study, f"Read {imported.summary}."
    _refuse_unread(study)
    kept = study.counts
    return study, f"Read {imported.summary}. The filter leaves {kept.successes:,} of {kept.trials:,}."


def _imported(source: Source, mapping: Mapping, needed: list[str], is_filtered: bool) -> Imported:
    try:
        return read_trials(source, mapping)
    except TooManyCells as question:
        fitting = question.guess.keep or ()
        mapping = replace(mapping, keep=(*needed, *fitting[: max(len(fitting) - len(needed), 0)]))
    except Undecided:
        # The rows that a filter removes may hold anything.
        if not is_filtered or mapping.leave_unread:
            raise
        mapping = replace(mapping, leave_unread=True)
    return _imported(source, mapping, needed, is_filtered)


def _with_roles(study: Study, options: Namespace, roles: tuple[str, ...]) -> Study:
    def column(name: str) -> int:
        if not (found := study.table.named(name)):
            names = quoted(*(each.name for each in study.table.columns))
            raise Refusal(f"There is no column {quoted(name)}. The table has {names}.")
        return found.id

    given = {role: column(name) if name else None for role in roles if (name := getattr(options, role)) is not None}
    if given.get("within") is not None and given["within"] == study.roles.unit:
        given = {"unit": None} | given
    for role, id in given.items():
        if id in study.roles.trial_columns:
            raise Refusal(f"The trials come from {quoted(getattr(options, role))}, so it cannot be --{role} too.")
        study = role_edits.edited(study, role, id)
    for wanted in options.only:
        name, equals, value = wanted.partition("=")
        if equals:
            study = role_edits.only_where(study, column(name), value)
        elif wanted:
            raise Refusal(f"--only takes a column and a value, as in site=North, and not “{wanted}”.")
        else:
            study = replace(study, roles=replace(study.roles, only=()))
    return study


def _refuse_unread(study: Study) -> None:
    if values := [] if study.roles.has_counts else role_edits.values_without_meaning(study.table, study.roles):
        raise Refusal(f"The rows that are kept have {quoted(*values)}. Say what that is: {_SAY_MEANING}.")


def _sections(study: Study, asked: list[str]) -> list[Section]:
    if unknown := [key for key in asked if key not in SECTIONS]:
        raise Refusal(f"There is no question “{unknown[0]}”. Ask for {listed(list(SECTIONS), 'or')}.")
    keys = {section.key for section in chosen_sections(study)} | ({"estimate", *asked} if asked else set())
    return [section for key, section in SECTIONS.items() if key in keys]


def _report(study: Study, sections: list[Section], options: Namespace) -> tuple[SavedFinding, ...]:
    """The study's own, unless the options change the analysis. Then what was asked for leads."""
    changes = options.ask, options.set, options.prior, options.only
    if study.report and not any(changes) and all(getattr(options, role) is None for role in ("group", *_ROLES)):
        return study.report
    is_study = options.file.suffix.lower() == study_file.SUFFIX
    leading = [section_on_show(study)] if is_study else [each for each in sections if each.question.compares_groups]
    keys = [*options.ask, *(each.key for each in leading if each in sections), *(each.key for each in sections)]
    # A protocol has nothing to estimate yet.
    is_moot = not study.counts.trials and study.prior.is_vague and "estimate" not in keys[:1]
    return tuple(SavedFinding(key) for key in dict.fromkeys(keys) if not (is_moot and key == "estimate"))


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


def _save(study: Study, file: Path, path: Path) -> None:
    if sys.platform == "linux":
        # Figures need Qt's fonts, but no screen.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from betadesk import app
    from betadesk.controllers.disk import write_whole
    from betadesk.reports.content import blocks
    from betadesk.reports.formats import REPORT_FORMATS, drawn

    writer = writer_for(path, REPORT_FORMATS)
    app.make_application()
    write_whole(path, writer([drawn(block)() for block in blocks(study, file.stem, file.name)]))
