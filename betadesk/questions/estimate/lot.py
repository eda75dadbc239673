"""The estimate for a lot of known size, in items and as a rate."""

from typing import Any

from betadesk.core.lots import LotCount, items_at
from betadesk.findings.cells import Amount, Chance, Count, Rate
from betadesk.findings.figure import Rule
from betadesk.findings.finding import Finding, Headline, Row, Table
from betadesk.findings.inputs import rounded_to_step
from betadesk.findings.shown_numbers import amount, chance_words, fraction, percent, sentences
from betadesk.questions.common import classical, lots
from betadesk.questions.common.basis import basis, prior_words
from betadesk.questions.common.bounds import range_words, span_heading
from betadesk.questions.common.chances import span_names, span_values
from betadesk.questions.common.summary import Summary, lot_ends, summarise, summary_name
from betadesk.questions.estimate.workings import workings
from betadesk.study.analysis import Analysis

# An estimate that is further than this share from the projection needs explaining.
_NOTICED = 0.05


def find(analysis: Analysis, caution: str) -> Finding:
    study, lot = analysis.study, lots.need_lot(analysis)
    rate = summarise(analysis).beside(classical.limits(analysis))
    ends, span = lot_ends(lot, study.interval), study.settings.estimate.span or ()
    chances: tuple[float, ...] = ()
    inside = ""
    if span:
        chances = lot.span_chances(*span)
        inside = f"The chance that its rate is {percent(span[0])} to {percent(span[1])} is {chance_words(chances[1])}."
    answer, headline = _words(analysis, lot, rate, sentences(inside, caution))
    label = f"{percent(study.interval.level)} sure to be in here" if lot.unseen else "Certain"
    rules = [Rule("Your range", "guide", items_at(end, lot.size)) for end in span]

    def values() -> dict[str, Any]:
        return {
            "level": study.interval.level,
            "interval_kind": rate.settings.kind,
            "model": "one rate",
            "log_bf_varying": analysis.sample.log_bf_varying,
            "population": lot.size,
            "prior": {"described": prior_words(study, analysis.prior)},
            "posterior": rate.values() | {"mean": rate.estimate, "sd": lot.sd() / lot.size} | span_values(chances),
            "classical": classical.rates(analysis),
            "count": {
                "mean": lot.mean(),
                "sd": lot.sd(),
                "interval": ends,
                "classical": classical.counts(analysis, lot.size),
            },
        }

    return Finding(
        answer,
        basis(analysis, summary_name(analysis)),
        _table(analysis, lot, rate, chances),
        lots.figure(analysis, lot, label, ends, rules),
        headline=headline,
        workings=lambda: _workings(analysis, lot),
        values=values,
    )


def _words(analysis: Analysis, lot: LotCount, rate: Summary, remarks: str) -> tuple[str, Headline]:
    settings, (least, most) = analysis.study.interval, lot.bounds()
    of_the_lot = f"of the {lot.size:,} “{analysis.study.outcomes.success}”"
    if least == most:
        remarks = remarks if lot.unseen else ""
        reason = lots.census_words(lot) or "The prior leaves no other possibility."
        said = sentences(f"That is {rate.format.words(least / lot.size)} of the lot.", reason, remarks)
        return f"The lot holds exactly {least:,}. {said}", Headline(f"Exactly {least:,}", of_the_lot, said)
    items = range_words(settings, *(f"{end:,}" for end in lot_ends(lot, settings)))
    # Digits follow the uncertainty.
    mean, level = amount(rounded_to_step(lot.mean(), max(lot.sd() / 10, 0.01))), percent(settings.level)
    found = f"That counts the {lot.seen.successes:,} found." if lot.seen.successes else ""
    if not lot.seen.trials:
        found = "That goes by the prior alone."
    bound, projected = classical.bound_words(analysis, rate.format), _projection(lot)
    why = aside = ""
    if projected and abs(projected - lot.mean()) > max(_NOTICED * lot.mean(), 1):
        aside = f"Scaling up the sample gives {projected:,.0f}."
        why = (
            f"Scaling up {fraction(lot.seen)} gives {projected:,.0f}; the estimate of {mean} is instead the average "
            "of all the counts that the trials and the prior leave possible."
        )
    answer = sentences(
        f"About {mean} of the {lot.size:,} in the lot are “{analysis.study.outcomes.success}”.",
        f"With at least {level} probability their number is {items}, and their rate {rate.interval_words()}.",
        found,
        bound,
        why,
        remarks,
    )
    if analysis.prior.is_vague and not lot.seen.trials:
        said = sentences(f"Any number of the {lot.size:,} is still possible. Add what you find.", remarks)
        return answer, Headline("No trials yet", "", said)
    if settings.is_bound:
        verdict = f"{level} sure. As a rate it is {rate.interval_words()}."
        best = f"The best estimate is {mean}."
        return answer, Headline(
            items.capitalize(), of_the_lot, sentences(verdict, bound or found, best, aside, remarks)
        )
    verdict = f"{level} sure: {items}. As a rate it is {rate.interval_words()}."
    return answer, Headline(f"About {mean}", of_the_lot, sentences(verdict, found, aside, remarks))


def _projection(lot: LotCount) -> float:
    """The sample's rate times the size of the lot, as an auditor works it out."""
    return lot.size * lot.seen.successes / max(lot.seen.trials, 1)


def _table(analysis: Analysis, lot: LotCount, rate: Summary, chances: tuple[float, ...]) -> Table:
    settings, seen = analysis.study.interval, lot.seen
    rows: list[Row] = [
        ("Average (mean)", Amount(lot.mean()), rate.cells()[0]),
        ("Spread (SD)", Amount(lot.sd()), Rate(lot.sd() / lot.size, rate.format)),
        (span_heading(settings), *lots.range_cells(analysis, lot_ends(lot, settings), rate.format)),
    ]
    if seen.trials:
        observed = Rate(seen.successes / seen.trials, rate.format)
        rows += (
            (classical.name(analysis), *lots.range_cells(analysis, classical.counts(analysis, lot.size), rate.format)),
            (f"Found in the {seen.trials:,} inspected", Count(seen.successes), observed),
            ("The sample scaled up (projection)", Amount(_projection(lot)), observed),
            ("Not inspected", Count(lot.unseen), ""),
        )
    if span := analysis.study.settings.estimate.span:
        rows += ((name, "", Chance(chance)) for name, chance in zip(span_names(*span), chances, strict=True))
    return Table(("", "Items", "Rate"), tuple(rows))


def _workings(analysis: Analysis, lot: LotCount) -> Table:
    table = workings(analysis)
    found = lot.seen.successes
    sum_words = f"{found:,} + {amount(lot.mean() - found)} = {amount(lot.mean())}"
    step = "In the lot", f"found + predicted for the {lot.unseen:,} unseen", sum_words
    return Table(table.headings, (*table.rows, (*step, *[""] * (len(table.headings) - 3))), table.text_columns)
