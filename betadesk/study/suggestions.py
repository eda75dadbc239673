"""The roles that columns plainly have, and those that are worth offering."""

import math
import re

from msgspec.structs import replace

from betadesk.core.sampling import VaryingRates
from betadesk.core.sampling.varying_rates import LEAST_UNITS
from betadesk.findings.inputs import Action
from betadesk.study.dataset import Dataset
from betadesk.study.roles import Roles
from betadesk.study.table.caches import table_cache
from betadesk.study.table.cells import Cells
from betadesk.study.table.table import Column, Table


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SOMEONE = _set(
    "participant subject patient person respondent user customer student pupil child animal mouse rat player "
    "rater proband teilnehmer vp sujet participante sujeto paciente"
)
_AN_ID = _set("id pid uid ppt subj sid subjectid participantid patientid userid")
_NUMBERING = _set("id no nr num number code name")
_MAYBE_UNITS = (
    _SOMEONE
    | _AN_ID
    | _set(
        "s name lot batch family litter clinic site centre center hospital school class herd farm cage tank plot "
        "operator machine doctor item"
    )
)
_CONDITIONS = _set(
    "arm variant condition cond group treatment treat trt version method drug cohort phase line time "
    "timepoint visit wave gruppe bedingung groupe grupo"
)
_CODE = re.compile(r"([^\W\d]{1,12})[ _-]?\d+")
_ROWS_LOOKED_AT = 2000
_MOST_CONDITIONS = 12
_MOST_TOLD_APART = 100_000


def _words(column: Column) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).casefold()))


def _is_plainly_an_id(column: Column) -> bool:
    """ "Subject ID" is, but not "subject age", nor "trial ID"."""
    words = _words(column)
    return bool(words & (_SOMEONE | _AN_ID)) and words <= _SOMEONE | _AN_ID | _NUMBERING and column.kind != "date"


def _is_an_id(table: Table, roles: Roles, column: Column) -> bool:
    """A bare “Name” is one if the rates under it differ beyond doubt, as one rate would then be far too sure."""
    if _words(column) == {"name"} and _repeats(table, column.id):
        units = Dataset(table, replace(roles, unit=column.id)).split("unit")
        return VaryingRates(units.successes, units.trials).log_bayes_factor() > math.log(100)
    return _is_plainly_an_id(column) and _repeats(table, column.id)


def with_plain_roles(table: Table, roles: Roles) -> Roles:
    """For a table that has just come in. An ID that repeats is the unit, and dates give the order."""
    free = [column for column in table.columns if column.id not in roles.columns]
    ids = (each.id for each in free if _is_an_id(table, roles, each))
    dates = (
        each.id for each in free if each.kind == "date" and not _words(each) & {"birth", "born", "dob", "birthday"}
    )
    return replace(
        roles,
        unit=next(ids, None) if roles.unit is None else roles.unit,
        order=next(dates, None) if roles.order is None else roles.order,
    )


def _repeats(table: Table, id: int) -> bool:
    """Telling a million different texts apart would take longer than reading them, so two rows stand for them all."""
    if table.variety(id) > _MOST_TOLD_APART:
        columns = [piece.column(id) for piece in table.pieces]
        probes = {table.text(0, id), table.text(len(table) // 2, id)} - {""}
        return _first_texts(columns[0])[1] or any(_occurrences(text, columns) > 1 for text in probes)
    filled = len(table) - sum(int(piece.column(id).are_blank().sum()) for piece in table.pieces)
    return LEAST_UNITS <= len(set(table.texts_in_use(id)) - {""}) < filled


def _occurrences(text: str, columns: list[Cells]) -> int:
    matches = {each: each.texts == text for each in {cells.dictionary for cells in columns}}
    return sum(int(matches[cells.dictionary][cells.codes].sum()) for cells in columns)


def offers(table: Table, roles: Roles, has_groups: bool) -> tuple[Action, ...]:
    """At most one column to compare by, and one that may say who gave the trials. It goes by the first rows."""
    if not table.pieces:
        return ()
    free = {
        each: cells
        for each in table.columns
        if each.id not in roles.columns and (cells := table.pieces[0].cells.get(each.id))
    }
    found = []
    if not has_groups and (group := next((each for each, cells in free.items() if _is_a_condition(each, cells)), None)):
        found.append(Action("group", f"Compare by “{group.name[:24]}”", group.id))
        del free[group]
    if roles.unit is None and (
        unit := next((each for each, cells in free.items() if _may_be_units(each, cells)), None)
    ):
        tip = "Trials from one person or lot tend to be alike. Each then gets a rate of its own."
        found.append(Action("unit", f"Trials from one “{unit.name[:20]}” belong together", unit.id, tip))
    return tuple(found)


@table_cache(maxsize=64)
def _first_texts(cells: Cells) -> tuple[set[str], bool]:
    """The different ones, and whether any repeats."""
    texts = list(filter(None, cells[:_ROWS_LOOKED_AT].texts()))
    return set(texts), len(set(texts)) < len(texts)


def _is_a_condition(column: Column, cells: Cells) -> bool:
    if not _words(column) & _CONDITIONS or column.kind == "date":
        return False
    # A table that is sorted by it has only one value in its first rows.
    size = len(cells.dictionary.texts)
    return 2 <= (size if len(cells) > _ROWS_LOOKED_AT else len(_first_texts(cells)[0])) <= _MOST_CONDITIONS


def _may_be_units(column: Column, cells: Cells) -> bool:
    words = _words(column)
    is_named = bool(words & _MAYBE_UNITS) and words <= _MAYBE_UNITS | _NUMBERING
    if not (is_named or column.kind == "text"):
        return False
    texts, repeats = _first_texts(cells)
    if not repeats or len(texts) < LEAST_UNITS:
        return False
    prefixes = {found[1] if (found := _CODE.fullmatch(text)) else None for text in texts}
    return is_named or (len(prefixes) == 1 and None not in prefixes and not words & _CONDITIONS)
