"""Reports and exports. Each has a thread of its own, so that nothing waits for it, and each can be cancelled."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from betadesk.controllers.disk import write_whole
from betadesk.controllers.worker import Result, Worker
from betadesk.views.window import MainWindow


class Job:
    """Lasts until one of its steps ends without starting another."""

    def __init__(self, window: MainWindow, name: str, parent: QObject) -> None:
        self._banner, self.name = window.banner, name
        self.worker = Worker(parent)
        self.activity = ""
        self.fraction: float | None = None
        """None until the job has taken long enough to be noticed."""

    def run(self, activity: str, step: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self.activity = activity
        self.worker.run(step, done, lambda refusal: self._banner.say(str(refusal), problem=True))

    def write(self, path: Path, content: Callable[[], bytes]) -> None:
        saved = f"Saved “{path.name}”."
        self.run(f"Saving “{path.name}”", lambda: write_whole(path, content()), lambda _: self._banner.say(saved))


class Background(QObject):
    file_begun = Signal(Path)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._jobs: dict[object, Job] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self.unfinished())

    def unfinished(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.worker.is_busy]

    def begin(self, name: str, destination: object) -> Job:
        """An earlier job with the same destination is cancelled, since it could end later and undo this one."""

        def note(fraction: float | None) -> None:
            job.fraction = fraction
            if fraction is None:
                del self._jobs[destination]
                job.worker.stop()
                job.worker.deleteLater()
            self._show_progress()

        if earlier := self._jobs.get(destination):
            earlier.worker.cancel()
        job = self._jobs[destination] = Job(self._window, name, self)
        job.worker.progress_changed.connect(note)
        return job

    def begin_file(self, path: Path) -> Job:
        self.file_begun.emit(path)
        return self.begin(f"“{path.name}”", path)

    def stop(self) -> None:
        for job in self.unfinished():
            job.worker.cancel()

    def _show_progress(self) -> None:
        """Of the newest job, which is the one that the user has in mind."""
        if noticed := [job for job in self.unfinished() if job.fraction is not None]:
            job = noticed[-1]
            self._window.export_banner.say(f"{job.activity}… {job.fraction:.0%}", offers={"Cancel": job.worker.cancel})
        else:
            self._window.export_banner.hide()
