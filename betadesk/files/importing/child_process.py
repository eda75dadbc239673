"""Runs a native reader in a process of its own, so that it cannot take the window with it and can be stopped."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from betadesk.core import progress
from betadesk.files.readers.messages import StatisticsJob, WorkbookJob
from betadesk.refusal import Refusal

_POLL_SECONDS = 0.02


class Replies:
    """The messages of a reader. While it waits for one it tells the progress `done`, which lets it be cancelled."""

    def __init__(self, job: WorkbookJob | StatisticsJob) -> None:
        self.done, self._job = 0.0, job
        self._arrived: SimpleQueue[Any] = SimpleQueue()

    def collect(self, pipe: IO[bytes]) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._arrived.put(pickle.load(pipe))
        self._arrived.put(EOFError())

    def next(self) -> Any:
        """None after the last."""
        while True:
            progress.tell(self.done)
            with suppress(Empty):
                message = self._arrived.get(timeout=_POLL_SECONDS)
                break
        if isinstance(message, Exception):
            raise message if isinstance(message, Refusal) else self._refusal(message)
        return message

    def _refusal(self, fault: Exception) -> Refusal:
        if isinstance(fault, RuntimeError):
            cause = "It may be incomplete, or in a form that BetaDesk does not know"
        else:
            cause = "It stopped the reader, perhaps because it spans more cells than fit in the memory"
        return Refusal(
            f"“{self._job.path.name}” cannot be read. {cause}. If its own program opens it, save it there as CSV."
        )


def reader_command() -> list[str]:
    # The packaged program has no Python beside it, and starts itself. -P keeps the working folder off the module path.
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "betadesk"]
    return [*program, "--serve-reader"]


@contextmanager
def reader(job: WorkbookJob | StatisticsJob) -> Iterator[Replies]:
    """The process ends with the block, whether or not it has finished."""
    replies = Replies(job)
    with subprocess.Popen(
        reader_command(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        assert child.stdin
        collector = Thread(target=replies.collect, args=[child.stdout], daemon=True)
        collector.start()
        try:
            # A child that has died already is reported by the collector.
            with suppress(OSError), child.stdin:
                pickle.dump(job, child.stdin)
            yield replies
        finally:
            child.kill()
            collector.join()
