"""Warm processes that fit and draw, so that the bot keeps answering meanwhile.

Each worker has a pipe of its own and shares no lock, so one may die at any moment. The usual pools
share both, and break for good when a worker is killed at the wrong one.
"""

import asyncio
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, ParamSpec, Protocol, TypeVar
from weakref import WeakValueDictionary

from bot import limits
from bot.errors import UserError

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")
Outcome = tuple[Any, Exception | None]  # a job's result, or its error

_START_SECONDS = 300

# One person has one job at a time, so that nobody waits behind another's flood.
for_whom: ContextVar[str] = ContextVar("for_whom")


class Workers(Protocol):
    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function on plain values, away from the event loop."""


class _Worker:
    def __init__(self, warm_up: str) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("spawn")
        self.process = context.Process(target=_serve, args=(theirs, warm_up), daemon=True)
        with theirs, _ctrl_c_held():
            self.process.start()
        self._thread = ThreadPoolExecutor(1)
        self._ready = self._thread.submit(self._pipe.recv)

    async def call(self, job: bytes, timeout: float) -> Outcome:
        """Raises only when the worker is of no more use."""
        async with asyncio.timeout(_START_SECONDS):
            await asyncio.wrap_future(self._ready)
        if not self.process.is_alive():  # the pool was closed meanwhile
            raise EOFError
        async with asyncio.timeout(timeout):
            return await asyncio.wrap_future(self._thread.submit(self._exchange, job))

    def _exchange(self, job: bytes) -> Any:
        self._pipe.send_bytes(job)
        return self._pipe.recv()

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self._thread.shutdown()  # its wait has ended with the process
        self._pipe.close()


class Pool:
    """Workers as processes. `warm_up` names a function, `module:name`, that each runs first."""

    def __init__(self, size: int, warm_up: str, timeout: float = limits.TIMEOUT_SECONDS) -> None:
        # More BLAS threads only slow such small problems, and fight the other workers for cores.
        for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
            os.environ[name] = "1"
        self._size, self._warm_up, self._timeout = size, warm_up, timeout
        self._alive: set[_Worker] = set()
        self._idle: list[_Worker] = []  # the last goes next, as a new one may not be ready
        self._free = asyncio.Semaphore(size)
        self._turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    def start(self) -> None:
        """Start the processes that are lacking now, and not at the first job."""
        try:
            while len(self._alive) < self._size:
                self._alive.add(worker := _Worker(self._warm_up))
                self._idle.insert(0, worker)
        except OSError:  # the system has no process to spare, so make do if that is possible
            if not self._idle:
                raise

    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T
        turn = self._turns.setdefault(for_whom.get(None) or object(), asyncio.Lock())
        async with turn, self._free:
            result, error = await self._call(pickle.dumps(partial(job, *args, **kwargs)))
        if isinstance(error, MemoryError):
            raise UserError("That needs more memory than I have. Try less data or a lower degree.")
        if error:
            raise error
        return result

    def close(self) -> None:
        """End the workers. Jobs that run or wait are cancelled."""
        self._size = 0
        for worker in list(self._alive):
            self._end(worker)

    async def _call(self, job: bytes) -> Outcome:
        """Jobs change nothing, so one whose worker dies under it gets a second try."""
        for _ in range(2):
            worker = self._take()
            try:
                outcome = await worker.call(job, self._timeout)
            except TimeoutError:
                self._replace(worker)
                raise UserError(
                    f"That took over {self._timeout:.0f} seconds, so I stopped it. Try less data, "
                    "fewer steps or a lower degree."
                ) from None
            except (EOFError, OSError):
                self._replace(worker)
            except BaseException:  # cancelled: its answer must not pass for the next job's
                self._end(worker)
                raise
            else:
                self._idle.append(worker)
                return outcome
        raise UserError("My calculator crashed on that one. Please send it again.")

    def _take(self) -> _Worker:
        self.start()
        if not self._size:
            raise asyncio.CancelledError
        if not (worker := self._idle.pop()).process.is_alive():
            self._replace(worker)
            return self._take()
        return worker

    def _replace(self, worker: _Worker) -> None:
        self._end(worker)
        self.start()
        log.warning("A worker died or ran out of time, and a new one took its place.")

    def _end(self, worker: _Worker) -> None:
        self._alive.discard(worker)
        worker.end()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Ctrl-C is the parent's to handle. A process that is started meanwhile never gets one."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its start would unblock the signal again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: Connection, warm_up: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    module, _, name = warm_up.partition(":")
    getattr(import_module(module), name)()
    # Either of these means that the parent has gone.
    with suppress(EOFError, OSError):
        parent.send(True)
        while True:
            job = parent.recv()
            try:
                parent.send((job(), None))
            except Exception as error:
                error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
                parent.send((None, error))


def _follow_parent() -> None:
    """End this worker when its parent ends, even by `kill -9`."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
