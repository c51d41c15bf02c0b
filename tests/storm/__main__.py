"""`python3 start.py storm`: every fault at once during a class, and then the checks."""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.storm.checks import CHECKS
from tests.storm.weather import storm


def figures(after):
    asks = [ask for seen in after.seen.values() for ask in seen.asks]
    waits = [wait for seen in after.seen.values() for wait in seen.waits]
    answered = [ask for ask in asks if ask.answer]
    yield from (f"{n:6} {fault}" for fault, n in after.faults.most_common())
    yield f"{len(asks):6} numbered commands sent, whether or not the bot was there"
    yield f"{len(answered):6} answered"
    yield f"{sum(ask.text.startswith('!add') for ask in answered):6} of them points"
    yield f"{sum(a.excused for a in asks):6} of them just before a kill on an announced full disk"
    yield f"{sum(len(seen.votes) for seen in after.seen.values()):6} votes seen to be taken"
    yield f"{after.questions:6} questions in each of {len(after.seen)} classes"
    for fault in dict(waits):
        longest = max(wait or 0 for kind, wait in waits if kind == fault)
        yield f"{longest:6.2f} s, the longest wait for an answer: {fault}"


def main():
    parser = argparse.ArgumentParser(prog="start.py storm", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=200, help="at least 1")
    parser.add_argument("--no-mount", action="store_true", help="limit file sizes, not a tmpfs")
    given = parser.parse_args()
    folder, began = Path(tempfile.mkdtemp(prefix="mentorbot-storm-")), time.monotonic()
    print(f"Seed {given.seed}, in {folder}, which is kept if something fails.", flush=True)

    def tell(step):
        print(f"{time.monotonic() - began:6.0f} s  {step}", file=sys.stderr)

    work = storm(folder, given.seed, max(given.kills, 1), mount=not given.no_mount, tell=tell)
    after = asyncio.run(work)
    print(f"The disk was filled by a {after.disk}.", *figures(after), sep="\n")
    failed = False
    for check in CHECKS:
        complaints = list(check(after))
        failed |= bool(complaints)
        verdict = f"FAILED {len(complaints)} times:" if complaints else "ok"
        print(verdict, check.__name__.replace("_", " "))
        print(*(f"    {each}\n" for each in complaints[:5]), sep="", end="")
    if not failed:
        shutil.rmtree(folder)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
