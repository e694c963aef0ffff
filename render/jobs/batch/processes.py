"""Checking and drawing on this machine. Even one job at a time runs in a process of its own, which may crash."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from ...compose.validation import check_layers
from ...errors import WHY_PROCESSES_DIE, InputError
from ..notices import gathered_notices
from ..pool import Died, Pool
from .draw import Failure, Finished, JobProgress, draw_job, failure_of
from .fingerprint import renderer_name
from .plan import Job, Problems


class Processes:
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
                failures[job.name] = f"the process that opened its files died ({result.cause})"
            elif result:
                failures[job.name] = result
        problems.refuse()
        return failures

    def draw(self, jobs: Mapping[Path, Job], progress: JobProgress) -> Finished:
        def tell(folder: Path, done: float) -> None:
            progress(jobs[folder].name, done)

        tasks = {folder: (job, folder) for folder, job in jobs.items()}
        with closing(self._pool.run(draw_job, tasks, tell)) as finished:
            for folder, result in finished:
                if isinstance(result, Died):
                    result = f"the process that drew it died ({result.cause}): {WHY_PROCESSES_DIE}"
                yield folder, result


def _check_job(job: Job, _: Callable[[float], None]) -> InputError | Failure | None:
    try:
        with gathered_notices():  # drawing tells them again, with the job's name
            check_layers(job.scene.tree())
    except InputError as error:
        return InputError(str(error))
    except Exception as error:
        return failure_of(error)
    return None
