"""Turns whatever goes wrong inside a file library into a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from betadesk.refusal import Refusal


@contextmanager
def refusing_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except FileNotFoundError:
        raise Refusal(f"There is no file “{path}”.") from None
    except PermissionError:
        raise Refusal(f"“{path.name}” cannot be opened: permission is denied, or another program has it.") from None
    # A damaged file raises errors of many kinds, and a panic in calamine is not even an Exception.
    except BaseException as fault:
        reason = fault.strerror if isinstance(fault, OSError) else None
        reason = reason or "It is damaged, protected by a password, or not a table"
        raise Refusal(f"“{path.name}” cannot be read. {reason}.") from fault
