"""What an acceptance plan makes of the trials so far."""

from typing import Literal, NamedTuple

from betadesk.core.quality.acceptance import Plan, Quality, stretched
from betadesk.findings.shown_numbers import counted, sentences
from betadesk.study.analysis import Analysis


class Verdict(NamedTuple):
    decision: Literal["accept", "reject", "go on"]
    words: str
    further: int = 0


def judge(analysis: Analysis, plan: Plan, bad: Quality, counts_failures: bool) -> Verdict:
    """At the end of the row that completes the sample. Later rows can condemn a lot, but cannot save one."""
    counts, outcomes = analysis.counts, analysis.study.outcomes
    defect = f"“{outcomes.failure if counts_failures else outcomes.success}”"
    seen, defects = counts.trials, counts.failures if counts_failures else counts.successes
    if seen <= plan.trials:
        left, found = plan.trials - seen, f"{defects:,} of {seen:,} {'is' if defects == 1 else 'are'} {defect}"
        if defects > plan.allowed:
            return Verdict("reject", f"{found}, and the plan allows {plan.allowed:,} in {plan.trials:,}.")
        if defects + left <= plan.allowed:
            early = f"The remaining {left:,} cannot change that." if left else ""
            return Verdict("accept", sentences(f"{found}, and the plan allows {plan.allowed:,}.", early))
        spare = plan.allowed - defects
        rule = f"if at most {spare:,} of them {'is' if spare == 1 else 'are'}" if spare else "only if none of them is"
        return Verdict("go on", f"So far {found}. Inspect {left:,} more, and accept {rule} {defect}.", left)

    ends = analysis.batch_ends
    successes, trials = (totals[ends] for totals in analysis.series.running_totals())
    end = int(trials.searchsorted(plan.trials))
    size = int(trials[end])
    first = size - int(successes[end]) if counts_failures else int(successes[end])
    sample, whole = stretched(plan, size, bad), stretched(plan, seen, bad)
    passes, all_pass = first <= sample.allowed, defects <= whole.allowed
    overall = f"{defects:,} of all {seen:,} are {defect}, where {whole.allowed:,} would be allowed at the same risk."
    if size == seen:
        return Verdict("accept" if passes else "reject", f"You inspected more than the plan asks. {overall}")
    found = f"Among the first {counted(size, 'item')}, {first:,} {'is' if first == 1 else 'are'} {defect}"
    found = f"{found}, with {sample.allowed:,} allowed."
    if passes and not all_pass:
        return Verdict("reject", f"{found} But {overall}")
    caution = "All the rows together would pass, but a plan gives no second try: check that they are in order."
    return Verdict("accept" if passes else "reject", sentences(found, caution if all_pass and not passes else ""))
