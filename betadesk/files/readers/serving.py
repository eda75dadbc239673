"""The child process: takes one job from standard input, and writes its messages to standard output."""

import os
import pickle
from collections.abc import Iterator

from betadesk.files.readers.messages import StatisticsJob, WorkbookJob
from betadesk.refusal import Refusal


def serve() -> int:
    # A program without a console may have no sys.stdin or sys.stdout, though it has the descriptors.
    with os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        # What a library prints must not get among the messages.
        os.dup2(2, 1)
        for message in _messages(pickle.load(requests)):
            pickle.dump(message, replies)
            replies.flush()
    return 0


def _messages(job: WorkbookJob | StatisticsJob) -> Iterator[object]:
    """Ends with None, or with what went wrong."""
    try:
        if isinstance(job, WorkbookJob):
            from betadesk.files.readers.workbooks import read_workbook

            yield from read_workbook(job)
        else:
            from betadesk.files.readers.statistics import read_statistics

            yield from read_statistics(job)
    except (Refusal, MemoryError) as fault:
        yield fault
    except GeneratorExit:
        raise
    # A faulty file raises errors of many kinds, and a panic in calamine is not even an Exception.
    except BaseException as fault:
        yield RuntimeError(str(fault))
    else:
        yield None
