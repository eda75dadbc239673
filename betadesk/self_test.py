"""`betadesk --self-test`: drives the real window through the program's own lists of views and formats."""

import struct
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from betadesk import app, examples, manual
from betadesk.controllers.exporting import FIGURE_FORMATS, TRIAL_FORMATS
from betadesk.controllers.workbench import Workbench
from betadesk.files import study_file
from betadesk.files.file_type import TRIAL_FILE_TYPES
from betadesk.files.importing import open_source, read_trials
from betadesk.findings.finding import Table
from betadesk.paths import RESOURCES
from betadesk.questions import QUESTIONS
from betadesk.questions.lessons import LESSONS
from betadesk.questions.sections import Section
from betadesk.reports.formats import REPORT_FORMATS
from betadesk.study.study import Study

_TIMEOUT_SECONDS = 120
# Something that each kind of file has to contain.
_MARKS = {
    ".png": b"\x89PNG",
    ".pdf": b"%PDF",
    ".docx": b"word/media/",
    ".svg": b"<svg",
    ".html": b"<img",
    ".csv": b"Series",
}


class SelfTestError(Exception):
    pass


def run() -> int:
    app.make_application()
    errors: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench = app.open_window(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat), folder)
        try:
            for step in STEPS:
                step(bench, folder)
                if errors:
                    raise errors[0]
        except Exception:
            cause = "".join(traceback.format_exception(errors[0])) if errors else traceback.format_exc()
            print(f"Self-test failed in {step.__name__.strip('_')}:\n{cause}", file=sys.stderr)
            return 1
        finally:
            bench.stop()
    print("Self-test passed.")
    return 0


def _expect(holds: object, what: str) -> None:
    if not holds:
        raise SelfTestError(what)


def _settle(bench: Workbench) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    QApplication.processEvents()
    while bench.is_busy:
        _expect(time.monotonic() < deadline, "The work did not finish.")
        time.sleep(0.002)
        QApplication.processEvents()
    QApplication.processEvents()
    banner = bench.window.banner
    _expect(not (banner.isVisible() and banner.is_problem), banner.label.text())


def _known_answer(bench: Workbench, _: Path) -> None:
    for _trial in range(3):
        bench.window.trials_panel.buttons[1].click()
    _settle(bench)
    first = (bench.questions.tab.finding.table or Table((), ((),))).texts(precise=True)[0]
    # Beta(0.5, 3.5) has the mean 0.5/4.
    _expect(first[2] == "0.125", f"Three failures gave {first}.")
    _expect(not bench.window.windowIcon().pixmap(32).isNull(), "The icon is missing.")


def _every_tab(bench: Workbench, _: Path) -> None:
    answered = set()
    for study in (*(example.load() for example in examples.all_examples()), Study(), LESSONS.own_study("bayes")):
        for question in QUESTIONS:
            for view in question.views:
                shown = question.turned_to(study, view)
                if (question.key, view) not in answered:
                    bench.document.reset(shown)
                    bench.questions.show_section(Section(question, view))
                    _settle(bench)
                    bench.window.grab()
                    answered |= {(question.key, view)} if bench.questions.tab.finding.is_answered else set()
    unanswered = {(question.key, view) for question in QUESTIONS for view in question.views} - answered
    _expect(not unanswered, f"No example got an answer from {sorted(unanswered)}.")


def _manual(bench: Workbench, _: Path) -> None:
    for page in manual.pages():
        bench.help.show_page(page.path.stem)
        _expect(page.title in bench.help.manual.browser.toPlainText(), f"The page “{page.title}” did not open.")
    bench.help.manual.close()


def _study_and_trials(bench: Workbench, folder: Path) -> None:
    study = examples.all_examples()[1].load()
    bench.document.reset(study, saved := folder / "é study.betadesk")
    bench.files.save()
    _settle(bench)
    _expect(study_file.encode(study_file.load(saved)) == study_file.encode(study), "A saved study came back changed.")
    for file_type in TRIAL_FORMATS:
        bench.document.reset(study)
        bench.exporter.write_trials(path := folder / f"trials{file_type.suffixes[0]}")
        _settle(bench)
        bench.document.reset(Study())
        bench.open(path)
        _settle(bench)
        _expect(bench.document.study.counts == study.counts, f"{path.name} came back changed.")


def spss_bytes(values: list[int]) -> bytes:
    """An SPSS file with one variable, FATE: 1 is labelled Yes, 2 is No, and 9 is declared missing.

    BetaDesk only reads this format, and its library cannot write it without pandas.
    """
    header = b"$FL2" + b" " * 60 + struct.pack("<5id", 2, 1, 0, 0, len(values), 100) + b"01 Jan 2000:00:00" + b" " * 67
    variable = struct.pack("<6i8sd", 2, 0, 0, 1, 0x050800, 0x050800, b"FATE    ", 9)
    labels = struct.pack("<2idB7sdB7s3i", 3, 2, 1, 3, b"Yes    ", 2, 2, b"No     ", 4, 1, 1)
    return header + variable + labels + struct.pack(f"<2i{len(values)}d", 999, 0, *values)


def _other_programs_files(_: Workbench, folder: Path) -> None:
    text = "Stadt;Ergebnis\nZürich;ja\nMünchen;nein\nKöln;nein\n"
    files = {path.name: path.read_bytes() for path in (RESOURCES / "self-test").iterdir()}
    for name, content in (files | {"old.csv": text.encode("cp1252"), "spss.sav": spss_bytes([1, 2, 9, 2])}).items():
        (folder / name).write_bytes(content)
        counts = read_trials(open_source(folder / name)).trials.counts
        _expect((counts.successes, counts.trials) == (1, 3), f"{name} was read as {counts}.")
    tried = {path.suffix for path in folder.iterdir()}
    for file_type in TRIAL_FILE_TYPES:
        _expect(tried & set(file_type.suffixes), f"No file of the kind “{file_type.name}” was tried.")


def _figures_and_reports(bench: Workbench, folder: Path) -> None:
    bench.document.reset(examples.all_examples()[1].load())
    _settle(bench)
    writers: dict[str, Callable[[Path], None]] = {
        f"figure{each.suffixes[0]}": bench.exporter.write_figure for each in FIGURE_FORMATS
    }
    writers |= {f"report{each.suffixes[0]}": bench.reporter.write for each in REPORT_FORMATS}
    for name, write in writers.items():
        write(path := folder / name)
        _settle(bench)
        _expect(_MARKS[path.suffix] in path.read_bytes(), f"{name} is not what it should be.")


STEPS = (_known_answer, _every_tab, _manual, _study_and_trials, _other_programs_files, _figures_and_reports)
