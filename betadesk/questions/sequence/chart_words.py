"""What a control chart says, in sentences and in a table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from betadesk.core import Ints
from betadesk.core.quality.limits import binomial_limits
from betadesk.findings.cells import Fraction, Rate, span
from betadesk.findings.finding import Headline, Row, Table
from betadesk.findings.shown_numbers import RateFormat, fraction, listed, sentences
from betadesk.questions.common.basis import group_name
from betadesk.questions.common.batches import Batches, Timeline, group_label
from betadesk.questions.sequence.baseline import Chart
from betadesk.study.study import Study

_MOST_NAMED = 4
_RECENT = 6
_MOST_GROUPS_TOLD = 8
_MOST_LISTED = 200


def state(batches: Batches) -> str:
    """A process in which more than one batch, and more than a tenth of them, stand out is not steady."""
    diagnosis = batches.diagnosis
    is_often_odd = np.count_nonzero(diagnosis.odd) > max(len(diagnosis.odd) / 10, 1)
    return "shifted" if diagnosis.shifts else "varies" if diagnosis.varies or is_often_odd else "steady"


def by_concern(charts: list[Chart]) -> list[Chart]:
    def concern(chart: Chart) -> tuple[bool, ...]:
        diagnosis = chart.batches.diagnosis
        return bool(diagnosis.shifts), bool(diagnosis.odd.any()), diagnosis.varies, bool(chart.sides.any())

    return sorted(charts, key=concern, reverse=True)


def _batches(count: int) -> str:
    return "1 batch" if count == 1 else f"{count:,} batches"


def _merely_outside(chart: Chart) -> Ints:
    """The batches that are outside their limits, but do not stand out from their neighbours."""
    return np.flatnonzero((chart.sides != 0) & (chart.batches.diagnosis.odd == 0))


def _worst_first(batches: Batches, which: Ints, centre: float) -> Ints:
    k, n = batches.successes[which], batches.trials[which]
    return which[np.argsort(-abs(k - n * centre) / np.sqrt(n), kind="stable")]


class Telling(NamedTuple):
    charts: list[Chart]
    timeline: Timeline
    study: Study
    digits: RateFormat

    def answer(self) -> str:
        told = by_concern(self.charts)[:_MOST_GROUPS_TOLD]
        said = [self._period()]
        # Among several groups, older batches that chance or a shift puts outside are left to the table.
        outside = self._outside if len(self.charts) == 1 else self._recent
        said += [sentences(self._state(c.batches), self._odd(c), self._latest(c), outside(c)) for c in told]
        if rest := by_concern(self.charts)[_MOST_GROUPS_TOLD:]:
            said += [sentences(*self._shifts_briefly(each.batches), self._odd(each)) for each in rest]
            steady = sum(state(each.batches) == "steady" for each in rest)
            said.append(f"The rate is steady in {steady:,} of the other {len(rest):,} groups.")
        return sentences(*said)

    def headline(self) -> Headline:
        charts, success = by_concern(self.charts), f"“{self.study.outcomes.success}”"
        first, diagnosis = charts[0].batches, charts[0].batches.diagnosis
        shifts = [each for chart in charts for each in self._shifts_briefly(chart.batches)]
        odd = [self._odd(each, briefly=True) for each in charts if each.batches.diagnosis.odd.any()]
        news = [*shifts[: 1 if odd else 2], *odd[: 1 if shifts else 2]]
        if more := len(shifts) + len(odd) - len(news):
            news.append(f"The numbers list {more:,} more.")
        if varying := [each.batches for each in charts if each.batches.diagnosis.varies]:
            where = self._where(varying[0]) if len(varying) == 1 else f" in {len(varying):,} groups"
            news.append(f"The rate varies from batch to batch{where}.")
        outside = sum(len(np.flatnonzero(each.sides)) for each in charts)
        if not (shifts or odd):
            limits = "is outside its limits" if outside == 1 else "are outside their limits"
            news.append(f"No shift shows, but {_batches(outside)} {limits}." if outside else "No shift shows.")
        verdict = (
            sentences(*news) if shifts or odd or outside else f"{sentences(*news)} Every batch is within its limits."
        )
        if shifts:
            rates = [self.digits.words(each.rate) for each in diagnosis.stretches]
            number = " → ".join(rates if len(rates) < 4 else rates[:2])
            return Headline(number, f"{success}{self._where(first)}: the rate shifted", verdict)
        if odd:
            count = sum(len(np.flatnonzero(each.batches.diagnosis.odd)) for each in charts)
            return Headline(_batches(count), "stands out" if count == 1 else "stand out", verdict)
        if len(charts) > 1:
            return Headline(f"{len(charts) - len(varying):,} of {len(charts):,}", "groups are steady", verdict)
        rate = self.digits.words(diagnosis.stretches[0].rate)
        return Headline(rate, f"{success} on average, but it varies" if varying else f"{success}, and steady", verdict)

    def table(self) -> Table:
        has_groups = len(self.charts) > 1
        rows = [
            (group_name(chart.batches.group), *row) if has_groups else row
            for chart in self.charts
            for row in self._rows(chart, max(_MOST_LISTED // len(self.charts), _MOST_NAMED))
        ]
        headings = "What", "When", "Data", "Rate", "Limits"
        return Table(("Group", *headings) if has_groups else headings, tuple(rows), 3 if has_groups else 2)

    def _period(self) -> str:
        groups = [each.batches for each in self.charts]
        first, last = min(groups, key=lambda each: each.x[0]), max(groups, key=lambda each: each.x[-1])
        start, end = self.timeline.when(int(first.rows[0])), self.timeline.when(int(last.rows[-1]))
        if not (start and end) or start == end:
            return ""
        return f"The chart has {_batches(sum(len(each.x) for each in groups))}, from {start} to {end}."

    def _latest(self, chart: Chart) -> str:
        batches, last = chart.batches, len(chart.sides) - 1
        side = {1: "above", 0: "within", -1: "below"}[int(chart.sides[last])]
        counts = batches.counts(last)
        return (
            f"The latest batch, {self._label(batches, last)}, had {fraction(counts)}, or "
            f"{self.digits.words(counts.successes / counts.trials)}: {side} its control limits."
        )

    def _recent(self, chart: Chart) -> str:
        """The news of a chart that is refreshed. The latest batch, and those that stand out, are told anyway."""
        outside = _merely_outside(chart)
        recent = outside[(outside >= len(chart.sides) - 1 - _RECENT) & (outside < len(chart.sides) - 1)]
        named = self._named(chart, recent, _MOST_NAMED, with_data=False)
        return f"Shortly before it, outside the limits: {named}." if named else ""

    def _where(self, batches: Batches) -> str:
        return f" in {group_label(self.study, batches.group)}" if batches.group is not None else ""

    def _label(self, batches: Batches, at: int) -> str:
        return self.timeline.label(int(batches.rows[at]))

    def _when(self, batches: Batches, at: int) -> str:
        return self.timeline.when_or_name(int(batches.rows[at]))

    def _shifts_briefly(self, batches: Batches) -> Iterator[str]:
        diagnosis = batches.diagnosis
        for shift, before, after in zip(diagnosis.shifts, diagnosis.stretches, diagnosis.stretches[1:], strict=False):
            way, when = "rose" if after.rate > before.rate else "fell", self._when(batches, shift.start)
            yield f"The rate {way}{self._where(batches)} around {when}."

    def _state(self, batches: Batches) -> str:
        diagnosis, subject = batches.diagnosis, f"The {self.study.outcomes.rate}{self._where(batches)}"
        rates = [self.digits.words(each.rate) for each in diagnosis.stretches]
        if not diagnosis.shifts:
            apart = ", but not without exception" if diagnosis.odd.any() else ""
            if diagnosis.varies:
                return f"{subject} varies from batch to batch, by more than chance explains, around {rates[0]}{apart}."
            if state(batches) == "varies":
                return f"{subject} varies from batch to batch, but most batches keep to {rates[0]}."
            return f"{subject} is steady at {rates[0]}{apart}."
        said = []
        for index, shift in enumerate(diagnosis.shifts):
            earliest, latest = self._when(batches, shift.earliest), self._when(batches, shift.latest)
            said.append(
                f"{'It then' if index else subject} shifted from {rates[index]} to {rates[index + 1]}, most likely "
                f"starting with {self._label(batches, shift.start)}"
                + (f" (95% sure: between {earliest} and {latest})." if earliest != latest else ".")
            )
        return sentences(*said, "It also varies from batch to batch." if diagnosis.varies else "")

    def _named(self, chart: Chart, which: Ints, most: int, with_data: bool) -> str:
        batches, named = chart.batches, []
        for at in sorted(_worst_first(batches, which, chart.centre)[:most].tolist()):
            rate = self.digits.words(batches.successes[at] / batches.trials[at])
            data = f" with {fraction(batches.counts(at))}, or {rate}" if with_data else f" at {rate}"
            named.append(self._label(batches, at) + data)
        named += [f"{len(which) - len(named):,} more"] if len(which) > len(named) else []
        return "; ".join(named) if with_data else listed(named)

    def _odd(self, chart: Chart, briefly: bool = False) -> str:
        batches, odd = chart.batches, np.flatnonzero(chart.batches.diagnosis.odd)
        if not len(odd):
            return ""
        named = self._named(chart, odd, 2 if briefly else _MOST_NAMED, with_data=not briefly)
        said = f"{_batches(len(odd))} {'stands' if len(odd) == 1 else 'stand'} out{self._where(batches)}: {named}."
        if batches.diagnosis.odd[-1] and not briefly:
            return f"{said} It is too early to say whether the last is a one-off or the start of a shift."
        return said

    def _outside(self, chart: Chart) -> str:
        diagnosis = chart.batches.diagnosis
        others = _merely_outside(chart)
        if not len(others):
            return "" if diagnosis.shifts or diagnosis.odd.any() else "Every batch is within its limits."
        also = "Also outside" if diagnosis.odd.any() else "Outside"
        said = f"{also} the limits for a steady {self.digits.words(chart.centre)}: "
        said += f"{self._named(chart, others, 2 if diagnosis.shifts else _MOST_NAMED, with_data=False)}."
        if diagnosis.shifts or diagnosis.varies:
            return f"{said} The {'shift' if diagnosis.shifts else 'variation'} can explain that."
        if chart.centre != diagnosis.stretches[0].rate:
            return said
        return f"{said} Chance alone puts up to 1 batch in 370 there."

    def _rows(self, chart: Chart, most: int) -> Iterator[Row]:
        batches, diagnosis = chart.batches, chart.batches.diagnosis
        for index, (stretch, own) in enumerate(zip(diagnosis.stretches, diagnosis.spans, strict=True)):
            kind = "varies" if stretch.varies else "steady"
            what = f"{'After' if index else 'Before'} the shift: {kind}" if diagnosis.shifts else kind.capitalize()
            when = f"{self._when(batches, own.start)} to {self._when(batches, own.stop - 1)}"
            yield what, when, Fraction(stretch.counts), Rate(stretch.rate, self.digits), ""
        odd, others = np.flatnonzero(diagnosis.odd), _merely_outside(chart)
        worst = [np.sort(_worst_first(batches, each, chart.centre)[:most]) for each in (odd, others)]
        which = np.concatenate(worst)
        for at, *limits in zip(which.tolist(), *binomial_limits(batches.trials[which], chart.centre), strict=True):
            counts = batches.counts(at)
            what = "Stands out" if diagnosis.odd[at] else f"{'Above' if chart.sides[at] > 0 else 'Below'} its limits"
            rate, low, high = (Rate(each / counts.trials, self.digits) for each in (counts.successes, *limits))
            yield what, self._label(batches, at), Fraction(counts), rate, span(low, high)
        if unlisted := len(odd) + len(others) - len(which):
            yield "Not listed", f"{_batches(unlisted)} less far out", "", "", ""
