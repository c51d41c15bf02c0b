"""Warm processes that fit and draw, so that the bot keeps answering meanwhile.

Each worker has a pipe of its own and shares no lock, so one may die at any moment. The usual pools
share both, and break for good when a worker is killed at the wrong one.
"""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from multiprocessing import resource_tracker
from queue import SimpleQueue
from typing import Any, ParamSpec, Protocol, TypeVar
from weakref import WeakValueDictionary

from bot import limits
from bot.errors import UserError

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")

# One person has one job at a time, so that nobody waits behind another's flood.
for_whom: ContextVar[str] = ContextVar("for_whom")


class Workers(Protocol):
    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function on plain values, away from the event loop."""


class _Worker:
    def __init__(self, warm_up: str) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._ready = False
        self.process = context.Process(target=_serve, args=(theirs, warm_up), daemon=True)
        with theirs:
            self.process.start()

    def call(self, job: Callable[[], Any], timeout: float) -> tuple[Any, Exception | None]:
        """The job's result, or its error. Raises only when the worker is of no more use."""
        self._ready = self._ready or self._pipe.recv()
        self._pipe.send(job)
        if not self._pipe.poll(timeout):
            raise TimeoutError
        result, error = self._pipe.recv()
        return result, error


class Pool:
    """Workers as processes. `warm_up` names a function, `module:name`, that each runs first."""

    def __init__(self, size: int, warm_up: str, timeout: float = limits.TIMEOUT_SECONDS) -> None:
        # More BLAS threads only slow such small problems, and fight the other workers for cores.
        for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
            os.environ[name] = "1"
        self._size, self._warm_up, self._timeout = size, warm_up, timeout
        self._threads = ThreadPoolExecutor(size, initializer=_ignore_ctrl_c)  # one for each job
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._alive: set[_Worker] = set()
        self._lock = threading.RLock()  # for `_alive` and `_closed`
        self._closed = False
        self._turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    def start(self) -> None:
        """Start the processes now, and not at the first job."""
        self._threads.submit(self._fill).result()

    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T
        async with self._turns.setdefault(for_whom.get(None) or object(), asyncio.Lock()):
            work = self._threads.submit(self._call, partial(job, *args, **kwargs))
            result, error = await asyncio.wrap_future(work)
        if isinstance(error, MemoryError):
            raise UserError("That needs more memory than I have. Try less data or a lower degree.")
        if error:
            raise error
        return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in list(self._alive):
                self._end(worker)
        self._threads.shutdown(cancel_futures=True)

    def _call(self, job: Callable[[], Any]) -> tuple[Any, Exception | None]:
        """Jobs change nothing, so one whose worker dies under it gets a second try."""
        for _ in range(2):
            worker = self._take()
            try:
                return worker.call(job, self._timeout)
            except TimeoutError:
                worker = self._replace(worker)
                raise UserError(
                    f"That took over {self._timeout:.0f} seconds, so I stopped it. Try less data, "
                    "fewer steps or a lower degree."
                ) from None
            except (EOFError, OSError):
                worker = self._replace(worker)
            finally:
                self._idle.put(worker)
        raise UserError("My calculator crashed on that one. Please send it again.")

    def _fill(self) -> None:
        with self._lock:
            while len(self._alive) < self._size:
                self._idle.put(self._begin())

    def _take(self) -> _Worker:
        with self._lock:
            self._fill()
            while (worker := self._idle.get()) not in self._alive:
                pass  # it ended, and no process could be started in its place just then
            return worker if worker.process.is_alive() else self._replace(worker)

    def _replace(self, worker: _Worker) -> _Worker:
        with self._lock:
            self._end(worker)
            successor = self._begin()
        log.warning("A worker died or ran out of time, and a new one took its place.")
        return successor

    def _begin(self) -> _Worker:
        if self._closed:
            raise CancelledError
        self._alive.add(worker := _Worker(self._warm_up))
        return worker

    def _end(self, worker: _Worker) -> None:
        self._alive.discard(worker)
        worker.process.kill()
        worker.process.join()


def _ignore_ctrl_c() -> None:
    """Ctrl-C is the parent's to handle. A process inherits this from the thread that starts it."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # its start would unblock the signal again
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _serve(pipe: Any, warm_up: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    module, _, name = warm_up.partition(":")
    getattr(import_module(module), name)()
    with suppress(EOFError, OSError):  # the parent has gone
        pipe.send(True)
        while True:
            job = pipe.recv()
            try:
                pipe.send((job(), None))
            except Exception as error:
                error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
                pipe.send((None, error))


def _follow_parent() -> None:
    """End this worker when its parent ends, even by `kill -9`."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
