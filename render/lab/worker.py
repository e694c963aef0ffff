"""An asyncio interface to a worker process. Killing the process is the only way to stop a shader that never ends."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from ..errors import RenderError
from ..jobs.render import StageProgress
from ..processes.worker import Died, Reply, TaskProgress, TaskResult, Worker, stop_workers

T = TypeVar("T")


class AsyncWorker:
    """Runs tasks one at a time.

    Cancelling a call asks its task to stop. If the task is still running after `grace_seconds`, the process is killed,
    and the next call starts another.
    """

    def __init__(self, *, grace_seconds: float, niceness: int = 0) -> None:
        self._grace_seconds = grace_seconds
        self._niceness = niceness
        self._worker: Worker | None = None
        self._replies: asyncio.Queue[Reply] = asyncio.Queue()
        self._lock = asyncio.Lock()
        self._cancelling: asyncio.Task[None] | None = None

    async def call(self, task: Callable[..., T], *arguments: Any, progress: StageProgress = lambda *_: None) -> T:
        """Returns the task's result or raises its error. `progress` first gets ("began", 0), once the process is ready."""
        async with self._lock:
            if self._cancelling:
                await asyncio.shield(self._cancelling)
            worker = self._running_worker()
            worker.submit(_announce_and_run, task, arguments)
            ending = asyncio.create_task(self._last_reply(progress))
            try:
                reply = await asyncio.shield(ending)
            except asyncio.CancelledError:
                self._cancelling = asyncio.create_task(self._cancel(worker, ending))
                raise
            if isinstance(reply, Died):
                await self._kill()
            if isinstance(reply, Exception):
                raise RenderError(str(reply))
            return reply.value  # type: ignore[no-any-return]

    async def close(self, patience_seconds: float = 0) -> None:
        """Ends the process. A cancelled task first gets this long to clean up."""
        if self._cancelling:
            await asyncio.wait([self._cancelling], timeout=patience_seconds)
        await self._kill()
        if self._cancelling:
            await asyncio.shield(self._cancelling)

    def _running_worker(self) -> Worker:
        if not (self._worker and self._worker.is_alive):
            loop, replies = asyncio.get_running_loop(), asyncio.Queue[Reply]()
            self._replies = replies
            self._worker = Worker(
                lambda _, reply: loop.call_soon_threadsafe(replies.put_nowait, reply), niceness=self._niceness
            )
        return self._worker

    async def _last_reply(self, progress: StageProgress) -> TaskResult | Exception:
        while isinstance(reply := await self._replies.get(), TaskProgress):
            progress(*reply.values)
        return reply

    async def _cancel(self, worker: Worker, ending: asyncio.Task[Any]) -> None:
        worker.cancel()
        await asyncio.wait([ending], timeout=self._grace_seconds)
        if not ending.done():
            await self._kill()
            await ending

    async def _kill(self) -> None:
        if self._worker:
            await asyncio.to_thread(stop_workers, [self._worker])


def _announce_and_run(task: Callable[..., T], arguments: tuple[Any, ...], progress: StageProgress) -> T:
    progress("began", 0)
    return task(*arguments, progress)
