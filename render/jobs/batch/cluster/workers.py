"""Sharing jobs out among a cluster's workers: small ones whole, and long ones in chunks of frames."""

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

TASKS_PER_THREAD = 2  # in flight: one is drawn while the other travels
# A whole job's files come back in one piece, through memory.
MOST_WHOLE_FRAMES = 1800


class ClusterWorkers:
    def __init__(self, connection: Connection, effects: Collection[str]) -> None:
        self._connection = connection
        self._threads = connection.threads()
        self._renderers: dict[str, str] = {}  # by device
        for effect in effects:
            for worker, digest in connection.ask_workers(code_digest, effect).items():
                if digest != code_digest(effect):
                    raise RenderError(
                        f"the worker {worker} does not have this copy of lightrender, and could draw other pixels. "
                        "Install the same one there, and restart it"
                    )

    def renderer(self, device: str) -> str:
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
            if not _is_split(job, fair_share):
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
        returned: tasks.Returned = self._connection.result(future)
        for path, content in zip(job.all_files, returned.files, strict=False):
            with writing(path):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
        return returned.result

    def _draw_split(self, job: Job, folder: Path, progress: JobProgress) -> Drawn | Failure:
        """The workers draw the frames, the posters and the timings. The clip is encoded here."""
        began = time.perf_counter()
        clips, rest = _clips_of(job), _rest_of(job)
        future = self._submit_whole(rest)
        depths = {output.bits(job.scene.delivery) for output in clips.outputs}
        with closing(self._frames(job, depths, folder)) as frames:
            # This process sets the scene up too, so it waits until a worker has survived that.
            opening = next(frames)
            first = draw_job(clips, folder, lambda done: progress(job.name, done), chain([opening], frames))
        if isinstance(first, Failure):
            return first
        if isinstance(second := self._receive(future, rest, folder), Failure):
            return second
        written = {output.path: output for output in [*first.outputs, *second.outputs]}
        # Drawn apart from its clip, a poster is taken for a still alone.
        of_posters = [text for text in second.notices if not text.startswith(LATE_TIMELINE)]
        joined = {
            "outputs": [written[output.path.as_posix()] for output in job.outputs],
            "seconds": round(time.perf_counter() - began, 3),
            "notices": list(dict.fromkeys([*first.notices, *of_posters])),
        }
        return second.model_copy(update=joined)

    def _frames(self, job: Job, depths: set[int], folder: Path) -> Generator[Pictures, None, None]:
        """In order. Only a few chunks are asked for ahead, so memory does not grow with the clip."""
        connection, size = self._connection, job.scene.size
        parcel = connection.submit(tasks.hold, Parcel.pack(job))
        setup = self._setup_for(job)
        turns = enumerate(chunks_of(job.scene, self._threads))
        asked = (connection.submit_in_turn(turn, tasks.draw_chunk, parcel, setup, part, depths) for turn, part in turns)
        ahead = deque(islice(asked, TASKS_PER_THREAD * self._threads))
        name = _clips_of(job).outputs[0].path  # which a full disk is blamed on
        files = {bits: folder / f"chunk-{bits}" for bits in depths}
        while ahead:
            for bits, content in connection.result(ahead.popleft()).items():
                with writing(name):
                    folder.mkdir(exist_ok=True)
                    files[bits].write_bytes(content)
            ahead.extend(islice(asked, 1))
            yield from read_chunk(files, size)


def _cost(job: Job) -> int:
    scene = job.scene
    frames = scene.clock.frames if any(output.animated for output in job.outputs) else 1
    return frames * samples_per_frame(scene)


def _is_split(job: Job, fair_share: float) -> bool:
    """When other workers would wait for it, or its files could be too large to hold."""
    frames = job.scene.clock.frames
    if frames <= MIN_CHUNK_FRAMES or not any(output.animated for output in job.outputs):
        return False
    barely_compressed = any(output.sequence or output.format.name in ("prores", "apng") for output in job.outputs)
    return _cost(job) > fair_share or frames > MOST_WHOLE_FRAMES or barely_compressed


def _clips_of(job: Job) -> Job:
    """Without the settings that only the rest has a use for, so that neither part reports them as unused."""
    outputs = tuple(output for output in job.outputs if output.animated)
    bits = job.scene.bits if any(output.format.name == "png" for output in outputs) else 8
    # This machine draws no frame, and need not have the workers' device.
    return replace(
        job,
        scene=job.scene.replace(sheet=None, bits=bits, bleed=0, profile=None, device="auto"),
        outputs=outputs,
        timed_seconds=None,
    )


def _rest_of(job: Job) -> Job:
    outputs = tuple(output for output in job.outputs if not output.animated)
    return replace(
        job, scene=job.scene.replace(max_size=None, codec=None, crf=None, encoder="software"), outputs=outputs
    )
