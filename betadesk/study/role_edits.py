"""What each of the controls under Columns does to a study. With many rows these take a while."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from betadesk.findings.inputs import rounded
from betadesk.findings.typed_numbers import read_number
from betadesk.refusal import Refusal
from betadesk.study.locked_outcome import recounted
from betadesk.study.outcome_words import MISSING, family_of, outcomes_for
from betadesk.study.outcomes import Outcomes
from betadesk.study.reading import piece_rows
from betadesk.study.roles import Arm, Filter, Meaning, Roles, Threshold
from betadesk.study.rows import UNREADABLE
from betadesk.study.study import Study
from betadesk.study.table.table import Table
from betadesk.study.table.typed_values import READERS
from betadesk.study.trials import MAX_GROUPS

MOST_VALUES = 30
"""That a column of outcomes can have."""
_MOST_LISTED_NUMBERS = 12


def edited(study: Study, name: str, value: Any) -> Study:
    """A `name` that ends in a number is about that arm or that filter, and "meaning" is followed by a value."""
    table, roles = study.table, study.roles
    name, _, number = name.partition(" ")
    match name:
        case "group":
            return _grouped(study, value)
        case "unit" | "within" | "order" | "paired":
            return replace(study, roles=replace(roles, **{name: value}))
        case "only" | "values" | "from" | "to":
            return _filtered(study, int(number), name, value)
        case "unfiltered":
            return replace(study, roles=replace(roles, only=()))
        case "weight":
            return replace(study, roles=replace(roles, weight=value))
        case "blank":
            return replace(study, roles=replace(roles, meaning=replace(roles.meaning, blank=value)))
        case "meaning":
            return with_meaning(study, number, value) if value else study
        case "layout":
            roles = _with_arms(table, roles, (_first_arm(table, roles, has_counts=value == "counts"),))
        case "outcome" | "successes" | "failures" | "trials":
            roles = _with_arms(table, roles, _arms(table, roles, int(number), name, value))
        case "success":
            roles = replace(roles, meaning=_with_success(roles.meaning, value))
        case _:
            change = {"side": value} if name == "side" else {"value": read_number(value)}
            threshold = replace(roles.meaning.threshold or Threshold(), **change)
            roles = replace(roles, meaning=replace(roles.meaning, threshold=threshold))
    return with_outcome_roles(study, roles)


def with_meaning(study: Study, value: str, side: str) -> Study:
    meaning = study.roles.meaning
    meaning = replace(meaning, **{side: (*getattr(meaning, side), value)})
    return replace(study, roles=replace(study.roles, meaning=meaning))


def values_without_meaning(table: Table, roles: Roles) -> list[str]:
    """The first few such outcomes, in the rows that would otherwise count."""
    found: dict[str, None] = {}
    for piece in table.pieces:
        for arm, rows in zip(roles.arms, piece_rows(table, roles, piece), strict=True):
            if rows.tally.unreadable and len(found) < MOST_VALUES:
                cells = piece.column(arm.columns[0])[rows.included & (rows.successes == UNREADABLE)]
                found |= dict.fromkeys(cells.compacted().dictionary.texts[:MOST_VALUES].tolist())
    # A row may also be unreadable for its weight.
    known = {text.casefold() for text in ("", *roles.meaning.success, *roles.meaning.failure, *roles.meaning.pending)}
    return [text for text in found if text.casefold() not in known][:MOST_VALUES]


def with_outcome_roles(study: Study, roles: Roles) -> Study:
    """The outcomes get their column's words, or the names that the user has given those."""
    own = outcomes_for(study.table, roles)
    given = dict(study.given_names)
    if reversed_names := given.get(_name_key(roles, Outcomes(own.failure, own.success))):
        own_or_given = Outcomes(reversed_names.failure, reversed_names.success)
    else:
        own_or_given = own
    edited = replace(study, roles=roles, outcomes=given.get(_name_key(roles, own), own_or_given))
    edited = recounted(study, edited)
    return edited if roles.is_wide == study.roles.is_wide else edited.without_group_choices()


