"""Timing beside a peer: interleaved, on the same fresh inputs, as medians."""

import inspect
import secrets
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

HEADINGS = ("Work", "mentorbot", "Against", "Ratio", "Goal")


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

    def __str__(self) -> str:
        peer = ratio = goal = ""
        met = True
        if self.peer is not None:
            peer = f"{amount(self.peer, self.unit)}, {self.against}"
            ratio = f"{self.peer / self.ours:.{1 if self.peer >= self.ours else 2}f}×"
            if self.goal:
                goal, met = f"{self.goal:g}×", self.peer / self.ours >= self.goal
        if self.limit:
            goal, met = f"under {amount(self.limit, self.unit)}", self.ours < self.limit
        ours = amount(self.ours, self.unit)
        return _line([self.work, ours, peer, ratio, goal if met else f"{goal}, **missed**"])


def amount(value: float, unit: str = "s") -> str:
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{float(f'{value:.3g}'):g} {unit}"


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(headings), ["---" for _ in headings], *rows]
    return "\n".join(map(_line, lines))


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


async def timed(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    result = work(*arguments)
    end = time.perf_counter()
    if inspect.isawaitable(result):
        await result
        end = time.perf_counter()
    return end - start


async def race(
    *sides: Callable[[Any], Any], prepare: Callable[[int], Any] = int, rounds: int = 15
) -> list[float]:
    """Each side's median seconds on `prepare(fresh seed)`, after one round of warming up.

    The sides take turns to go first, as whoever follows finds the input in the CPU's cache.
    """
    times: list[list[float]] = [[] for _ in sides]
    for turn in range(rounds + 1):
        given = prepare(secrets.randbits(32))
        for side, taken in list(zip(sides, times, strict=True))[:: -1 if turn % 2 else 1]:
            taken.append(await timed(side, given))
    return [statistics.median(taken[1:]) for taken in times]
