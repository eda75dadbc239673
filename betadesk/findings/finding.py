"""What a question gives back. The window, the clipboard and the command line all show these."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from betadesk.findings.cells import Cell, precise_text_of, text_of
from betadesk.findings.figure import Figure
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import sentences

Row = tuple[Cell, ...]


class Table(Struct, frozen=True):
    """The first cell of a row names it."""

    headings: tuple[str, ...]
    rows: tuple[Row, ...]
    text_columns: int = 1
    """How many columns hold words, which are set to the left. Numbers are set to the right."""

    def texts(self, rows: slice = slice(None), precise: bool = False) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(map(precise_text_of if precise else text_of, row)) for row in self.rows[rows])

    def as_text(self) -> str:
        """With tabs between the cells, so that a spreadsheet takes it apart."""
        return "\n".join(map("\t".join, (self.headings, *self.texts(precise=True))))


class Headline(Struct, frozen=True):
    """What is read first, and often all that is read: a large `number`, the `words` that go with it, and a `verdict`.

    The verdict is a line or two, and holds any caution without which the number would mislead.
    """

    number: str
    words: str
    verdict: str
    formula: str = ""

    def followed_by(self, *remarks: str) -> "Headline":
        return replace(self, verdict=sentences(self.verdict, *remarks))


class Finding(Struct, frozen=True):
    """`answer` is the result in plain words, or what is needed for one. `basis` says what it rests on.

    `workings()` gives the steps that lead to it, and `values()` gives the results unrounded, for other programs.
    `offers` are buttons beside the answer, for what only the answer could show to be worth changing.
    """

    answer: str
    basis: str = ""
    table: Table | None = None
    figure: Figure | None = None
    is_answered: bool = True
    workings: Callable[[], Table] | None = None
    values: Callable[[], dict[str, Any]] = dict
    offers: tuple[Action, ...] = ()
    headline: Headline | None = None
    formulas: Callable[[], tuple[str, ...]] = tuple
    """Typeset with the workings."""
    method: str = ""
    """For a report, where the data called for another model than the view's usual one."""

    def with_remark(self, words: str, *offers: Action) -> "Finding":
        """After the verdict, and not in the answer."""
        return replace(self, headline=self.headline and self.headline.followed_by(words), offers=self.offers + offers)

    def with_caution(self, words: str, *offers: Action) -> "Finding":
        """After both the verdict and the answer."""
        return replace(self.with_remark(words, *offers), answer=sentences(self.answer, words))

    def as_text(self) -> str:
        return f"{self.answer}\n{self.basis}\n\n{self.table.as_text() if self.table else ''}".strip()
