"""Draws one job, in a local worker process or on a cluster, and prepares its messages for publishing."""

import os
import re
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from ...errors import gathered_notices, message_of
from ...scene.paths import real
from ..render import Pictures, Result, render
from ..timing import check_timing
from .plan import Job
from .records import Drawn

PROGRESS_SECONDS = 0.05  # between two reports, each of which is a message to another process

Failure = str  # the error message of a job that produced no files
Finished = Generator[tuple[Path, Drawn | Failure], None, None]
# Receives a job's name and its progress, from 0 to 1.
JobProgress = Callable[[str, float], None]


class Workers(Protocol):
    """The interface of whatever draws the jobs: processes on this machine, or the workers of a cluster."""

    def renderer(self, device: str) -> str: ...

    def draw(self, jobs: Mapping[Path, Job], progress: JobProgress) -> Finished:
        """Draws each job into its folder, and yields each folder with the job's result as the job ends."""


def draw_job(
    job: Job,
    folder: Path,
    progress: Callable[[float], None] = lambda _: None,
    frames: Iterable[Pictures] | None = None,
    render_scene: Callable[..., Result] = render,
) -> Drawn | Failure:
    """Renders the job's outputs into `folder` and checks its timings. Errors are returned, not raised.

    `frames` supplies the clip's pictures if they were drawn elsewhere.
    """

    began = reported = time.perf_counter()

    def report_progress(stage: str, done: float) -> None:
        nonlocal reported
        if (now := time.perf_counter()) - reported >= PROGRESS_SECONDS:
            reported = now
            progress(done)

    try:
        with gathered_notices() as notices:
            paths = [folder / output.path for output in job.outputs]
            result = render_scene(job.scene, paths, progress=report_progress, frames=frames)
            report = None
            if job.timed_seconds is not None:
                report = check_timing(job.scene.replace(seconds=job.timed_seconds), progress=report_progress)
    except Exception as error:
        return failure_of(error, folder)
    return Drawn(
        outputs=[replace(one, path=Path(one.path).relative_to(folder).as_posix()) for one in result.outputs],
        seconds=round(time.perf_counter() - began, 3),
        notices=[without_folder(folder, text) for text in notices],
        timing=report.as_json() if report else None,
        timing_failures=list(report.failures) if report else [],
    )


def failure_of(error: Exception, folder: Path | None = None) -> Failure:
    return without_folder(folder, message_of(error))


def without_folder(folder: Path | None, text: str) -> str:
    """Removes a temporary folder from the paths in a message, since users know files by their final names."""
    return text.replace(f"{folder}{os.sep}", "") if folder else text


def reworded(result: Drawn | Failure, change: Callable[[str], str]) -> Drawn | Failure:
    """Applies `change` to a failure's message, or to each notice of a job that was drawn."""
    if isinstance(result, Failure):
        return change(result)
    return result.model_copy(update={"notices": [change(text) for text in result.notices]})


def with_relative_paths(text: str, job: Job) -> str:
    """Makes the paths in a job's message relative, so that the published gallery does not reveal this machine's
    folders.

    An input's path starts from the working folder or, if the input is outside that, from the preset's folder.
    """
    here = Path.cwd()
    folders = {here, job.preset.absolute().parent}
    for path in job.inputs.all:
        folders |= {path.absolute().parent, real(path).parent}
    shorter = {}
    for folder in folders - {Path(here.anchor)}:
        start = here if Path(os.path.normpath(folder)).is_relative_to(here) else job.preset.parent
        relative = "."
        with suppress(ValueError):  # on Windows, there is no relative path to another drive
            relative = os.path.relpath(folder, start)
        shorter[f"{folder}{os.sep}"] = "" if relative == "." else f"{relative}{os.sep}"
    if not shorter:
        return text
    longest_first = "|".join(map(re.escape, sorted(shorter, key=len, reverse=True)))
    return re.sub(rf"(?<![\w./\\-])({longest_first})", lambda match: shorter[match[0]], text)
