"""What a report says, whatever its format."""

from collections.abc import Callable, Iterator
from datetime import date
from itertools import count, groupby, pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple

from msgspec.structs import replace

from betadesk import __version__
from betadesk.core import progress
from betadesk.files.characters import readable
from betadesk.findings.finding import Finding, Table
from betadesk.findings.shown_numbers import listed, sentences
from betadesk.questions.sections import SECTIONS, Section, section_on_show
from betadesk.questions.write_up.paragraph import WriteUp, write_up
from betadesk.questions.write_up.references import references
from betadesk.questions.write_up.runs import Bold
from betadesk.refusal import Refusal
from betadesk.reports import pictures
from betadesk.reports.blocks import Block, Heading, Paragraph, Picture, paragraph
from betadesk.study.figure_choices import FigureChoices
from betadesk.study.keeping import Restored, restored
from betadesk.study.saved_findings import ReportOptions, SavedFinding
from betadesk.study.study import Study

MOST_LISTED = 20_000
_MOST_NAMED_FILES, _MOST_LISTED_COLUMNS = 5, 8
_MONTHS = "January February March April May June July August September October November December"


class Entry(NamedTuple):
    saved: SavedFinding
    written: WriteUp

    @property
    def heading(self) -> str:
        return self.saved.caption.strip() or self.written.question


def entries(study: Study, write: Callable[[Section, Restored], WriteUp] = write_up) -> list[Entry]:
    """The findings that were added, or else the one on show, or else the estimate."""
    added = study.report or (SavedFinding(section_on_show(study).key),)
    found = []
    for index, saved in enumerate(added):
        with progress.stage(index / len(added), (index + 1) / len(added)):
            try:
                if saved.question not in SECTIONS:
                    raise Refusal("This version of BetaDesk does not have that question.")
                written = write(SECTIONS[saved.question], restored(study, saved.choices))
            except Refusal as refusal:
                written = WriteUp(Finding(str(refusal), is_answered=False), saved.question)
        found.append(Entry(saved, written))
    if not study.report and not found[0].written.finding.is_answered and study.counts.trials:
        return entries(replace(study, report=(SavedFinding("estimate"),)), write)
    return found


def blocks(study: Study, name: str, file: str = "") -> list[Block]:
    """`file` is the one that was opened. The pictures are still to be drawn, since only the window's thread can."""
    return composed(study, entries(study), name, file)


def composed(study: Study, found: list[Entry], name: str, file: str, most_rows: int | None = None) -> list[Block]:
    """A preview has `most_rows` of each table."""
    answered = [entry for entry in found if entry.written.finding.is_answered]
    if not answered:
        raise Refusal(f"There is nothing to report yet. {found[0].written.finding.answer}")
    report: list[Block] = [Heading(study.title or name, 1), paragraph(_byline(study, file), "byline")]
    report.append(Heading("Conclusion" if len(answered) == 1 else "Conclusions"))
    report += _conclusions(answered, study.report_options)
    if study.notes.strip():
        report += Heading("Notes"), *_paragraphs(study.notes)
    figures, tables = count(1), count(1)
    for number, entry in enumerate(answered, start=1):
        report.append(Heading(f"{number}. {entry.heading}" if len(answered) > 1 else entry.heading))
        report += _finding(entry, dict(study.figures).get(entry.saved.question), figures, tables, most_rows)
    if unanswered := [entry for entry in found if not entry.written.finding.is_answered]:
        report.append(Heading("Left out"))
        for entry in unanswered:
            report.append(paragraph(f"“{entry.heading}” has no answer from these data and settings."))
    if cited := references(*(entry.written.methods for entry in answered)):
        report += Heading("References"), *(Paragraph(runs, "reference") for runs in cited)
    if study.report_options.lists_trials and len(study.table):
        report += Heading("The trials"), *_listing(study, most_rows)
    return report


def _conclusions(answered: list[Entry], options: ReportOptions) -> Iterator[Paragraph]:
    """A question that is asked again, as under another prior, is stated once. Captions tell its answers apart."""
    opening = f"{_with_full_stop(purpose)} " if (purpose := options.purpose.strip()) else ""
    for question, alike in groupby(enumerate(answered, start=1), lambda pair: pair[1].written.question):
        runs, replies = [opening, Bold(question)], list(alike)
        for number, entry in replies:
            if len(replies) > 1:
                runs += " ", Bold(_with_full_stop(entry.saved.caption.strip() or f"Finding {number}"))
            runs += " ", *entry.written.reply(options.apa)
        yield Paragraph(tuple(runs))
        opening = ""


def _with_full_stop(text: str) -> str:
    return f"{text}." if text[-1].isalnum() else text


def _finding(
    entry: Entry, choices: FigureChoices | None, figures: Iterator[int], tables: Iterator[int], most_rows: int | None
) -> Iterator[Block]:
    finding = entry.written.finding
    if headline := finding.headline:
        yield Paragraph((Bold(headline.number), f"\N{EM SPACE}{headline.words}".rstrip()), "lead")
    yield paragraph(headline.verdict if headline else finding.answer, "verdict")
    if finding.figure:
        legend = sentences(entry.written.question, entry.written.grounds)
        picture = Picture(finding.figure, finding.answer, choices or FigureChoices())
        yield from pictures.captioned(picture, next(figures), legend)
    yield paragraph(f"Methods. {entry.written.methods}", "methods")
    if (table := finding.table) and table.rows:
        yield paragraph(f"Table {next(tables)}. {entry.heading}", "label")
        yield from _parts(replace(table, rows=table.rows[:most_rows]))
        yield from _rest(len(table.rows), most_rows)
    yield from _paragraphs(entry.saved.comment)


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
    parts = (
        f"{today.day} {_MONTHS.split()[today.month - 1]} {today.year}",
        f"Data from {listed(names)}" if names else "",
        f"File: {readable(file)}" if file and file not in names else "",
        f"BetaDesk {__version__}",
    )
    return "  ·  ".join(filter(None, parts))


def _listing(study: Study, most_rows: int | None) -> Iterator[Block]:
    """Only columns that some finding uses: the others may hold names or notes that are not meant to be handed over."""
    table = study.table
    kept = [saved.choices for saved in study.report or () if saved.choices]
    names = {name for choices in kept for _, name in choices.columns}
    used = [each for each in table.columns if each.id in study.roles.columns or each.name in names]
    used = [each for each in used if not table.is_blank(each.id)]
    shown = range(min(len(table), most_rows or MOST_LISTED))
    if len(table) > MOST_LISTED:
        yield paragraph(f"The first {MOST_LISTED:,} of {len(table):,} rows.", "label")
    included = [bool(flag) for piece in table.between(0, len(shown)) for flag in piece.included]
    for start in range(0, len(used), _MOST_LISTED_COLUMNS):
        columns = used[start : start + _MOST_LISTED_COLUMNS]
        rows = tuple(
            (f"{row + 1:,}" if included[row] else f"{row + 1:,} (unticked)", *(table.text(row, c.id) for c in columns))
            for row in progress.each(shown)
        )
        yield Table(("Row", *(each.name for each in columns)), rows, text_columns=1 + len(columns))
        yield from _rest(min(len(table), MOST_LISTED), most_rows)


def _rest(rows: int, most_rows: int | None) -> Iterator[Block]:
    if most_rows and rows > most_rows:
        yield paragraph(f"The saved report has all {rows:,} rows of this table.", "caption")
