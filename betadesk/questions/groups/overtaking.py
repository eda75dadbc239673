"""A group that has shifted may lead over all rows, and yet have trailed ever since."""

from collections.abc import Callable
from itertools import permutations

from msgspec.structs import replace

from betadesk.findings.finding import Finding, Headline
from betadesk.findings.shown_numbers import sentences
from betadesk.questions.common import shifts
from betadesk.questions.groups import members
from betadesk.questions.groups.pair import chance_ahead
from betadesk.study import role_edits
from betadesk.study.analysis import Analysis, analyse

_CLEARLY = 0.975
_Find = Callable[[Analysis], Finding]


def every_group(analysis: Analysis) -> list[Analysis]:
    return analysis.groups(members.need_groups(analysis.study))


def withholding(find: _Find, compared: Callable[[Analysis], list[Analysis]]) -> _Find:
    """A shift that leaves the order as it was, as one that meets all groups alike does, keeps the verdict."""

    def found(analysis: Analysis) -> Finding:
        finding = find(analysis)
        latest = shifts.among_groups(analysis) if finding.headline else []
        if not latest or not (said := _changed_order(analysis, compared(analysis), latest)):
            return finding
        return replace(
            finding,
            answer=sentences(said, "What follows is for all rows, so is no verdict.", finding.answer),
            headline=Headline("No verdict", "as the order has changed", said),
            values=lambda: finding.values() | {"since_shift": None},
        )

    return found


def _changed_order(analysis: Analysis, groups: list[Analysis], latest: list[shifts.Shifted]) -> str:
    study = analysis.study
    latest = [each for each in latest if each.group in {own.group for own in groups}]
    if not (offers := shifts.offers(analysis, latest)) or study.roles.order is None:
        return ""
    lately = analyse(role_edits.only_where(study, study.roles.order, f"{offers[0].value}.."), None)
    running = [each for each in groups if each.group in lately.trials.groups]
    both = zip(running, lately.groups([each.group or "" for each in running]), strict=True)
    known = [(whole, now) for whole, now in both if now.counts.trials and now.posterior.is_proper]
    small = {each.group for each in members.too_small(lately, [now for _, now in known])}
    shifted = {each.group for each in latest}
    for (one, one_now), (other, other_now) in permutations([each for each in known if each[0].group not in small], 2):
        seems_lower = shifted & {one.group, other.group} and one.posterior.median() < other.posterior.median()
        if seems_lower and chance_ahead(one_now.posterior, other_now.posterior) > _CLEARLY:
            return (
                f"Since {latest[0].when}, “{members.name_of(one)}” has clearly had a higher {study.outcomes.rate} than "
                f"“{members.name_of(other)}”, although over all rows it is lower."
            )
    return ""
