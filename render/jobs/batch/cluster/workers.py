"""Distributes jobs among a cluster's workers. A small job goes to one worker, and a long clip is split into chunks."""

import time
from collections import Counter, deque
from collections.abc import Collection, Generator, Mapping
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from ....errors import RenderError, notice
from ....export.staging import writing
from ...chunks import MIN_CHUNK_FRAMES, chunks_of, read_chunk, samples_per_frame
from ...render import Pictures
from ...unused import LATE_TIMELINE
from ..draw import Failure, Finished, JobProgress, draw_job, failure_of
from ..fingerprint import code_digest, drawn_by, renderer_name
from ..plan import Job
from ..records import Drawn
from . import tasks
from .connection import Connection, Future
from .parcel import Parcel

TASKS_PER_THREAD = 2  # so that one is being drawn while the other is being transferred
# The files of a job that is not split come back in one message, which must fit in memory.
MAX_UNSPLIT_FRAMES = 1800


class ClusterWorkers:
    """Implements `Workers` on a Dask cluster. Refuses workers whose code for these effects differs from ours."""

    def __init__(self, connection: Connection, effects: Collection[str]) -> None:
        self._connection = connection
        self._threads = connection.threads()
        self._renderers: dict[str, str] = {}  # by device
        for effect in effects:
            for worker, digest in connection.ask_workers(code_digest, effect).items():
                if digest != code_digest(effect):
                    raise RenderError(
                        f"the worker {worker} does not have this copy of lightrender, and could draw different pixels. "
                        "Install the same copy there, and restart the worker"
                    )

    def renderer(self, device: str) -> str:
        """The renderer that most workers have for this device. Workers with another renderer get no tasks from now on."""
        answers = self._connection.ask_workers(renderer_name, device)
        for worker, answer in answers.items():
            if isinstance(answer, Exception):
                raise RenderError(f"the worker {worker}: {answer}")
        [(name, count)] = Counter(answer for _, answer in sorted(answers.items())).most_common(1)
        if count < len(answers):
            # Renderers differ slightly, which would show where the parts of a clip join.
            self._connection.only_workers = [worker for worker, answer in answers.items() if answer == name]
            self._threads = self._connection.threads()
            notice(f"the workers' renderers differ, so only {count} of the {len(answers)} workers draw, with {name}")
        self._renderers[device] = name
        return self._renderers[device]

    def draw(self, jobs: Mapping[Path, Job], progress: JobProgress) -> Finished:
        fair_share = sum(map(_cost, jobs.values())) / self._threads
        whole: deque[Path] = deque()
        for folder, job in jobs.items():
            if not _should_split(job, fair_share):
                whole.append(folder)
                continue
            try:
                yield folder, self._draw_split(job, folder, progress)
            except Exception as error:
                yield folder, failure_of(error, folder)

        yield from self._draw_whole(jobs, whole)

    def _setup_for(self, job: Job) -> tasks.WorkerSetup:
        return tasks.WorkerSetup(code_digest(drawn_by(job.scene)), self._renderers[job.scene.device])

    def _submit_whole(self, job: Job) -> Future:
        return self._connection.submit(tasks.draw_whole, Parcel.pack(job), self._setup_for(job))

    def _draw_whole(self, jobs: Mapping[Path, Job], waiting: deque[Path]) -> Finished:
        running: dict[Future, Path] = {}
        while waiting or running:
            try:
                if waiting and len(running) < TASKS_PER_THREAD * self._threads:
                    folder = waiting.popleft()
                    future = self._submit_whole(jobs[folder])
                    running[future] = folder
                else:
                    future = self._connection.first_finished(running)
                    folder = running.pop(future)
                    yield folder, self._receive(future, jobs[folder], folder)
            except Exception as error:
                yield folder, failure_of(error, folder)

    def _receive(self, future: Future, job: Job, folder: Path) -> Drawn | Failure:
        """Waits for a job that one worker draws, and writes its files into `folder`."""
        returned: tasks.JobFiles = self._connection.result(future)
        for path, content in zip(job.all_files, returned.files, strict=False):
            with writing(path):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
        return returned.result

    def _draw_split(self, job: Job, folder: Path, progress: JobProgress) -> Drawn | Failure:
        """The workers draw the frames and the stills, and check the timings. This process encodes the clip."""
        began = time.perf_counter()
        clips, stills = _clips_of(job), _stills_of(job)
        future = self._submit_whole(stills)
        depths = {output.bits(job.scene.delivery) for output in clips.outputs}
        with closing(self._frames(job, depths, folder)) as frames:
            # This process also loads the scene's files, so it first waits until they have not crashed a worker.
            first_frame = next(frames)
            clip_result = draw_job(clips, folder, lambda done: progress(job.name, done), chain([first_frame], frames))
        if isinstance(clip_result, Failure):
            return clip_result
        if isinstance(still_result := self._receive(future, stills, folder), Failure):
            return still_result
        written = {output.path: output for output in [*clip_result.outputs, *still_result.outputs]}
        # The worker did not know that the job also has a clip, which makes this notice wrong.
        still_notices = [text for text in still_result.notices if not text.startswith(LATE_TIMELINE)]
        joined = {
            "outputs": [written[output.path.as_posix()] for output in job.outputs],
            "seconds": round(time.perf_counter() - began, 3),
            "notices": list(dict.fromkeys([*clip_result.notices, *still_notices])),
        }
        return still_result.model_copy(update=joined)

    def _frames(self, job: Job, depths: set[int], folder: Path) -> Generator[Pictures, None, None]:
        """The clip's frames in order. Only a few chunks are requested ahead, so memory does not grow with the clip."""
        connection, size = self._connection, job.scene.size
        parcel = connection.submit(tasks.keep_on_cluster, Parcel.pack(job))
        setup = self._setup_for(job)
        turns = enumerate(chunks_of(job.scene, self._threads))
        submitted = (
            connection.submit_in_turn(turn, tasks.draw_chunk, parcel, setup, part, depths) for turn, part in turns
        )
        ahead = deque(islice(submitted, TASKS_PER_THREAD * self._threads))
        name = _clips_of(job).outputs[0].path  # the file that an error names if the disk is full
        files = {bits: folder / f"chunk-{bits}" for bits in depths}
        while ahead:
            for bits, content in connection.result(ahead.popleft()).items():
                with writing(name):
                    folder.mkdir(exist_ok=True)
                    files[bits].write_bytes(content)
            ahead.extend(islice(submitted, 1))
            yield from read_chunk(files, size)


