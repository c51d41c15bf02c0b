"""Timing beside a peer: interleaved, on the same fresh inputs, as medians."""

import inspect
import secrets
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Row:
    """One line of the report. Without a peer, `ours` stands alone, against `limit` if any."""

    work: str
    ours: float
    peer: float | None = None
    against: str = ""
    goal: float | None = None  # the least ratio of peer to ours
    limit: float | None = None  # the most that ours may be
    unit: str = "s"


async def race(
    *sides: Callable[[Any], Any], prepare: Callable[[int], Any] = int, rounds: int = 15
) -> list[float]:
    """Each side's median seconds on `prepare(fresh seed)`, after one round of warming up."""
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(rounds + 1):
        given = prepare(secrets.randbits(32))
        for side, taken in zip(sides, times, strict=True):
            start = time.perf_counter()
            if inspect.isawaitable(result := side(given)):
                await result
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]
