"""The pictures of the presets, drawn when they are first asked for."""

import asyncio
from dataclasses import replace

from ..errors import RenderError
from ..jobs.scenes import scene_from
from .folder import Folder
from .library import open_listed
from .session import origin_of, own_inputs
from .tables import without_matrix
from .tasks import Subject, draw, within
from .worker import AsyncWorker

PIXELS = 480 * 270
LONGEST_SECONDS = 30


class Thumbnails:
    def __init__(self) -> None:
        self.worker = AsyncWorker(grace_seconds=0.5, niceness=5)
        self._drawn: dict[str, tuple[bytes, bytes]] = {}  # by name: the preset's content, and its picture

    async def of(self, name: str, folder: Folder) -> bytes:
        document = open_listed(name, folder)
        if name not in self._drawn or self._drawn[name][0] != document.content:
            origin = origin_of(document, folder)
            folder = replace(folder, inputs=await asyncio.to_thread(own_inputs, document.table, origin))
            scene = scene_from(without_matrix(document.table), {}, origin)
            drawing = self.worker.call(draw, Subject(document.id, scene, folder), None, within(scene.size, PIXELS))
            try:
                picture = await asyncio.wait_for(drawing, LONGEST_SECONDS)
            except TimeoutError:
                raise RenderError(f"{name}: took over {LONGEST_SECONDS} seconds to draw") from None
            self._drawn[name] = document.content, picture.data
        return self._drawn[name][1]