def renamed(study: Study, outcomes: Outcomes) -> Study:
    given = dict(study.given_names) | {_name_key(study.roles, outcomes_for(study.table, study.roles)): outcomes}
    return replace(study, outcomes=outcomes, given_names=tuple(given.items()))


def _name_key(roles: Roles, own: Outcomes) -> str:
    return f"{roles.arms[0].columns[0]} {own.success}"


def _grouped(study: Study, column: int | None) -> Study:
    if column == study.roles.group:
        return study
    if column is not None and study.table.variety(column) > MAX_GROUPS:
        raise Refusal(f"“{study.table.column(column).name}” has more than {MAX_GROUPS:,} different values.")
    if column in study.roles.trial_columns:
        raise Refusal("The trials come from that column, so it cannot be the groups too.")
    freed = {name: None for name in ("unit", "within") if getattr(study.roles, name) == column}
    return replace(study, roles=replace(study.roles, group=column, **freed)).without_group_choices()


def _spare_columns(table: Table, roles: Roles, kind: str | None = None) -> list[int]:
    ids = [each.id for each in table.columns if kind in (None, each.kind) and not table.is_blank(each.id)]
    return sorted(ids, key=lambda id: id in roles.columns)


def _first_arm(table: Table, roles: Roles, has_counts: bool) -> Arm:
    if has_counts == roles.has_counts:
        return roles.arms[0]
    if not has_counts:
        if not (ids := sorted(_spare_columns(table, roles), key=lambda id: table.variety(id) not in (2, 3))):
            raise Refusal("There is no column of outcomes yet. Add one with Data ▸ Columns, and fill it in.")
        return Arm(ids[0])
    if len(numbers := _spare_columns(table, roles, "number")) < 2:
        raise Refusal("Batches need two columns of numbers: the successes, and how many they are out of.")
    successes, trials = sorted(numbers[:2], key=lambda id: float(np.nansum(table.values(id))))
    return Arm(successes=successes, trials=trials)


def _arms(table: Table, roles: Roles, index: int, name: str, column: int | None) -> tuple[Arm, ...]:
    arms = list(roles.arms)
    if column is None:
        return tuple(arms[:index] + arms[index + 1 :])
    if name == "outcome":
        arms[index : index + 1] = [Arm(column)]
    elif index == len(arms):
        # A second arm is usually laid out like the first.
        ids = [each.id for each in table.columns]
        first = {key: id for key in ("successes", "failures", "trials") if (id := getattr(arms[0], key)) is not None}
        shift = ids.index(column) - ids.index(arms[0].columns[0])
        places = {key: ids.index(id) + shift for key, id in first.items()}
        arms.append(Arm(**{key: ids[at] if 0 <= at < len(ids) else first[key] for key, at in places.items()}))
    else:
        old = arms[index]
        swapped = {
            key: getattr(old, name) for key in ("successes", "failures", "trials") if getattr(old, key) == column
        }
        arms[index] = replace(old, **swapped | {name: column})
        # The third count of the old columns would not add up with the new one.
        if len(old.columns) == 3 and not swapped:
            arms[index] = replace(arms[index], **{"trials" if name == "failures" else "failures": None})
    return tuple(arms)


def _with_arms(table: Table, roles: Roles, arms: tuple[Arm, ...]) -> Roles:
    is_wide, used = len(arms) > 1, [id for arm in arms for id in arm.columns]
    freed = {name: None for name in ("group", "unit", "within", "weight") if getattr(roles, name) in used}
    if is_wide:
        freed["group"] = None
    if arms[0].outcome is None:
        paired = roles.paired and roles.has_counts and roles.is_wide
        meaning = Meaning(pending=tuple(sorted(MISSING)), blank=roles.meaning.blank if roles.has_counts else None)
        return replace(roles, arms=arms, paired=paired, meaning=meaning, **freed | {"weight": None})
    earlier = roles.meaning if arms[0] == roles.arms[0] else None
    paired = roles.paired or not roles.is_wide
    return replace(roles, arms=arms, paired=paired, meaning=_meaning(table, used, earlier), **freed)


