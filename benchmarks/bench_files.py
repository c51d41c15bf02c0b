"""From a file's bytes to a data set, beside `pandas.read_csv`, which only parses it."""

import io
import tracemalloc
from collections.abc import AsyncIterator, Callable
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.inputs import classes_csv
from benchmarks.measure import Row, race
from bot.data.columns import Choice
from bot.data.given import File, dataset_of


def csv_file(size: int, seed: int) -> bytes:
    return classes_csv(size, seed, features=5).encode()


def ours(content: bytes) -> object:
    return dataset_of(File("points.csv", content), Choice())


def theirs(content: bytes) -> object:
    return pd.read_csv(io.BytesIO(content))


def floor(content: bytes) -> object:
    """NumPy's parser alone, told the layout, on the numbers without their labels."""
    return np.loadtxt(io.BytesIO(content), delimiter=",", skiprows=1, usecols=range(5))


def peak_megabytes(read: Callable[[bytes], object], content: bytes) -> float:
    tracemalloc.start()
    read(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


async def rows() -> AsyncIterator[Row]:
    for size in (10_000, 100_000):
        work = f"Reading a CSV file of {size:,} rows and 6 columns"
        mine, peer, bare = await race(
            ours, theirs, floor, prepare=partial(csv_file, size), rounds=5
        )
        yield Row(work, mine, peer, "pandas.read_csv")
        yield Row(f"{work}, beside its floor", mine, bare, "numpy.loadtxt on the numbers alone")
        peaks = (peak_megabytes(read, csv_file(size, 0)) for read in (ours, theirs))
        yield Row(f"{work}, peak memory that Python traces", *peaks, "pandas.read_csv", unit="MB")
