"""Runs a batch from start to end."""

import json
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError, RenderError, first_and_more, notice
from ...export.staging import obstacle, writing
from ...scene.paths import is_readable_folder, real, writable
from ..outputs import check_places
from ..pool import Pool
from ..workers import batch_workers
from .compare import compare_poster, difference_path
from .draw import Failure, Workers, failure_of, reworded, with_relative_paths
from .fingerprint import Fingerprints, drawn_by
from .folder import OutputFolder, check_output_folder
from .gallery import gallery
from .junit import junit
from .outcome import Batch, Outcome
from .plan import Job, Shard, plan_jobs
from .processes import LocalWorkers
from .records import Drawn, JobRecord, current_record, output_hashes, record_path
from .sources import GALLERY, INTERNAL_FOLDER, MANIFEST


@dataclass(frozen=True)
class BatchRequest:
    """The arguments and flags of `lightrender batch`."""

    paths: Sequence[str]
    out: Path
    tolerance: float
    overrides: Mapping[str, Any] = field(default_factory=dict)
    force: bool = False
    expect: bool = True
    compare: Path | None = None
    junit: Path | None = None
    processes: int | None = None
    shard: Shard | None = None
    cluster: str | None = None


class PendingJob(NamedTuple):
    """A job that has to be drawn."""

    job: Job
    fingerprint: str
    renderer: str


def run_batch(
    request: BatchRequest, pool: Pool, on_finished: Callable[[Outcome], None], progress: Callable[[float], None]
) -> Batch:
    """Runs a batch, and calls `on_finished` with each job's outcome. A job that fails does not stop the others.

    Bad input, or a cluster that cannot be used, raises an error before anything is drawn.
    """
    began, started_at = time.perf_counter(), _now()
    _check_folders(request)
    outcomes: dict[str, Outcome] = {}
    pool.size = batch_workers(request.processes)
    with ExitStack() as resources:
        jobs = plan_jobs(request.paths, request.out, request.overrides, request.expect, pool)
        _check_reports(request, jobs)
        jobs = [job for job in jobs if not request.shard or request.shard.includes(job)]
        processes = LocalWorkers(pool)
        workers = processes if request.cluster is None else _open_cluster(request.cluster, jobs, resources)
        without_drawing, pending = _split_by_need(jobs, request, workers)
        # Skipped jobs are not checked, because they passed with the same files when they were drawn.
        crashed = processes.check([one.job for one in pending])
        without_drawing += [_failed(one.job, crashed[one.job.name]) for one in pending if one.job.name in crashed]
        pending = [one for one in pending if one.job.name not in crashed]
        output = resources.enter_context(OutputFolder(request.out))
        junit_folder = resources.enter_context(OutputFolder(request.junit.parent)) if request.junit else output

        def finish(outcome: Outcome) -> None:
            outcome = _with_comparisons(outcome, request, output)
            outcomes[outcome.job.name] = outcome
            on_finished(outcome)

        for outcome in without_drawing:
            finish(outcome)
        _draw(pending, workers, output, finish, progress)
        batch = Batch([outcomes[job.name] for job in jobs], request.shard, started_at, _since(began))
        _write_reports(batch, request, output, junit_folder)
    return batch


def _check_folders(request: BatchRequest) -> None:
    out, compare, junit = request.out, request.compare, request.junit
    check_output_folder(out)
    if compare and not is_readable_folder(compare):
        raise InputError(f"--compare {compare}: no such folder")
    if compare and real(compare) == real(out):
        raise InputError(f"--compare {compare}: is the output folder. Give a copy of the earlier run")
    if junit and junit.suffix.lower() != ".xml":
        raise InputError(f"--junit {junit}: must name an .xml file")


def _check_reports(request: BatchRequest, jobs: Sequence[Job]) -> None:
    """Checks that the batch's own files can be written, and that none of them is a job's input."""
    reports = [request.out / MANIFEST, request.out / GALLERY]
    if request.junit:
        writable(request.junit.parent)
        reports.append(request.junit)
    reports += [request.out / difference_path(poster) for job in jobs for poster in job.posters]
    check_places(reports, {path for job in jobs for path in job.inputs.all})


def _open_cluster(address: str, jobs: Sequence[Job], resources: ExitStack) -> Workers:
    try:
        from .cluster.connection import Connection
        from .cluster.workers import ClusterWorkers
    except ModuleNotFoundError as error:
        raise InputError("--cluster needs Dask. Install lightrender with its extra: lightrender[cluster]") from error
    return ClusterWorkers(resources.enter_context(Connection(address)), {drawn_by(job.scene) for job in jobs})


