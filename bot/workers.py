"""Warm processes that fit and draw, so that the bot keeps answering meanwhile."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from importlib import import_module
from typing import ParamSpec, Protocol, TypeVar

from pebble import ProcessExpired, ProcessPool

from bot import limits
from bot.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")


class Workers(Protocol):
    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function on plain values, away from the event loop."""


class Pool:
    """Workers as processes. `warm_up` names a function, `module:name`, that each runs first."""

    def __init__(self, size: int, warm_up: str, timeout: float = limits.TIMEOUT_SECONDS) -> None:
        # More BLAS threads only slow such small problems, and fight the other workers for cores.
        for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
            os.environ[name] = "1"
        self._timeout = timeout
        self._pool = ProcessPool(
            size,
            initializer=_prepare,
            initargs=[warm_up],
            context=multiprocessing.get_context("spawn"),
        )

    def start(self) -> None:
        """Start the processes now, and not at the first job."""
        self._pool.schedule(os.getpid)

    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            future = self._pool.schedule(job, list(args), kwargs, timeout=self._timeout)
            result: T = await asyncio.wrap_future(future)
        except TimeoutError:
            raise UserError(
                f"That took over {self._timeout:.0f} seconds, so I stopped it. Try less data, "
                "fewer steps or a lower degree."
            ) from None
        except MemoryError:
            raise UserError(
                "That needs more memory than I have. Try less data or a lower degree."
            ) from None
        except ProcessExpired:
            raise UserError("My calculator crashed on that one. Please send it again.") from None
        return result

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def _prepare(warm_up: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_follow_parent, daemon=True).start()
    module, _, name = warm_up.partition(":")
    getattr(import_module(module), name)()


def _follow_parent() -> None:
    """End this worker when its parent ends, even by `kill -9`."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
