"""Scratch folders, and the processes under test."""

import asyncio
import tempfile
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import psutil

from benchmarks import insides


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="mentorbot-bench-") as folder:
        yield Path(folder)


@asynccontextmanager
async def warm_workers():
    """The pool that `mentorbot run` starts."""
    with insides.pool() as pool:
        await at_rest(psutil.Process().pid)
        yield pool


def tree(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def at_rest(pid):
    """Wait until a process and its workers have warmed up, or done what they were given."""
    async with asyncio.timeout(60):
        while True:
            before = cpu_seconds(tree(pid))
            await asyncio.sleep(0.3)
            if cpu_seconds(tree(pid)) - before < 0.035:
                return
