"""The findings of a report, written up, each with what sets it apart from the others."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from betadesk.core import progress
from betadesk.findings.finding import Finding
from betadesk.findings.shown_numbers import sentences
from betadesk.questions.sections import SECTIONS, Section, section_on_show
from betadesk.questions.write_up.paragraph import WriteUp, write_up
from betadesk.refusal import Refusal
from betadesk.study.figure_choices import FigureChoices
from betadesk.study.keeping import Restored, restored
from betadesk.study.saved_findings import SavedFinding
from betadesk.study.study import Study


class Entry(NamedTuple):
    """The `distinction` is how it differs from other answers to its question about the same rows."""

    saved: SavedFinding
    written: WriteUp
    figure: FigureChoices
    distinction: str = ""

    @property
    def heading(self) -> str:
        return self.saved.caption.strip() or sentences(self.written.scope, self.distinction, self.written.question)


def entries(study: Study, write: Callable[[Section, Restored], WriteUp] = write_up) -> list[Entry]:
    """The findings that were added and are ticked. With none added, the one on show, or else the estimate."""
    added = [each for each in study.report or (SavedFinding(section_on_show(study).key),) if each.is_included]
    if not added:
        raise Refusal("There is nothing to report, since none of the findings is ticked.")
    found = []
    for index, saved in enumerate(added):
        with progress.stage(index / len(added), (index + 1) / len(added)):
            try:
                if saved.question not in SECTIONS:
                    raise Refusal("This version of BetaDesk does not have that question.")
                written = write(SECTIONS[saved.question], restored(study, saved.choices))
            except Refusal as refusal:
                written = WriteUp(Finding(str(refusal), is_answered=False), saved.question)
        found.append(Entry(saved, written, _figure(study, saved)))
    if not study.report and not found[0].written.finding.is_answered and study.counts.trials:
        return entries(replace(study, report=(SavedFinding("estimate"),)), write)
    return [entry._replace(distinction=_distinction(entry.written, found)) for entry in found]


def _figure(study: Study, saved: SavedFinding) -> FigureChoices:
    shared = study.figure_choices(saved.question)
    if sum(each.question == saved.question for each in study.report or ()) < 2:
        return shared
    return replace(shared, title=saved.figure.title, x=saved.figure.x, y=saved.figure.y)


def _distinction(own: WriteUp, found: list[Entry]) -> str:
    alike = [each.written for each in found if (each.written.question, each.written.scope) == (own.question, own.scope)]
    return sentences(*(f"{trait}." for trait in own.traits if any(trait not in each.traits for each in alike)))
