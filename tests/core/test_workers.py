import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from bot.core import workers
from bot.core.workers import Pool
from bot.errors import UserError
from tests.support.chat import chatting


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
from bot.core.workers import Pool
from tests.support.chat import chatting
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


async def test_workers_that_are_killed_while_idle_cost_no_job():
    with closing(Pool(2, "os:getpid")) as pool:
        for _ in range(3):
            os.kill(await pool.run(os.getpid), signal.SIGKILL)
            assert await asyncio.gather(*(pool.run(abs, -n) for n in range(9))) == [*range(9)]


async def test_a_job_s_own_error_comes_back_and_costs_no_worker():
    with closing(Pool(1, "os:getpid")) as pool:
        worker = await pool.run(os.getpid)
        with pytest.raises(FileNotFoundError, match="nowhere"):
            await pool.run(os.stat, "nowhere")
        assert await pool.run(os.getpid) == worker


async def test_a_cancelled_job_s_result_is_not_taken_for_the_next_one_s():
    with closing(Pool(1, "os:getpid")) as pool:
        await pool.run(abs, 0)
        unwanted = asyncio.create_task(pool.run(time.sleep, 0.2))
        await asyncio.sleep(0)
        unwanted.cancel()
        assert await pool.run(abs, -2) == 2


async def test_closing_cancels_the_jobs_that_run_and_wait():
    with closing(Pool(1, "os:getpid")) as pool:
        await pool.run(abs, 0)
        jobs = [asyncio.create_task(pool.run(time.sleep, 600)) for _ in range(2)]
        await asyncio.sleep(0)
    await asyncio.wait(jobs)
    assert all(job.cancelled() for job in jobs)


async def test_the_other_worker_goes_on_when_no_process_can_be_started(monkeypatch):
    def refuse(_):
        raise BlockingIOError

    with closing(Pool(2, "os:getpid")) as pool:
        first = await pool.run(os.getpid)
        monkeypatch.setattr(workers, "_Worker", refuse)
        os.kill(first, signal.SIGKILL)
        assert await pool.run(os.getpid) != first


async def test_values_larger_than_a_socket_holds_go_both_ways():
    with closing(Pool(1, "os:getpid")) as pool:
        data = os.urandom(5_000_000)
        assert await pool.run(bytes.upper, data) == data.upper()


async def test_nobody_waits_behind_another_s_flood_of_plots(tmp_path):
    with closing(Pool(1, "os:getpid")) as pool:
        async with chatting(tmp_path, pool) as chat:
            flood = [chat.send("!loss", "bo") for _ in range(30)]
            assert (await chat.reply("!sigmoid")).picture
            assert sum(task.done() for task in flood) <= 2


async def test_a_worker_that_never_gets_ready_is_given_up(monkeypatch):
    monkeypatch.setattr(workers, "_START_SECONDS", 0.1)
    with closing(Pool(1, "signal:pause")) as pool, pytest.raises(UserError, match="stopped it"):
        await pool.run(abs, 0)
