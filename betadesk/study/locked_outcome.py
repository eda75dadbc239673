"""Whether a locked design still counts its own outcome. Names do not decide that, since the user may change them."""

from msgspec.structs import replace

from betadesk.study.adoption import Adoption, Endpoint
from betadesk.study.roles import SUCCESSES, TYPED_COLUMNS
from betadesk.study.study import Study


def in_force(study: Study) -> Adoption | None:
    return study.adoptions[-1] if study.adoptions and not study.adoptions[-1].unlocked else None


def with_amended_lock(study: Study, adoption: Adoption) -> Study:
    return replace(study, adoptions=(*study.adoptions[:-1], adoption))


def endpoint_of(study: Study) -> Endpoint:
    column = study.table.column(study.roles.arms[0].columns[0])
    return Endpoint(study.outcomes.success, column.name, study.roles.meaning)


def recounted(before: Study, after: Study) -> Study:
    """For an edit that may count another outcome: the lock notes what was counted, until that is counted again.

    The first trials settle what a design that was locked without any counts.
    """
    if not (adoption := in_force(after)) or not (adoption.endpoint or before.counts.trials):
        return after
    locked = adoption.endpoint or endpoint_of(before)
    noted = replace(adoption, endpoint=None if _is_counted(locked, after) else locked)
    return with_amended_lock(after, noted)


def abandoned_endpoint(study: Study) -> Endpoint | None:
    """The outcome of the design in force, if the study counts another."""
    if not (adoption := in_force(study)):
        return None
    if adoption.endpoint and not _is_counted(adoption.endpoint, study):
        return adoption.endpoint
    if adoption.outcome.casefold() == study.outcomes.failure.casefold():
        return replace(endpoint_of(study), name=adoption.outcome)
    return None


def _is_counted(locked: Endpoint, study: Study) -> bool:
    """Further spellings of either outcome are no change."""
    now = endpoint_of(study)
    if locked.column == TYPED_COLUMNS[SUCCESSES].name and locked.name == now.name:
        # A file has taken the place of the trials that were typed.
        return True
    then, meaning = locked.meaning, now.meaning
    has_crossed = _share(then.success, meaning.failure) or _share(then.failure, meaning.success)
    return locked.column.casefold() == now.column.casefold() and then.threshold == meaning.threshold and not has_crossed


def _share(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    return not set(map(str.casefold, first)).isdisjoint(map(str.casefold, second))
