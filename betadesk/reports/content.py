"""What a report says, whatever its format."""

from collections.abc import Iterator
from typing import NamedTuple

from betadesk import __version__
from betadesk.core import progress
from betadesk.findings.cells import Count
from betadesk.findings.figure import Figure
from betadesk.findings.finding import Row, Table
from betadesk.questions.paragraph import paragraph
from betadesk.questions.sections import chosen_sections
from betadesk.study.study import Study

_METHODS = (
    "Trials are taken to be independent, with one true rate, unless a section says that rates vary. Each batch or "
    "group then has a rate from a Beta distribution whose spread has a half-normal prior, and the estimate is the "
    "posterior median of their average. Rates vary where the Bayes factor for that exceeds 2, or by choice. Each "
    "posterior follows from its prior by Bayes' theorem. Results come from closed forms, root finding and quadrature,"
    " without sampling. A central interval leaves equal probability on both sides; a highest-density interval is the "
    "shortest set with its probability. Under a vague prior, a point null is by default set against that prior "
    "centred on the tested value; a one-sided test cuts it to that side. Groups have independent priors unless they "
    "are partially pooled, and a prior that is not vague describes only the groups that it is given to. Missing and "
    "unticked rows count for nothing."
)


class Heading(NamedTuple):
    text: str
    level: int = 2
    on_new_page: bool = False


class Paragraph(NamedTuple):
    text: str
    is_small: bool = False


class Picture(NamedTuple):
    figure: Figure
    description: str
    png: bytes = b""


Block = Heading | Paragraph | Picture | Table


def blocks(study: Study, name: str) -> list[Block]:
    """The pictures are still to be drawn, since only the window's thread can do that."""
    sections = chosen_sections(study)
    tested = any(section.key == "test/value" for section in sections)
    found: list[Block] = [Heading(study.title or name, level=1)]
    found += (Paragraph(line) for line in study.notes.splitlines() if line.strip())
    found += (
        Heading("Summary"),
        Paragraph(paragraph(study, tested)),
        Heading("Data"),
        Table(("", ""), (*_data(study),), 2),
    )
    priors = (
        (f"{prior.name} (active)" if prior is study.prior else prior.name, prior.words()) for prior in study.priors
    )
    found += Heading("Priors"), Table(("Name", "As described"), tuple(priors), 2)
    found += Heading("Methods"), Paragraph(_METHODS), Paragraph(f"Made with BetaDesk {__version__}.", is_small=True)
    for index, section in enumerate(sections):
        progress.tell(index / len(sections))
        finding = section.ask(study)
        found += Heading(section.title, on_new_page=finding.is_answered), Paragraph(finding.answer)
        found += [Paragraph(finding.basis, is_small=True)] if finding.basis else []
        found += [Picture(finding.figure, finding.answer)] if finding.figure else []
        found += [finding.table] if finding.table else []
    return found


def length(blocks: list[Block]) -> int:
    """A measure of the work of writing them, for telling progress."""
    return sum(1 + len(block.rows) if isinstance(block, Table) else 1 for block in blocks)


def _data(study: Study) -> Iterator[Row]:
    tally, outcomes = study.trials.tally, study.outcomes
    counts = {
        "Trials": tally.trials,
        f"Successes (“{outcomes.success}”)": tally.successes,
        f"Failures (“{outcomes.failure}”)": tally.trials - tally.successes,
        "Pending rows": tally.pending,
    }
    others = {"Unreadable rows": tally.unreadable, "Unticked rows": tally.unticked, "Rows filtered out": tally.filtered}
    others |= {"Simulated rows": tally.simulated, "Groups": len(study.trials.groups)}
    for name, count in (counts | {name: count for name, count in others.items() if count}).items():
        yield name, Count(count)
