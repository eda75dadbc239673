"""The sentences of a finding's methods that say what was done with these data."""

from collections.abc import Iterator

from betadesk.findings.shown_numbers import counted, listed
from betadesk.questions.write_up.methods import HIERARCHY
from betadesk.study.analysis import Analysis


def data(analysis: Analysis, uses_order: bool) -> Iterator[str]:
    study, trials = analysis.study, analysis.trials
    roles, tally = study.roles, trials.tally
    yield f"The outcome is “{study.outcomes.success}” or “{study.outcomes.failure}”, and the rate is that of the first."
    jobs = {"groups come from": roles.group if trials.has_groups else None, "trials are clustered by": roles.unit}
    jobs |= {"comparison is within": roles.within, "rows are ordered by": roles.order if uses_order else None}
    for job, column in jobs.items():
        if column is not None:
            yield f"The {job} the column “{study.table.column(column).name}”."
    reasons = {"with no outcome": tally.pending, "that could not be read": tally.unreadable}
    reasons |= {"unticked by hand": tally.unticked, "outside the filter": tally.filtered}
    if left_out := [f"{counted(rows, trials.noun)} {reason}" for reason, rows in reasons.items() if rows]:
        yield f"Left out: {listed(left_out)}."
    elif tally.trials:
        yield f"No {trials.noun} was missing its outcome, unticked or filtered out."


def model_of_the_rate(analysis: Analysis) -> str:
    observing = analysis.study.observing
    if not analysis.counts.trials:
        return "There were no trials yet, so the result rests on the prior."
    if analysis.assay:
        allowances = {
            "the test's sensitivity and specificity": observing.sensitivity or observing.specificity,
            "the pooling of samples": observing.pool > 1,
        }
        allowed = listed([words for words, applies in allowances.items() if applies], "and for")
        return f"The binomial likelihood allows for {allowed} (Gelman & Carpenter, 2020)."
    if analysis.varies:
        return f"Rates were allowed to vary {analysis.sample.between}, in {HIERARCHY}."
    if analysis.lot_size:
        return (
            "The trials were taken as a random sample of the lot, drawn without replacement (a hypergeometric "
            "likelihood). The prior is on the chance of each item."
        )
    return (
        "Trials were taken to be independent with one true rate, and the prior was updated with their binomial "
        "likelihood (Gelman et al., 2013)."
    )


def model_of_groups(members: list[Analysis]) -> str:
    if not (varying := [each for each in members if each.varies]):
        return "Each group's prior was updated with the binomial likelihood of its own trials (Gelman et al., 2013)."
    between = varying[0].sample.between
    if len(varying) == len(members):
        return f"Within each group, rates were allowed to vary {between}, in {HIERARCHY}."
    return (
        f"In {len(varying):,} of the groups, rates were allowed to vary {between}, in {HIERARCHY}. Elsewhere the "
        "likelihood was binomial."
    )
