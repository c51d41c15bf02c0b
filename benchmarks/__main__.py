"""`python3 start.py bench [NAME...]` prints Markdown.

Each `bench_NAME.py` is a section. Its docstring is the caption, and its async generator `rows()`
yields `Row`s, or whole tables as text.
"""

import os
import platform
import sqlite3
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import psutil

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


def main(names: list[str]) -> int:
    known = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    if set(names) - set(known):
        sys.exit(f"The benchmarks are: {', '.join(known)}")
    print(machine(), flush=True)
    failed = False
    for name in names or known:
        start = time.perf_counter()
        if subprocess.run(
            [sys.executable, "-m", "benchmarks.section", name], check=False
        ).returncode:
            failed = True
            print("\n**This benchmark failed.**", flush=True)
        print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
    return failed


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    # Installed packages are compiled already. With this set, only the bot would compile each time.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.exit(main(sys.argv[1:]))
