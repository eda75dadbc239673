"""How were these observed? What sets the trials apart from faultless draws out of an endless supply."""

from collections.abc import Callable
from typing import Any, NamedTuple

from betadesk.findings.inputs import Action, Input, Text
from betadesk.findings.shown_numbers import joined
from betadesk.findings.typed_numbers import read_count
from betadesk.refusal import Refusal
from betadesk.study.accuracy import FORMS, accuracy_words
from betadesk.study.settings.shared import ObservingSettings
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


def _test_words(settings: ObservingSettings) -> str:
    accuracies = {"sensitivity": settings.sensitivity, "specificity": settings.specificity}
    stated = "; ".join(f"{name} {accuracy_words(text)}" for name, text in accuracies.items() if text)
    if settings.pool == 1:
        return f"Test: {stated}"
    return f"Pools of {settings.pool:,}; {stated}" if stated else f"Pools of {settings.pool:,}"


TEST = Circumstance(
    "test",
    ("sensitivity", "specificity", "pool"),
    "an imperfect test or pooled samples",
    "Take the results at face value",
    _test_words,
)
CIRCUMSTANCES = (LOT, TEST)
CONTROLS = ("without", *ObservingSettings.__struct_fields__)
"""The names that `edited` takes."""


def circumstances(study: Study) -> list[Circumstance]:
    """Those that hold."""
    return [
        each
        for each in CIRCUMSTANCES
        if any(getattr(study.observing, field) != getattr(_PLAIN, field) for field in each.fields)
        and (each is not TEST or study.observing.assay)
    ]


def summary(study: Study) -> str:
    """One line, which is empty if nothing is set."""
    return joined(*(each.words(study.observing) for each in circumstances(study)))


def inputs(study: Study) -> tuple[Input, ...]:
    return lot_input(study, "Lot size"), *_test_inputs(study.observing)


def lot_input(study: Study, label: str) -> Text:
    size = study.observing.population
    tip = (
        "The size of the population (a lot, a ledger, a herd) that the trials are drawn from, at random and none "
        "twice. Leave it empty if there is no limit."
    )
    return Text("population", label, "" if size is None else f"{size:,}", tip, width=9, hint="no limit")


def _test_inputs(settings: ObservingSettings) -> tuple[Input, ...]:
    forms = f"Type it like {FORMS}. Empty means 100%."
    pool = "How many samples were mixed for each test. A trial is then one pool. Leave it empty for single samples."
    return (
        Text(
            "sensitivity",
            "Sensitivity",
            settings.sensitivity,
            f"The share of true cases that a test finds. {forms}",
            hint="95%, or 103 of 122",
        ),
        Text(
            "specificity",
            "Specificity",
            settings.specificity,
            f"The share of the others that it clears. {forms}",
            hint="95%, or 399 of 401",
        ),
        Text("pool", "Pool size", f"{settings.pool:,}" if settings.pool > 1 else "", pool, hint="not pooled"),
    )


def edited(study: Study, name: str, value: Any) -> Study:
    """`value` is the setting itself, or the text of its input."""
    if name == "without":
        fields = next(each.fields for each in CIRCUMSTANCES if each.name == value)
        return study.with_settings("observing", **{field: getattr(_PLAIN, field) for field in fields})
    if name == "population":
        return _with_lot(study, value)
    if name == "pool" and isinstance(value, str):
        value = read_count(value) if value.strip() else 1
    return study.with_settings("observing", **{name: value.strip() if isinstance(value, str) else value})


def overdrawn_words(trials: int, size: int, pool: int = 1) -> str:
    given = f"{trials:,} pools of {pool:,}" if pool > 1 else f"{trials:,} trials"
    return f"A lot of {size:,} cannot have given {given}, as each item is inspected once."


def _with_lot(study: Study, size: int | str | None) -> Study:
    if isinstance(size, str):
        size = read_count(size) if size.strip() else None
    study = study.with_settings("observing", population=size)
    if size is not None and size < study.counts.trials:
        raise Refusal(overdrawn_words(study.counts.trials, size))
    return study
