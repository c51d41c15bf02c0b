"""A disk that really fills: a small tmpfs where one can be mounted, else a file-size limit."""

import os
import subprocess
from contextlib import contextmanager, suppress

import psutil


class Tmpfs:
    kind = "tmpfs"

    def __init__(self, folder):
        self._filler = folder / "filler"

    def fill(self, pid):
        with suppress(OSError), self._filler.open("ab", buffering=0) as file:
            while True:
                file.write(bytes(2**20))

    def free(self, pid):
        self._filler.unlink()


class FileLimit:
    kind = "file-size limit"

    def fill(self, pid):
        psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))

    def free(self, pid):
        psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)


@contextmanager
def disk_at(folder, megabytes, *, mount=True):
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "storm", folder]
    if not mount or os.geteuid() or subprocess.run(command, capture_output=True).returncode:
        yield FileLimit()
        return
    try:
        yield Tmpfs(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
