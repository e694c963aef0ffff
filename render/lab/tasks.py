"""What workers do. Everything here runs in a worker's process, and reads only what the folder allows."""

import io
import logging
import math
import time
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from ..arrays import Pixels
from ..jobs.render import StageProgress, render
from ..jobs.renderer import Renderer
from ..jobs.timing import check_timing
from ..scene.scene import Scene
from ..scene.units import Size
from .folder import Folder

MOST_PREVIEW_PIXELS = 4096 * 2304  # a poster is previewed at a size that a browser can hold
DRAFT_SETTINGS = {"quality": "draft", "supersample": 1, "motion_blur": 1}
FEWEST_PIXELS = 64 * 36
JPEG_QUALITY = 88


class Subject(NamedTuple):
    """A scene to draw. Subjects with equal keys are the same."""

    key: object
    scene: Scene
    folder: Folder


class EncodedFrame(NamedTuple):
    data: bytes  # JPEG or PNG
    size: Size
    time: float
    seconds: float  # to draw and encode it
    notices: list[str]


class Easel(logging.Handler):
    """This process's renderer, which outlives its scenes, and the notices that the latest one gave."""

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[str] = []
        self._renderer: Renderer | None = None
        self._key: object = None
        logging.getLogger("lightrender").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage() not in self.notices:
            self.notices.append(record.getMessage())

    def renderer_of(self, subject: Subject, pixels: Size | None) -> Renderer:
        """A draft has `pixels`."""
        if self._renderer and self._key == (subject.key, pixels):
            return self._renderer
        self.notices = []
        changes = {"size": within(subject.scene.size, MOST_PREVIEW_PIXELS), **(DRAFT_SETTINGS if pixels else {})}
        scene = subject.scene.model_copy(update=changes)
        if self._renderer:
            self._renderer.update(scene, still=not pixels, pixels=pixels)
        else:
            self._renderer = Renderer(scene, still=not pixels, pixels=pixels)
        self._key = subject.key, pixels
        return self._renderer


@cache
def _easel() -> Easel:
    return Easel()


def within(size: Size, most_pixels: int) -> Size:
    return size.scaled(min(1, math.sqrt(most_pixels / (size.width * size.height))))


def draw(subject: Subject, at: float | None, pixels: Size | None, tell: StageProgress) -> EncodedFrame:
    """A draft of that many pixels, or else the exact picture. With no time, the best moment."""
    with subject.folder.confined():
        renderer = _easel().renderer_of(subject, pixels)
        at = renderer.still_time if at is None else at
        began = time.perf_counter()
        rgba = renderer.pictures(at, [8], partial(tell, "drawing"))[8]
    data = _encoded(rgba, transparent=subject.scene.transparent, exact=not pixels)
    size = Size(rgba.shape[1], rgba.shape[0])
    return EncodedFrame(data, size, at, time.perf_counter() - began, _easel().notices)


def _encoded(rgba: Pixels, *, transparent: bool, exact: bool) -> bytes:
    image, file = Image.fromarray(rgba), io.BytesIO()
    if not transparent:
        image = image.convert("RGB")
    if transparent or exact:
        image.save(file, "PNG", compress_level=1)
    else:
        image.save(file, "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4")
    return file.getvalue()


def measure(subject: Subject, probe: tuple[float, float], tell: StageProgress) -> dict[str, Any]:
    """As `lightrender timing` does, at the scene's own rate."""
    _easel()
    scene = subject.scene.model_copy(update={"expect": ()})
    with subject.folder.confined():
        report = check_timing(scene, [scene.fps], probe, progress=tell, step_shaders_per_frame=False)
    signal = report.curves[probe][scene.fps]
    figures = report.figures[probe][scene.fps]
    return {"times": signal.times.tolist(), "levels": signal.levels.tolist(), "figures": figures._asdict()}


def mix_sound(subject: Subject, path: Path, _: StageProgress) -> bool:
    """Gives whether there is any."""
    with subject.folder.confined():
        return _easel().renderer_of(subject, within(subject.scene.size, FEWEST_PIXELS)).mix_sound(path)


def export(subject: Subject, path: Path, tell: StageProgress) -> dict[str, Any]:
    easel = _easel()
    easel.notices = []
    with subject.folder.confined():
        written = render(subject.scene, path, progress=tell).outputs[0]
    return {"bytes": written.bytes, "notices": [*filter(None, [written.traded]), *easel.notices]}
