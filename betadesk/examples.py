"""The examples: ordinary study files, in the order of their names."""

from pathlib import Path
from typing import NamedTuple

from betadesk.files import study_file
from betadesk.paths import RESOURCES
from betadesk.study.study import Study


class Example(NamedTuple):
    path: Path

    @property
    def title(self) -> str:
        """From the file's name, so that the menu is built without reading any."""
        return self.path.stem.partition(" ")[2]

    def load(self) -> Study:
        return study_file.load(self.path)


def all_examples() -> list[Example]:
    return [Example(path) for path in sorted((RESOURCES / "examples").glob(f"*{study_file.SUFFIX}"))]