def _cost(job: Job) -> int:
    """An estimate of a job's work: the number of samples that it draws."""
    scene = job.scene
    frames = scene.clock.frames if any(output.animated for output in job.outputs) else 1
    return frames * samples_per_frame(scene)


def _should_split(job: Job, fair_share: float) -> bool:
    """Whether to split a clip: if other workers would otherwise wait for it, or if its files might not fit in memory."""
    frames = job.scene.clock.frames
    if frames <= MIN_CHUNK_FRAMES or not any(output.animated for output in job.outputs):
        return False
    barely_compressed = any(output.sequence or output.format.name in ("prores", "apng") for output in job.outputs)
    return _cost(job) > fair_share or frames > MAX_UNSPLIT_FRAMES or barely_compressed


def _clips_of(job: Job) -> Job:
    """The part of a job that writes its clips.

    Settings that apply only to stills are removed, so that this part does not report them as unused.
    """
    outputs = tuple(output for output in job.outputs if output.animated)
    bits = job.scene.bits if any(output.format.name == "png" for output in outputs) else 8
    # This machine draws no frame, and need not have the workers' device.
    return replace(
        job,
        scene=job.scene.replace(sheet=None, bits=bits, bleed=0, profile=None, device="auto"),
        outputs=outputs,
        timed_seconds=None,
    )


def _stills_of(job: Job) -> Job:
    """The part of a job that writes its stills and checks its timings, without the settings that apply only to clips."""
    outputs = tuple(output for output in job.outputs if not output.animated)
    return replace(
        job, scene=job.scene.replace(max_size=None, codec=None, crf=None, encoder="software"), outputs=outputs
    )
