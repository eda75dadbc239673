"""Starting a lesson in a study of its own, and its worksheet."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject

from betadesk.controllers.background import Background
from betadesk.controllers.study_files import StudyFiles
from betadesk.files.file_type import FileType
from betadesk.models.document import Document
from betadesk.questions.lessons import LESSONS
from betadesk.study.study import Study
from betadesk.views import dialogs
from betadesk.views.window import MainWindow

_NAME = "Lessons"
_PDF = FileType("PDF document", (".pdf",))


class LessonsController(QObject):
    def __init__(self, document: Document, window: MainWindow, files: StudyFiles, background: Background) -> None:
        super().__init__(window)
        self._document, self._window, self._files, self._background = document, window, files, background
        self._is_untouched = False
        document.replaced.connect(partial(self._note, False))
        document.study_changed.connect(self._spare_the_question)

    def start(self) -> None:
        study = LESSONS.own_study(LESSONS.view_key(self._document.study))
        self._files.start(study, _NAME, then=partial(self._note, True))

    def save_worksheet(self, is_key: bool = False) -> None:
        from betadesk.reports import worksheet

        lesson, kind = LESSONS.lesson(self._document.study), "Key" if is_key else "Worksheet"
        suggested = self._files.folder() / f"{kind} {lesson.tab}.pdf"
        if path := dialogs.path_to_save(self._window, f"Save the {kind}", suggested, [_PDF]):
            self._background.begin_file(path).write(path, partial(bytes, worksheet.pdf(lesson, is_key)))

    def _note(self, is_untouched: bool) -> None:
        self._is_untouched = is_untouched

    def _spare_the_question(self) -> None:
        """Steps bring their own numbers. Until the user changes any, there is nothing to ask about saving."""
        document = self._document
        if self._is_untouched and document.is_modified:
            self._is_untouched = not document.path and _is_as_given(document.study)
            if self._is_untouched:
                document.mark_saved(document.study, None, _NAME)


def _is_as_given(study: Study) -> bool:
    place = study.viewpoint.lesson
    return place is not None and study == replace(
        LESSONS.own_study(LESSONS.view_key(study), place.step), viewpoint=study.viewpoint
    )
