"""Processes that do what users' files can crash or hang: opening them, and drawing."""

import multiprocessing
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from inspect import isgeneratorfunction
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, NoReturn, Self, TypeVar

from ..killing import die_with_parent, kill_with_children

# On Windows a new process loads this module before it can ignore Ctrl-C, so it imports nothing slow.
from ..scene.paths import confined_to, current_root
from .held_signals import ctrl_c_masked, handlers_put_off

Key = TypeVar("Key")

SECONDS_TO_CLEAN_UP = 0.5
# A process grows by some 100 kB a job, though every job releases its GL context.
TASKS_PER_PROCESS = 200


class Died(NamedTuple):
    """The result of a task whose process did not live to give one."""

    cause: str


class _Progress(NamedTuple):
    done: float


class _End:
    """Follows the last item of a generator."""


class Pool:
    """Use in a `with` block. Processes are started when they are needed."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._idle: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _stop(self._idle)

    def run(
        self,
        function: Callable[..., Any],
        tasks: Mapping[Key, tuple[Any, ...]],
        progress: Callable[[Key, float], None] = lambda *_: None,
    ) -> Generator[tuple[Key, Any], None, None]:
        """Gives each task's result as it ends. `function` gets the task's arguments, and what to tell progress to.

        Closing the generator stops the tasks that still run.
        """
        waiting = deque(tasks)
        busy: dict[_Worker, Key] = {}
        try:
            while waiting or busy:
                while waiting and len(busy) < self._count:
                    worker = self._idle.pop() if self._idle else _Worker()
                    busy[worker] = waiting.popleft()
                    worker.begin(function, tasks[busy[worker]])
                ready = wait([worker.pipe for worker in busy])
                for worker in [worker for worker in busy if worker.pipe in ready]:
                    message = worker.receive()
                    if isinstance(message, _Progress):
                        progress(busy[worker], message.done)
                        continue
                    key = busy.pop(worker)
                    if isinstance(message, Died) or worker.tasks_begun >= TASKS_PER_PROCESS:
                        _stop([worker])
                    else:
                        self._idle.append(worker)
                    yield key, message
        finally:
            _stop(list(busy))


def in_turn(function: Callable[..., Iterator[Any]], tasks: Sequence[tuple[Any, ...]]) -> Generator[Any, None, None]:
    """Runs a generator function for each task, each in a process, and gives an item of each in turn, or `Died`.

    A process goes on only when its last item has been taken, so none runs far ahead. Closing this stops them all.
    """
    workers: list[_Worker] = []
    try:
        for _ in tasks:  # all start before any is waited for
            workers.append(_Worker())
        for worker, arguments in zip(workers, tasks, strict=True):
            worker.begin(function, arguments)
        turns = deque(workers)
        while turns:
            worker = turns.popleft()
            item = worker.receive()
            if not isinstance(item, _End | Died):
                worker.send(None)
                turns.append(worker)
            if not isinstance(item, _End):
                yield item
    finally:
        _stop(workers)


class _Worker:
    def __init__(self) -> None:
        # A forked process hangs in the GL driver.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        try:
            with handlers_put_off(), ctrl_c_masked(), theirs:
                self.process.start()
        except BaseException:
            if self.process.is_alive():  # our caller does not know of it yet
                _stop([self])
            raise
        self.tasks_begun = 0

    def begin(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.tasks_begun += 1
        self.send((function, arguments, current_root()))

    def send(self, message: object) -> None:
        with suppress(OSError):  # `receive` tells of its death
            self.pipe.send(message)

    def receive(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(SECONDS_TO_CLEAN_UP)
        status = self.process.exitcode or 0
        return Died(f"{signal.strsignal(-status)}, signal {-status}" if status < 0 else f"status {status}")


def _stop(workers: Sequence[_Worker]) -> None:
    """Asks them all at once, so that the wait does not add up. One that is inside a GL call cannot answer."""
    if sys.platform != "win32":  # where asking is killing, which would orphan its ffmpeg
        for worker in workers:
            worker.process.terminate()
        deadline = time.monotonic() + SECONDS_TO_CLEAN_UP
        for worker in workers:
            worker.process.join(max(0, deadline - time.monotonic()))
    for worker in workers:
        if worker.process.is_alive():
            kill_with_children(worker.process.pid)
    for worker in workers:
        worker.process.join()
        worker.pipe.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # our parent handles Ctrl-C, and then stops us
    die_with_parent()

    def tell(message: object) -> None:
        try:
            pipe.send(message)
        except OSError:  # our parent was killed
            _leave()

    with suppress(EOFError, OSError):
        while True:
            function, arguments, root = pipe.recv()
            signal.signal(signal.SIGTERM, _leave)
            with confined_to(root):
                if isgeneratorfunction(function):
                    with closing(function(*arguments)) as items:
                        for item in items:
                            tell(item)
                            pipe.recv()  # until it is taken
                    result = _End()
                else:
                    result = function(*arguments, lambda done: tell(_Progress(float(done))))
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            tell(result)


def _leave(*_: object) -> NoReturn:
    """By an exception, so that ffmpeg is stopped on the way out."""
    raise SystemExit(1)
