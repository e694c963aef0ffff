"""A Dask client with clear error messages, and a time limit on waiting for the scheduler or for workers."""

import asyncio
import logging
import re
import time
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from typing import Any, Self

import dask
import distributed

from ....errors import WHY_PROCESSES_DIE, InputError, RenderError

Future = Any  # Dask's class has no type annotations

ADDRESS = re.compile(r"((tcp|tls)://)?(\[[0-9a-fA-F:]+\]|[\w.-]+):(?P<port>\d{1,5})")
SECONDS_TO_CONNECT = 4
# Long enough for Dask to restart a worker that crashed.
SECONDS_WITHOUT_WORKERS = 20
POLL_SECONDS = 1
DASK_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "1 PB",  # tasks carry their input files on purpose
}


class ClusterLost(RenderError):
    """The scheduler, or every worker, is gone."""


class Connection:
    """A connection to a Dask scheduler. Use it in a `with` block, whose end cancels any tasks that are still running."""

    def __init__(self, address: str) -> None:
        match = ADDRESS.fullmatch(address)
        if not match or int(match["port"]) > 65535:
            raise InputError(f"--cluster: must be a scheduler's HOST:PORT, such as 10.0.0.5:8786, not {address!r}")
        self.address = address
        self._lost: ClusterLost | None = None
        self.only_workers: list[str] | None = None  # if set, the addresses of the only workers that get tasks
        with ExitStack() as resources:
            resources.enter_context(dask.config.set(DASK_SETTINGS))
            # Dask would log tracebacks for the errors that we report in one line.
            for logger in map(logging.getLogger, ("distributed", "distributed.client")):
                resources.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL)
            try:
                # A client would wait for ever on a port that is open but silent.
                asyncio.run(asyncio.wait_for(_check_is_scheduler(address), SECONDS_TO_CONNECT))
                self._client: Any = distributed.Client(address, timeout=SECONDS_TO_CONNECT)  # type: ignore[no-untyped-call]
            except Exception as error:  # if another program answers, Dask's parser can raise anything
                raise RenderError(
                    f"--cluster {address}: no Dask scheduler answers there. Give the address that `dask scheduler` prints"
                ) from error
            resources.callback(self._client.close)
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def threads(self) -> int:
        """The number of threads of all workers together.

        Waits for a while if there are no workers, and then raises `ClusterLost`.
        """
        return len(self._slots())

    def _slots(self) -> list[str]:
        """Each worker's address, once for each of its threads."""
        deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
        while not self._lost:
            try:
                if self._client.status != "running":
                    raise ConnectionError
                if workers := self._client.nthreads(self.only_workers):
                    return sorted(Counter(workers).elements())
            except OSError:
                self._lost = ClusterLost(f"--cluster {self.address}: the scheduler has stopped answering")
                break
            if time.monotonic() > deadline:
                self._lost = ClusterLost(f"--cluster {self.address}: has no workers. Start one with `dask worker`")
            time.sleep(0.1)
        raise self._lost

    def ask_workers(self, function: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
        """Calls a function on every worker, and returns each result or exception by the worker's address."""
        self.threads()
        return dict(self._client.run(function, *arguments, workers=self.only_workers, on_error="return"))

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        self.threads()
        return self._client.submit(function, *arguments, pure=False, workers=self.only_workers)

    def submit_in_turn(self, turn: int, function: Callable[..., Any], *arguments: Any) -> Future:
        """Submits tasks to the workers in rotation.

        Dask would otherwise queue them all on the worker that has their shared input.
        """
        if self.only_workers:  # Dask cannot both prefer one worker and exclude others
            return self.submit(function, *arguments)
        slots = self._slots()
        preferred = [slots[turn % len(slots)]]
        return self._client.submit(function, *arguments, pure=False, workers=preferred, allow_other_workers=True)

    def first_finished(self, futures: Collection[Future]) -> Future:
        """Waits for one of the futures.

        If the cluster is lost, returns any of them, and `result` then raises the error.
        """
        with suppress(ClusterLost):
            while not any(future.done() for future in futures):
                self.threads()
                with suppress(TimeoutError, CancelledError):
                    distributed.wait(list(futures), POLL_SECONDS, "FIRST_COMPLETED")  # type: ignore[no-untyped-call]
        return max(futures, key=lambda future: future.done())

    def result(self, future: Future) -> Any:
        """Waits for a task's result.

        If a worker is lost, Dask runs its tasks again on another, including finished ones.
        """
        while True:
            self.threads()
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                continue
            except distributed.KilledWorker as error:
                raise RenderError(f"every worker that tried to draw the job died: {WHY_PROCESSES_DIE}") from error
            except CancelledError as error:
                self.threads()
                raise RenderError("the scheduler cancelled the job") from error


async def _check_is_scheduler(address: str) -> None:
    dask_rpc: Any = distributed.rpc
    settings = distributed.Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    async with dask_rpc(address, connection_args=settings) as other:
        if (kind := (await other.identity())["type"]) != "Scheduler":
            raise ConnectionError(f"{address} is a {kind}")
