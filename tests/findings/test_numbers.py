import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betadesk.core import Beta
from betadesk.findings.inputs import RATE, SIZE
from betadesk.findings.shown_numbers import RateFormat, chance_cell, chance_words, from_log, percent
from betadesk.findings.typed_numbers import read_count, read_number, read_rate
from betadesk.refusal import Refusal

inner = st.floats(0, 1, exclude_min=True, exclude_max=True)


@pytest.mark.parametrize(
    ("text", "number"),
    [("0,25", 0.25), (" 1e-6", 1e-6), ("12 500", 12500), ("1,234,567", 1234567), ("1.234,5", 1234.5), ("0,250", 0.25)],
)
def test_numbers_are_read_as_people_type_them(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize(("text", "rate"), [("35 ppm", 35e-6), ("1 in 25,000", 4e-5), ("12,345%", 0.12345), ("1", 1)])
def test_rates_are_read_as_people_type_them(text, rate):
    assert read_rate(text) == pytest.approx(rate)


@pytest.mark.parametrize(("read", "text"), [(read_number, "1,500"), (read_count, "1.000")])
def test_an_ambiguous_mark_is_asked_about(read, text):
    with pytest.raises(Refusal, match="could mean"):
        read(text)


@given(st.text("0123456789.,-+e% /ofinpm٣²", max_size=12) | st.text(max_size=8))
def test_any_text_gives_a_finite_number_or_a_refusal(text):
    for read in (read_number, read_count, read_rate):
        try:
            assert math.isfinite(read(text))
        except Refusal:
            continue


def test_digits_follow_the_uncertainty():
    assert [RateFormat.of(Beta(n, n)).words(0.51234) for n in (10, 10**3, 10**6)] == ["51%", "51.2%", "51.23%"]


@given(inner, st.integers(3, 15), st.booleans())
def test_only_zero_and_one_print_as_zero_and_one(value, decimals, in_ppm):
    digits = RateFormat(decimals, in_ppm and value < 0.001)
    for text in (digits.words(value), digits.cell(value), chance_words(value), chance_cell(value)):
        assert not re.fullmatch(r"[a-z <>]*(0(\.0*)?(%| ppm)?|1(\.0*)?|100(\.0*)?%)", text)


@given(st.floats(1e-9, 1 - 1e-9))
def test_a_field_reads_back_what_it_shows(rate):
    assert abs(read_rate(percent(rate)) - rate) <= 0.006 * min(rate, 1 - rate)


@pytest.mark.parametrize(
    ("quantity", "start", "steps", "end"),
    [(SIZE, 0.5, 1, 0.6), (SIZE, 1, -1, 0.9), (SIZE, 12, 1, 13), (RATE, 0.5, 1, 0.51), (RATE, 0.99, 1, 0.991)],
)
def test_a_step_suits_the_size_of_the_number(quantity, start, steps, end):
    assert quantity.step(start, steps) == end


def test_a_number_given_by_its_logarithm_never_overflows():
    logs = math.log(39.672), math.log(9.999e20), -5000 * math.log(10) + math.log(3)
    assert list(map(from_log, logs)) == ["39.67", "1.00 × 10²¹", "3.00 × 10⁻⁵⁰⁰⁰"]
