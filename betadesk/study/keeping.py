"""Keeping the choices behind a finding, and putting them to the study's table as it is later."""

from typing import NamedTuple

from msgspec.structs import asdict, replace

from betadesk.findings.shown_numbers import listed
from betadesk.study.locked_outcome import in_force
from betadesk.study.roles import TYPED_ROLES, Arm, Roles
from betadesk.study.saved_findings import Choices, ReportOptions, SavedFinding
from betadesk.study.study import Study

_FIELDS = tuple(name for name in Choices.__struct_fields__ if name != "columns")
_SINGLE_ROLES = ("weight", "group", "unit", "within", "order", "stamp")


class Restored(NamedTuple):
    """The `caution` says which of the choices no longer apply."""

    study: Study
    caution: str = ""


def choices_of(study: Study) -> Choices:
    columns = tuple((id, study.table.column(id).name) for id in dict.fromkeys(study.roles.columns))
    return Choices(**{name: getattr(study, name) for name in _FIELDS}, columns=columns)


def without_report(study: Study) -> Study:
    """It stays equal while the report and its texts are edited."""
    return replace(study, title="", notes="", report=None, report_options=ReportOptions(), figures=(), sources=())


def restored(study: Study, choices: Choices | None) -> Restored:
    if choices is None:
        return Restored(without_report(study))
    names = dict(choices.columns)
    ids = {id: column.id for id, name in choices.columns if (column := study.table.named(name))}
    has_trials = all(id in ids for id in choices.roles.trial_columns)
    roles, outcomes = _renumbered(choices.roles, ids) if has_trials else study.roles, choices.outcomes
    if _counts_alike(roles, study.roles):
        roles, outcomes = replace(roles, meaning=study.roles.meaning), study.outcomes
    sampling = replace(choices.sampling, tallied=study.sampling.tallied)
    fields = {name: getattr(choices, name) for name in _FIELDS}
    kept = replace(without_report(study), **fields | {"roles": roles, "outcomes": outcomes, "sampling": sampling})
    kept = _under_its_lock(kept, study)
    if roles.group is None and not roles.is_wide:
        kept = kept.with_settings("viewpoint", group=None)
    gone = [f"“{names[id]}”" for id in names if id not in ids and id != choices.roles.stamp]
    # A finding that was kept before the first file came, such as a protocol, chose none of a new study's columns.
    if not gone or (not has_trials and choices.roles == TYPED_ROLES and choices.viewpoint.group is None):
        return Restored(kept)
    return Restored(kept, f"This was set up with {listed(gone)}, which the table no longer has, and now does without.")


def has_earlier_priors(choices: Choices, study: Study, uses_all: bool) -> bool:
    """Whether a prior that it rests on has since been changed or removed. Turning to another one is no change."""
    kept, now = ({prior.id: prior.parts for prior in priors} for priors in (choices.priors, study.priors))
    if uses_all:
        return kept != now
    used = choices.priors[choices.active].id, *(id for _, id in choices.groups.priors)
    return any(kept.get(id) != now.get(id) for id in used)


def with_present_priors(choices: Choices, study: Study) -> Choices:
    own = study.prior_with(choices.priors[choices.active].id) or study.prior
    groups = replace(choices.groups, priors=study.groups.priors)
    return replace(choices, priors=study.priors, active=study.priors.index(own), groups=groups)


def report_after_renaming(study: Study, old: str, new: str) -> tuple[SavedFinding, ...] | None:
    def renamed(saved: SavedFinding) -> SavedFinding:
        if not saved.choices:
            return saved
        columns = tuple((id, new if name == old else name) for id, name in saved.choices.columns)
        return replace(saved, choices=replace(saved.choices, columns=columns))

    return study.report and tuple(map(renamed, study.report))


def _under_its_lock(kept: Study, study: Study) -> Study:
    """The lock on a design, and its recorded looks, hold for a kept rule only if that is the rule which was locked."""
    if not in_force(study):
        return kept
    own, locked = kept.settings.monitoring, study.settings.monitoring
    harm = {"harm": locked.harm, "harm_words": locked.harm_words, "harmless_words": locked.harmless_words}
    if replace(own, true_rate=locked.true_rate, true_harm=locked.true_harm, **harm) == locked:
        return kept.with_settings("monitoring", **harm)
    return replace(kept, adoptions=())


def _renumbered(roles: Roles, ids: dict[int, int]) -> Roles:
    """Roles whose columns are not among the `ids` are dropped."""
    arms = tuple(Arm(**{name: ids.get(id) for name, id in asdict(arm).items()}) for arm in roles.arms)
    only = tuple(replace(each, column=ids[each.column]) for each in roles.only if each.column in ids)
    return replace(roles, arms=arms, only=only, **{name: ids.get(getattr(roles, name)) for name in _SINGLE_ROLES})


def _counts_alike(kept: Roles, now: Roles) -> bool:
    """Whether the study still counts the same outcome, though perhaps under new names or in more spellings."""
    before, after = kept.meaning, now.meaning
    is_extended = set(before.success) <= set(after.success) and set(before.failure) <= set(after.failure)
    return kept.arms == now.arms and before.threshold == after.threshold and is_extended
