"""Spreads an encoder's work over threads, and hands the results on in order, so that no file depends on the threads.

Threads are enough, because numpy, isal and Pillow release Python's global interpreter lock while they work.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, Self, TypeVar, TypeVarTuple

from ..processes.cores import usable_cores

MAX_PENDING_BYTES = 512_000_000  # of the frames that the tasks in one queue hold

T = TypeVar("T")
Item = TypeVar("Item")
Arguments = TypeVarTuple("Arguments")


class CpuMeter:
    """Adds up the CPU time of the calls that it makes, on any thread."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._lock = threading.Lock()

    def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        began = time.thread_time()
        result = function(*arguments)
        with self._lock:
            self.seconds += time.thread_time() - began
        return result


class Threads:
    """A pool of threads, by default one for each usable core. They start only when there is work for them.

    At the end of a `with` block, the tasks that have not begun are dropped, and the running ones are waited for.
    """

    def __init__(self, meter: CpuMeter, count: int | None = None) -> None:
        self.count = count or usable_cores()
        self._meter = meter
        self._executor = ThreadPoolExecutor(self.count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(cancel_futures=True)

    def submit(self, task: Callable[[*Arguments], T], *arguments: *Arguments) -> Future[T]:
        return self._executor.submit(lambda: self._meter.call(task, *arguments))

    def map(self, task: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """Like the built-in `map`, but works a few items ahead, in parallel."""
        pending: deque[Future[T]] = deque()
        for item in items:
            pending.append(self.submit(task, item))
            if len(pending) > 2 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class OrderedTasks(Generic[T]):
    """A bounded queue of tasks that run in parallel, and whose results go to `consume` in the order of submission.

    `consume` runs on the caller's thread, inside `submit` and `drain`, which also raise the error of a failed task.
    """

    def __init__(
        self, threads: Threads, task_bytes: int, consume: Callable[[T], object] = lambda _: None, length: int = 0
    ) -> None:
        """`task_bytes` is the memory that one task holds. By default, the queue's `length` keeps every thread busy."""
        self._threads = threads
        self._consume = consume
        self._length = max(1, min(length or threads.count + 1, MAX_PENDING_BYTES // task_bytes))
        self._pending: deque[Future[T]] = deque()

    def submit(self, task: Callable[[*Arguments], T], *arguments: *Arguments) -> None:
        """Queues a task. If the queue is then too long, this waits for the oldest task."""
        self._pending.append(self._threads.submit(task, *arguments))
        while self._pending and (len(self._pending) > self._length or self._pending[0].done()):
            self._consume(self._pending.popleft().result())

    def drain(self) -> None:
        """Waits for all the tasks."""
        while self._pending:
            self._consume(self._pending.popleft().result())
