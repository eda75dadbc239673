"""The rule in force, of whatever kind: its stopping tables, and the words for it."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from betadesk.core import Distribution
from betadesk.core.planning import Look, Monitoring, plan_monitoring, posterior_monitoring
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import joined, percent
from betadesk.questions.common.basis import basis, offers, prior_words
from betadesk.questions.common.needs import Needs, need_one_rate
from betadesk.questions.common.question import TURN_TO
from betadesk.questions.plan import goal
from betadesk.study.adoption import Adoption
from betadesk.study.analysis import Analysis, analyse
from betadesk.study.direction import direction_of
from betadesk.study.locked_outcome import in_force
from betadesk.study.looks import read_bounds
from betadesk.study.outcomes import Outcomes
from betadesk.study.priors.prior import JEFFREYS
from betadesk.study.settings.plans import DESIGN_NAMES, MonitoringSettings

FIND_A_DESIGN = Action("view", "Make a plan", "design", "Searches for the rule that needs the fewest trials")
LOCK = Action("lock", "Adopt and lock", None, "Fixes this rule, and any prior that it uses, with today's date")
COMPARE = Action(TURN_TO, "Compare the groups", "groups/control", "Which is best, and whether you can stop")
_ORIGINS = {
    DESIGN_NAMES["best"]: "the design that is smallest on average for its looks",
    DESIGN_NAMES["simon_optimal"]: "Simon's optimal two-stage design",
    DESIGN_NAMES["simon_minimax"]: "Simon's minimax two-stage design",
}
OPEN_WHEN_LOCKED = ("true_rate", "true_harm", "harm", "harm_words", "harmless_words")
"""The rates at which a rule is tried out, and how to read a column of harm that has changed."""


class Protocol(NamedTuple):
    """Once it is locked, the `analysis` has the prior and the group that were locked with it.

    `harm` is a table whose boundary of `success` stops the study for harm.
    """

    analysis: Analysis
    settings: MonitoringSettings
    plan: Monitoring
    harm: Monitoring | None
    adoption: Adoption | None

    def looks_after(self, sizes: list[int]) -> list[Look]:
        """The boundaries for rising numbers of trials, none of them before the first look."""
        if self.settings.rule == "typed":
            return [self.plan.overrun(size, self.settings.target) for size in sizes]
        return _looks_after(self.analysis.belief, _bare(self.settings), self.plan.total, sizes)

    def harm_looks_after(self, sizes: list[int]) -> list[Look]:
        return _looks_after(JEFFREYS.belief(), _harm_rule(self.settings), self.plan.total, sizes)

    @property
    def win(self) -> str:
        """What meeting the goal is called. Showing that something bad is common is no success."""
        is_alarm = self.plan.above and direction_of(self.analysis.study.outcomes) == "lower"
        return "an alarm" if is_alarm else "success"

    @property
    def name(self) -> str:
        if self.uses_prior:
            return f"a Bayesian design that stops by {self.settings.rule} probability"
        return _ORIGINS.get(self.settings.origin, "a design with fixed stopping counts")

    @property
    def uses_prior(self) -> bool:
        return self.settings.rule != "typed"

    @property
    def alternative(self) -> float | None:
        """The rate at which the power is stated, which a lock fixes. One that misses the goal is no alternative."""
        rate, target = (self.adoption.rule if self.adoption else self.settings).true_rate, self.settings.target
        return rate if (rate > target if self.plan.above else rate < target) else None

    def basis(self, uses_data: bool, predicts: bool = False) -> str:
        """A table of counts takes the prior only where it `predicts` how the study will end."""
        settings, study = self.settings, self.analysis.study
        harm = (
            f"Harm: stop once {percent(settings.harm_certainty)} sure, under Jeffreys' prior, that the rate of "
            f"“{settings.harm_words}” in “{settings.harm}” is above {percent(settings.harm_limit)}"
        )
        prior = (
            f"Prior for the {'rule' if self.uses_prior else 'prediction'}: {prior_words(study, self.analysis.prior)}"
        )
        return joined(
            basis(self.analysis, prior=False) if uses_data else "",
            self._rule_words(),
            prior if self.uses_prior or predicts else "",
            harm if self.harm else "",
            *(_history(adoption, study.outcomes) for adoption in study.adoptions),
        )

    def _rule_words(self) -> str:
        settings, outcomes = self.settings, self.analysis.study.outcomes
        if not self.uses_prior:
            return f"Rule: {self.name}, to show that the {outcomes.rate} is {settings.side} {percent(settings.target)}"
        claim = goal.claim(settings, outcomes)
        if settings.rule == "posterior":
            clauses, measure = [f"Rule: stop on showing {claim}"], "the certainty"
        else:
            clauses, measure = [f"Rule: in the end, show {claim}"], "the chance of that"
            if settings.early_success is not None:
                clauses.append(f"stop if {measure} is above {percent(settings.early_success)}")
        if settings.futility:
            clauses.append(f"give up if {measure} is below {percent(settings.futility)}")
        return "; ".join(clauses)


def need_one_group(analysis: Analysis) -> None:
    """Groups that agree may be the sites of one study, and are taken together."""
    if analysis.varies and analysis.sample.by == "group":
        raise Needs(
            "This is for a study of one group, and your groups differ. To see whether a test of several groups can "
            "stop, compare them. To follow one of them, show that group alone.",
            COMPARE,
            *offers(analysis),
        )
    need_one_rate(analysis)


def protocol_of(analysis: Analysis) -> Protocol:
    study = analysis.study
    settings, adoption = study.settings.monitoring, in_force(study)
    if adoption:
        settings = replace(adoption.rule, **{name: getattr(settings, name) for name in OPEN_WHEN_LOCKED})
        if adoption.group is not None and adoption.group not in study.trials.groups and study.counts.trials:
            raise Needs(f"The design is locked for the group “{adoption.group}”, and no row is in that group now.")
        analysis = Analysis(study, adoption.group, adoption.prior, analyse(study, adoption.group).sample)
    need_one_group(analysis)
    if not (points := settings.look_points()):
        raise Needs("Type when to give up, like “3/13, 12/43”: with 3 of the first 13, or 12 of all 43.", FIND_A_DESIGN)
    looks, total, above = points[:-1], points[-1], settings.side == "above"
    if settings.rule == "typed":
        bounds = [-1 if count is None else count if above else n - count for count, n in read_bounds(settings.bounds)]
        plan = Monitoring.of_bounds(points, bounds, above)
    else:
        plan = _table(analysis.belief, _bare(settings), total, looks)
    if plan.needed is None:
        raise Needs(
            f"Under this rule, no result in {study.outcomes.counted(total)} could show that the "
            f"{study.outcomes.rate} is {settings.side} {percent(settings.target)}. Allow more {study.outcomes.trials}, "
            "or ask for less.",
            FIND_A_DESIGN,
        )
    harm = _table(JEFFREYS.belief(), _harm_rule(settings), total, looks) if settings.harm else None
    return Protocol(analysis, settings, plan, harm, adoption)


def _bare(settings: MonitoringSettings) -> MonitoringSettings:
    """With only what makes the table, so that it is not made again for another true rate."""
    names = "rule", "side", "target", "certainty", "futility", "early_success"
    return MonitoringSettings(**{name: getattr(settings, name) for name in names})


def _harm_rule(settings: MonitoringSettings) -> MonitoringSettings:
    return MonitoringSettings(
        rule="posterior", target=settings.harm_limit, certainty=settings.harm_certainty, futility=0
    )


@lru_cache(maxsize=16)
def _table(prior: Distribution, rule: MonitoringSettings, total: int, looks: tuple[int, ...]) -> Monitoring:
    shared, above = (prior, total, rule.target, rule.certainty, looks, rule.futility or None), rule.side == "above"
    if rule.rule == "posterior":
        return posterior_monitoring(*shared, above=above)
    return plan_monitoring(*shared, rule.early_success, above=above)


def _looks_after(prior: Distribution, rule: MonitoringSettings, total: int, sizes: list[int]) -> list[Look]:
    early = _table(prior, rule, total, tuple(size for size in sizes if size < total)).looks
    return [*early, *(_table(prior, rule, size, ()).last_look for size in sizes if size >= total)]


def _history(adoption: Adoption, outcomes: Outcomes) -> str:
    when = (
        f"with {outcomes.counted(adoption.trials)} already in" if adoption.trials else "before any outcome was entered"
    )
    if adoption.unlocked:
        return f"A design locked on {adoption.date}, {when}, was unlocked on {adoption.unlocked}: “{adoption.reason}”"
    return f"Locked {'on' if adoption.rule.rule == 'typed' else 'with this prior on'} {adoption.date}, {when}"
