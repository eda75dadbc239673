"""The two arms of a planned comparison: their groups, priors and true rates, and the controls that set them."""

from typing import Any, NamedTuple, TypeVar

from betadesk.core import Counts
from betadesk.findings.inputs import (
    COUNT,
    INNER_RATE,
    RATE,
    SIZE,
    Choice,
    Input,
    Number,
    choice,
    more_settings,
    rounded_rate,
)
from betadesk.questions.common import control_group
from betadesk.questions.common.basis import group_name
from betadesk.questions.common.grouping import group_options
from betadesk.refusal import Refusal
from betadesk.study.analysis import Analysis, group_prior
from betadesk.study.direction import Direction
from betadesk.study.priors.prior import JEFFREYS, Prior
from betadesk.study.study import Study

_Item = TypeVar("_Item")

ARMS = ("treated", "control")
_USUAL_RATE = 0.3
_LONGEST_LABEL = 20
_RAREST = 1e-4
# The odds ratio to suppose, by the least rate of the rarer outcome for which it holds. A rate of a few percent is
# seldom doubled. For the very rarest, a smaller change would take more trials than can be planned.
_SUPPOSED = {0.2: 2.0, 0.1: 1.5, 0.002: 1.25, 0.0: 2.0}


class Arms(NamedTuple):
    """Pairs are (treated, control). `sign` is −1 where a lower rate is better."""

    groups: tuple[str, str] | None
    seen: tuple[Counts, Counts]
    priors: tuple[Prior, Prior]
    rates: tuple[float, float]
    sign: int

    @property
    def better(self) -> Direction:
        return "higher" if self.sign > 0 else "lower"

    @property
    def names(self) -> tuple[str, str]:
        """For a sentence."""
        if not self.groups:
            return "the new version", "the control"
        return f"“{group_name(self.groups[0])}”", f"“{group_name(self.groups[1])}”"

    @property
    def labels(self) -> tuple[str, str]:
        """For a control or a heading."""
        return (group_name(self.groups[0]), group_name(self.groups[1])) if self.groups else ("New", "Control")

    def ahead_first(self, treated: _Item, control: _Item) -> tuple[_Item, _Item]:
        """That of the arm whose rate has to be the higher, and the other. Done twice, it restores the order."""
        return (treated, control) if self.sign > 0 else (control, treated)


def arms_of(study: Study) -> Arms:
    settings, groups = study.settings.two_arms, _groups(study)
    sign = control_group.better_sign(study)
    treated, control = (Counts(*study.trials.groups[name]) for name in groups) if groups else (Counts(0, 0),) * 2
    priors = _prior(study, groups, 0), _prior(study, groups, 1)
    rates = settings.true_rates
    if rates is None:
        usual = _usual_rate(priors[1], control if groups else study.counts)
        rates = hoped_rate(usual, settings.margin, sign), usual
    return Arms(groups, (treated, control), priors, rates, sign)


def _groups(study: Study) -> tuple[str, str] | None:
    """Unless the user chooses, the group that looks best is held against the control."""
    names, chosen = control_group.group_names(study), study.settings.two_arms.treated
    if len(names) < 2:
        return None
    control = control_group.control_among(study, names)
    if chosen is None or chosen == control or chosen not in names:
        chosen = control_group.leader_against(study, names, control)
    return chosen, control


def _prior(study: Study, groups: tuple[str, str] | None, arm: int) -> Prior:
    """The group's own, the one chosen for the arm, or a vague one. Any other, given to both, would count twice."""
    own = dict(study.groups.priors).get(groups[arm]) if groups else None
    return study.prior_with(own) or group_prior(study, study.settings.two_arms.priors[arm])


def _usual_rate(prior: Prior, seen: Counts) -> float:
    mean, worth = 0.5 if seen.trials else _USUAL_RATE, 1.0
    if not prior.is_vague:
        mean, worth = prior.belief().mean(), min(prior.belief().effective_sample_size, 1e12) + 1e-9
    return rounded_rate(min(max((seen.successes + worth * mean) / (seen.trials + worth), _RAREST), 1 - _RAREST))


