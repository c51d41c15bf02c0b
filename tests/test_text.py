import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import text


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.574442, "0.5744"),
        (293081.46, "293081"),
        (-3482258.63, "-3482259"),
        (999.96, "1000"),
        (3.0334e-6, "3.033e-6"),
        (-0.0, "0"),
        (2.5e20, "2.5e20"),
        (1e100, "1e100"),
    ],
)
def test_number(value, shown):
    assert text.number(value) == shown


@given(st.floats(-1e300, 1e300))
def test_number_keeps_four_digits(value):
    assert float(text.number(value)) == pytest.approx(value, rel=5.1e-4, abs=0)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_a_probability_is_never_rounded_to_certainty(p):
    assert text.probability(p) not in ("0", "1", "1.")


def test_probabilities_beyond_a_float():
    assert text.probability_from_logs(-1000, 0) == "5.076e-435"
    assert text.probability_from_logs(0, -1000) == "1 - 5.1e-435"
    assert text.probability_from_logs(math.log(0.25), math.log(0.75)) == "0.25"


def test_percent_is_all_or_none_only_when_it_is():
    shares = (0, 1e-5, 0.8312, 0.99996, 1)
    assert [text.percent(share) for share in shares] == ["0%", "0.001%", "83.1%", "99.996%", "100%"]


@given(st.text())
def test_users_cannot_make_markup(typed):
    assert not any(is_code for is_code, _ in text.spans(text.clean(typed)))


def test_only_commands_take_the_prefix():
    said = f"Well done! Try {text.code('!help')} or {text.code('3!')}."
    assert text.plain(text.with_prefix(said, ".")) == "Well done! Try .help or 3!."
