"""Drawing one job, wherever that happens."""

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
from ..render import Pictures, render
from ..timing import check_timing
from .plan import Job
from .records import Drawn

Failure = str  # why a job has no files
Finished = Generator[tuple[Path, Drawn | Failure], None, None]
# Told a job's name, and how much of it is done, from 0 to 1.
JobProgress = Callable[[str, float], None]


class Workers(Protocol):
    """Processes on this machine, or the workers of a cluster."""

    def renderer(self, device: str) -> str: ...

    def draw(self, jobs: Mapping[Path, Job], progress: JobProgress) -> Finished:
        """Draws each job into its folder, and gives the folders as they are finished."""


def draw_job(
    job: Job, folder: Path, progress: Callable[[float], None] = lambda _: None, frames: Iterable[Pictures] | None = None
) -> Drawn | Failure:
    def tell(stage: str, done: float) -> None:
        progress(done)

    began = time.perf_counter()
    try:
        with gathered_notices() as notices:
            paths = [folder / output.path for output in job.outputs]
            result = render(job.scene, paths, progress=tell, frames=frames)
            report = None
            if job.timed_seconds is not None:
                report = check_timing(job.scene.replace(seconds=job.timed_seconds), progress=tell)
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
    """Users know their files by the names that they will have."""
    return text.replace(f"{folder}{os.sep}", "") if folder else text


def reworded(result: Drawn | Failure, change: Callable[[str], str]) -> Drawn | Failure:
    """With its error, or each of its notices, changed."""
    if isinstance(result, Failure):
        return change(result)
    return result.model_copy(update={"notices": [change(text) for text in result.notices]})


def with_relative_paths(text: str, job: Job) -> str:
    """Inputs are named from the working folder or, if they lie outside it, from their preset's."""
    here = Path.cwd()
    folders = {here, job.preset.absolute().parent}
    for path in job.inputs.all:
        folders |= {path.absolute().parent, real(path).parent}
    shorter = {}
    for folder in folders - {Path(here.anchor)}:
        start = here if Path(os.path.normpath(folder)).is_relative_to(here) else job.preset.parent
        relative = "."
        with suppress(ValueError):  # on another drive
            relative = os.path.relpath(folder, start)
        shorter[f"{folder}{os.sep}"] = "" if relative == "." else f"{relative}{os.sep}"
    if not shorter:
        return text
    longest_first = "|".join(map(re.escape, sorted(shorter, key=len, reverse=True)))
    return re.sub(rf"(?<![\w./\\-])({longest_first})", lambda match: shorter[match[0]], text)
