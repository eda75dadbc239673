"""The designs that meet what the user asks for, or else what would allow one."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scipy.special import ndtri

from betadesk.core import BELOW_ONE, progress
from betadesk.core.limits import MAX_DESIGNED
from betadesk.core.planning import Monitoring
from betadesk.core.planning.one_arm import Design, Requirements, best_bounds, first_workable, simon_designs
from betadesk.findings.inputs import Action, rounded_rate
from betadesk.findings.shown_numbers import percent
from betadesk.questions.common.needs import Needs
from betadesk.study.looks import Schedule, read_schedule
from betadesk.study.outcomes import Outcomes
from betadesk.study.settings.plans import DESIGN_NAMES, DesignSettings

MOST_SEARCHED_LOOKS = 100


class Candidate(NamedTuple):
    """`design` counts the favourable outcome, which is the failure where the hope is for a lower rate."""

    design: Design
    plan: Monitoring


class Search(NamedTuple):
    """What was `found`, by the keys of `DESIGN_NAMES`. If nothing fits the looks, `lack` says what would allow it."""

    found: dict[str, Candidate]
    lack: str = ""
    remedies: tuple[Action, ...] = ()
    workable_maximum: int | None = None


_simon, _best = lru_cache(maxsize=8)(simon_designs), lru_cache(maxsize=8)(best_bounds)


@lru_cache(maxsize=8)
def search(settings: DesignSettings, outcomes: Outcomes) -> Search:
    above, schedule = settings.hoped > settings.null, read_schedule(settings.looks)
    null, hoped = (rate if above else min(1 - rate, BELOW_ONE) for rate in (settings.null, settings.hoped))
    if null == hoped:
        remedy = _further(settings, 40)
        raise Needs("The rate that you hope for has to differ from the one to beat.", *remedy)
    wanted = Requirements(null, hoped, settings.alpha, settings.power)
    with progress.stage(0, 0.2):
        simon = _simon(wanted, settings.maximum or MAX_DESIGNED)
    given = settings.maximum or (schedule.listed[-1] if schedule.listed and not schedule.step else None)
    # An open maximum is that of Simon's optimal design, so that the two can be compared, or the next that works.
    maximum = given or (simon[0].looks[-1] if simon and schedule.step else 1)
    with progress.stage(0.2, 0.9):
        best = _best(wanted, _looks(schedule, maximum))
    with progress.stage(0.9, 0.9):
        workable = None if best else first_workable(wanted, _longer(wanted, schedule, maximum))
    if workable and not given:
        with progress.stage(0.9, 1):
            best = _best(wanted, tuple(workable))
    designs = zip(DESIGN_NAMES, (best, *(simon or (None, None))), strict=True)
    found = {
        key: Candidate(each, Monitoring.of_bounds(each.looks, each.bounds, above)) for key, each in designs if each
    }
    if best:
        return Search(found)
    if not workable:
        lack = (
            f"No design on these looks tells {percent(settings.null)} from {percent(settings.hoped)} so surely within "
            f"{outcomes.counted(MAX_DESIGNED)}, which is as far as BetaDesk searches. Set the rates further "
            "apart, or allow more risk."
        )
        return Search(found, lack, _further(settings, 0.6 * MAX_DESIGNED))
    enough, power = workable[-1], wanted.single_look(maximum)[1]
    lack = f"No design on your looks fits within {outcomes.counted(maximum)}. It takes {enough}"
    remedies = [Action("maximum", f"Allow {outcomes.counted(enough)}", enough)]
    if (lower := math.floor(100 * power) / 100) > settings.alpha:
        lack += f", or a power of {percent(lower)} instead of {percent(settings.power)}"
        remedies.append(Action("power", f"Ask for {percent(lower)} power", lower))
    return Search(found, f"{lack}.", tuple(remedies), enough)


def _looks(schedule: Schedule, maximum: int) -> tuple[int, ...]:
    looks = *schedule.before(maximum), maximum
    if len(looks) > MOST_SEARCHED_LOOKS:
        rarer = f"every {5 * math.ceil(maximum / 100)}"
        raise Needs(
            f"That makes {len(looks)} looks up to {maximum}, and BetaDesk searches up to {MOST_SEARCHED_LOOKS}.",
            Action("looks", f"Look {rarer}", rarer),
        )
    return looks


def _longer(wanted: Requirements, schedule: Schedule, maximum: int) -> Iterator[tuple[int, ...]]:
    return (_looks(schedule, total) for total in range(maximum + 1, MAX_DESIGNED + 1) if wanted.could_be_met(total))


def _further(settings: DesignSettings, trials: float) -> tuple[Action, ...]:
    """A hoped rate that about so many trials tell from the null rate, by the arcsine approximation."""
    gap = (ndtri(settings.power) - ndtri(settings.alpha)) / (2 * math.sqrt(trials))
    angle = math.asin(math.sqrt(settings.null)) + (gap if settings.hoped >= settings.null else -gap)
    if not 0 < angle < math.pi / 2:
        return ()
    hoped = rounded_rate(math.sin(angle) ** 2)
    return (Action("hoped", f"Hope for {percent(hoped)}", hoped),)
