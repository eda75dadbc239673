"""The controls under Columns."""

from betadesk.findings.inputs import ColumnChoice, Input, Option, Text, Ticks, Toggle, choice
from betadesk.findings.shown_numbers import plain
from betadesk.study.role_edits import values_without_meaning
from betadesk.study.roles import MOST_ARMS, Arm, Roles
from betadesk.study.table.caches import table_cache
from betadesk.study.table.table import Table

_NONE = Option(None, "(none)")
_LAYOUTS = Option("outcome", "One trial"), Option("counts", "A batch of trials")
_SIDES = {side: side for side in ("at least", "above", "at most", "below")}
_MEANINGS = {"": "not counted yet", "success": "a success", "failure": "a failure", "pending": "missing"}
_COUNTS = {"successes": "Successes", "failures": "Failures", "trials": "Out of"}
_OTHER_ROLES = {
    "group": ("Compare by", "The groups to compare, such as arms or conditions"),
    "unit": (
        "Person or lot",
        "Who or what gave the trials. Each can have a rate of its own.",
    ),
    "within": ("Allow for", "Groups are compared within each value of this column, such as a department or a day."),
    "order": ("Order by", "The order in which the trials happened"),
}


@table_cache(maxsize=2)
def inputs(table: Table, roles: Roles) -> tuple[Input, ...]:
    options = tuple(Option(column.id, column.name) for column in table.columns)

    def column(name: str, label: str, value: int | None, tip: str = "", optional: bool = True) -> Input:
        return ColumnChoice(name, label, value, tip, options=(_NONE, *options) if optional else options)

    def arm_inputs(index: int, arm: Arm) -> list[Input]:
        if arm.outcome is not None:
            return [
                column(f"outcome {index}", "Compared with" if index else "Outcome", arm.outcome, optional=index > 0)
            ]
        counts = [(name, label, id) for name, label in _COUNTS.items() if (id := getattr(arm, name)) is not None]
        return [
            column(
                f"{name} {index}", "Compared with" if index and not at else label, id, optional=bool(index and not at)
            )
            for at, (name, label, id) in enumerate(counts)
        ]

    found: list[Input] = []
    for index, each in enumerate(roles.only):
        name = table.column(each.column).name
        found.append(column(f"only {index}", "and where" if index else "Only rows where", each.column))
        if each.values is None:
            found += (
                Text(f"from {index}", "is from", each.low, "Leave it empty for no limit.", f"Lowest {name}"),
                Text(f"to {index}", "up to", each.high, "Leave it empty for no limit.", f"Highest {name}"),
            )
        else:
            values = dict.fromkeys((*table.texts_in_use(each.column), *each.values))
            found.append(
                Ticks(f"values {index}", "", each.values, spoken=f"Values of {name} to keep", options=tuple(values))
            )
    found.append(column(f"only {len(roles.only)}", "and where" if roles.only else "Only rows where", None))
    found.append(ColumnChoice("layout", "Each row is", "counts" if roles.has_counts else "outcome", options=_LAYOUTS))
    found += arm_inputs(0, roles.arms[0]) + _meaning_inputs(table, roles) + _blank_inputs(table, roles)
    if roles.weight is not None:
        found.append(column("weight", "How many", roles.weight, "How many trials a row stands for"))
    for index, arm in enumerate(roles.arms[1:], start=1):
        found += arm_inputs(index, arm)
    if len(roles.arms) < MOST_ARMS:
        first = next(name for name in ("outcome", *_COUNTS) if getattr(roles.arms[0], name) is not None)
        tip = "Another column of the same kind to compare with, such as “after” beside “before”"
        found.append(
            column(f"{first} {len(roles.arms)}", "And another" if roles.is_wide else "A second outcome", None, tip)
        )
    if roles.is_wide:
        found.append(Toggle("paired", "A row is the same person or item", roles.paired))
    for name, (label, tip) in _OTHER_ROLES.items():
        if name != "group" or not roles.is_wide:
            found.append(column(name, label, getattr(roles, name), tip))
    return tuple(found)


def _meaning_inputs(table: Table, roles: Roles) -> list[Input]:
    meaning = roles.meaning
    if roles.has_counts:
        return []
    if threshold := meaning.threshold:
        return [
            choice("side", "A success is", threshold.side, _SIDES),
            Text("threshold", "this value", plain(threshold.value, 12), spoken="Threshold"),
        ]
    values = tuple(sorted((*meaning.success, *meaning.failure)))
    found: list[Input] = [Ticks("success", "Counts as a success", meaning.success, options=values)]
    # Beside the others, an empty box would pass for a failure.
    for value in values_without_meaning(table, roles):
        found.append(choice(f"meaning {value}", f"“{value[:16]}” is", "", _MEANINGS))
    return found


def _blank_inputs(table: Table, roles: Roles) -> list[Input]:
    """Only where there are blanks."""
    ids = [id for arm in roles.arms for id in arm.columns if id != arm.trials]
    blank = roles.meaning.blank
    if not blank and not any(piece.column(id).are_blank().any() for piece in table.pieces for id in ids):
        return []
    labels = {"zero": "zero"} if roles.has_counts else {side: _MEANINGS[side] for side in ("failure", "success")}
    options = Option(None, "missing"), *(Option(*each) for each in labels.items())
    return [
        ColumnChoice(
            "blank",
            "A blank is",
            blank,
            "A row whose outcome is missing, or still to come, is not counted.",
            options=options,
        )
    ]
