"""The phrases that say what an answer rests on: the data, the model and the prior."""

from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import counted, fraction, joined, listed
from betadesk.study.analysis import Analysis
from betadesk.study.observing import LOT, TEST
from betadesk.study.priors.prior import DEFAULT_NAME, Prior
from betadesk.study.roles import Filter
from betadesk.study.study import Study
from betadesk.study.trials import Trials

_LONGEST_ON_A_BUTTON = 60
ASSUME_ONE_RATE = Action("rates", "Assume one rate", "one", "Merges the trials, as if all had the same true rate")
LET_RATES_VARY = Action("rates", "Let rates vary", "auto", "Allows for the differences that the data show")


def rate_name(analysis: Analysis) -> str:
    """To follow "the"."""
    rate = analysis.study.outcomes.rate
    return f"true {rate}" if analysis.assay else f"average {rate}" if analysis.varies else rate


def group_name(group: str | None) -> str:
    return group or "(no group)"


def prior_words(study: Study, prior: Prior) -> str:
    name, words = prior.name, prior.words()
    goes_without_saying = (name == DEFAULT_NAME and len(study.priors) == 1) or words.startswith(f"{name},")
    return words if goes_without_saying else f"“{name}”, {words}"


def asides(trials: Trials) -> str:
    """Whatever the user has to know about the rows behind a total."""
    tally = trials.tally
    kinds = {"simulated": tally.simulated, "with no outcome": tally.pending, "unreadable": tally.unreadable}
    kinds |= {"unticked": tally.unticked, "filtered out": tally.filtered}
    remarks = ", ".join(f"{counted(rows, trials.noun)} {kind}" for kind, rows in kinds.items() if rows)
    return f" ({remarks})" if remarks else ""


def scope(analysis: Analysis) -> str:
    if analysis.group is not None:
        return f" in group “{group_name(analysis.group)}”"
    return ", all groups together" if analysis.trials.has_groups else ""


def running_totals(study: Study) -> str:
    counts, remarks = study.counts, asides(study.trials)
    if not counts.trials:
        return f"No trials yet{remarks}"
    return f"{fraction(counts)} “{study.outcomes.success}”{remarks}"


def model_words(analysis: Analysis) -> str:
    """Nothing for one rate that fits, which goes without saying."""
    sample = analysis.sample
    if sample.varies:
        return f"Rates vary {sample.between}"
    return f"One rate, as you chose, though it may vary {sample.between}" if sample.should_vary else ""


def filter_words(study: Study) -> str:
    def condition(wanted: Filter) -> str:
        name = f"“{study.table.column(wanted.column).name}”"
        if wanted.values is None:
            ends = [f"{word} {end}" for word, end in (("from", wanted.low), ("up to", wanted.high)) if end]
            return f"{name} is {' '.join(ends)}" if ends else ""
        values = [f"“{value}”" if value else "blank" for value in wanted.values]
        return f"{name} is {listed(values, 'or') or 'nothing' if len(values) < 5 else f'one of {len(values):,} values'}"

    conditions = list(filter(None, map(condition, study.roles.only))) if study.trials.tally.filtered else []
    return f"Only rows where {listed(conditions)}" if conditions else ""


def data_words(analysis: Analysis, counts: str = "") -> str:
    """By default the `counts` are those of all the trials in play."""
    return f"Data: {counts or fraction(analysis.counts) + scope(analysis)}{asides(analysis.trials)}"


def basis(analysis: Analysis, *others: str, prior: bool = True) -> str:
    """The line under an answer."""
    has_data = len(analysis.trials) or analysis.group is not None
    size = analysis.study.observing.population
    return joined(
        data_words(analysis) if has_data else "",
        filter_words(analysis.study),
        LOT.words(analysis.study.observing) if analysis.lot_size else "",
        f"The lot of {size:,} is taken as a large population" if size and analysis.assay else "",
        model_words(analysis),
        TEST.words(analysis.study.observing) if analysis.assay else "",
        f"Prior: {prior_words(analysis.study, analysis.prior)}" if prior else "",
        *others,
    )


def model_offers(*analyses: Analysis) -> tuple[Action, ...]:
    uneven = (each for each in analyses if each.varies or each.sample.should_vary)
    return tuple(dict.fromkeys(ASSUME_ONE_RATE if each.varies else LET_RATES_VARY for each in uneven))


def offers(analysis: Analysis) -> tuple[Action, ...]:
    """One click to undo what was decided for the user."""
    if analysis.prior in analysis.study.priors:
        return model_offers(analysis)
    tip = "Your prior can describe only one group, or it would be counted once for each. The others take Jeffreys."
    return *model_offers(analysis), Action("described_group", "Use my prior for this group", analysis.group, tip)


def filter_offers(study: Study) -> tuple[Action, ...]:
    """A filter changes every answer, so every page shows it, as the button that lifts it."""
    words = filter_words(study)
    label = words if len(words) <= _LONGEST_ON_A_BUTTON else "Only some rows"
    return (Action("role unfiltered", f"{label}  ×", None, "Use all the rows again"),) if words else ()
