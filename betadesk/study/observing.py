"""How were these observed? What sets the trials apart from faultless draws out of an endless supply."""

from collections.abc import Callable
from typing import Any, NamedTuple

from betadesk.findings.inputs import Action, Input, Text
from betadesk.findings.typed_numbers import read_count
from betadesk.refusal import Refusal
from betadesk.study.settings import ObservingSettings
from betadesk.study.study import Study

TITLE = "How were these observed?"
_PLAIN = ObservingSettings()


class Circumstance(NamedTuple):
    """It holds once any of its `fields` is set, and then only a view that `supports` it answers.

    `noun` follows "This does not allow for", and `words` describe it in the summary.
    """

    name: str
    fields: tuple[str, ...]
    noun: str
    clearing: str
    words: Callable[[ObservingSettings], str]

    @property
    def remedy(self) -> Action:
        return Action("without", self.clearing, self.name, f"Takes it out of “{TITLE}”, for every question")


LOT = Circumstance(
    "lot",
    ("population",),
    "a lot of known size",
    "Clear the lot size",
    lambda settings: f"From a lot of {settings.population:,}",
)
CIRCUMSTANCES = (LOT,)
CONTROLS = ("without", *ObservingSettings.__struct_fields__)
"""The names that `edited` takes."""


def circumstances(study: Study) -> list[Circumstance]:
    """Those that hold."""
    return [
        each
        for each in CIRCUMSTANCES
        if any(getattr(study.observing, field) != getattr(_PLAIN, field) for field in each.fields)
    ]


def summary(study: Study) -> str:
    """One line, which is empty if nothing is set."""
    return "  ·  ".join(each.words(study.observing) for each in circumstances(study))


def inputs(study: Study) -> tuple[Input, ...]:
    size = study.observing.population
    tip = "How many items the trials were drawn from, at random and none twice. Leave it empty if there is no limit."
    return (Text("population", "Lot size", "" if size is None else f"{size:,}", tip),)


def edited(study: Study, name: str, value: Any) -> Study:
    """`value` is the setting itself, or the text of its input."""
    if name == "without":
        fields = next(each.fields for each in CIRCUMSTANCES if each.name == value)
        return study.with_settings("observing", **{field: getattr(_PLAIN, field) for field in fields})
    if name == "population":
        return _with_lot(study, value)
    return study.with_settings("observing", **{name: value})


def overdrawn_words(trials: int, size: int) -> str:
    return f"A lot of {size:,} cannot have given {trials:,} trials, as each item is inspected once."


def _with_lot(study: Study, size: int | str | None) -> Study:
    if isinstance(size, str):
        size = read_count(size) if size.strip() else None
    study = study.with_settings("observing", population=size)
    if size is not None and size < study.counts.trials:
        raise Refusal(overdrawn_words(study.counts.trials, size))
    return study
