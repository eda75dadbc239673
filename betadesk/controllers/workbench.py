"""One window, its document, and the controllers between them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QByteArray, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from betadesk import examples
from betadesk.controllers.appearance import AppearanceMenu
from betadesk.controllers.background import Background
from betadesk.controllers.cell_clipboard import CellClipboard
from betadesk.controllers.closing import Closing
from betadesk.controllers.columns import ColumnsController
from betadesk.controllers.editing import SlowEdits
from betadesk.controllers.errors import ErrorReporter
from betadesk.controllers.exporting import Exporter
from betadesk.controllers.groups import GroupsController
from betadesk.controllers.help import Help
from betadesk.controllers.importing import Importer
from betadesk.controllers.lessons import LessonsController
from betadesk.controllers.observing import ObservingController
from betadesk.controllers.priors import PriorsController
from betadesk.controllers.questions import QuestionsController
from betadesk.controllers.recent_files import RecentFiles
from betadesk.controllers.recovery import Recovery
from betadesk.controllers.refreshing import Refresher
from betadesk.controllers.report_page import ReportPageController
from betadesk.controllers.reporting import Reporter
from betadesk.controllers.start import StartController
from betadesk.controllers.study_files import STUDY_TYPE, StudyFiles
from betadesk.controllers.trials import TrialsController
from betadesk.files.file_type import TRIAL_FILE_TYPES
from betadesk.models.document import Document
from betadesk.models.trials_model import TrialsModel
from betadesk.questions import QUESTIONS, pages
from betadesk.questions.carrying import next_study
from betadesk.questions.common.needs import CHOOSE_COLUMNS, EXAMPLE, NEW_GROUP
from betadesk.questions.lessons import teaching
from betadesk.questions.sections import SECTIONS, section_on_show
from betadesk.questions.sequence import coin
from betadesk.study.study import Study
from betadesk.views import dialogs
from betadesk.views.focus import commit_typing
from betadesk.views.window import MainWindow

_LAYOUT = "docks"
_IDLE_AFTER_MS = 300


class Workbench:
    """`folder` is where the program keeps its own files: the error log and recovery copies."""

    def __init__(self, settings: QSettings, folder: Path) -> None:
        self.settings = settings
        self._model = TrialsModel()
        questions = {heading: [page.title for page in own] for heading, own in pages.HEADINGS.items()}
        self.window = window = MainWindow(self._model, questions | {"Share": ["Report"]})
        self.document = document = Document(window)
        self.background = Background(window)
        self.recent = RecentFiles(settings, window)
        # The table hears of a change before the plot does, so that one repaint serves both.
        self.trials = TrialsController(document, self._model, window.trials_panel)
        self.slow_edits = SlowEdits(document)
        self.columns = ColumnsController(document, window.trials_panel, self.trials.sorting, self.slow_edits)
        self.cells = CellClipboard(window.trials_panel.grid, self.slow_edits, self.background)
        self.questions = QuestionsController(document, window)
        self.files = StudyFiles(document, window, self.recent, self.questions.as_shown, folder / "sources")
        self.importer = Importer(document, window, self.files)
        self.refresher = Refresher(document, window, self.importer)
        self.recovery = Recovery(document, window.recovery_banner, self.files, folder / "recovery")
        self.priors = PriorsController(document, window.prior_panel)
        self.groups = GroupsController(document, window.trials_panel)
        self.exporter = Exporter(document, window, self.files, self.background, self.questions)
        self.reporter = Reporter(document, window, self.files, self.background, self.questions)
        self.report_page = ReportPageController(document, window, self.questions)
        self.lessons = LessonsController(document, window, self.files, self.background)
        self.start = StartController(document, window.start_page, self.recent)
        self.observing = ObservingController(document, window.trials_panel)
        self.appearance = AppearanceMenu(window, settings)
        self.help = Help(window)
        self.closing = Closing(document, window, self.files, self.background, self.recovery, self.stop)
        self._workers = (
            self.slow_edits.worker,
            self.trials.sorting.worker,
            self.importer.worker,
            self.refresher.worker,
            self.questions.worker,
            self.files.reader,
            self.files.writer,
        )
        self.report_error = ErrorReporter(window.banner, folder / "errors.log")

        self.questions.prior_drag_requested.connect(self.priors.drag_to)
        self.columns.comparison_requested.connect(self.questions.show_comparison)
        self.background.file_begun.connect(self.files.note_folder)
        commands: dict[str, Callable[[], object]] = {
            coin.START.name: self.show_coin,
            teaching.START.name: self.lessons.start,
            teaching.WORKSHEET.name: self.lessons.save_worksheet,
            teaching.KEY.name: partial(self.lessons.save_worksheet, is_key=True),
            NEW_GROUP.name: self.groups.start_group,
            CHOOSE_COLUMNS.name: self.columns.show_roles,
            EXAMPLE.name: self._show_this_in_an_example,
        }
        self.questions.command_requested.connect(lambda name: commands[name]())
        window.start_page.file_requested.connect(self.choose_file)
        window.start_page.open_requested.connect(self.open)
        window.start_page.example_requested.connect(self.show_example)
        self.recent.open_requested.connect(self.open)
        window.open_requested.connect(lambda paths: self.open(*paths))
        document.reset(Study())

    @property
    def is_busy(self) -> bool:
        return any(part.is_busy for part in (self.background, self.report_page, *self._workers))

    def show(self) -> None:
        window = self.window
        for key, restore in (("geometry", window.restoreGeometry), (_LAYOUT, window.restoreState)):
            if isinstance(saved := self.settings.value(key), QByteArray):
                restore(saved)
        window.show()
        window.trials_panel.buttons[0].setFocus()
        self.recovery.offer_abandoned_work()
        # Counting the questions loads them, which is better done now than on top of a slow first use.
        QTimer.singleShot(_IDLE_AFTER_MS, window, lambda: len(QUESTIONS))

    def open(self, *paths: Path) -> None:
        """A study, or files of trials."""
        commit_typing()
        if not any(path.suffix.lower() in STUDY_TYPE.suffixes for path in paths):
            self.importer.open(*paths)
        elif len(paths) == 1:
            self.files.open(paths[0])
        else:
            self.window.banner.say("Open one study at a time.", problem=True)

    def choose_file(self) -> None:
        types = [STUDY_TYPE, *TRIAL_FILE_TYPES]
        if paths := dialogs.paths_to_open(self.window, "Open a Study or a File of Trials", self.files.folder(), types):
            self.open(*paths)

    def copy(self) -> None:
        """The selected cells if their table has the focus, and otherwise the table of numbers."""
        if self.window.trials_panel.grid.hasFocus():
            self.cells.copy()
        else:
            self.questions.worker.when_idle(self.exporter.copy_table)

    def paste(self) -> None:
        if not (text := QApplication.clipboard().text()).strip("\r\n"):
            self.window.banner.say("There is no text to paste. Copy some cells, or a run such as HHTH.", problem=True)
        elif not self.cells.paste(text.removesuffix("\n").removesuffix("\r")):
            self.importer.paste(text.strip("\r\n"))

    def start_from_posterior(self) -> None:
        work = partial(next_study, self.questions.question, self.document.study)
        self.files.reader.run(work, partial(self.files.start, saved=False), self.files.refuse)

    def show_example(self, example: examples.Example) -> None:
        self.files.start(example.load(), example.title)

    def _show_this_in_an_example(self) -> None:
        question, view = section = self.questions.section
        example = examples.by_title()[pages.example_for(section)]
        study = example.load()
        if section != section_on_show(study):
            # Its notes say what to try on another page.
            study = replace(study, notes=study.report_options.purpose)
        study = question.turned_to(study, view).with_settings("viewpoint", question=question.key)
        if not self.files.may_leave():
            return
        own, banner = self.document.path, self.window.notes_banner
        self.document.reset(study, name=example.title)
        if own:
            banner.say(banner.label.text(), offers={"Back to my study": partial(self.open, own)})

    def show_coin(self) -> None:
        """In a study of its own, unless this one has no trials to mix its flips with."""
        if coin.needs_own_study(self.document.study):
            self.files.start(coin.own_study(), "Hidden coin")
        else:
            self.questions.show_section(SECTIONS["sequence/coin"])

    def stop(self) -> None:
        """Remember the window's layout, and end all background work."""
        self.window.present(False)
        self.window.narrow_the_table()
        self.settings.setValue("geometry", self.window.saveGeometry())
        self.settings.setValue(_LAYOUT, self.window.saveState())
        self.settings.sync()
        for part in (*self._workers, self.background, self.report_page, self.recovery):
            part.stop()
