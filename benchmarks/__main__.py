"""`python3 start.py bench [NAME...]`: each `bench_NAME.py` has an async generator, `rows()`."""

import asyncio
import os
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Row


def amount(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        return f"{value * 1000:.3g} ms"
    return f"{value:.3g} {unit}"


def as_markdown(row: Row) -> str:
    peer = ratio = goal = ""
    if row.peer is not None:
        peer = f"{amount(row.peer, row.unit)}, {row.against}"
        ratio = f"{row.peer / row.ours:.1f}×"
        if row.goal:
            goal = f"{row.goal:g}×" + ("" if row.peer / row.ours >= row.goal else ", missed")
    if row.limit:
        goal = f"under {amount(row.limit, row.unit)}" + ("" if row.ours < row.limit else ", missed")
    return f"| {row.work} | {amount(row.ours, row.unit)} | {peer} | {ratio} | {goal} |"


async def main(names: list[str]) -> None:
    known = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    if set(names) - set(known):
        sys.exit(f"The benchmarks are: {', '.join(known)}")
    for name in names or known:
        print(f"\n### {name}\n\n| Work | mentorbot | Peer | Ratio | Goal |\n" + "| --- " * 5 + "|")
        async for row in import_module(f"benchmarks.bench_{name}").rows():
            print(as_markdown(row), flush=True)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # for peers as for us
    asyncio.run(main(sys.argv[1:]))
