import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.arithmetic import evaluate, read_values
from bot.errors import UserError


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("0,3", [0.3]),
        ("0,125", [0.125]),
        ("0, 3", [0, 3]),
        (",57", [0.57]),
        ("-,5", [-0.5]),
        ("1 ,5", [1, 5]),
        ("0·57", [0.57]),
        ("10·5", [50]),
        ("-1,0,1", [-1, 0, 1]),
        ("0.5,1.5", [0.5, 1.5]),
        ("0,3; 1,5", [0.3, 1.5]),
        ("1 -2", [1, -2]),
        ("1 - 2", [-1]),
        ("2*0.5-1", [0]),
        ("2^3", [8]),
        ("-2^2", [-4]),
        ("e^-0.3", [math.exp(-0.3)]),
        ("−.50", [-0.5]),
        ("－１．５", [-1.5]),
        ("½", [0.5]),
        ("57%", [0.57]),
        ("007", [7]),
        ("[1, 2]", [1, 2]),
        ("2(3+1)", [8]),
        ("3²", [9]),
        ("1E3?", [1000]),
    ],
)
def test_reads(typed, values):
    assert [each.value for each in read_values(typed)] == pytest.approx(values)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,000", "more than one way"),
        ("1/0", "divides by zero"),
        ("9^9^9", "too large"),
        ("1e999", "too large"),
        ("1e-999", "too small"),
        ("ln(-1)", "no value"),
        ("nan", "can't read"),
        ("1.2.3", "can't read"),
        ("__import__", "can't read"),
        ("()", "holds none"),
        ("1 2", "holds 2"),
        ("1+" * 600, "too long"),
    ],
)
def test_refuses(typed, cause):
    with pytest.raises(UserError, match=cause):
        evaluate(typed)


@given(st.lists(st.floats(-1e300, 1e300), max_size=8), st.sampled_from([" ", ", ", ";"]))
def test_any_list_of_floats_comes_back(values, separator):
    assert [each.value for each in read_values(separator.join(map(repr, values)))] == values


@given(st.text("0123456789.,;+-*/^()%e pilnx", max_size=30) | st.text(max_size=10))
def test_any_text_gives_finite_numbers_or_a_refusal(typed):
    with suppress(UserError):
        assert all(math.isfinite(each.value) for each in read_values(typed))


@given(st.from_regex(r"-?[0-9]{1,22}(\.[0-9]{1,22})?", fullmatch=True))
def test_a_plain_number_reads_the_same_with_a_space_before_it(typed):
    assert read_values(typed) == read_values(f" {typed}")
