"""A worker is a child process that runs tasks one at a time, and that can be killed whatever it is doing.

A task is a module-level function. It receives its arguments and then a callback for reporting progress. Requests and
replies are pickled through the child's standard input and output. The child is a new interpreter, because a forked one
hangs in the GL driver. Unlike a `multiprocessing` child, it does not import the main script of the program.
"""

import atexit
import gc
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple, TypeAlias, TypeVar

from ..errors import WHY_PROCESSES_DIE, InputError, RenderError, message_of
from .kill import die_with_parent, kill_with_children

T = TypeVar("T")

POLL_SECONDS = 0.05
CANCEL = b""  # a request that carries no task


class TaskProgress(NamedTuple):
    """The arguments with which the task called its progress callback."""

    values: tuple[Any, ...]


class TaskResult(NamedTuple):
    value: Any


class Died(RenderError):
    """The worker's process ended before its task did."""

    def __init__(self, status: int) -> None:
        self.status = status  # the exit status, or minus the number of the signal
        self.cause = f"{signal.strsignal(-status)}, signal {-status}" if status < 0 else f"status {status}"
        super().__init__(f"a worker process died ({self.cause}): {WHY_PROCESSES_DIE}")


# Each task gives any number of progress reports, and then its result or an error.
Reply: TypeAlias = TaskProgress | TaskResult | InputError | RenderError


class Worker:
    """Starts a worker process. End it with `stop_workers`; it also ends when this process does.

    Replies go to `on_reply`, which is called from another thread. Without `on_reply`, get them from `result`.
    The process imports the module `preload` without waiting for its first task.
    """

    def __init__(
        self,
        on_reply: "Callable[[Worker, Reply], object] | None" = None,
        *,
        niceness: int = 0,
        log: IO[bytes] | None = None,
        preload: str = __name__,
    ) -> None:
        self.tasks_started = 0
        self.is_alive = True  # while this is true, a submitted task is sure to get a reply
        self._replies: SimpleQueue[Reply] = SimpleQueue()
        self._on_reply = on_reply or (lambda _, reply: self._replies.put(reply))
        self._started: Future[subprocess.Popen[bytes]] = Future()
        self._thread = threading.Thread(target=self._supervise, args=(niceness, log, preload), daemon=True)
        self._thread.start()

    def submit(self, task: Callable[..., Any], *arguments: Any) -> None:
        """Starts a task. The previous task must have ended."""
        self._send(pickle.dumps((task, arguments)))
        self.tasks_started += 1

    def result(self, max_bytes: int | None = None) -> Any:
        """Waits for the task, and returns its result or raises its error.

        Raises `MemoryError` if the process grows past `max_bytes`. The task is then still running.
        """
        while True:
            reply = next_reply(self._replies, lambda: self._check_memory(max_bytes))
            if isinstance(reply, Exception):
                raise reply
            if isinstance(reply, TaskResult):
                return reply.value

    def cancel(self) -> None:
        """Makes the task fail when it next reports progress. The process stays, with everything that it has cached."""
        self._send(CANCEL)

    def _send(self, request: bytes) -> None:
        requests = self._started.result().stdin
        assert requests
        with suppress(OSError, ValueError):  # the process has died, which a reply will report
            pickle.dump(request, requests)
            requests.flush()

    def _check_memory(self, max_bytes: int | None) -> None:
        # Polling works on every system, unlike a resource limit. On Windows, Python may be the child of a launcher.
        if max_bytes is not None:
            import psutil

            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(self._started.result().pid)
                if sum(one.memory_info().rss for one in [process, *process.children()]) > max_bytes:
                    raise MemoryError

    def _supervise(self, niceness: int, log: IO[bytes] | None, preload: str) -> None:
        """Starts the process and passes on its replies.

        The process is started from this thread because signal handlers never interrupt it, and because it lives as long
        as the process does, which `die_with_parent` needs.
        """
        try:
            process = _start_process(niceness, log, preload)
        except OSError as error:
            self.is_alive = False
            self._started.set_exception(RenderError(f"cannot start a worker process: {error.strerror}"))
            return
        self._started.set_result(process)
        assert process.stdout
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError), process.stdout:
                while True:
                    self._on_reply(self, pickle.load(process.stdout))
        finally:
            self.is_alive = False
            self._close_requests()
            self._on_reply(self, Died(process.wait()))

    def _close_requests(self) -> None:
        with suppress(OSError):
            requests = self._started.result().stdin
            assert requests
            requests.close()


