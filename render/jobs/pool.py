"""Shares tasks among several worker processes. The tasks stay confined to the caller's `--root` folder."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from ..errors import gathered_notices
from ..processes.worker import Died, Reply, TaskProgress, TaskResult, Worker, next_reply, stop_workers
from ..scene.paths import confined_to, current_root

Key = TypeVar("Key")
Item = TypeVar("Item")
Value = TypeVar("Value")

SECONDS_TO_CLEAN_UP = 0.5
# A process grows by up to 100 kB for each job, in the GL driver.
MAX_TASKS_PER_WORKER = 1000
MAX_GROUP_ITEMS, GROUPS_PER_WORKER = 20, 4  # several groups each, so that the workers finish together


class Pool:
    """Up to `size` workers, which start when they are needed. Use it in a `with` block.

    Each worker imports the module `preload` as soon as it starts.
    """

    def __init__(self, size: int, preload: str = __name__) -> None:
        self.size = size
        self._preload = preload
        self._idle: list[Worker] = []
        self._replies: SimpleQueue[tuple[Worker, Reply]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        stop_workers([worker for worker in self._idle if not worker.tasks_started])
        stop_workers(self._idle, SECONDS_TO_CLEAN_UP)

    def start_worker(self) -> None:
        """Starts one more worker, which loads while the caller prepares the tasks."""
        self._idle.insert(0, Worker(lambda *reply: self._replies.put(reply), preload=self._preload))

    def run(
        self,
        task: Callable[..., Any],
        arguments: Mapping[Key, tuple[Any, ...]],
        progress: Callable[..., None] = lambda *_: None,
        at_once: int | None = None,
    ) -> Generator[tuple[Key, Any], None, None]:
        """Runs the task once for each key, and yields the key with the result, or with the exception, as each run ends.

        `progress` receives the key and the task's own report. `at_once` limits the number of tasks that run together.
        Closing the generator stops the tasks that are running.
        """
        waiting = deque(arguments)
        busy: dict[Worker, Key] = {}

        def start_tasks() -> None:
            count = min(len(waiting), min(self.size, at_once or self.size) - len(busy))
            # A large task waits for its worker to read it, so all the new workers are started first.
            while len(self._idle) < count:
                self.start_worker()
            for _ in range(count):
                worker = self._idle.pop()
                busy[worker] = waiting.popleft()
                worker.submit(_run_confined, current_root(), task, *arguments[busy[worker]])

        try:
            start_tasks()
            while busy:
                worker, reply = next_reply(self._replies)
                if worker not in busy:  # an idle or retired worker has ended
                    self._idle = [idle for idle in self._idle if idle is not worker]
                elif isinstance(reply, TaskProgress):
                    progress(busy[worker], *reply.values)
                else:
                    if isinstance(reply, Died) or worker.tasks_started >= MAX_TASKS_PER_WORKER:
                        stop_workers([worker], SECONDS_TO_CLEAN_UP)
                    else:
                        self._idle.append(worker)
                    key = busy.pop(worker)
                    start_tasks()  # so that the worker does not wait while the caller handles the result
                    yield key, reply.value if isinstance(reply, TaskResult) else reply
        finally:
            stop_workers(busy, SECONDS_TO_CLEAN_UP)

    def successes(self, task: Callable[[Item], Value], items: Sequence[Item]) -> dict[int, Value]:
        """Runs a quick task on each item, and returns the results by the item's index.

        The items travel in groups, since a message costs about as much as such a task. A result is missing if its task
        raised an error or a notice, or if its group's process died. The caller must repeat those to find the cause.
        """
        size = max(1, min(MAX_GROUP_ITEMS, len(items) // (GROUPS_PER_WORKER * self.size)))
        groups = {start: (task, items[start : start + size], start) for start in range(0, len(items), size)}
        with closing(self.run(_run_group, groups)) as finished:
            return {index: value for _, own in finished if isinstance(own, dict) for index, value in own.items()}


def in_turn(generate: Callable[..., Iterator[Any]], arguments: Sequence[tuple[Any, ...]]) -> Generator[Any, None, None]:
    """Runs a generator function in one worker for each tuple of arguments, and yields an item from each in rotation.

    A worker starts on its next item only when its previous item is taken, so no worker runs far ahead. A worker's
    exception, or `Died`, is raised here. Closing the generator stops all the workers.
    """
    workers: list[Worker] = []
    try:
        workers.extend(Worker() for _ in arguments)
        for worker, own in zip(workers, arguments, strict=True):
            worker.submit(_run_confined, current_root(), _first_item, generate, own)
        turns = deque(workers)
        while turns:
            worker = turns.popleft()
            for item in worker.result():
                worker.submit(_run_confined, current_root(), _next_item)
                turns.append(worker)
                yield item
    finally:
        stop_workers(workers, SECONDS_TO_CLEAN_UP)


# The rest of this module runs in a worker's process.

_items: Iterator[Any] = iter(())


def _run_confined(root: Path | None, task: Callable[..., Any], *arguments: Any) -> Any:
    with confined_to(root):
        return task(*arguments)


def _run_group(task: Callable[[Item], Value], items: Sequence[Item], start: int, _progress: object) -> dict[int, Value]:
    results = {}
    for index, item in enumerate(items, start):
        with suppress(Exception), gathered_notices() as notices:
            value = task(item)
            if not notices:
                results[index] = value
    return results


def _first_item(generate: Callable[..., Iterator[Any]], arguments: tuple[Any, ...], progress: object) -> list[Any]:
    global _items
    _items = generate(*arguments)
    return _next_item(progress)


def _next_item(_progress: object) -> list[Any]:
    """A list with the generator's next item, or an empty list at its end."""
    return list(islice(_items, 1))
