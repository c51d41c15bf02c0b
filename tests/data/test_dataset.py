"""The stored form of a data set loses nothing."""

import numpy as np
import pytest

from bot.data import Column, Dataset


@pytest.mark.parametrize(
    ("digits", "last", "smaller"),
    [(0, 127, True), (0, 128, True), (2, -3.25, True), (2, 1 / 3, False), (0, 2.0**31, False)],
)
def test_big_data_comes_back_exactly(digits, last, smaller):
    x = np.random.default_rng(0).uniform(-100, 100, (30_000, 4)).round(digits)
    x[-1, -1] = last
    stored = Dataset(x, np.zeros(len(x)), tuple(map(Column, "abcd"))).to_bytes()
    back = Dataset.from_bytes(stored).x
    assert back.dtype == np.float64 and np.array_equal(back, x)
    assert (len(stored) < x.nbytes) == smaller
