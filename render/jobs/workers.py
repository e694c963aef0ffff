"""Chooses how many processes draw one clip, or the jobs of a batch.

`--jobs` is only an upper limit, because more processes than these would be slower, or would run out of memory.
"""

from collections.abc import Iterable
from typing import Literal

from ..effects import effect_class
from ..errors import InputError
from ..processes import cores
from ..scene.scene import Scene
from .chunks import MIN_CHUNK_FRAMES, samples_per_frame
from .renderer import Renderer

Jobs = int | Literal["auto"]

# These are estimates. One process keeps about this many cores busy, with llvmpipe's threads and its ffmpeg.
CORES_PER_WORKER = 4
MAX_WORKERS = 8  # with more, the single encoder is the bottleneck
MIN_SAMPLES_PER_WORKER = 150 * 1280 * 720  # enough work to justify a second of start-up
MAX_BATCH_WORKERS = 16  # with more, the process that publishes the files is the bottleneck
BYTES_PER_WORKER, BYTES_PER_PIXEL = 400_000_000, 200


def workers_for(renderer: Renderer, jobs: Jobs) -> int:
    """The number of processes for `jobs`, which may be "auto". A result of 1 means that this process draws alone."""
    scene = renderer.scene
    if jobs != "auto" and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f'jobs: must be "auto" or a whole number from 1, not {jobs!r:.60}')
    frames = scene.clock.frames
    worth_starting = min(frames * samples_per_frame(scene) // MIN_SAMPLES_PER_WORKER, frames // MIN_CHUNK_FRAMES)
    workers = min(
        cores.usable_cores() // CORES_PER_WORKER,
        worth_starting,
        MAX_WORKERS if jobs == "auto" else min(jobs, MAX_WORKERS),
    )
    if workers < 2 or not renderer.software:
        return 1
    if not all(effect_class(layer.effect).splits_well(layer) for layer in scene.tree().walk() if layer.effect):
        return 1
    return min(workers, workers_that_fit([scene]))


def batch_workers(jobs: int | None) -> int:
    """The number of processes for a batch. `jobs` is the user's limit, if there is one."""
    return min(cores.usable_cores(), jobs or MAX_BATCH_WORKERS, workers_that_fit([]))


def workers_that_fit(scenes: Iterable[Scene]) -> int:
    """How many processes can draw the largest of these scenes in half of the free memory. It is at least 1."""
    pixels = max((scene.size.width * scene.size.height for scene in scenes), default=0)
    return max(1, cores.free_bytes() // 2 // (BYTES_PER_WORKER + BYTES_PER_PIXEL * pixels))
