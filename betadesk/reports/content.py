"""What a report says, whatever its format."""

from collections.abc import Iterator
from datetime import date
from itertools import count, pairwise
from pathlib import PureWindowsPath

import numpy as np
from msgspec.structs import replace

from betadesk import __version__
from betadesk.files.characters import readable
from betadesk.findings.dates import DAY, date_words
from betadesk.findings.finding import Table
from betadesk.findings.shown_numbers import joined, listed, sentences
from betadesk.questions.write_up.references import references
from betadesk.questions.write_up.runs import Bold
from betadesk.refusal import Refusal
from betadesk.reports import pictures
from betadesk.reports.blocks import Block, Heading, Paragraph, Picture, paragraph
from betadesk.reports.conclusions import conclusions, gist_of, with_full_stop
from betadesk.reports.entries import Entry, entries
from betadesk.reports.listing import listing, rest_of
from betadesk.study.study import Study

_MOST_NAMED_FILES = 5
_MONTHS = "January February March April May June July August September October November December"


def blocks(study: Study, name: str, file: str = "") -> list[Block]:
    """`file` is the one that was opened. The pictures are still to be drawn, since only the window's thread can."""
    return composed(study, entries(study), name, file)


def composed(study: Study, found: list[Entry], name: str, file: str, most_rows: int | None = None) -> list[Block]:
    """A preview has `most_rows` of each table."""
    answered = [entry for entry in found if entry.written.finding.is_answered]
    if not answered:
        raise Refusal(f"There is nothing to report yet. {found[0].written.finding.answer}")
    report: list[Block] = [Heading(study.title or name, 1), paragraph(_byline(study, file), "byline")]
    options = study.report_options
    report += _opening(study, answered)
    figures, tables = count(1), count(1)
    for number, entry in enumerate(answered, start=1):
        report.append(Heading(f"{number}. {entry.heading}" if len(answered) > 1 else entry.heading))
        report += _finding(entry, figures, bool(gist_of(entry.written.finding, len(answered), options.apa)))
        if not options.is_short:
            report += _table(entry, tables, most_rows)
    if unanswered := [entry for entry in found if not entry.written.finding.is_answered]:
        report.append(Heading("Left out"))
        for entry in unanswered:
            report.append(paragraph(f"“{entry.heading}” has no answer from these data and settings."))
    if not options.is_short:
        report += Heading("Methods"), *_methods(answered)
        if cited := references(*(entry.written.account for entry in answered)):
            report += Heading("References"), *(Paragraph(runs, "reference") for runs in cited)
    if options.lists_trials and len(study.table):
        report += Heading("The trials"), *listing(study, most_rows)
    return report


def _opening(study: Study, answered: list[Entry]) -> Iterator[Block]:
    """The user's own words come first."""
    options = study.report_options
    purpose = with_full_stop(options.purpose.strip())
    summary = _paragraphs(study.summary)
    if summary or (purpose and options.apa):
        yield Heading("Summary")
        yield from _paragraphs(purpose) + summary
        purpose = ""
    yield Heading("Results" if options.apa else "Conclusion" if len(answered) == 1 else "Conclusions")
    yield from conclusions(answered, purpose, options.apa)


def _finding(entry: Entry, figures: Iterator[int], is_summed_up: bool) -> Iterator[Block]:
    """It has the whole answer if the conclusions had only the gist."""
    finding = entry.written.finding
    if headline := finding.headline:
        yield Paragraph((Bold(headline.number), f"\N{EM SPACE}{headline.words}".rstrip()), "lead")
    yield paragraph(headline.verdict if headline and not is_summed_up else finding.answer, "verdict")
    yield from _paragraphs(entry.saved.comment)
    if finding.figure:
        legend = sentences(with_full_stop(entry.saved.caption.strip()) or entry.written.question, entry.written.grounds)
        yield from pictures.captioned(Picture(finding.figure, finding.answer, entry.figure), next(figures), legend)
    elif entry.written.grounds:
        yield paragraph(entry.written.grounds, "caption")


def _table(entry: Entry, tables: Iterator[int], most_rows: int | None) -> Iterator[Block]:
    if (table := entry.written.finding.table) and table.rows:
        yield paragraph(f"Table {next(tables)}. {entry.heading}", "label")
        yield from _parts(replace(table, rows=table.rows[:most_rows]))
        yield from rest_of(len(table.rows), most_rows)


def _methods(answered: list[Entry]) -> Iterator[Paragraph]:
    """Each sentence is said once: first those that hold for all, and then the others under their findings' numbers."""
    users: dict[str, list[int]] = {}
    for number, entry in enumerate(answered, start=1):
        for sentence in entry.written.methods:
            users.setdefault(sentence, []).append(number)
    shared: dict[tuple[int, ...], list[str]] = {}
    for sentence, numbers in users.items():
        shared.setdefault(tuple(numbers), []).append(sentence)
    for own in sorted(shared, key=lambda own: (-len(own), own)):
        named = f"Finding{'s' if own[1:] else ''} {listed(list(map(str, own)))}. "
        lead = [Bold(named)] if len(own) < len(answered) else []
        yield Paragraph((*lead, sentences(*shared[own])), "methods")


def _parts(table: Table) -> Iterator[Table]:
    """An empty row with a row of words under it begins another table, under those headings."""
    headings, start = table.headings, 0
    for index, (row, following) in enumerate(pairwise(table.rows)):
        if all(cell == "" for cell in row) and all(isinstance(cell, str) for cell in following):
            yield replace(table, headings=headings, rows=table.rows[start:index])
            headings, start = tuple(map(str, following)), index + 2
    yield replace(table, headings=headings, rows=table.rows[start:])


def _paragraphs(text: str) -> list[Paragraph]:
    return [paragraph(line) for line in text.splitlines() if line.strip()]


def _byline(study: Study, file: str) -> str:
    """Files go by their names alone, since a folder may say whose computer it is."""
    today = date.today()
    names = [readable(PureWindowsPath(path).name) for source in study.sources for path in source.paths]
    names = list(dict.fromkeys(names))
    if len(names) > _MOST_NAMED_FILES:
        names[_MOST_NAMED_FILES - 1 :] = [f"{len(names) - _MOST_NAMED_FILES + 1:,} more files"]
    return joined(
        f"{today.day} {_MONTHS.split()[today.month - 1]} {today.year}",
        f"Data from {listed(names)}" if names else "",
        _period(study),
        f"File: {readable(file)}" if file and file not in names else "",
        f"BetaDesk {__version__}",
    )


def _period(study: Study) -> str:
    """Of the whole table, whatever a finding's filter."""
    order = study.roles.order
    if order is None or study.table.column(order).kind != "date":
        return ""
    seconds = study.table.values(order)
    days = seconds[np.isfinite(seconds)] // DAY * DAY
    return f"Rows from {date_words(days.min())} to {date_words(days.max())}" if len(days) else ""
