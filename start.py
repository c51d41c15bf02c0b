"""Set up a private environment in `.venv`, then run the bot, its tests or its benchmarks.

python3 start.py [ARGUMENTS]         `mentorbot [ARGUMENTS]`
python3 start.py test [ARGUMENTS]    pytest
python3 start.py bench [ARGUMENTS]   the benchmarks
python3 start.py storm [ARGUMENTS]   a class under every kind of fault
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
LOCK = ROOT / "requirements.lock"
TOOLS = {
    "test": ("dev", "pytest"),
    "bench": ("bench", "benchmarks"),
    "storm": ("dev", "tests.storm"),
}


def install(group: str) -> None:
    """Bring `.venv` up to the lock file, with one of pyproject's dependency groups or none."""
    sources = (LOCK, ROOT / "pyproject.toml", ROOT / "hatch_build.py")
    wanted = b"".join(source.read_bytes() for source in sources)
    stamp = VENV / f"installed-{group or 'run'}"
    digest = hashlib.sha256(wanted).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing into .venv; this happens once.", file=sys.stderr)
    if not any(VENV.glob("installed-*")):
        venv.create(VENV, with_pip=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-c", LOCK, "uv"], check=True)
    command = [PYTHON, "-m", "uv", "pip", "install", "-q", "--compile-bytecode", "-p", PYTHON]
    groups = ["--group", group] if group else []
    subprocess.run([*command, "-c", LOCK.name, "-e", ".", *groups], cwd=ROOT, check=True)
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets
        sys.exit("mentorbot needs Python 3.11 or later.")
    group, module = TOOLS.get(arguments[0] if arguments else "", ("", "bot"))
    try:
        install(group)
    except subprocess.CalledProcessError:
        sys.exit("Set-up failed, for the reason above. It needs to reach the Python package index.")
    if group:
        os.chdir(ROOT)
    command = [PYTHON, "-m", module, *(arguments[1:] if group else arguments)]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the child's to handle
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
