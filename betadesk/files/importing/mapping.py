"""What an import is told, and what it answers."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from betadesk.files.importing.words import key
from betadesk.findings.shown_numbers import listed
from betadesk.refusal import Refusal
from betadesk.study.dataset import dataset_of
from betadesk.study.outcome_words import MISSING
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import Roles, Threshold
from betadesk.study.table.table import Table
from betadesk.study.trials import Trials

COLUMN_FIELDS = ("outcome", "weight", "successes", "trials", "failures", "group")


class Mapping(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Which columns and values make the trials. None and () mean "not said"; a column of "" means "there is none"."""

    outcome: str | None = None
    success: tuple[str, ...] = ()
    failure: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    blank: Literal["success", "failure", "zero", "missing"] | None = None
    """What an empty cell is, among outcomes or among counts of them."""
    threshold: Threshold | None = None
    beside: tuple[str, ...] = ()
    """Further columns of outcomes, each a group like the first. They are `paired` if a row is one person or item."""
    paired: bool | None = None
    leave_unread: bool = False
    """Whether a value that has no meaning may stay in the table, uncounted."""
    weight: str | None = None
    counts: tuple[str, ...] = ()
    """In place of `weight`, a column for each group."""
    successes: str | None = None
    trials: str | None = None
    failures: str | None = None
    group: str | None = None
    per: int | None = None
    """What the successes are out of where they are no counts: 100 for percentages, 1 for proportions, 0 for counts."""
    skip_totals: bool | None = None
    """Whether to leave out the rows that only their sums, or only their labels, show to be totals."""
    skip_hidden: bool | None = None
    running_totals: bool | None = None
    skip_impossible: bool = False
    decimal_mark: Literal[".", ","] | None = None
    day_first: bool | None = None
    """Settles dates such as 01/02/2027."""
    keep: tuple[str, ...] | None = None
    """Where the table cannot hold all the columns, those to keep besides the ones that are in use."""

    @property
    def outcome_columns(self) -> list[str]:
        return [self.outcome, *self.beside] if self.outcome else []

    @property
    def count_columns(self) -> list[str]:
        """The columns of a layout with a batch in each row."""
        return [name for name in (self.successes, self.failures, self.trials) if name]

    @property
    def frequency_columns(self) -> list[str]:
        """The columns that say how often the outcome in a row happened."""
        return [self.weight] if self.weight else list(self.counts)

    @property
    def columns(self) -> list[str]:
        return [name for field in COLUMN_FIELDS if (name := getattr(self, field))] + [*self.counts, *self.beside]

    @property
    def trial_columns(self) -> list[str]:
        """The columns that make the trials, in either layout."""
        return self.count_columns or [*self.outcome_columns, *self.frequency_columns]

    @property
    def missing_words(self) -> set[str]:
        return {*MISSING, *map(key, self.missing)}

    def swapped(self) -> "Mapping":
        """With the successes as the failures."""
        blank = "failure" if self.blank == "success" else "success" if self.blank == "failure" else self.blank
        return replace(self, success=self.failure, failure=self.success, blank=blank)


class Undecided(Refusal):
    """A question that the user can settle. `guess` is the likeliest answer, but never guesses what a success is.

    `nod` puts the question to someone who sees the guess and its result.
    """

    def __init__(self, message: str, guess: Mapping, nod: str = "") -> None:
        super().__init__(message)
        self.guess, self.nod = guess, nod or message


class Imported(NamedTuple):
    table: Table
    outcomes: Outcomes | None
    mapping: Mapping
    summary: str
    roles: Roles
    remarks: tuple[str, ...] = ()
    """What the summary says of rows and cells that were not taken as they stand."""
    doubtful_date: str = ""
    """Cites a date that was left as text, since its day could come first or its month."""

    @property
    def trials(self) -> Trials:
        return dataset_of(self.table, self.roles).trials


def quoted(*values: str) -> str:
    """Values from a file, made short enough for a one-line message."""
    lines = [" ".join(value[:200].split()) for value in values[:8]]
    return _listed([f"“{line if len(line) <= 60 else line[:59] + '…'}”" for line in lines], len(values))


def rows_named(numbers: Sequence[int]) -> str:
    return ("row " if len(numbers) == 1 else "rows ") + _listed([str(number) for number in numbers[:5]], len(numbers))


def _listed(shown: list[str], total: int) -> str:
    return listed([*shown, f"{total - len(shown):,} more"] if total > len(shown) else shown or ["nothing"])
