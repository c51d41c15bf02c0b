"""The shell commands. Workers import this module as they start, so it loads nothing early."""

import io
import sys

from bot.errors import UserError


def main() -> None:
    from bot.cli.root import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="mentorbot")
    except UserError as error:
        from bot.text import plain

        sys.exit(plain(str(error)))
