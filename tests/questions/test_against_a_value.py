"""What "Is it above a value?" says, and what it keeps until it is asked."""

import math

import pytest
from msgspec.structs import replace
from scipy import integrate, stats

from betadesk.core import Point
from betadesk.findings.figure import Dots
from betadesk.reports.content import blocks
from betadesk.study import role_edits
from betadesk.study.analysis import analyse
from betadesk.study.outcomes import Outcomes
from betadesk.study.roles import Arm, Roles
from betadesk.study.study import Study
from tests.asking import UNEVEN_LOTS, ask, set_for, study_of, written
from tests.tables import table_with

HERD = study_of([(14, 210)])


def test_the_evidence_under_varying_rates_is_the_chance_of_every_count():
    def joint(tau, mean=0.03):
        a, b = 1 / (tau**2 * (1 - mean)), 1 / (tau**2 * mean)
        return stats.halfnorm.pdf(tau) * stats.betabinom.pmf(*zip(*UNEVEN_LOTS, strict=True), a, b).prod()

    expected = integrate.quad(joint, 0.05, 10, epsabs=0)[0]
    assert analyse(study_of(UNEVEN_LOTS)).log_evidence(Point(0.03)) == pytest.approx(math.log(expected))


def test_unasked_it_gives_the_chance_the_estimate_and_its_interval_alone():
    finding, posterior = ask("test/value", HERD, value=0.05), stats.beta(14.5, 196.5)
    for number in (posterior.sf(0.05), posterior.mean(), *posterior.interval(0.95)):
        assert f"{number:.1%}" in finding.answer
    assert not any(word in finding.as_text() for word in ("evidence", "H₁", "Support"))
    assert "exactly" not in finding.answer + finding.headline.verdict
    assert finding.table.texts()[-1][0].endswith("(Bayes factor, as in JASP)")
    assert finding.values().keys() >= {"log_bf10", "log_bf10_under_prior", "support_interval"}


def test_asked_it_gives_the_bayes_factor_and_jasps():
    rows = dict(ask("test/value", HERD, value=0.05, exact=True).table.texts())
    jasp = stats.betabinom.pmf(14, 210, 0.5, 0.5) / stats.binom.pmf(14, 210, 0.05)
    assert float(rows["With H₁ as in the prior (JASP)"].split()[-1]) == pytest.approx(jasp, rel=0.05)
    assert rows["Chance that it is above 5%"] == f"{stats.beta.sf(0.05, 14.5, 196.5):.1%}"


def test_the_apa_text_has_a_bayes_factor_only_if_it_was_asked_for():
    assert "BF₁₀" not in written("test/value", set_for("test/value", HERD, value=0.05))
    assert "BF" in written("test/value", set_for("test/value", HERD, value=0.05, exact=True))


def two_lines(a=(6,) * 30, b=(5,) * 24 + (20,) * 6):
    days = [f"2026-03-{day:02}" for day in range(1, 31)]
    table = table_with(k=[*a, *b], n=[500] * 60, date=days * 2, Line=["A"] * 30 + ["B"] * 30)
    study = Study(outcomes=Outcomes("Defective", "Good"), table=table, roles=Roles((Arm(successes=0, trials=1),)))
    return replace(study, roles=replace(study.roles, order=2, group=3))


@pytest.mark.parametrize("group", [None, "B"])
def test_a_line_that_shifted_is_judged_by_its_rate_since(group):
    finding = ask("test/value", two_lines(), value=0.02, group=group)
    assert finding.values()["chance_below"] > 0.9
    assert finding.values()["since_shift"]["chance_below"] == pytest.approx(stats.beta.cdf(0.02, 120.5, 2880.5))
    assert finding.headline.words.startswith("chance that it is above 2%")
    assert finding.headline.words.endswith("since 25 Mar 2026")
    assert (finding.offers[0].name, finding.offers[0].value) == ("since", "2026-03-25")


def test_the_apa_text_does_not_go_back_to_the_average():
    text = written("test/value", set_for("test/value", two_lines(), value=0.02))
    assert "Since then, the chance" in text
    assert "below" not in text


def test_of_two_lines_that_shifted_the_worse_leads():
    finding = ask("test/value", two_lines(a=(25,) * 26 + (3,) * 4), value=0.02)
    assert "above 2% in “Line” B" in finding.headline.words
    assert "“Line” A shifted around 27 Mar 2026" in finding.headline.verdict


@pytest.mark.parametrize(("key", "controls"), [("test/equivalence", {}), ("test/value", {"exact": True})])
def test_other_verdicts_are_withheld_after_a_shift(key, controls):
    finding = ask(key, two_lines(), value=0.02, **controls)
    assert (finding.headline.number, finding.offers[0].name) == ("No verdict", "since")


@pytest.mark.parametrize("group", [None, "A"])
def test_each_line_is_taken_since_its_own_shift(group):
    finding = ask("test/each", two_lines(), value=0.02, group=group)
    each = finding.values()["each"]
    assert each["A"]["interval"] == pytest.approx(stats.beta.interval(0.95, 180.5, 14_820.5))
    assert each["B"]["interval"] == pytest.approx(stats.beta.interval(0.95, 120.5, 2880.5))
    assert finding.headline.number + " " + finding.headline.words == "1 of 2 is clearly above 2%"
    assert "“Line” B is at 4.0% since" in finding.headline.verdict


def test_a_group_with_uneven_batches_has_the_interval_of_its_own_page():
    study = study_of(A=UNEVEN_LOTS, B=(30, 1000), C=(20, 1000))
    assert ask("test/each", study).values()["each"]["A"]["interval"] == pytest.approx((0.012167477, 0.09680999), 5e-6)


