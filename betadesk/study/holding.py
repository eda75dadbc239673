"""Suggested settings follow the trials as they are entered, but stay put through a filter, a group or a refresh."""

from collections.abc import Iterable

from betadesk.core import Counts
from betadesk.study.study import Study


def held_counts(study: Study, name: str) -> Counts | None:
    """Those by which the settings of this name were suggested, if the suggestion no longer follows the trials."""
    return next((Counts(k, n) for own, k, n in study.viewpoint.held if own == name), None)


def with_suggestions_held(before: Study, after: Study, seen: Iterable[str]) -> Study:
    """`seen` names the settings that have been on show. Another kind of trial sets them free again."""
    if after.viewpoint.held and _counts_something_else(before, after):
        return after.with_settings("viewpoint", held=())
    is_narrowed = before.roles.only != after.roles.only or before.viewpoint.group != after.viewpoint.group
    is_reread = bool(before.sources) and _fingerprints(before) != _fingerprints(after)
    if not (is_narrowed or is_reread) or _counts_something_else(before, after):
        return after
    counts = before.trials.of_group(before.viewpoint.group).counts
    names = sorted(name for name in seen if name and counts.trials and held_counts(after, name) is None)
    held = *after.viewpoint.held, *((name, counts.successes, counts.trials) for name in names)
    return after.with_settings("viewpoint", held=held) if names else after


def _fingerprints(study: Study) -> list[str]:
    return [source.fingerprint for source in study.sources]


def _counts_something_else(before: Study, after: Study) -> bool:
    if not len(after.table) or before.roles.arms != after.roles.arms:
        return True
    is_renamed = before.outcomes != after.outcomes or before.roles.meaning.threshold != after.roles.meaning.threshold
    return is_renamed and before.counts != after.counts
