"""Bayes' theorem with the study's own numbers."""

import math

from betadesk.core import Beta, Distribution, Mixture
from betadesk.core.sequences import log_orders
from betadesk.findings.finding import Table
from betadesk.findings.shown_numbers import RateFormat, from_log, percent, plain, shape
from betadesk.questions.common.summary import fraction, weight_cell
from betadesk.study.study import Study


def workings(study: Study) -> Table:
    prior = study.prior.belief()
    if isinstance(prior, Mixture):
        return _by_parts(study, prior)
    counts, posterior = study.counts, study.posterior()
    rows = [
        ("Prior", _density_form(prior), _name(prior)),
        ("Likelihood", f"chance of your {fraction(counts)}", _powers(counts.successes, counts.failures)),
    ]
    if prior.is_proper:
        any_order, orders = prior.log_evidence(counts), log_orders(counts)
        rows += (
            ("Evidence", "average likelihood, this sequence", from_log(any_order - orders)),
            ("", f"in any order: × {from_log(orders).removesuffix('.00')}", from_log(any_order)),
        )
    rows.append(("Posterior", "prior × likelihood ÷ evidence", _name(posterior)))
    if isinstance(prior, Beta) and not prior.is_truncated and prior.effective_sample_size and counts.trials:
        share, cell = (
            prior.effective_sample_size / (prior.effective_sample_size + counts.trials),
            RateFormat.of(posterior).cell,
        )
        observed = counts.successes / counts.trials
        mixed = f"{plain(share, 3)} × {cell(prior.mean())} + {plain(1 - share, 3)} × {cell(observed)}"
        rows += (
            (
                "Weights",
                "the prior's worth against the trials",
                f"{shape(prior.effective_sample_size)} to {counts.trials:,}",
            ),
            ("Mean", "prior mean and observed, weighted", f"{mixed} = {cell(posterior.mean())}"),
        )
    return Table(("Step", "What it is", "Here"), tuple(rows), text_columns=3)


def _powers(successes: float, failures: float) -> str:
    exponents = (("−" if power < 0 else "") + shape(abs(power)) for power in (successes, failures))
    return "x^{} · (1 − x)^{}".format(*exponents)


def _density_form(prior: Distribution) -> str:
    return f"∝ {_powers(prior.alpha - 1, prior.beta - 1)} at a rate x" if isinstance(prior, Beta) else "one exact rate"


def _name(belief: Distribution) -> str:
    if not isinstance(belief, Beta):
        return f"all on {percent(belief.mean())}"
    cut = f", {percent(belief.low)} to {percent(belief.high)}" if belief.is_truncated else ""
    return f"Beta({shape(belief.alpha)}, {shape(belief.beta)}){cut}"


def _by_parts(study: Study, prior: Mixture) -> Table:
    counts, posterior = study.counts, prior.update(study.counts)
    orders = log_orders(counts)
    rows = []
    for index, (log_weight, part) in enumerate(zip(prior.log_weights, prior.components, strict=True)):
        name = f"Part {index + 1}" if study.prior.is_mixed else f"Rate {percent(next(iter(part.atoms())))}"
        likelihood = part.log_evidence(counts)
        products = map(from_log, (likelihood, log_weight + likelihood))
        rows.append((name, weight_cell(prior, index), *products, weight_cell(posterior, index)))
    evidence = prior.log_evidence(counts)
    rows.append(("Evidence, any order", "", "", from_log(evidence), ""))
    if orders > math.log(1.5):
        rows.append(("Evidence, this sequence", "", "", from_log(evidence - orders), ""))
    return Table(("", "Prior", "× Likelihood", "= Product", "÷ Evidence = Posterior"), tuple(rows))
