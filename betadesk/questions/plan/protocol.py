"""A monitored study's stopping table, and where the trials stand against it."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from betadesk.core import Distribution, Ints
from betadesk.core.planning import MAX_MONITORED, Look, Monitoring, plan_monitoring
from betadesk.questions.common.question import Needs, need_one_rate, need_posterior
from betadesk.questions.plan import goal
from betadesk.study.analysis import Analysis
from betadesk.study.rows import BLANK
from betadesk.study.settings import MonitoringSettings
from betadesk.study.trials import Trials

Verdict = Literal["futility", "success", "go on", "wait"]


class Standing(NamedTuple):
    """The verdict, and the `look` that gave it, judged `after` so many trials of which some may be `pending`.

    Before the first look there is none.
    """

    verdict: Verdict = "go on"
    look: int = 0
    after: int = 0
    pending: int = 0


@lru_cache(maxsize=8)
def _planned(prior: Distribution, settings: MonitoringSettings, total: int, looks: tuple[int, ...]) -> Monitoring:
    rules = looks, settings.futility or None, settings.early_success
    return plan_monitoring(prior, total, settings.target, settings.certainty, *rules, above=settings.side == "above")


def _plan(analysis: Analysis, total: int, looks: tuple[int, ...]) -> Monitoring:
    return _planned(analysis.belief, replace(analysis.study.settings.monitoring, true_rate=0.5), total, looks)


def planned(analysis: Analysis) -> tuple[Monitoring, int]:
    """The plan, and the successes that it needs in the end."""
    need_one_rate(analysis)
    need_posterior(analysis)
    settings = analysis.study.settings.monitoring
    plan = _plan(analysis, settings.maximum, settings.look_points())
    if plan.needed is None:
        claim = goal.claim(settings, analysis.study.outcomes)
        raise Needs(f"No result in {plan.total:,} trials could show {claim}. Raise the maximum.")
    return plan, plan.needed


def last_look(plan: Monitoring) -> Look:
    if plan.needed is None:
        return Look(plan.total, plan.total if plan.above else 0, None)
    return Look(plan.total, plan.needed + (-1 if plan.above else 1), plan.needed)


@lru_cache(maxsize=2)
def enrolment(series: Trials) -> tuple[Ints, Ints]:
    """After 0, 1, 2 … rows: the trials that have begun, and how many of them still wait for their outcome."""
    rows = series.rows()
    waiting = np.where(rows.included & (rows.successes == BLANK), np.maximum(rows.trials, 0), 0)
    pending = np.concatenate([[0], waiting.cumsum()])
    return series.running_totals()[1] + pending, pending


def standing(analysis: Analysis) -> Standing:
    """A look concerns the first so many trials, pending ones included, so later rows never rewrite it. A batch that
    steps over a look is judged at its end, by the boundaries for that many trials."""
    settings, successes = analysis.study.settings.monitoring, analysis.series.running_totals()[0]
    begun, pending = enrolment(analysis.series)
    reached = {
        look: int(begun.searchsorted(look)) for look in (*settings.look_points(), settings.maximum) if look <= begun[-1]
    }
    if not reached:
        return Standing()
    sizes = sorted({int(begun[row]) for row in reached.values()})
    if sizes[-1] > MAX_MONITORED:
        raise Needs(f"A monitored study has up to {MAX_MONITORED:,} trials, and a batch here goes beyond that.")
    rules = {look.trials: look for look in _plan(analysis, settings.maximum, tuple(sizes)).looks}
    rules |= {size: last_look(_plan(analysis, size, ())) for size in sizes if size >= settings.maximum}
    sign = 1 if settings.side == "above" else -1

    def first_stop(pending_succeed: bool) -> Standing:
        for look, row in reached.items():
            rule, count = rules[int(begun[row])], sign * (successes[row] + pending_succeed * pending[row])
            at = Standing("go on", look, rule.trials, int(pending[row]))
            if rule.futility is not None and count <= sign * rule.futility:
                return at._replace(verdict="futility")
            if rule.success is not None and count >= sign * rule.success:
                return at._replace(verdict="success")
        return at

    # A success can only help or only harm, so the two extremes bound whatever the pending outcomes turn out to be.
    early, late = sorted(map(first_stop, (False, True)), key=lambda each: (each.look, each.verdict == "go on"))
    return late if early.verdict == late.verdict else early._replace(verdict="wait")
