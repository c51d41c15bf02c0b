"""The shell commands. Workers import this module as they start, so it loads nothing early."""

import io
import os
import signal
import sys

from bot.errors import UserError


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so it tidies up
    # Before numpy loads: more threads make the small fit that chooses a note several times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        from bot.cli.root import app

        app(prog_name="mentorbot")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except UserError as error:
        from bot.text import plain

        sys.exit(plain(str(error)))
