"""Slow work, off the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal

from betadesk.core import progress
from betadesk.refusal import Refusal

Result = TypeVar("Result")

# An answer that comes this soon is shown in the same frame as the change that caused it.
PATIENCE = 0.04


class _Dropped(Exception):
    """Ends a job whose result is no longer wanted."""


class _Replies(NamedTuple):
    done: Callable[[Any], object]
    refused: Callable[[Refusal], object]


class Worker(QObject):
    """Runs jobs in order on one thread, and reports on the window's. A job touches none of the window's objects."""

    progress_changed = Signal(object)
    """The fraction done, once a job has taken long enough to be noticed, and None when all is over."""
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(max_workers=1)
        self._waiting: dict[Future[Any], _Replies] = {}
        self._once_idle: list[Callable[[], object]] = []
        self._drops, self._fraction = 0, 0.0
        self._ticker = QTimer(self, interval=150)
        self._ticker.timeout.connect(lambda: self.progress_changed.emit(self._fraction))
        self._finished.connect(self._report, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def run(
        self,
        job: Callable[[], Result],
        done: Callable[[Result], object],
        refused: Callable[[Refusal], object],
        patience: float = 0,
    ) -> None:
        """A job that ends within `patience` seconds is reported before this returns."""
        future = self._pool.submit(self._work, job, self._drops)
        self._waiting[future] = _Replies(done, refused)
        if patience and wait([future], patience).done:
            self._report(future)
            return
        future.add_done_callback(self._announce)
        if not self._ticker.isActive():
            self._ticker.start()

    def when_idle(self, then: Callable[[], object]) -> None:
        self._once_idle.append(then)
        self._settle()

    def finish(self, keep_painting: bool = True) -> None:
        """Return once all is reported. Meanwhile clicks and keys wait their turn."""
        while self.is_busy:
            oldest = next(iter(self._waiting))
            if wait([oldest], PATIENCE).done:
                self._report(oldest)
            elif keep_painting:
                QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def drop_all(self) -> None:
        """Nothing that has been asked for so far will be reported, and a job that tells its progress ends there."""
        self._drops += 1
        while self._waiting:
            self._waiting.popitem()[0].cancel()

    def cancel(self) -> None:
        self.drop_all()
        self._settle()

    def stop(self) -> None:
        """Does not wait for a job that is slow to notice."""
        self.cancel()
        self._pool.shutdown(wait=False)

    def _work(self, job: Callable[[], Result], drops: int) -> Result:
        def hear(fraction: float) -> None:
            if drops != self._drops:
                raise _Dropped
            self._fraction = fraction

        progress.listener.set(hear)
        hear(0)
        return job()

    def _announce(self, future: Future[Any]) -> None:
        # A job that was dropped may outlive the worker.
        if future in self._waiting:
            self._finished.emit(future)

    def _report(self, future: Future[Any]) -> None:
        if not (replies := self._waiting.pop(future, None)):
            return
        try:
            result = future.result()
        except Refusal as refusal:
            replies.refused(refusal)
        else:
            replies.done(result)
        finally:
            self._settle()

    def _settle(self) -> None:
        if not self.is_busy and self._ticker.isActive():
            self._ticker.stop()
            self.progress_changed.emit(None)
        while self._once_idle and not self.is_busy:
            self._once_idle.pop(0)()
