"""The stored form of a data set loses nothing."""

import numpy as np
import pytest

from bot.datasets import Column, Dataset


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


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("rows", [1, 10, 40])
def test_either_memory_order_comes_back_and_can_be_written_to(order, rows):
    x = np.asarray(np.arange(rows * 3).reshape(rows, 3) / 7, order=order)
    back = Dataset.from_bytes(Dataset(x, x[:, 1], tuple(map(Column, "abc"))).to_bytes())
    assert (back.x.tolist(), back.y.tolist()) == (x.tolist(), x[:, 1].tolist())
    assert back.x.flags.writeable and back.y.flags.writeable
