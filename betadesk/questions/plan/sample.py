"""The sample that a plan is for: the rest of the one in the table, or a new one."""

from betadesk.findings.inputs import Input, Toggle
from betadesk.study import observing
from betadesk.study.analysis import Analysis


def planned(analysis: Analysis, is_fresh: bool) -> Analysis:
    return analysis.before_any_trials() if is_fresh else analysis


def fresh_words(analysis: Analysis, is_fresh: bool) -> str:
    return "The plan is for a new sample, and counts none of the trials" if is_fresh and analysis.counts.trials else ""


def size_words(further: int, seen: int, noun: str = "trial") -> str:
    """As in "1 more trial (91 in all)"."""
    return f"{further:,} {size_unit(further, seen, noun)}"


def size_unit(further: int, seen: int, noun: str = "trial") -> str:
    """The same without its leading number, to follow a headline's."""
    unit = noun if further == 1 else f"{noun}s"
    return f"more {unit} ({seen + further:,} in all)" if seen else unit


def inputs(analysis: Analysis, is_fresh: bool) -> tuple[Input, ...]:
    population = observing.lot_input(analysis.study, "Population size")
    if not (is_fresh or analysis.counts.trials):
        return (population,)
    return population, Toggle("fresh", "A new sample", is_fresh, "Plans from the start, without the trials so far")
