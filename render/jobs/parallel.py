"""Draws one clip on many cores. Worker processes draw its chunks in turn, and this process receives them in order."""

from collections.abc import Collection, Generator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..compose.frame_renderer import Pictures
from ..effects.kit.capabilities import Total
from ..errors import gathered_notices, notice
from ..export.staging import Staged, writing
from ..scene.scene import Scene
from .chunks import ChunkFiles, chunks_of, read_chunk, write_chunk
from .pool import in_turn
from .renderer import Renderer


class _DrawnChunk(NamedTuple):
    """What a worker sends back for each chunk."""

    files: ChunkFiles
    notices: list[str]
    # These two cover everything that the worker has drawn so far, not only this chunk.
    seconds_spent: dict[str, int]
    report: dict[str, Any]


def draw_in_parallel(
    renderer: Renderer, clips: Collection[Staged], workers: int, report: dict[str, Any]
) -> Generator[Pictures, None, None]:
    """Yields the clip's frames in order. Closing the generator stops the workers.

    After the last frame, the workers' stage times have been added to the renderer's, and `report` holds the statistics
    that the effect reported in the workers.
    """
    scene, first = renderer.scene, next(iter(clips))
    depths = {one.output.bits(scene.delivery) for one in clips}
    started = len(list(islice(chunks_of(scene, workers), workers)))  # a short clip has fewer chunks than workers
    # Chunks go into the first output's scratch folder, which is deleted however the render ends.
    tasks = [(scene, worker, workers, depths, first.path.parent, first.output.path) for worker in range(started)]
    latest: dict[int, _DrawnChunk] = {}
    reported: set[str] = set()
    with closing(in_turn(_draw_in_worker, tasks)) as drawn:
        for number, chunk in enumerate(drawn):
            for text in chunk.notices:
                if text not in reported:
                    reported.add(text)
                    notice(text)
            latest[number % started] = chunk
            report |= chunk.report
            yield from read_chunk(chunk.files, scene.size)
    for chunk in latest.values():
        renderer.seconds_spent.update(chunk.seconds_spent)
    for key in [key for key, value in renderer.report().items() if isinstance(value, Total)]:
        report[key] = sum(chunk.report[key] for chunk in latest.values())


def _draw_in_worker(
    scene: Scene, worker: int, workers: int, depths: set[int], folder: Path, output: Path
) -> Generator[_DrawnChunk, None, None]:
    """Runs in a worker. One renderer draws all of the worker's chunks, so it bakes once and only steps forward in time."""
    with gathered_notices() as notices, Renderer(scene) as renderer:
        notices.clear()  # the parent process built the same scene, and has already reported these
        for frames in islice(chunks_of(scene, workers), worker, None, workers):
            with writing(output):
                files = write_chunk(renderer, frames, depths, folder)
            yield _DrawnChunk(files, notices, dict(renderer.seconds_spent), renderer.report())
