"""The pictures on the presets' page. Each is drawn when it is first asked for, and again if its files change."""

import asyncio
from dataclasses import replace

from ..errors import RenderError
from ..jobs.scenes import scene_from
from ..scene.paths import file_version_or_none
from .brand import Brand, brand_changes
from .folder import Folder
from .library import open_listed
from .session import origin_of, own_inputs
from .survey import files_of
from .tables import changed, without_matrix
from .tasks import Subject, draw
from .worker import AsyncWorker

PIXELS = 480 * 270
TIME_LIMIT_SECONDS = 30


class Thumbnails:
    def __init__(self) -> None:
        self.worker = AsyncWorker(grace_seconds=0.5, niceness=5)
        self._cache: dict[str, tuple[object, bytes]] = {}  # by name: all that the picture depends on, and the picture

    async def of(self, name: str, folder: Folder, brand: Brand) -> bytes:
        document = open_listed(name, folder)
        origin = origin_of(document, folder)
        table = changed(document.table, brand_changes(document.table, brand)) if brand else document.table
        folder = replace(folder, inputs=await asyncio.to_thread(own_inputs, document.table, origin))
        with folder.confined():
            scene = scene_from(without_matrix(table), {}, origin)
            key = table, [file_version_or_none(path) for path in await asyncio.to_thread(files_of, scene)]
        if name not in self._cache or self._cache[name][0] != key:
            drawing = self.worker.call(draw, Subject(document.id, scene, folder), None, scene.size.within_area(PIXELS))
            try:
                picture = await asyncio.wait_for(drawing, TIME_LIMIT_SECONDS)
            except TimeoutError:
                raise RenderError(f"{name}: took over {TIME_LIMIT_SECONDS} seconds to draw") from None
            self._cache[name] = key, picture.data
        return self._cache[name][1]
