"""The controls for the current group. A study without groups has none."""

import dataclasses
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec.structs import replace

from betadesk.findings.inputs import Choice, Input, Option, choice
from betadesk.questions.common.basis import group_name
from betadesk.refusal import Refusal
from betadesk.study.outcomes import check_name
from betadesk.study.study import Study
from betadesk.study.trials import MAX_GROUPS, TrialTable

_POOLED = Option(None, "All groups together")


@lru_cache(maxsize=2)
def group_options(groups: tuple[str, ...]) -> tuple[Option, ...]:
    return tuple(Option(group, group_name(group)) for group in groups)


def inputs(study: Study) -> tuple[Input, ...]:
    shown, groups = study.viewpoint.group, study.trials.groups
    if not groups and shown is None:
        return ()
    names = (*groups, shown) if shown is not None and shown not in groups else tuple(groups)
    tip = "The tabs show this group, and new trials join it. With all together, they join the last row's group."
    picker = Choice("shown", "Current group", shown, tip, options=(_POOLED, *group_options(names)))
    if shown is None or (len(study.priors) < 2 and study.prior.is_vague):
        return (picker,)
    priors: dict[int | None, str] = {None: "The active prior" if study.prior.is_vague else "Jeffreys, by default"}
    priors |= {prior.id: prior.name for prior in study.priors}
    own = dict(study.groups.priors).get(shown)
    return picker, choice("prior", "Its prior", own if own in priors else None, priors)


def edited(study: Study, name: str, value: Any) -> Study:
    if name == "prior":
        return study.with_group_prior(study.current_group, value)
    if name == "each_row":
        return _row_by_row(study)
    if name == "new":
        check_name(value, "A group")
    return study.with_settings("viewpoint", group=value)


def _row_by_row(study: Study) -> Study:
    """For a table in which each row is a batch of its own, such as an experiment or a lot."""
    size = len(study.trials)
    if not 2 <= size <= MAX_GROUPS:
        raise Refusal(f"This needs from 2 to {MAX_GROUPS:,} rows.")
    names = tuple(f"Row {number}" for number in range(1, size + 1))
    rows = dataclasses.replace(study.trials.rows(), group_codes=np.arange(size, dtype=np.int32), group_names=names)
    regrouped = replace(study, trials=TrialTable(rows))
    return regrouped.with_settings("groups", priors=()).with_settings("viewpoint", group=None)
