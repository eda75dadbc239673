"""The examples: ordinary study files, in the order of their names."""

from pathlib import Path
from typing import NamedTuple

from betadesk.files import study_file
from betadesk.paths import RESOURCES
from betadesk.study.study import Study

_JOBS = {
    "In class": "A slightly biased coin",
    "An experiment": "Two fertilisers",
    "In the clinic": "Eight clinics",
    "In the factory": "Rare defects",
    "An audit": "An audit of 500 entries",
    "An A/B test": "An A-B-C test",
}


class Example(NamedTuple):
    path: Path

    @property
    def title(self) -> str:
        """From the file's name, so that the menu is built without reading any."""
        return self.path.stem.partition(" ")[2]

    def picture(self, dark: bool) -> Path:
        return self.path.parent / "pictures" / f"{self.title}{' on dark' if dark else ''}.png"

    def load(self) -> Study:
        return study_file.load(self.path)


def all_examples() -> list[Example]:
    return [Example(path) for path in sorted((RESOURCES / "examples").glob(f"*{study_file.SUFFIX}"))]


def by_title() -> dict[str, Example]:
    return {example.title: example for example in all_examples()}


def by_job() -> dict[str, Example]:
    """Those that the start page shows."""
    examples = by_title()
    return {job: examples[title] for job, title in _JOBS.items() if title in examples}
