"""From a plain sentence to its reply, picture included, in the terminal classroom."""

import json
import statistics
import time
from pathlib import Path

from benchmarks import insides
from benchmarks.measure import Row
from benchmarks.processes import scratch

QUESTIONS = Path(__file__).parents[1] / "tests/conversation/questions.jsonl"


async def rows():
    sentences = [json.loads(row)["q"] for row in QUESTIONS.read_text("utf-8").splitlines()]
    seconds = []
    with scratch() as home, insides.pool() as workers:
        async with insides.console(home, workers, warm=True) as enter:
            await enter("!train flowers")
            for sentence in sentences:
                start = time.perf_counter()
                await enter(sentence)
                seconds.append(time.perf_counter() - start)
    yield Row("A plain sentence to its reply, median", statistics.median(seconds))
    yield Row("The same, 95th percentile", statistics.quantiles(seconds, n=20)[-1], limit=0.1)