def hoped_rate(usual: float, margin: float, sign: int) -> float:
    """The same for a treatment that may be a little worse. Otherwise some times the odds of a rate right on the margin.

    It is never the rate observed so far, whose power would only repeat the result.
    """
    if margin < 0:
        return usual
    edge = min(max(usual + sign * margin, _RAREST), 1 - _RAREST)
    factor = next(ratio for least, ratio in _SUPPOSED.items() if min(edge, 1 - edge) >= least - 1e-12) ** sign
    return rounded_rate(factor * edge / (1 - edge + factor * edge))


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    settings, arms, hoped = study.settings.two_arms, arms_of(study), "The rate that you hope for"
    treated, control = (label[:_LONGEST_LABEL] for label in arms.labels)
    pickers = _pickers(study, arms)
    own: list[Input] = [
        *(pickers if len(pickers) > 1 else ()),
        Number("control_rate", "Usual rate", arms.rates[1], spoken="True rate of the control", quantity=RATE),
        Number("treated_rate", "Hoped for", arms.rates[0], hoped, "True rate if treated", quantity=RATE),
    ]
    fold = more_settings(bool(settings.margin) or not study.prior.is_vague)
    if settings.sizes:
        own += (
            Number("treated_size", treated, settings.sizes[0], spoken="Treated trials", quantity=COUNT),
            Number("control_size", control, settings.sizes[1], spoken="Control trials", quantity=COUNT),
            fold,
        )
    else:
        own += (
            fold,
            Number("power", "Power", settings.power, "The chance of success that you want", quantity=INNER_RATE),
            Number(
                "ratio", "Ratio", settings.ratio, f"Trials of {arms.names[0]} for each of the control", quantity=SIZE
            ),
        )
    own += (
        control_group.better_input(study, may_be_neither=False),
        control_group.margin_input(settings.margin),
        Number("certainty", "Certainty", settings.certainty, "How sure you must be at the end", quantity=INNER_RATE),
    )
    if len(pickers) == 1:
        own += pickers
    if len(study.priors) > 1 or not study.prior.is_vague:
        offered = study.priors if study.prior.is_vague else (JEFFREYS, *study.priors)
        names = {prior.id: prior.name for prior in offered}
        own += (
            choice(f"{arm}_prior", label, prior.id, names, spoken=f"Prior for the {arm}")
            for arm, label, prior in zip(ARMS, (f"Prior for {treated}", f"and for {control}"), arms.priors, strict=True)
        )
    return tuple(own)


def _pickers(study: Study, arms: Arms) -> tuple[Input, ...]:
    if not arms.groups:
        return ()
    others = group_options(tuple(name for name in control_group.group_names(study) if name != arms.groups[1]))
    treated = Choice("treated", "against", arms.groups[0], spoken="Treated group", options=others)
    return (control_group.control_input(study), treated) if len(others) > 1 else (control_group.control_input(study),)


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study = analysis.study
    settings, arms = study.settings.two_arms, arms_of(study)
    if name == "control":
        return study.with_settings("groups", control=value)
    if name == "treated" and value is not None and value not in control_group.group_names(study):
        raise Refusal("There is no such group.")
    arm, _, matter = name.partition("_")
    if arm not in ARMS or not matter:
        return None

    def changed(pair: tuple[Any, Any], new: Any) -> tuple[Any, Any]:
        return (new, pair[1]) if arm == ARMS[0] else (pair[0], new)

    if matter == "size":
        return study.with_settings("two_arms", sizes=changed(settings.sizes or (value, value), value))
    if matter == "rate":
        return study.with_settings("two_arms", true_rates=changed(arms.rates, value))
    id = None if value == JEFFREYS.id else value
    study = study.with_settings("two_arms", priors=changed(settings.priors, id))
    return study.with_group_prior(arms.groups[ARMS.index(arm)], id) if arms.groups else study
