"""The estimate in numbers: its table, and its values for other programs."""

from typing import Any

from betadesk.core import Distribution
from betadesk.findings.cells import Cell, Chance, Logarithm, Rate
from betadesk.findings.finding import Row, Table
from betadesk.findings.shown_numbers import listed, percent
from betadesk.questions.common import classical, densities
from betadesk.questions.common.assays import main_modes
from betadesk.questions.common.chances import honest, honest_chance, shares, span_chances, span_names, span_values
from betadesk.questions.common.summary import Summary, interval_heading
from betadesk.study.analysis import Analysis


def table(analysis: Analysis, prior: Summary, posterior: Summary) -> Table:
    counts, span = analysis.counts, analysis.study.settings.estimate.span
    names = [
        "Average (mean)",
        "Middle (median)",
        "Peak (mode)",
        "Spread (SD)",
        interval_heading(analysis.study.interval),
    ]
    if span:
        names += span_names(*span)
    summaries = (prior, posterior) if counts.trials else (prior,)
    rows: list[Row] = list(zip(names, *(_column(analysis, summary) for summary in summaries), strict=True))
    if named := classical.named_cell(analysis, posterior.format):
        rows.insert(5, (named[0], "", named[1]))
    rows += _weight_rows(analysis, [summary.belief for summary in summaries])
    if not counts.trials:
        return Table(("", densities.PRIOR), tuple(rows))
    if (analysis.varies or analysis.sample.looks_uneven) and (log_factor := analysis.sample.log_bf_varying):
        rows.append(("Bayes factor for varying rates", "", Logarithm(log_factor)))
    observed = Rate(counts.successes / counts.trials, posterior.format)
    return Table(
        ("", densities.PRIOR, "After (posterior)", "Observed"),
        ((*rows[0], observed), *((*row, "") for row in rows[1:])),
    )


def _column(analysis: Analysis, summary: Summary) -> list[Cell]:
    belief, digits, span = summary.belief, summary.format, analysis.study.settings.estimate.span
    estimate, interval = summary.cells()
    if not belief.is_proper:
        return [estimate, *[None] * (7 if span else 4)]
    is_corrected = analysis.assay and belief is not analysis.belief and not belief.atoms()
    modes = [Rate(mode, digits) for mode in (main_modes(belief) if is_corrected else belief.modes())]
    return [
        Rate(honest(belief, belief.mean()), digits),
        Rate(honest(belief, belief.median()), digits),
        modes[0] if len(modes) == 1 else listed([mode.text() for mode in modes]) or "none (flat)",
        Rate(belief.sd(), digits),
        interval,
        *(map(Chance, span_chances(belief, *span)) if span else ()),
    ]


def _weight_rows(analysis: Analysis, beliefs: list[Distribution]) -> list[Row]:
    """What each part of a mixture, and each single value, weighs before and after the data."""
    rows: list[Row] = []
    if (prior := analysis.prior).is_mixed:
        weights, parts = zip(*prior.weighted_parts(), strict=True)
        columns = shares(weights), shares(weights, [analysis.log_evidence(part.belief()) for part in parts])
        for index in range(len(parts)):
            name = f"Weight of part {index + 1}" if index < len(prior.parts) else "Weight of “I may be wrong”"
            rows.append((name, *(Chance(column[index]) for column in columns[: len(beliefs)])))
    for value in beliefs[0].atoms():
        chances = (honest_chance(each, each.mass_between(value, value), value, value, closed=True) for each in beliefs)
        rows.append((f"Chance of exactly {percent(value)}", *map(Chance, chances)))
    return rows


def belief_values(analysis: Analysis, summary: Summary) -> dict[str, Any]:
    belief = summary.belief
    values = summary.values() | {"mean": summary.estimate}
    if belief.is_proper:
        mean = honest(belief, belief.mean())
        values |= {"mean": mean, "median": belief.median(), "modes": belief.modes(), "sd": belief.sd()}
        if span := analysis.study.settings.estimate.span:
            values |= span_values(span_chances(belief, *span))
    return values | dict(zip(("alpha", "beta"), belief.shapes or (), strict=False))
