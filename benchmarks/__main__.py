"""`python3 start.py bench [PART...]` prints the figures of docs/performance.md, as Markdown.

Each part is a module `bench_PART`, whose async generator `rows()` yields `Row`s, or text. It runs
in a process of its own, so that it inherits no other part's imports or memory.
"""

import asyncio
import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version
from multiprocessing import get_context

import psutil

from benchmarks.measure import HEADINGS, table

PARTS = ("pictures", "fit", "irc", "talk", "load", "commands")
PACKAGES = ("numpy", "matplotlib", "scikit-learn", "pandas", "sopel", "limnoria")


def machine():
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start. "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    )


def run(part):
    async def show():
        async for row in import_module(f"benchmarks.bench_{part}").rows():
            print(row, flush=True)

    asyncio.run(show())


def main(parts):
    if set(parts) - set(PARTS):
        sys.exit(f"The parts are: {', '.join(PARTS)}")
    print(f"{machine()}.\n\n{table(HEADINGS, [])}", flush=True)
    failed = []
    for part in sorted(parts or PARTS, key=PARTS.index):
        process = get_context("fork").Process(target=run, args=(part,))
        process.start()
        process.join()
        failed += [part] * bool(process.exitcode)
    return f"These parts failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    # Installed packages are compiled already. With this set, only the bot would compile each time.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    sys.exit(main(sys.argv[1:]))
