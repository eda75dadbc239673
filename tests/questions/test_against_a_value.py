"""What "Is it above a value?" says, and what it keeps until it is asked."""

import math

import pytest
from scipy import integrate, stats

from betadesk.core import Point
from betadesk.study.analysis import analyse
from tests.asking import UNEVEN_LOTS, ask, set_for, study_of, written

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
    assert not any(word in finding.as_text() for word in ("evidence", "exactly", "H₁", "Support", "JASP"))
    assert finding.values().keys() >= {"log_bf10", "log_bf10_under_prior", "support_interval"}


def test_asked_it_gives_the_bayes_factor_and_jasps():
    rows = dict(ask("test/value", HERD, value=0.05, exact=True).table.texts())
    jasp = stats.betabinom.pmf(14, 210, 0.5, 0.5) / stats.binom.pmf(14, 210, 0.05)
    assert float(rows["With H₁ as in the prior (JASP)"].split()[-1]) == pytest.approx(jasp, rel=0.05)
    assert rows["Chance that it is above 5%"] == f"{stats.beta.sf(0.05, 14.5, 196.5):.1%}"


@pytest.mark.parametrize("exact", [False, True])
def test_the_apa_text_says_what_its_factor_is_against(exact):
    text = written("test/value", set_for("test/value", HERD, value=0.05, exact=exact))
    assert "N = 210; against exactly 5%: BF₁₀ = " in text
