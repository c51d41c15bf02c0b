"""Every command through every interface that has it, worst first.

Each case runs once in a bot that has just started, so a figure includes what its first use loads.
Shell is a whole cold process, with the steps that prepare the case. IRC is unthrottled. Discord is
the loopback stand-in, with no public address for links. A blank means that the interface lacks it,
or answers with a receipt only.
"""

from collections import defaultdict

from benchmarks import cases, ways
from benchmarks.measure import amount, table
from benchmarks.rigs import scratch

WAYS = ("Shell", "Console", "IRC", "Discord", "Web")
SHOWN = 8  # in each table; the rest share a line


async def rows():
    small, large = cases.small(), cases.large()
    every, quiet, refusals = small + large, set(), {}
    times = {}
    with scratch() as folder:
        times["Console"] = [s async for s in ways.console(every, folder, quiet, refusals)]
        times["Shell"] = [
            s for part in (small, large) async for s in ways.shell(part, folder, quiet)
        ]
    for name, way in (("IRC", ways.irc), ("Discord", ways.discord), ("Web", ways.web)):
        with scratch() as folder:
            times[name] = [seconds async for seconds in way(every, folder, quiet)]
    measured = [*zip(every, zip(*(times[way] for way in WAYS), strict=True), strict=True)]
    yield "The slowest of a command's examples and of 20 new points:"
    yield worst_first(measured[: len(small)], {})
    yield f"With a new file of {cases.LARGE_ROWS:,} points, its model, or a full board:"
    yield worst_first(measured[len(small) :], refusals)


def worst_first(measured, refusals):
    worst = defaultdict(lambda: [0.0] * len(WAYS))
    for case, times in measured:
        name = f"`!{case.name}`" + (" (refused)" if case in refusals else "")
        worst[name] = [max(old, new or 0) for old, new in zip(worst[name], times, strict=True)]
    ranked = sorted(worst.items(), key=lambda item: -max(item[1][1:]))
    rest = [max(times) for times in zip(*(times for _, times in ranked[SHOWN:]), strict=True)]
    ranked[SHOWN:] = [(f"The slowest of the other {len(ranked) - SHOWN}", rest)]
    lines = ([name, *(amount(each) if each else "" for each in times)] for name, times in ranked)
    return table(("Command", *WAYS), lines)