def _split_by_need(
    jobs: Sequence[Job], request: BatchRequest, workers: Workers
) -> tuple[list[Outcome], list[PendingJob]]:
    """Returns the outcomes of the jobs that are unchanged or cannot be drawn, and the jobs that have to be drawn."""
    renderers: dict[str, str | RenderError] = {}
    for device in {job.scene.device for job in jobs}:
        try:
            renderers[device] = workers.renderer(device)
        except RenderError as error:
            renderers[device] = error
    without_drawing, pending, fingerprints = [], [], Fingerprints()
    for job in jobs:
        if isinstance(renderer := renderers[job.scene.device], RenderError):
            without_drawing.append(Outcome(job, error=str(renderer)))
            continue
        try:
            fingerprint = fingerprints.of(job, renderer)
        except OSError as error:
            raise InputError(f"{job.preset}: {error.filename}: {error.strerror}") from error
        if not request.force and (record := current_record(job, fingerprint, request.out)):
            without_drawing.append(Outcome(job, record, skipped=True))
        elif blocked := _obstacle(job, request.out):
            without_drawing.append(Outcome(job, error=blocked))
        else:
            pending.append(PendingJob(job, fingerprint, renderer))
    return without_drawing, pending


def _obstacle(job: Job, out: Path) -> Failure | None:
    """The reason why one of the job's files cannot be written, if that is already clear."""
    for output in job.outputs:
        for path in replace(output, path=out / output.path).places(job.scene.clock.frames):
            if problem := obstacle(path):
                return f"{path}: not written: {problem}"
    return None


def _failed(job: Job, failure: Failure) -> Outcome:
    return Outcome(job, error=with_relative_paths(failure, job))


def _draw(
    pending: Sequence[PendingJob],
    workers: Workers,
    output: OutputFolder,
    finish: Callable[[Outcome], None],
    progress: Callable[[float], None],
) -> None:
    folders = {output.folder / str(index): one for index, one in enumerate(pending)}
    running: dict[str, float] = {}
    ended = 0

    def advance(name: str, done: float) -> None:
        running[name] = max(done, running.get(name, 0))
        progress((ended + sum(running.values())) / len(pending))

    # The workers are stopped even on Ctrl-C, so that none is still writing when the scratch folder is removed.
    with closing(workers.draw({folder: one.job for folder, one in folders.items()}, advance)) as results:
        for folder, result in results:
            one = folders[folder]
            result = reworded(result, partial(with_relative_paths, job=one.job))
            if isinstance(result, Drawn):
                finish(_publish(one, result, folder, output))
            else:
                finish(Outcome(one.job, error=result))
            shutil.rmtree(folder, ignore_errors=True)
            advance(one.job.name, 1)
            ended += 1
            del running[one.job.name]


def _publish(pending: PendingJob, drawn: Drawn, folder: Path, output: OutputFolder) -> Outcome:
    """Moves a job's files into the output folder.

    The record, with the files' hashes, is moved last. If the batch is killed at any point, the job is simply drawn
    again.
    """
    job = pending.job
    try:
        # The versions date from before the fingerprint was taken, so the fingerprint describes the files that were drawn.
        job.inputs.check_unchanged()
        hashes = output_hashes(job, folder)
        record = JobRecord(
            fingerprint=pending.fingerprint, renderer=pending.renderer, drawn_at=_now(), drawn=drawn, hashes=hashes
        )
        output.write(folder, record_path(job), json.dumps(record.model_dump()).encode())
        output.publish(folder, [*job.all_files, record_path(job)])
    except (OSError, RenderError) as error:
        return _failed(job, failure_of(error, folder))
    return Outcome(job, record)


def _with_comparisons(outcome: Outcome, request: BatchRequest, output: OutputFolder) -> Outcome:
    """Deletes the job's old difference images, and compares its posters if the batch has `--compare`."""
    job = outcome.job
    for poster in job.posters:
        with suppress(OSError):
            (request.out / difference_path(poster)).unlink()
    if not (request.compare and outcome.record):
        return outcome
    comparisons = [compare_poster(poster, request.compare, request.tolerance, output) for poster in job.posters]
    return replace(outcome, comparisons=comparisons)


def _write_reports(batch: Batch, request: BatchRequest, output: OutputFolder, junit_folder: OutputFolder) -> None:
    if new := [one.poster for outcome in batch.outcomes for one in outcome.comparisons if one.status == "new"]:
        notice(f"{request.compare} lacks {first_and_more(new)}: not compared")
    with writing(request.out / INTERNAL_FOLDER):
        (request.out / INTERNAL_FOLDER).mkdir(exist_ok=True)  # marks the folder as a batch's output
    manifest = json.dumps(batch.manifest(), indent=2) + "\n"
    output.save({MANIFEST: manifest.encode(), GALLERY: gallery(batch).encode(errors="replace")})
    if request.junit:
        junit_folder.save({Path(request.junit.name): junit(batch).encode()})


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _since(began: float) -> float:
    return round(time.perf_counter() - began, 3)
