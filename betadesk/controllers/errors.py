"""Unexpected errors: logged and shown, while the program and the work go on."""

import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from betadesk import __version__
from betadesk.views.banner import Banner

_LARGEST_LOG = 1_000_000


class ErrorReporter:
    """Serves as `sys.excepthook`."""

    def __init__(self, banner: Banner, log: Path) -> None:
        self._banner, self._log = banner, log

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = ""
        with suppress(OSError):
            self._log.parent.mkdir(parents=True, exist_ok=True)
            full = self._log.exists() and self._log.stat().st_size > _LARGEST_LOG
            with self._log.open("w" if full else "a", encoding="utf-8", errors="backslashreplace") as log:
                log.write(f"\n{datetime.now():%Y-%m-%d %H:%M:%S} BetaDesk {__version__}\n")
                traceback.print_exception(kind, error, trace, file=log)
            details = f" Details are in {self._log}."
        self._banner.say(
            f"Something went wrong inside BetaDesk ({kind.__name__}: {str(error)[:200]}). Your work is still here and "
            f"can be saved, but the results on show may be out of date.{details}",
            problem=True,
        )
