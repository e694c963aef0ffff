"""The tasks that run on a Dask worker. Dask may run any task twice, so they have no side effects that matter."""

import threading
from collections.abc import Collection
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from distributed import get_worker

from ....errors import LightrenderError, RenderError
from ....scene.scene import Scene
from ...chunks import write_chunk
from ...renderer import Renderer
from ..draw import Failure, draw_job, reworded
from ..fingerprint import code_digest, drawn_by, renderer_name
from ..records import Drawn
from .parcel import Parcel


class WorkerSetup(NamedTuple):
    """The code and the renderer that a job must be drawn with."""

    code_digest: str
    renderer: str

    def check(self, scene: Scene) -> None:
        """Refuses to draw on a worker whose setup differs. One that joined during the batch was not checked at its start."""
        if self != (code_digest(drawn_by(scene)), _renderer_name(scene.device)):
            raise RenderError(f"the worker {get_worker().address} has another renderer or copy of lightrender")


_renderer_name = cache(renderer_name)


class JobFiles(NamedTuple):
    """The result of a job that a worker drew whole, with the content of its files."""

    result: Drawn | Failure
    files: list[bytes]  # in the order of `Job.all_files`


class _LastRenderer(threading.local):
    """Keeps the renderer of this thread's last chunk.

    The next chunk of the same clip then reuses its baked resources, and continues its simulations instead of restarting
    them.
    """

    def __init__(self) -> None:
        self._cached: tuple[str, Renderer] | None = None
        self._resources = ExitStack()

    def renderer(self, parcel: Parcel) -> Renderer:
        if self._cached is None or self._cached[0] != parcel.key:
            self.clear()
            folder = Path(self._resources.enter_context(_temporary_folder()))
            try:
                with parcel.inside(folder):
                    renderer = self._resources.enter_context(Renderer(parcel.unpack(folder).scene))
            except LightrenderError as error:
                raise RenderError(parcel.with_callers_paths(str(error), folder)) from None
            self._cached = parcel.key, renderer
        return self._cached[1]

    def clear(self) -> None:
        self._cached = None
        self._resources.close()


_last = _LastRenderer()


def keep_on_cluster(parcel: Parcel) -> Parcel:
    """Makes the parcel a task's result, so that it is sent once for all chunks, and is restored if its worker is lost."""
    return parcel


def draw_whole(parcel: Parcel, setup: WorkerSetup) -> JobFiles:
    _last.clear()
    with _temporary_folder() as name, parcel.inside(Path(name)):
        inputs, folder = Path(name, "inputs"), Path(name, "outputs")
        job = parcel.unpack(inputs)
        setup.check(job.scene)
        result = reworded(draw_job(job, folder), partial(parcel.with_callers_paths, folder=inputs))
        if isinstance(result, Failure):
            return JobFiles(result, [])
        return JobFiles(result, [(folder / path).read_bytes() for path in job.all_files])


def draw_chunk(parcel: Parcel, setup: WorkerSetup, frames: range, depths: Collection[int]) -> dict[int, bytes]:
    """Draws these frames, and returns their lossless intermediate file for each bit depth."""
    renderer = _last.renderer(parcel)
    setup.check(renderer.scene)
    with _temporary_folder() as name:
        return {bits: path.read_bytes() for bits, path in write_chunk(renderer, frames, depths, Path(name)).items()}


def _temporary_folder() -> TemporaryDirectory[str]:
    """A folder inside the worker's own folder, which Dask clears after a crash."""
    return TemporaryDirectory(prefix="lightrender-", dir=get_worker().local_directory)
