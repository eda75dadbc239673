"""An average can pass a process that fails: over time if its rate has shifted, and over groups that differ."""

from collections.abc import Callable

from msgspec.structs import replace

from betadesk.findings.finding import Finding, Headline, Table
from betadesk.findings.inputs import Action
from betadesk.findings.shown_numbers import chance_cell, chance_words, fraction, joined, listed, percent, sentences
from betadesk.questions.common import classical, shifts
from betadesk.questions.common.basis import rate_name
from betadesk.questions.common.batches import group_label
from betadesk.questions.common.question import TURN_TO
from betadesk.questions.common.summary import summarise, sure_words
from betadesk.questions.testing import value
from betadesk.study.analysis import Analysis
from betadesk.study.direction import direction_of

_MOST_GROUPS_CHECKED = 8
_CLEARLY = 0.975


def withholding(find: Callable[[Analysis], Finding]) -> Callable[[Analysis], Finding]:
    def found(analysis: Analysis) -> Finding:
        finding, latest = find(analysis), shifts.latest_shifts(analysis)
        if not latest:
            return finding
        said = shifts.words(latest)
        return replace(
            finding,
            answer=sentences(said, "What follows mixes the rates before and after, so is no verdict.", finding.answer),
            headline=Headline("No verdict", "as the rate has shifted", f"{said} All rows together mix old and new."),
            values=lambda: finding.values() | {"since_shift": None},
            offers=finding.offers + shifts.offers(analysis, latest),
        )

    return found


def _with_dissent(analysis: Analysis, finding: Finding) -> Finding:
    """If any of a few groups is clearly on the other side than all of them together, names those of both sides."""
    names, tested = list(analysis.trials.groups), analysis.study.settings.test.value
    if analysis.lot_size or not finding.headline or not 2 <= len(names) <= _MOST_GROUPS_CHECKED:
        return finding
    groups = [own for own in analysis.groups(names) if own.counts.trials and own.posterior.is_proper]

    def clearly(side: str) -> str:
        tails = ((own, own.posterior.cdf if side == "below" else own.posterior.sf) for own in groups)
        named = [group_label(analysis.study, own.group) for own, tail in tails if tail(tested) > _CLEARLY]
        return f"clearly {side} it in {listed(named)}" if named else ""

    dissent, assent = map(clearly, ("below", "above") if analysis.posterior.sf(tested) > 0.5 else ("above", "below"))
    if not dissent:
        return finding
    said = f"But that is for all groups together. Taken apart, the rate is {dissent}{assent and f', and {assent}'}."
    return finding.with_caution(said, Action(TURN_TO, "Show each one", "test/each"))


def against_value(analysis: Analysis) -> Finding:
    """It leads with the rate since the shift: of several groups that shifted, with the one that is now worst."""
    latest, tested = shifts.latest_shifts(analysis), analysis.study.settings.test.value
    if not latest:
        return _with_dissent(analysis, value.find(analysis))
    recent = {each: shifts.since(analysis, each) for each in latest}
    is_plain = not (analysis.lot_size or value.weighs_exact(analysis))
    if not (is_plain and all(each.posterior.is_proper for each in recent.values())):
        return withholding(value.find)(analysis)
    worst = min if direction_of(analysis.study.outcomes) == "higher" else max
    shift = worst(latest, key=lambda each: recent[each].posterior.median())
    now, whole, when = recent[shift], value.find(analysis), f"since {shift.when}"
    lately, estimate, (side, chance) = value.sides(now), summarise(now).beside([tested]), value.leading_side(now)
    claim, others = f"is {side} {percent(tested)}", shifts.words([each for each in latest if each != shift], 2)
    mixed = f"Over all rows, which mix old and new, it is {summarise(analysis).estimate_words()}."
    verdict = (
        f"The rate shifted from {shift.before}, and is now {estimate.estimate_words()}. {sure_words(now, estimate)}"
    )
    doubt = classical.disagreement(now, tested, side, chance, estimate.format)
    overall = dict(value.side_rows(analysis))
    return replace(
        lately,
        answer=sentences(
            shifts.words([shift]),
            f"Since then, the chance that the {rate_name(now)}{shift.where} {claim} is {chance_words(chance)}.",
            f"It is now {estimate.estimate_words()}, and with {percent(analysis.study.interval.level)} probability "
            f"{estimate.interval_words()}.",
            doubt,
            mixed,
            others,
        ),
        basis=joined(whole.basis, f"Since the shift{shift.where}: {fraction(now.counts)}"),
        table=Table(
            ("", f"Since the shift{shift.where}", "All rows, old and new"),
            tuple((name, cell, overall.get(name, "")) for name, cell in value.side_rows(now)),
        ),
        headline=Headline(
            chance_cell(chance), f"chance that it {claim}{shift.where}, {when}", sentences(verdict, doubt, others)
        ),
        values=lambda: (
            whole.values() | {"since_shift": {"group": shift.group, "row": shift.row + 1, **lately.values()}}
        ),
        offers=shifts.offers(analysis, latest),
    )
