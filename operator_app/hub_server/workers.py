"""The threads in which the hub uses its database."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from operator_app.core import limits

WRITERS = 8  # whatever they store at one time shares a commit
READERS = 2
_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")


class Workers:
    """Bounds the hub's memory: a large body is loaded only by one of these few threads."""

    def __init__(self) -> None:
        self._writers = ThreadPoolExecutor(WRITERS, "hub-write")
        self._large_writer = ThreadPoolExecutor(1, "hub-write-large")
        self._readers = ThreadPoolExecutor(READERS, "hub-read")

    def write(self, size: int, call: Callable[[*_Args], _T], *args: *_Args) -> Awaitable[_T]:
        """Runs a call that stores `size` bytes. Large ones take turns, and hold up no small one."""
        pool = self._large_writer if size > limits.GROUP_BYTES else self._writers
        return asyncio.get_running_loop().run_in_executor(pool, call, *args)

    def read(self, call: Callable[[*_Args], _T], *args: *_Args) -> Awaitable[_T]:
        return asyncio.get_running_loop().run_in_executor(self._readers, call, *args)

    def close(self) -> None:
        for pool in (self._writers, self._large_writer, self._readers):
            pool.shutdown(cancel_futures=True)
