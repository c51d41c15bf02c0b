"""How long a descent takes, and which of its steps a history keeps."""

import math
from typing import Literal

from bot import limits
from bot.errors import UserError
from bot.text import count

Solver = Literal["gd", "sgd"]
TAIL = 8  # the history keeps each of the last steps, so that a zigzag shows


def seconds(rows: int, terms: int, outputs: int, solver: Solver, steps: int) -> float:
    """Roughly how long a run takes: its set-up, its steps, and the costs in its history."""

    def one_pass(points: int) -> float:
        return (7e-6 if outputs == 1 else 1.2e-5) + points * (
            1e-9 * (terms + 1) * (1 + outputs / 4) + 8e-9 * outputs
        )

    stepping = steps * one_pass(rows if solver == "gd" else 1)
    return 1e-10 * rows * terms**2 + stepping + 2 * len(checkpoints(steps)) * one_pass(rows)


def check_work(estimate: float, steps: int, rows: int) -> None:
    if estimate > limits.WORK_SECONDS:
        raise UserError(
            f"{count(steps, 'step')} on {count(rows, 'point')} would take about "
            f"{math.ceil(estimate):,} seconds, and my limit is {limits.WORK_SECONDS:.0f}. "
            "Try fewer steps or less data."
        )


def checkpoints(steps: int) -> list[int]:
    """The steps that a history keeps: all of the first and last, and ever fewer in between."""
    early = (round(1.15**power) for power in range(math.ceil(math.log(steps + 1, 1.15))))
    even = (steps * part // 50 for part in range(51))
    kept = {*range(20), *early, *even, *range(steps - TAIL, steps)}
    return sorted(step for step in kept if 0 < step <= steps)


def usual_steps(rows: int, terms: int, outputs: int, solver: Solver) -> int:
    rounds = (20_000, 10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50)
    set_up = seconds(rows, terms, outputs, solver, 20)
    return next(
        (n for n in rounds if seconds(rows, terms, outputs, solver, n) < 0.3 + 9 * set_up), 20
    )