def _meaning(table: Table, columns: list[int], earlier: Meaning | None) -> Meaning:
    """The best guess at what counts as a success. The answer names it, and one tick changes it."""
    first = table.column(columns[0])
    variety = max(map(table.variety, columns))
    values = (
        [] if variety > MOST_VALUES else list(dict.fromkeys(text for id in columns for text in table.texts_in_use(id)))
    )
    pending = tuple(text for text in values if text and text.casefold() in MISSING)
    values = [text for text in values if text.casefold() not in MISSING]
    if earlier and earlier.threshold:
        return earlier
    if first.kind == "number" and not earlier and (variety > MOST_VALUES or len(values) > 2):
        return Meaning(threshold=Threshold("at least", rounded(float(np.nanmedian(table.values(first.id))), 2)))
    if variety > MOST_VALUES:
        raise Refusal(f"That column has more than {MOST_VALUES} different values, so it cannot be the outcome.")
    family = family_of([text.casefold() for text in values])
    wanted = {text.casefold() for text in earlier.success} if earlier else set(family.success) if family else set()
    success = [text for text in values if text.casefold() in wanted] or ([] if wanted else values[:1])
    failure = tuple(text for text in values if text not in success)
    return Meaning(tuple(success), failure, pending, blank=earlier.blank if earlier else None)


def _with_success(meaning: Meaning, ticked: tuple[str, ...]) -> Meaning:
    """Of two values, a click on either swaps them."""
    values = (*meaning.success, *meaning.failure)
    if (len(values) == 2 and len(ticked) != 1) or set(ticked) == set(meaning.failure):
        blank = meaning.blank and ("success" if meaning.blank == "failure" else "failure")
        return replace(meaning, success=meaning.failure, failure=meaning.success, blank=blank)
    return replace(meaning, success=ticked, failure=tuple(text for text in values if text not in ticked))


def _filtered(study: Study, index: int, name: str, value: Any) -> Study:
    filters = list(study.roles.only)
    if name == "only":
        filters[index : index + 1] = [] if value is None else [_new_filter(study.table, value)]
    elif name == "values":
        filters[index] = replace(filters[index], values=value)
    else:
        end = READERS[study.table.column(filters[index].column).kind](value) if value else ""
        filters[index] = replace(filters[index], **{"low" if name == "from" else "high": end})
    return replace(study, roles=replace(study.roles, only=tuple(filters)))


def _new_filter(table: Table, id: int) -> Filter:
    """It keeps every row, until something is unticked or typed."""
    column, variety = table.column(id), table.variety(id)
    if column.kind == "date" or (column.kind == "number" and variety > _MOST_LISTED_NUMBERS):
        return Filter(id)
    if variety > MAX_GROUPS:
        raise Refusal(f"“{column.name}” has too many different values to choose from.")
    return Filter(id, tuple(table.texts_in_use(id)))


def only_where(study: Study, column: int, wanted: str) -> Study:
    """Keeps a value, besides any that are kept already, or a range such as 5..10."""
    table, others = study.table, tuple(each for each in study.roles.only if each.column != column)
    kind, name = table.column(column).kind, table.column(column).name
    if kind != "text" and ".." in wanted:
        low, _, high = (READERS[kind](end.strip()) if end.strip(". ") else "" for end in wanted.partition(".."))
        return replace(study, roles=replace(study.roles, only=(*others, Filter(column, None, low, high))))
    found = [text for text in table.texts_in_use(column) if text.casefold() == wanted.strip().casefold()]
    if not found:
        raise Refusal(f"No row has “{wanted}” in the column “{name}”.")
    kept = [text for each in study.roles.only if each.column == column for text in each.values or ()]
    return replace(
        study, roles=replace(study.roles, only=(*others, Filter(column, tuple(dict.fromkeys(kept + found)))))
    )