def stop_workers(workers: Collection[Worker], grace_seconds: float = 0) -> None:
    """Cancels the workers' tasks and ends their processes. Those that have not exited after the grace time are killed.

    A task cannot clean up while it is inside a GL call, so its caller must remove any files that it leaves.
    """
    running = [worker for worker in workers if not worker._started.exception()]
    deadline = time.monotonic() + grace_seconds
    for worker in running if grace_seconds else ():
        worker._close_requests()
    for worker in running:
        worker._thread.join(max(0, deadline - time.monotonic()))
        if (process := worker._started.result()).poll() is None:
            kill_with_children(process.pid)
    for worker in running:
        worker._thread.join()


def next_reply(replies: SimpleQueue[T], while_waiting: Callable[[], None] = lambda: None) -> T:
    """Waits for the next reply. It waits in short steps, because Ctrl-C cannot interrupt a wait on Windows."""
    while True:
        with suppress(Empty):
            return replies.get(timeout=POLL_SECONDS)
        while_waiting()


def _start_process(niceness: int, log: IO[bytes] | None, preload: str) -> "subprocess.Popen[bytes]":
    # The worker ignores Ctrl-C from its first instruction. This process handles Ctrl-C, and then stops the worker.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # for this thread, whose mask the child inherits
    # The working folder holds users' files, so nothing is imported from it unless lightrender is installed there.
    folders = [
        name for name in sys.path if not _is_working_folder(name) or _is_working_folder(Path(__file__).parents[2])
    ]
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve({niceness}, {preload!r})"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code, *map(str, folders)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # numpy's idle threads would take cores and memory
        creationflags=flags,
    )


def _is_working_folder(path: str | Path) -> bool:
    try:
        return Path(path).samefile(".")
    except OSError:
        return False


# The rest of this module runs in the worker's process.


class _Cancelled(BaseException):
    """Raised by a task's progress callback. Like `KeyboardInterrupt`, it passes through `except Exception`."""


def serve(niceness: int, preload: str) -> None:
    """Runs tasks until the parent closes the pipe or dies."""
    die_with_parent()
    atexit.register(os._exit, 1)  # runs after the other exit handlers, and skips the slow teardown of the interpreter
    if sys.platform != "win32":
        os.nice(niceness)
    # The pipes move to other descriptors, so that neither ffmpeg nor a driver's messages can disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(2 if sys.stderr else 0, 1)
    tasks: SimpleQueue[bytes | None] = SimpleQueue()
    cancelled = threading.Event()
    threading.Thread(target=_listen, args=(requests, tasks, cancelled), daemon=True).start()

    def send(reply: Reply) -> None:
        data = pickle.dumps(reply)  # whole, so that a value that cannot be pickled leaves nothing in the pipe
        with suppress(OSError):  # the parent has died, which also cancels the task
            replies.write(data)
            replies.flush()

    def report_progress(*values: Any) -> None:
        if cancelled.is_set():
            raise _Cancelled
        send(TaskProgress(values))

    gc.disable()  # imports create many objects and no garbage
    importlib.import_module(preload)
    gc.freeze()
    gc.enable()
    while request := tasks.get():
        try:
            task, arguments = pickle.loads(request)
            send(TaskResult(task(*arguments, report_progress)))
        except _Cancelled:
            send(RenderError("cancelled"))
        except Exception as error:  # not every class of exception survives pickling
            send((InputError if isinstance(error, InputError) else RenderError)(message_of(error)))


def _listen(requests: IO[bytes], tasks: SimpleQueue[bytes | None], cancelled: threading.Event) -> None:
    try:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                if (request := pickle.load(requests)) == CANCEL:
                    cancelled.set()
                else:
                    cancelled.clear()
                    tasks.put(request)
    finally:
        cancelled.set()
        tasks.put(None)
