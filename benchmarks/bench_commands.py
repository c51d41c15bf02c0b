"""Every command through every interface that has it, slowest first."""

from collections import defaultdict

from benchmarks import cases, interfaces
from benchmarks.measure import amount, table
from benchmarks.processes import scratch

NAMES = ("Shell", "Console", "IRC", "Discord", "Web")
SHOWN = 5  # in each table; the rest share a line


async def rows():
    small = cases.examples() + cases.on_new_data(large=False)
    every, quiet, refused = small + cases.on_new_data(large=True), set(), set()
    times = {}
    with scratch() as folder:
        times["Console"] = [
            each async for each in interfaces.console(every, folder, quiet, refused)
        ]
        parts = every[: len(small)], every[len(small) :]
        times["Shell"] = [each for part in parts async for each in interfaces.shell(part, folder)]
    for name in NAMES[2:]:
        with scratch() as folder:
            interface = getattr(interfaces, name.lower())
            times[name] = [each async for each in interface(every, folder, quiet)]
    measured = [*zip(every, zip(*(times[name] for name in NAMES), strict=True), strict=True)]
    yield "\nEach command's slowest case, among its examples and 20 new points:\n"
    yield slowest_first(measured[: len(small)], set())
    yield f"\nWith a new file of {cases.LARGE_ROWS:,} points, its model, or a full board:\n"
    yield slowest_first(measured[len(small) :], refused)


def slowest_first(measured, refused):
    worst = defaultdict(lambda: [0.0] * len(NAMES))
    for case, times in measured:
        name = f"`!{case.name}`" + (" (refused)" if case in refused else "")
        worst[name] = [max(old, new or 0) for old, new in zip(worst[name], times, strict=True)]
    ranked = sorted(worst.items(), key=lambda item: -max(item[1][1:]))
    rest = [max(times) for times in zip(*(times for _, times in ranked[SHOWN:]), strict=True)]
    ranked[SHOWN:] = [(f"The slowest of the other {len(ranked) - SHOWN}", rest)]
    lines = ([name, *(amount(each) if each else "" for each in times)] for name, times in ranked)
    return table(("Command", *NAMES), lines)
