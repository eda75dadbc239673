"""The controls of a stopping rule, and locking, recording and unlocking."""

from datetime import date
from typing import Any

from msgspec.structs import replace

from betadesk.findings.inputs import COUNT, INNER_RATE, RATE, Choice, Input, Number, Option, Text, choice, more_settings
from betadesk.questions.plan import goal
from betadesk.questions.plan.one_arm import harm
from betadesk.questions.plan.one_arm.protocol import LOCK
from betadesk.refusal import Refusal
from betadesk.study.adoption import Adoption, TakenLook
from betadesk.study.analysis import Analysis
from betadesk.study.locked_outcome import in_force, with_amended_lock
from betadesk.study.settings.plans import MonitoringSettings
from betadesk.study.study import Study

LOOKS_TIP = "Numbers of trials, such as “10, 20, 30”, “every 5” or “every 5 from 10”"
_FIRST_EARLY_SUCCESS = 0.99
_EITHER_WAY = "predictive, with early success"
_RULES = (
    Option("predictive", "the chance of success", "Give up when success in the end has become unlikely (predictive)"),
    Option(_EITHER_WAY, "that chance, either way", "The same, and also stop when success has become very likely"),
    Option("posterior", "how sure I am", "Stop as soon as you are sure enough, either way (posterior)"),
    Option("typed", "a table of counts", "A design that was found for you, or that you type"),
)


def inputs(analysis: Analysis) -> tuple[Input, ...]:
    study = analysis.study
    settings = study.settings.monitoring
    trying = [replace(goal.true_rate_input(settings), label="Suppose a rate of", spoken="If the true rate is")]
    if settings.harm:
        tip = "A rate of harm at which to try the plan out"
        trying.append(Number("true_harm", "and harm", settings.true_harm, tip, "True rate of harm", quantity=RATE))
    if in_force(study):
        return *trying, *unlock_inputs(analysis)
    is_either_way = settings.rule == "predictive" and settings.early_success is not None
    kind = Choice(
        "kind_of_rule", "Stop by", _EITHER_WAY if is_either_way else settings.rule, "The kind of rule", options=_RULES
    )
    return (
        *trying,
        *_harm_inputs(study),
        replace(more_settings(), label="Change the rule"),
        kind,
        *_rule_inputs(settings),
    )


def unlock_inputs(analysis: Analysis) -> tuple[Input, ...]:
    tip = "The design is locked. Typing a reason unlocks it. The date and the reason stay on record."
    return (Text("unlock", "To unlock, say why", "", tip, width=24),) if in_force(analysis.study) else ()


def _rule_inputs(settings: MonitoringSettings) -> list[Input]:
    if settings.rule == "typed":
        beyond = "at most" if settings.side == "above" else "at least"
        tip = "A count and its trials for each look and for the end, like “3/13, 12/43”. “-/10” is a look with no stop."
        return [
            choice("side", "Show that it is", settings.side, {"above": "above", "below": "below"}),
            Number("target", "", settings.target, "The target", quantity=INNER_RATE),
            Text("bounds", f"Give up with {beyond}", settings.bounds, tip, width=40),
        ]
    measure = "the chance of success in the end" if settings.rule == "predictive" else "your certainty"
    futility = f"Stop at a look (for futility) if {measure} is below this. 0% never stops."
    found: list[Input] = [
        *goal.goal_inputs(settings),
        Number(
            "maximum", "Up to", settings.maximum, "The study ends here at the latest", "Most trials", quantity=COUNT
        ),
        Text("looks", "Look", settings.looks, LOOKS_TIP, "Look after", width=12),
        Number("futility", "Give up below", settings.futility, futility, quantity=RATE),
    ]
    if settings.rule == "predictive" and settings.early_success is not None:
        tip = "Stop at a look if the chance of success in the end is above this."
        found.append(Number("early_success", "Succeed above", settings.early_success, tip, quantity=INNER_RATE))
    return found


def _harm_inputs(study: Study) -> list[Input]:
    settings = study.settings.monitoring
    if not settings.harm:
        return []
    names = dict.fromkeys((*harm.spare_columns(study), settings.harm))
    options = Option("", "(none)"), *(Option(name, name) for name in names), Option(None, "A new column")
    tip = "A second outcome, such as a side effect, with a rule of its own"
    column = Choice("harm", "Watch for harm in", settings.harm, tip, options=options)
    words = "The values that mean harm, such as “yes” or “3, 4”. A batch has a count, and a blank is pending."
    sure, limit = "How sure of too much harm you must be to stop", "The highest rate of harm that is acceptable"
    return [
        column,
        Text("harm_words", "which is", settings.harm_words, words, "Values that mean harm", width=8),
        Number("harm_certainty", "Stop if", settings.harm_certainty, sure, "Certainty of harm", quantity=INNER_RATE),
        Number("harm_limit", "sure it is above", settings.harm_limit, limit, "Limit on harm", quantity=INNER_RATE),
    ]


def edit(analysis: Analysis, name: str, value: Any) -> Study | None:
    study = analysis.study
    if name == "teach_harm":
        return harm.taught(study, *value)
    if adoption := in_force(study):
        if name == "record":
            return with_amended_lock(study, replace(adoption, looks=_recorded(adoption.looks, value)))
        if name == "unlock" and value.strip():
            return with_amended_lock(study, replace(adoption, unlocked=_today(), reason=value.strip()))
        if _is_locked(study, name):
            raise Refusal("The design is locked. To change it, unlock it first, and say why.")
    match name:
        case LOCK.name if not adoption:
            rule, outcome, trials = study.settings.monitoring, study.outcomes.success, analysis.counts.trials
            adoption = Adoption(_today(), rule, analysis.prior, outcome, analysis.group, trials)
            # With no view chosen, the page shows the protocol, and turns to following it once there are trials.
            views = tuple(pair for pair in study.viewpoint.views if pair[0] != "plan")
            return replace(study, adoptions=(*study.adoptions, adoption)).with_settings("viewpoint", views=views)
        case LOCK.name | "record" | "unlock":
            # A button that was pressed twice, or a moment too late.
            return study
        case "harm" if value is None:
            table = study.table.with_column(study.settings.monitoring.harm or "Harm")
            return replace(study, table=table).with_settings("monitoring", harm=table.columns[-1].name)
        case "kind_of_rule" if value == _EITHER_WAY:
            return study.with_settings("monitoring", rule="predictive", early_success=_FIRST_EARLY_SUCCESS)
        case "kind_of_rule":
            return study.with_settings("monitoring", rule=value, early_success=None)
        case "bounds" | "side" | "target":
            study = study.with_settings("monitoring", origin="", **{name: value})
            return goal.edited(study, "monitoring", name, value) or study
        case "harm_words":
            return study.with_settings("monitoring", harm_words=value.strip(",; ") or "yes", harmless_words=())
    return None


def _is_locked(study: Study, name: str) -> bool:
    settings = study.settings.monitoring
    if name == "harm":
        # A column that was renamed or removed has to be found again.
        return not settings.harm or study.table.named(settings.harm) is not None
    return name in (*settings.__struct_fields__, "kind_of_rule") and name not in ("true_rate", "true_harm")


def _recorded(earlier: tuple[TakenLook, ...], taken: tuple[TakenLook, ...]) -> tuple[TakenLook, ...]:
    last = earlier[-1].look if earlier else 0
    return *earlier, *(replace(look, date=_today()) for look in taken if look.look > last)


def _today() -> str:
    return date.today().isoformat()
