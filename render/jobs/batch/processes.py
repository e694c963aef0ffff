"""Checks and draws jobs on this machine, always in worker processes, so that a crash fails only one job."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from ...compose.validation import check_layers
from ...errors import InputError, gathered_notices
from ...processes.worker import Died
from ...scene.scene import Scene
from ..pool import Pool
from ..render import render
from ..renderer import Renderer
from ..workers import workers_that_fit
from .draw import Failure, Finished, JobProgress, draw_job
from .fingerprint import renderer_name
from .plan import Job, ProblemList
from .records import Drawn


class LocalWorkers:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def renderer(self, device: str) -> str:
        return renderer_name(device)

    def check(self, jobs: Sequence[Job]) -> dict[str, Failure]:
        """Opens the jobs' images, fonts and shaders, and raises `InputError` if any is invalid.

        Returns the error of each job whose check crashed, by the job's name.
        """
        passed = self._pool.successes(_check_quickly, jobs)
        jobs = [job for index, job in enumerate(jobs) if index not in passed]
        tasks = {job.name: (job,) for job in jobs}
        with closing(self._pool.run(_check_job, tasks)) as finished:
            results = dict(finished)
        problems = ProblemList()
        failures = {}
        for job in jobs:
            result = results[job.name]
            if isinstance(result, InputError):
                problems.add(job.preset, job.variant, str(result))
            elif isinstance(result, Died):
                failures[job.name] = f"the process that opened the job's files died ({result.cause})"
            elif result:
                failures[job.name] = str(result)
        problems.raise_if_any()
        return failures

    def draw(self, jobs: Mapping[Path, Job], progress: JobProgress) -> Finished:
        def report_progress(folder: Path, done: float) -> None:
            progress(jobs[folder].name, done)

        at_once = workers_that_fit(job.scene for job in jobs.values())
        tasks = {folder: (job, folder) for folder, job in jobs.items()}
        with closing(self._pool.run(_draw_job, tasks, report_progress, at_once)) as finished:
            for folder, result in finished:
                yield folder, str(result) if isinstance(result, Exception) else result


# The rest of this module runs in a worker's process.

# The renderer of the worker's previous job. The next job reuses its context, its programs and whatever is unchanged.
_renderer: Renderer | None = None


def _draw_job(job: Job, folder: Path, progress: Callable[[float], None]) -> Drawn | Failure:
    global _renderer
    result = draw_job(
        job, folder, progress, render_scene=partial(render, inputs=job.inputs, open_renderer=_updated_renderer)
    )
    # A failure may have damaged the context. A cached resource would not repeat its notices for the next job.
    if _renderer and (isinstance(result, Failure) or result.notices):
        _renderer.close()
        _renderer = None
    return result


def _updated_renderer(scene: Scene, **options: Any) -> AbstractContextManager[Renderer]:
    global _renderer
    if _renderer:
        _renderer.update(scene, **options)
    else:
        _renderer = Renderer(scene, **options)
    return nullcontext(_renderer)


def _check_quickly(job: Job) -> None:
    """Checks a job without solving its layout, which is slow. Layers' sizes are then wrong, so `_check_job` confirms an error."""
    with gathered_notices():  # discarded, because drawing reports them again with the job's name
        check_layers(job.scene.tree(laid_out=False))


def _check_job(job: Job, _: Callable[[float], None]) -> None:
    with gathered_notices():
        check_layers(job.scene.tree())
