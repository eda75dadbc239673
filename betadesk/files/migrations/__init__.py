"""Each takes the decoded JSON of one released format to that of the next. None uses today's classes or defaults."""

from collections.abc import Callable
from typing import Any

from betadesk.files.migrations import format_1

MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: format_1.migrated}
"""By the version that each starts from. The blocks of rows stay undecoded unless a migration needs them."""
