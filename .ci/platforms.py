"""Resolve the lock file from wheels alone, as an install on each kind of machine would."""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.tags import mac_platforms

from hatch_build import extras_for

PYTHONS = [(3, 11), (3, 14), (3, 15)]
# uv's name for the machine, its version of macOS, and its wheel tags.
MACHINES = [
    ("x86_64-manylinux_2_28", "", ["manylinux_2_28_x86_64"]),
    ("aarch64-manylinux_2_28", "", ["manylinux_2_28_aarch64"]),
    ("x86_64-unknown-linux-musl", "", ["musllinux_1_2_x86_64"]),
    ("x86_64-pc-windows-msvc", "", ["win_amd64"]),
    ("x86_64-apple-darwin", "13.0", list(mac_platforms((13, 0), "x86_64"))),
    ("aarch64-apple-darwin", "13.0", list(mac_platforms((13, 0), "arm64"))),
    ("aarch64-apple-darwin", "14.0", list(mac_platforms((14, 0), "arm64"))),
]


def resolves(python, machine, macos, tags):
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))
    extras = extras_for(python, tags)
    wanted = project["tool"]["hatch"]["metadata"]["hooks"]["custom"]["dependencies"]
    wanted += ["uv"]  # start.py installs with it
    for extra in extras:
        wanted += project["project"]["optional-dependencies"][extra]
    version = ".".join(map(str, python))
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", "-", "-c", "requirements.lock"]
    command += ["--only-binary", ":all:", "--python-platform", machine, "--python-version", version]
    env = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    done = subprocess.run(
        command, input="\n".join(wanted).encode(), env=env, stdout=subprocess.PIPE
    )
    print("FAILED" if done.returncode else "ok", version, machine, macos, *extras, flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(6) as pool:
        results = [pool.submit(resolves, python, *each) for each in MACHINES for python in PYTHONS]
    sys.exit(not all(result.result() for result in results))
