"""Drawing on this machine. Even one job at a time runs in a process of its own, since a GL driver can crash."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

# A new process loads this module before it can ignore Ctrl-C, so the slow imports wait until they are needed.
if TYPE_CHECKING:
    from .draw import Finished, JobProgress
    from .plan import Job

SECONDS_TO_CLEAN_UP = 5
# A process grows by some 100 kB a job, though every job releases its GL context.
JOBS_PER_PROCESS = 200


class Processes:
    def __init__(self, count: int) -> None:
        self._count = count

    def renderer(self, device: str) -> str:
        from .fingerprint import renderer_name

        return renderer_name(device)

    def draw(self, jobs: "Mapping[Path, Job]", progress: "JobProgress") -> "Finished":
        waiting = deque(jobs)
        idle: list[_Worker] = []
        busy: dict[object, tuple[_Worker, Path]] = {}
        try:
            while waiting or busy:
                while waiting and len(busy) < self._count:
                    worker, folder = idle.pop() if idle else _Worker(), waiting.popleft()
                    busy[worker.pipe] = worker, folder
                    with suppress(OSError):  # its death is seen below
                        worker.pipe.send((jobs[folder], folder))
                for pipe in wait([worker.pipe for worker, _ in busy.values()]):
                    worker, folder = busy[pipe]
                    try:
                        message = worker.pipe.recv()
                    except (EOFError, OSError):
                        del busy[pipe]
                        yield folder, worker.cause_of_death()
                        continue
                    if isinstance(message, float):
                        progress(jobs[folder].name, message)
                    else:
                        del busy[pipe]
                        worker.jobs_done += 1
                        if worker.jobs_done < JOBS_PER_PROCESS:
                            idle.append(worker)
                        else:
                            worker.stop()
                        yield folder, message
        finally:
            for worker in [*idle, *(worker for worker, _ in busy.values())]:
                worker.stop()


class _Worker:
    def __init__(self) -> None:
        # A forked process hangs in the GL driver.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        self.jobs_done = 0

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(SECONDS_TO_CLEAN_UP)
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def cause_of_death(self) -> str:
        self._process.join(SECONDS_TO_CLEAN_UP)
        self.stop()
        status = self._process.exitcode or 0
        cause = f"{signal.strsignal(-status)}, signal {-status}" if status < 0 else f"status {status}"
        return f"the process that drew it died ({cause}): the GL driver crashed, or memory ran out"


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the batch handles Ctrl-C, and then stops us
    from .draw import draw_job

    def tell(message: object) -> None:
        try:
            pipe.send(message)
        except OSError:  # the batch was killed
            _leave()

    with suppress(EOFError, OSError):
        while True:
            job, folder = pipe.recv()
            signal.signal(signal.SIGTERM, _leave)
            result = draw_job(job, folder, lambda done: tell(float(done)))
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            tell(result)


def _leave(*_: object) -> NoReturn:
    """By an exception, so that ffmpeg is stopped on the way out."""
    raise SystemExit(1)
