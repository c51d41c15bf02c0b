"""One benchmark, in a process of its own, so that none inherits another's imports or garbage."""

import asyncio
import sys
from importlib import import_module

from benchmarks.measure import HEADINGS, Row, table


async def section(name: str) -> None:
    module = import_module(f"benchmarks.bench_{name}")
    print(f"\n### {name}\n\n{module.__doc__.strip()}", flush=True)
    headed = False
    async for row in module.rows():
        if not isinstance(row, Row):
            print(f"\n{row}", flush=True)
        elif headed:
            print(f"| {' | '.join(row.cells())} |", flush=True)
        else:
            print(f"\n{table(HEADINGS, [row.cells()])}", flush=True)
        headed = isinstance(row, Row)


if __name__ == "__main__":
    asyncio.run(section(sys.argv[1]))
