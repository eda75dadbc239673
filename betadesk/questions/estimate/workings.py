"""Bayes' theorem with the study's own numbers."""

import math

from betadesk.core import Distribution, Point
from betadesk.core.sequences import log_orders
from betadesk.findings.cells import Chance, Logarithm
from betadesk.findings.finding import Row, Table
from betadesk.findings.shown_numbers import RateFormat, count_from_log, fraction, percent, plain, shape
from betadesk.questions.common import beta_formulas
from betadesk.questions.common.chances import shares
from betadesk.study.analysis import Analysis


def formulas(analysis: Analysis) -> tuple[str, ...]:
    found = ["posterior(x) = [[prior(x) × likelihood(x) // evidence]]"]
    posterior, before = analysis.posterior, analysis.belief.shapes
    if before and posterior.shapes:
        found[0] += f" ∝ {beta_formulas.conjugacy(before, analysis.counts)}"
    if posterior.is_proper and (after := posterior.plain_shapes):
        found += beta_formulas.mean(posterior, after), beta_formulas.variance(posterior, after)
    elif posterior.is_proper:
        found.append(f"variance = posterior mean of (x − mean)^{{2}} = {beta_formulas.small(posterior.sd() ** 2)}")
    return tuple(found)


def workings(analysis: Analysis) -> Table:
    prior = analysis.belief
    if analysis.prior.is_mixed:
        parts = enumerate(analysis.prior.weighted_parts(), start=1)
        return _by_parts(analysis, {f"Part {number}": (weight, part.belief()) for number, (weight, part) in parts})
    if len(atoms := prior.atoms()) > 1:
        return _by_parts(analysis, {f"Rate {percent(rate)}": (weight, Point(rate)) for rate, weight in atoms.items()})
    steps = (_assay_steps if analysis.assay else _varying_steps if analysis.varies else _one_rate_steps)(analysis)
    return Table(("Step", "What it is", "Here"), (("Prior", _density_form(prior), _name(prior)), *steps), 3)


def _assay_steps(analysis: Analysis) -> list[Row]:
    pool = analysis.study.observing.pool
    return [
        ("Model", "chance that a test meets a true case", f"q = 1 − (1 − x)^{pool}" if pool > 1 else "q = x"),
        ("", "chance of a positive result", "q·Se + (1 − q)(1 − Sp)"),
        ("Likelihood", f"chance of your {fraction(analysis.counts)}", "averaged over Se and Sp"),
        ("Evidence", "average likelihood", Logarithm(analysis.log_evidence(analysis.belief))),
        ("Posterior", "prior × likelihood ÷ evidence", _name(analysis.posterior)),
    ]


def _varying_steps(analysis: Analysis) -> list[Row]:
    unit, prior = analysis.sample.unit, analysis.belief
    evidence = Logarithm(analysis.log_evidence(prior)) if prior.is_proper else None
    return [
        ("Model", f"each {unit} has a rate from a Beta with mean x", "the spread τ is half-normal"),
        ("Likelihood", f"chance of every {unit}'s count, averaged over τ", "by quadrature"),
        ("Evidence", "average likelihood", evidence),
        ("Posterior", "prior × likelihood ÷ evidence", _name(analysis.posterior)),
    ]


def _one_rate_steps(analysis: Analysis) -> list[Row]:
    counts, prior, posterior = analysis.counts, analysis.belief, analysis.posterior
    rows: list[Row] = [("Likelihood", "the data's chance at each rate x", f"of {fraction(counts)}")]
    if prior.is_proper:
        any_order, orders = analysis.log_evidence(prior), log_orders(counts)
        rows += (
            ("Evidence", "average likelihood, this sequence", Logarithm(any_order - orders)),
            ("", f"in any order: × {count_from_log(orders)}", Logarithm(any_order)),
        )
    rows.append(("Posterior", "prior × likelihood ÷ evidence", _name(posterior)))
    worth = sum(prior.shapes or ())
    if worth and counts.trials and not analysis.prior.parts[0].bounds:
        share, cell = worth / (worth + counts.trials), RateFormat.of(posterior).proportion
        observed = counts.successes / counts.trials
        mixed = f"{plain(share, 3)} × {cell(prior.mean())} + {plain(1 - share, 3)} × {cell(observed)}"
        rows += (
            ("Weights", "the prior's worth against the trials", f"{shape(worth)} to {counts.trials:,}"),
            ("Mean", "prior mean and observed, weighted", f"{mixed} = {cell(posterior.mean())}"),
        )
    return rows


def _density_form(prior: Distribution) -> str:
    return "one exact rate" if prior.atoms() else "a density at each rate x"


def _name(belief: Distribution) -> str:
    if not (shapes := belief.shapes):
        return f"all on {percent(belief.mean())}" if belief.atoms() else "by quadrature"
    ((low, high),) = belief.support()
    cut = "" if (low, high) == (0, 1) else f", {percent(low)} to {percent(high)}"
    return beta_formulas.beta_name(shapes) + cut


def _by_parts(analysis: Analysis, parts: dict[str, tuple[float, Distribution]]) -> Table:
    weights = [weight for weight, _ in parts.values()]
    logs = [analysis.log_evidence(part) for _, part in parts.values()]
    rows: list[Row] = [
        (
            name,
            Chance(before),
            Logarithm(log),
            Logarithm(math.log(before) + log if before else -math.inf),
            Chance(after),
        )
        for name, log, before, after in zip(parts, logs, shares(weights), shares(weights, logs), strict=True)
    ]
    evidence = analysis.log_evidence(analysis.belief)
    orders = analysis.sample.varying.log_orders if analysis.varies else log_orders(analysis.counts)
    rows.append(("Evidence, any order", "", "", Logarithm(evidence), ""))
    if orders > math.log(1.5):
        rows.append(("Evidence, this sequence", "", "", Logarithm(evidence - orders), ""))
    return Table(("", "Prior", "× Likelihood", "= Product", "÷ Evidence = Posterior"), tuple(rows))
