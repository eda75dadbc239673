"""Whether to stop an A/B/C test: the expected loss of choosing the leader now, against one that can be borne."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from betadesk.core import Distribution, progress
from betadesk.core.groups.stopping import expected_losses, further_trials
from betadesk.findings.inputs import POINTS, Input, Number, rounded
from betadesk.findings.shown_numbers import PPM_BELOW, counted, sentences
from betadesk.questions.common import control_group
from betadesk.questions.groups import members, pair
from betadesk.study.analysis import Analysis
from betadesk.study.study import Study

_BEARABLE_SHARE = 0.01
_LEAST_LOSS = 1e-9
_DEFAULT_LIMIT = "The default limit on the loss is about a hundredth of the control's rate of the rarer outcome."


class Advice(NamedTuple):
    """`losses` are those of choosing each group, by its name."""

    said: str
    briefly: str
    losses: dict[str, float]
    values: dict[str, Any]


def bearable_loss(study: Study) -> float:
    """By default a hundredth of the control's rate of the rarer outcome."""
    if (chosen := study.settings.comparison.bearable_loss) is not None:
        return chosen
    successes, trials = study.trials.groups[control_group.control_among(study, control_group.group_names(study))]
    rarer = (min(successes, trials - successes) + 0.5) / (trials + 1)
    return max(rounded(_BEARABLE_SHARE * rarer, 1), _LEAST_LOSS)


def applies(study: Study) -> bool:
    """A margin asks another question, and without a better direction nothing is lost."""
    return not study.settings.comparison.margin and control_group.direction(study) != "neither"


def advise(ranked: list[Analysis], beliefs: Sequence[Distribution], is_complete: bool) -> Advice:
    """The control comes first. It never says to stop unless the ranking `is_complete`, as the best may be left out."""
    study, names = ranked[0].study, list(map(members.name_of, ranked))
    higher = control_group.direction(study) == "higher"
    with progress.stage(0, 0.1):
        losses = dict(zip(names, expected_losses(beliefs, higher).tolist(), strict=True))
    leader, runner_up, *_ = sorted(losses, key=losses.__getitem__)
    bearable = bearable_loss(study)
    loss, further = losses[leader], None
    may_stop = is_complete and loss <= bearable
    cost = f"would cost {_loss_words(loss, bearable)} on average (expected loss)"
    points = control_group.points(bearable)
    is_own = study.settings.comparison.bearable_loss is not None
    limit = f"the chosen limit of {points}" if is_own else f"a default limit of {points}"
    reason, outlook = "", ""
    if may_stop:
        advice, reason = f"You can stop and choose “{leader}”.", f"That {cost}, within {limit}."
        if rival := _unbeaten(study, dict(zip(names, beliefs, strict=True)), leader, runner_up):
            outlook = (
                f"It is not proven better than “{rival}”, but if it is worse, then probably by little: the average "
                f"cost is within {limit}."
            )
            reason = (
                f"It is not proven better than “{rival}”, but if it is worse, then probably by little: choosing it "
                f"{cost}, within {limit}."
            )
    elif loss <= bearable:
        advice = f"Keep collecting: “{leader}” leads, but not every group can be ranked yet."
    else:
        advice = f"Keep collecting, as it is too early to choose “{leader}”: “{runner_up}” may yet be better."
        reason = f"Choosing “{leader}” now {cost}, more than {limit}."
        if varying := [each for each in ranked if each.varies]:
            outlook = f"As rates vary {varying[0].sample.between}, the number of trials cannot tell how long it takes."
        else:
            with progress.stage(0.1, 1):
                further = further_trials(beliefs, bearable, higher)
            more = f"roughly {counted(further, 'more trial')}" if further else "over a billion more trials"
            outlook = f"If the rates stay as they look, it takes {more} in each group."
    values: dict[str, Any] = {
        "leader": leader,
        "expected_loss": loss,
        "bearable_loss": bearable,
        "more_trials": 0 if may_stop else further,
        "verdict": "stop" if may_stop else "go on",
    }
    said = sentences(advice, reason, "" if may_stop else outlook, "" if is_own or not reason else _DEFAULT_LIMIT)
    return Advice(said, sentences(advice, outlook), losses, values)


def _unbeaten(study: Study, beliefs: dict[str, Distribution], leader: str, runner_up: str) -> str | None:
    """The control, or else the runner-up, if its interval against the leader would take in no difference."""
    for rival in (next(iter(beliefs)), runner_up):
        ahead, behind = (beliefs[leader], beliefs[rival])[:: control_group.better_sign(study)]
        if rival != leader and pair.chance_ahead(ahead, behind) < (1 + study.interval.central_level) / 2:
            return rival
    return None


def _loss_words(loss: float, bearable: float) -> str:
    """To two digits, or as many as set it apart from the loss that can be borne."""
    if loss < min(bearable, PPM_BELOW) / 100:
        return "next to nothing"
    shown = next((each for digits in range(2, 7) if (each := rounded(loss, digits)) != bearable), bearable)
    return control_group.points(shown, beside=bearable)


def loss_input(study: Study) -> Input:
    tip = (
        "How much of the rate, in percentage points, you would give up on average to stop now. Until you set it, "
        "it is about a hundredth of the control's rate of the rarer outcome, in the rows that are shown."
    )
    return Number("bearable_loss", "Loss I can bear", bearable_loss(study), tip, quantity=POINTS)
