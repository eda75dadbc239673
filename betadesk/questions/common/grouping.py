"""The controls for the current group. A study without groups has none."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from betadesk.findings.inputs import Action, ColumnChoice, Input, Option
from betadesk.questions.common.basis import group_name
from betadesk.study import suggestions, table_edits
from betadesk.study.entering import with_group_column
from betadesk.study.outcomes import check_name
from betadesk.study.study import Study

_POOLED = Option(None, "All groups together")


@lru_cache(maxsize=2)
def group_options(groups: tuple[str, ...]) -> tuple[Option, ...]:
    return tuple(Option(group, group_name(group)) for group in groups)


def split_offers(study: Study, has_groups: bool) -> tuple[Action, ...]:
    """A button to compare by a column, if one looks made for that."""
    suggested = suggestions.offers(study.table, study.roles, has_groups)
    return tuple(replace(each, name="role group") for each in suggested if each.name == "group")


def inputs(study: Study) -> tuple[Input, ...]:
    shown, groups = study.viewpoint.group, study.trials.groups
    if not groups and shown is None:
        return ()
    names = (*groups, shown) if shown is not None and shown not in groups else tuple(groups)
    tip = "The answers are for this group, and new trials join it. With all together, they join the last row's."
    picker = ColumnChoice("shown", "Current group", shown, tip, options=(_POOLED, *group_options(names)))
    if shown is None or (len(study.priors) < 2 and study.prior.is_vague):
        return (picker,)
    priors: dict[int | None, str] = {None: "The active prior" if study.prior.is_vague else "Jeffreys, by default"}
    priors |= {prior.id: prior.name for prior in study.priors}
    own = dict(study.groups.priors).get(shown)
    options = tuple(Option(*each) for each in priors.items())
    return picker, ColumnChoice("prior", "Its prior", own if own in priors else None, options=options)


def edited(study: Study, name: str, value: Any) -> Study:
    if name == "prior":
        return study.with_group_prior(study.current_group, value)
    if name == "each_row":
        return table_edits.with_each_row_a_group(study)
    if name == "new":
        check_name(value, "A group")
        study = with_group_column(study)[0]
    return study.with_settings("viewpoint", group=value)
