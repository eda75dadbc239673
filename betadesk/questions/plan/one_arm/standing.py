"""Where the trials stand against the rule: the looks so far, and the verdict."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from betadesk.core import Ints
from betadesk.core.limits import MAX_MONITORED
from betadesk.core.planning import Look
from betadesk.questions.common.needs import Needs
from betadesk.questions.plan.one_arm.harm import harm_totals
from betadesk.questions.plan.one_arm.protocol import Protocol
from betadesk.study.adoption import TakenLook, Verdict
from betadesk.study.rows import BLANK
from betadesk.study.table.caches import table_cache
from betadesk.study.trials import Trials


class Course(NamedTuple):
    """Totals after 0, 1, 2 … batches, up to the one that ends the study. `begun` includes the `pending` trials."""

    begun: Ints
    successes: Ints
    pending: Ints
    harmed: Ints
    unassessed: Ints

    def at(self, look: int) -> TakenLook | None:
        """Still to be judged. A batch that steps over the look counts whole."""
        if (row := self.begun.searchsorted(look)) == len(self.begun):
            return None
        trials, successes, pending, harmed, unassessed = (int(totals[row]) for totals in self)
        return TakenLook(look, trials, successes, pending, harmed, unassessed, "wait")


class Standing(NamedTuple):
    """The `looks` so far, of which the last gave the verdict. Those that are recorded come first."""

    course: Course
    looks: tuple[TakenLook, ...]

    @property
    def verdict(self) -> Verdict:
        return self.looks[-1].verdict if self.looks else "go on"

    @property
    def unrecorded(self) -> tuple[TakenLook, ...]:
        settled = self.looks[:-1] if self.verdict == "wait" else self.looks
        return tuple(look for look in settled if not look.date)

    def contradicted(self) -> TakenLook | None:
        """The first recorded look that the table no longer agrees with. Late outcomes are no change."""
        return next((then for then in self.looks if then.date and not _agrees(then, self.course.at(then.look))), None)


def _agrees(then: TakenLook, now: TakenLook | None) -> bool:
    return (
        now is not None
        and now.trials == then.trials
        and 0 <= now.successes - then.successes <= then.pending
        and 0 <= now.harmed - then.harmed <= then.unassessed
    )


@table_cache(maxsize=2)
def _enrolment(series: Trials) -> tuple[Ints, Ints]:
    """After 0, 1, 2 … rows: the trials that have begun, and how many of them still wait for their outcome."""
    rows = series.rows()
    waiting = np.where(rows.included & (rows.successes == BLANK), np.maximum(rows.trials, 0), 0)
    pending = np.concatenate([[0], waiting.cumsum()])
    return series.running_totals()[1] + pending, pending


def pending_trials(protocol: Protocol) -> int:
    return int(_enrolment(protocol.analysis.series)[1][-1])


def _course(protocol: Protocol) -> Course:
    series = protocol.analysis.series
    begun, pending = _enrolment(series)
    ends = protocol.analysis.batch_ends
    ends = ends[: begun[ends].searchsorted(protocol.plan.total) + 1]
    begun, none = begun[: ends[-1] + 1], np.zeros(ends[-1] + 1, np.int64)
    if begun[-1] > MAX_MONITORED:
        raise Needs(f"A monitored study has up to {MAX_MONITORED:,} trials, and a batch here goes beyond that.")
    harm = harm_totals(protocol.analysis, protocol.settings, np.diff(begun)) if protocol.harm else (none, none)
    return Course(*(totals[ends] for totals in (begun, series.running_totals()[0], pending, *harm)))


def standing_of(protocol: Protocol) -> Standing:
    """A look concerns the first so many trials, pending ones included, so later rows never change it. A batch that
    steps over a look is judged at its end, by the boundaries for that many trials. A recorded look is final."""
    course, looks = _course(protocol), list(protocol.adoption.looks if protocol.adoption else ())
    if looks and looks[-1].verdict != "go on":
        return Standing(course, tuple(looks))
    ahead = [each.trials for each in protocol.plan.all_looks if not looks or each.trials > looks[-1].look]
    reached = list(filter(None, map(course.at, ahead)))
    sizes = sorted({look.trials for look in reached})
    rules = {rule.trials: rule for rule in protocol.looks_after(sizes)}
    limits = {rule.trials: rule.success for rule in protocol.harm_looks_after(sizes)} if protocol.harm else {}
    stops: set[Verdict] = set()
    for look in reached:
        possible = _possible(look, rules[look.trials], limits.get(look.trials), protocol.plan.above)
        stops |= possible - {"go on"}
        if "go on" in possible:
            looks.append(look if stops else replace(look, verdict="go on"))
            continue
        # The study stops here at the latest. Unless harm is certain, it waits if it might yet be a success.
        if len(stops) == 1 or "success" not in stops or possible == {"harm"}:
            return Standing(
                course, (*looks, replace(look, verdict="futility" if "futility" in possible else min(possible)))
            )
        looks.append(look)
        break
    undecided = next((index for index, look in enumerate(looks) if look.verdict == "wait"), len(looks))
    return Standing(course, tuple(looks[: undecided + 1]))


def _possible(look: TakenLook, rule: Look, harm_limit: int | None, above: bool) -> set[Verdict]:
    """What the look could say, whatever its pending outcomes turn out to be."""
    if harm_limit is not None and look.harmed >= harm_limit:
        return {"harm"}
    sign = 1 if above else -1

    def verdict(successes: int) -> Verdict:
        if rule.futility is not None and sign * successes <= sign * rule.futility:
            return "futility"
        return "success" if rule.success is not None and sign * successes >= sign * rule.success else "go on"

    found = {verdict(look.successes), verdict(look.successes + look.pending)}
    if harm_limit is not None and look.harmed + look.unassessed >= harm_limit:
        found.add("harm")
    return found