def test_a_pass_for_all_groups_names_the_one_that_fails():
    finding = ask("test/value", study_of(A=(100, 20_000), B=(90, 3000)), value=0.02)
    assert finding.headline.words == "chance that it is below 2%"
    assert finding.headline.verdict.endswith("clearly above it in “B”, and clearly below it in “A”.")


def test_a_fail_for_all_groups_does_not_name_only_the_one_that_passes():
    verdict = ask("test/value", study_of(A=(190, 17_000), B=(580, 18_000)), value=0.02).headline.verdict
    assert verdict.endswith("clearly below it in “A”, and clearly above it in “B”.")


@pytest.mark.parametrize("view", ["pair", "difference", "all", "control"])
def test_a_comparison_says_that_one_of_its_groups_has_shifted(view):
    finding = ask(f"groups/{view}", two_lines())
    for words in (finding.headline.verdict, finding.answer):
        assert "“Line” B shifted around 25 Mar 2026, from 1.0% to 4.0%" in words
    assert ("since", "2026-03-25") in [(each.name, each.value) for each in finding.offers]
    assert "shifted" not in ask(f"groups/{view}", two_lines(b=(5,) * 30)).answer


@pytest.mark.parametrize("view", ["pair", "difference", "all", "control"])
def test_a_line_that_leads_only_by_its_past_is_not_called_better(view):
    overtaken = two_lines(a=(10,) * 30, b=(2,) * 24 + (30,) * 6)
    finding = ask(f"groups/{view}", overtaken)
    assert finding.headline.number == "No verdict"
    for words in (finding.headline.verdict, finding.answer):
        assert words.startswith("Since 25 Mar 2026, “B” has clearly had a higher rate of “Defective” than “A”")
    assert "posterior probability" not in written(f"groups/{view}", overtaken)
    # Both lines rise together, and B stays ahead.
    alike = two_lines(a=(10,) * 24 + (40,) * 6, b=(5,) * 24 + (20,) * 6)
    assert ask(f"groups/{view}", alike).headline.number != "No verdict"


def test_a_line_that_stopped_before_the_shift_is_still_compared():
    study = two_lines(a=(2,) * 30)
    stopped = replace(study, table=study.table.spliced(20, 30))
    assert ask("groups/pair", stopped).headline.words == "chance that “A” is better"


def test_a_chart_of_several_lines_names_the_recent_batches_outside_the_limits():
    answer = ask("sequence/models", two_lines(b=(5,) * 22 + (15, 16, 15, 14, 15, 21, 15, 14))).answer
    # The limit for 500 at the line's 235 in 15,000 lies between those counts.
    assert stats.binom.sf(20, 500, 235 / 15_000) < 0.00135 < stats.binom.sf(15, 500, 235 / 15_000)
    assert "within its control limits. Shortly before it, outside the limits: 28 Mar 2026 (row 58) at 4.2%." in answer


def test_a_report_gives_the_period_of_its_rows():
    (byline,) = (each.text for each in blocks(two_lines(), "Lines") if getattr(each, "style", "") == "byline")
    assert "Rows from 1 Mar 2026 to 30 Mar 2026" in byline


def test_against_a_half_no_standard_is_brought_up():
    assert stats.beta.cdf(0.5, 17.5, 28.5) > 0.95 > stats.binom.sf(17, 45, 0.5)
    assert "standard" not in ask("test/value", study_of((17, 45))).headline.verdict


@pytest.mark.parametrize("counts", [(31, 52), (17, 45), (26, 52), (1, 2)])
@pytest.mark.parametrize("key", ["test/value", "test/sequence"])
def test_evidence_for_an_exact_value_names_a_side_only_if_that_is_likely(key, counts):
    above = stats.beta.sf(0.5, counts[0] + 0.5, counts[1] - counts[0] + 0.5)
    verdict = ask(key, study_of(counts), value=0.5, exact=True).headline.verdict
    assert ("probably above" in verdict, "probably below" in verdict) == (above > 0.8, above < 0.2)


def test_a_shift_has_the_same_rates_on_every_page_despite_a_bad_lot():
    study = two_lines(b=(5,) * 10 + (60,) + (5,) * 13 + (20,) * 6)
    assert ask("sequence/models", study).headline.number == "1.0% → 4.0%"
    assert "from 1.0% to 4.0%" in ask("estimate", study).answer


def test_the_chart_names_a_filter_that_hides_the_shift_or_the_baseline():
    recent = role_edits.only_where(two_lines(), 2, "2026-03-25..")
    assert "is from 2026-03-25 are charted" in ask("sequence/models", recent).headline.verdict
    assert "A filter is on" in ask("sequence/models", recent, baseline_to="2026-03-24").answer


def test_the_charts_paragraph_serves_a_weekly_report():
    study = set_for("sequence/models", two_lines(), baseline_to="2026-03-24")
    text = written("sequence/models", study)
    assert "60 batches, from 1 Mar 2026 to 30 Mar 2026" in text
    assert "The latest batch, 30 Mar 2026 (row 60), had 20 of 500, or 4.0%: above its control limits" in text
    assert "Settings: Baseline to" in text


def test_each_strip_has_a_scale_that_its_dots_keep_to():
    figure = ask("sequence/models", two_lines()).figure
    heights = {text.split()[-1]: at for at, text in figure.y.ticks if at < 0.5}
    latest = max(
        (x, y)
        for mark in figure.marks
        if isinstance(mark, Dots)
        for x, y in zip(mark.x, mark.y, strict=True)
        if y < 0.5
    )
    assert latest[1] == pytest.approx(heights["4%"])
