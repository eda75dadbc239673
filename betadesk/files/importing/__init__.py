"""Reads trials from files and pasted text: open a source, then read its trials under a mapping."""

from betadesk.files.importing.mapping import Imported, Mapping, Undecided
from betadesk.files.importing.opening import open_source, text_source
from betadesk.files.importing.reading import read_trials
from betadesk.files.importing.source import Source

__all__ = ["Imported", "Mapping", "Source", "Undecided", "open_source", "read_trials", "text_source"]
