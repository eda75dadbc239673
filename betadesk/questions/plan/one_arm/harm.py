"""Reading a second outcome column, which says who was harmed."""

import re

import numpy as np

from betadesk.core import Ints
from betadesk.findings.inputs import Action
from betadesk.questions.common.needs import Needs
from betadesk.study.analysis import Analysis
from betadesk.study.outcome_words import FAMILIES, MISSING
from betadesk.study.rows import BLANK, UNREADABLE
from betadesk.study.settings.plans import MonitoringSettings
from betadesk.study.study import Study

ADD_COLUMN = Action("harm", "Add a column for harm", None)
_YES, _NO = map(set, FAMILIES[0])
_MOST_OFFERED = 3
_SOUNDS_LIKE_HARM = re.compile(r"harm|tox|adverse|side.?effect|complication|\b(s?ae|dlt)s?\b", re.IGNORECASE)


def spare_columns(study: Study) -> list[str]:
    """Those that could hold harm."""
    return [each.name for each in study.table.columns if each.id not in study.roles.columns and each.kind != "date"]


def harm_offer(study: Study) -> Action:
    """It reads a column whose name sounds like harm, or else adds one."""
    likely = (name for name in spare_columns(study) if _SOUNDS_LIKE_HARM.search(name))
    tip = "A second outcome, such as a side effect, that can also stop the study"
    return Action("harm", "Add a rule for harm", next(likely, None), tip)


def harm_totals(analysis: Analysis, settings: MonitoringSettings, sizes: Ints) -> tuple[Ints, Ints]:
    """After 0, 1, 2 … rows of the series, which have `sizes` trials: those harmed, and those not yet assessed.

    A single trial has a word, and a batch has a count. An unknown word is asked about, never taken as harmless.
    """
    study = analysis.study
    if not (column := study.table.named(settings.harm)):
        choices = (Action("harm", f"Use “{name}”", name) for name in spare_columns(study)[-_MOST_OFFERED:])
        raise Needs(f"The rule for harm reads a column “{settings.harm}”, which the table lacks.", *choices, ADD_COLUMN)
    names, codes = study.table.labels(column.id)
    rows = study.dataset.series(analysis.group).positions[: len(sizes)] % max(len(study.table), 1)
    used, places = np.unique(codes[rows], return_inverse=True)
    texts = [names[code].strip() for code in used.tolist()]
    meanings = _meanings(settings)
    single = np.array([meanings.get(_key(text), UNREADABLE) for text in texts], np.int64)
    numbers = np.array([int(text) if text.isdecimal() and len(text) < 12 else BLANK for text in texts], np.int64)
    batch = np.where(numbers > BLANK, numbers, np.where(single == 1, UNREADABLE, single))
    harmed = np.where(sizes > 1, batch[places], single[places] * sizes)
    for at in np.flatnonzero((harmed == UNREADABLE) | (harmed > sizes))[:1].tolist():
        text = texts[places[at]]
        where = f"Row {rows[at] + 1:,} has “{text[:60]}” under “{column.name}”."
        if sizes[at] > 1:
            raise Needs(f"{where} For a batch, enter how many of its {sizes[at]:,} trials were harmed.")
        raise Needs(
            f"{where} Does that mean harm?",
            Action("teach_harm", "It is harm", (text, True)),
            Action("teach_harm", "It is not harm", (text, False)),
        )
    known, unassessed = np.maximum(harmed, 0), sizes * (harmed == BLANK)
    return np.concatenate([[0], known.cumsum()]), np.concatenate([[0], unassessed.cumsum()])


def _meanings(settings: MonitoringSettings) -> dict[str, int]:
    """1 for harm and 0 for none. One spelling of yes or no stands for all the others."""
    harmful = set(map(_key, re.split("[,;]", settings.harm_words))) - {""}
    harmless = set(map(_key, settings.harmless_words))
    yes, no = _YES, _NO
    if any(word.isdecimal() and word not in yes | no for word in harmful | harmless):
        # Among grades, 1 is not a yes.
        yes = yes - {"1"}
    guessed = dict.fromkeys((*no, "none"), 0)
    if harmful & yes:
        guessed |= dict.fromkeys(yes, 1)
    elif harmful & no:
        guessed = dict.fromkeys(no, 1) | dict.fromkeys(yes, 0)
    stated = dict.fromkeys(harmless, 0) | dict.fromkeys(harmful, 1)
    return dict.fromkeys(MISSING, BLANK) | guessed | stated


def taught(study: Study, text: str, is_harm: bool) -> Study:
    settings = study.settings.monitoring
    if is_harm:
        return study.with_settings("monitoring", harm_words=f"{settings.harm_words}, {_key(text)}")
    return study.with_settings("monitoring", harmless_words=(*settings.harmless_words, text))


def _key(text: str) -> str:
    """Without the marks that part one word from the next in a list."""
    return " ".join(re.sub("[,;]", " ", text).casefold().split())
