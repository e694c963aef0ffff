"""Checking and drawing on this machine. Even one job at a time runs in a process of its own, which may crash."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from ...compose.validation import check_layers
from ...errors import InputError, gathered_notices
from ...processes.worker import Died
from ..pool import Pool
from .draw import Failure, Finished, JobProgress, draw_job
from .fingerprint import renderer_name
from .plan import Job, Problems


class LocalWorkers:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def renderer(self, device: str) -> str:
        return renderer_name(device)

    def check(self, jobs: Sequence[Job]) -> dict[str, Failure]:
        """Opens the users' images, fonts and shaders, and refuses bad ones. Gives the jobs that crash, by name."""
        with closing(self._pool.run(_check_job, {job.name: (job,) for job in jobs})) as finished:
            results = dict(finished)
        problems = Problems()
        failures = {}
        for job in jobs:
            result = results[job.name]
            if isinstance(result, InputError):
                problems.add(job.preset, job.variant, str(result))
            elif isinstance(result, Died):
                failures[job.name] = f"the process that opened the job's files died ({result.cause})"
            elif result:
                failures[job.name] = str(result)
        problems.refuse()
        return failures

    def draw(self, jobs: Mapping[Path, Job], progress: JobProgress) -> Finished:
        def tell(folder: Path, done: float) -> None:
            progress(jobs[folder].name, done)

        tasks = {folder: (job, folder) for folder, job in jobs.items()}
        with closing(self._pool.run(draw_job, tasks, tell)) as finished:
            for folder, result in finished:
                yield folder, str(result) if isinstance(result, Exception) else result


def _check_job(job: Job, _: Callable[[float], None]) -> None:
    with gathered_notices():  # drawing tells them again, with the job's name
        check_layers(job.scene.tree())
