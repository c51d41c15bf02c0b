"""The real programs that some tests need."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

PACKAGES = {"nginx": "nginx-light", "systemd-analyze": "systemd"}  # where not the program's name


def require(*programs):
    """Give each program's path. As root, install missing ones; otherwise skip, and say how."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    if missing := [name for name in programs if not shutil.which(name, path=path)]:
        packages = [PACKAGES.get(name, name) for name in missing]
        if not (shutil.which("apt-get") and os.geteuid() == 0):
            pytest.skip(f"to run this test: sudo apt-get install {' '.join(packages)}")
        _install(packages)
    return [shutil.which(name, path=path) for name in programs]


def _install(packages):
    """Install without starting a daemon, now or at the next boot."""
    env = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    policy = Path("/usr/sbin/policy-rc.d")  # Debian asks this script before it starts a service
    with tempfile.TemporaryDirectory() as folder:
        saved = shutil.move(policy, folder) if os.path.lexists(policy) else None
        try:
            policy.write_text("#!/bin/sh\nexit 101\n")
            policy.chmod(0o755)
            subprocess.run(["apt-get", "update", "-qq"], check=True, env=env)
            install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages]
            subprocess.run(install, check=True, env=env)
        finally:
            policy.unlink(missing_ok=True)
            if saved:
                shutil.move(saved, policy)
    for package in packages if shutil.which("systemctl") else ():
        service = package.removesuffix("-light")
        subprocess.run(["systemctl", "disable", service], check=False, capture_output=True)
