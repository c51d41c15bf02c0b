"""The `mentorbot` command, as a user runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

# CI also points this at a copy that was installed outside the checkout.
INSTALLED = os.environ.get("MENTORBOT_INSTALLED")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-m", "bot"]
ENV = {} if INSTALLED else {"PYTHONPATH": str(Path(__file__).parents[2])}


def mentorbot(home, *arguments, typed=""):
    """Run it in a home, to its end."""
    home.mkdir(parents=True, exist_ok=True)
    env = os.environ | ENV | {"MENTORBOT_HOME": str(home)}
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(
        command, input=typed, cwd=home, env=env, capture_output=True, encoding="utf-8", check=False
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def say(home, *arguments):
    """The replies of `mentorbot say --json`."""
    done = mentorbot(home, "say", "--json", *arguments)
    return [json.loads(line) for line in done.stdout.splitlines()]
