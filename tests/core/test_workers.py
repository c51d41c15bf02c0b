import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from bot.errors import UserError
from bot.workers import Pool


async def test_the_pool_outlives_a_time_out_and_a_crash():
    with closing(Pool(1, "os:getpid", timeout=2)) as pool:
        with pytest.raises(UserError, match="stopped it"):
            await pool.run(time.sleep, 60)
        with pytest.raises(UserError, match="crashed"):
            await pool.run(os._exit, 1)
        assert await pool.run(os.getenv, "OPENBLAS_NUM_THREADS") == "1"


def test_a_busy_worker_ends_with_a_killed_parent():
    script = """
import asyncio, os, time
from bot.workers import Pool
async def main():
    pool = Pool(1, "os:getpid")
    print(await pool.run(os.getpid), flush=True)
    await pool.run(time.sleep, 600)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 60
    with pytest.raises(psutil.NoSuchProcess):
        while time.monotonic() < deadline:
            if worker.status() == psutil.STATUS_ZOMBIE:  # nothing reaps orphans in some containers
                raise psutil.NoSuchProcess(worker.pid)
            time.sleep(0.05)
