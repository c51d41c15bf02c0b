"""`python3 start.py bench [NAME...]` prints Markdown.

Each `bench_NAME.py` is a section. Its docstring is the caption, and its async generator `rows()`
yields `Row`s, or whole tables as text.
"""

import asyncio
import os
import platform
import sqlite3
import sys
import time
import traceback
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.measure import HEADINGS, Row, table

PACKAGES = ("numpy", "matplotlib", "scikit-learn", "pandas", "discord.py", "sopel", "limnoria")


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        f"{next(models, platform.machine())}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start. "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {versions}. "
        "BLAS has one thread, for the peers as for mentorbot."
    )


async def section(name: str) -> None:
    module = import_module(f"benchmarks.bench_{name}")
    print(f"\n### {name}\n\n{module.__doc__.strip()}")
    headed = False
    async for row in module.rows():
        if not isinstance(row, Row):
            print(f"\n{row}", flush=True)
        elif headed:
            print(f"| {' | '.join(row.cells())} |", flush=True)
        else:
            print(f"\n{table(HEADINGS, [row.cells()])}", flush=True)
        headed = isinstance(row, Row)


def main(names: list[str]) -> int:
    known = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    if set(names) - set(known):
        sys.exit(f"The benchmarks are: {', '.join(known)}")
    print(machine())
    failed = False
    for name in names or known:
        start = time.perf_counter()
        try:
            asyncio.run(section(name))
        except Exception:
            failed = True
            traceback.print_exc()
            print("\n**This benchmark failed.**")
        print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
    return failed


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    # Installed packages are compiled already. With this set, only the bot would compile each time.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.exit(main(sys.argv[1:]))
