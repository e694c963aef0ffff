"""The tasks that run in worker processes. They read only the files that the lab's folder allows."""

import io
import logging
import time
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from PIL import Image

from ..arrays import Pixels
from ..errors import InputError
from ..jobs.render import StageProgress, render
from ..jobs.renderer import Renderer
from ..jobs.timing import check_timing
from ..jobs.timing.curve import TimingFigures
from ..scene.scene import Scene
from ..scene.units import Size
from .controls import plain
from .folder import Folder

MAX_PREVIEW_PIXELS = 4096 * 2304  # larger frames, such as posters, are scaled down for the browser
DRAFT_SETTINGS = {"quality": "draft", "supersample": 1, "motion_blur": 1}
FEWEST_PIXELS = 64 * 36
JPEG_QUALITY = 88
# An expectation allows this share of a duration either way, and at least a frame of the slowest rate that is checked.
LEEWAY_SHARE, LEEWAY_SECONDS = 0.1, 0.05


class Subject(NamedTuple):
    """A scene to draw, and the files that it may read. Two subjects with equal keys draw the same pictures."""

    key: object
    scene: Scene
    folder: Folder


class EncodedFrame(NamedTuple):
    data: bytes  # JPEG or PNG
    size: Size
    time: float
    seconds: float  # the time taken to draw and encode it
    notices: list[str]
    # For an exact picture: the parameters that each layer's effect drew with, by the layer's name.
    shown_values: Mapping[str, Mapping[str, Any]] = MappingProxyType({})
    still_time: float | None = None  # for an exact picture: the time that a still shows


class CachedRenderer(logging.Handler):
    """This process's renderer, which is reused between scenes, and the notices that the latest scene logged."""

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
        """`pixels` is the size of a draft, or None for the exact picture."""
        if self._renderer and self._key == (subject.key, pixels):
            return self._renderer
        self.notices = []
        changes = {"size": subject.scene.size.within_area(MAX_PREVIEW_PIXELS), **(DRAFT_SETTINGS if pixels else {})}
        scene = subject.scene.model_copy(update=changes)
        if self._renderer:
            self._renderer.update(scene, still=not pixels, pixels=pixels)
        else:
            self._renderer = Renderer(scene, still=not pixels, pixels=pixels)
        self._key = subject.key, pixels
        return self._renderer


@cache
def _cached_renderer() -> CachedRenderer:
    return CachedRenderer()


def draw(subject: Subject, at: float | None, pixels: Size | None, progress: StageProgress) -> EncodedFrame:
    """Draws a draft of size `pixels`, or the exact picture if that is None. Without `at`, draws the best moment."""
    with subject.folder.confined():
        renderer = _cached_renderer().renderer_of(subject, pixels)
        at = renderer.still_time if at is None else at
        began = time.perf_counter()
        rgba = renderer.pictures(at, [8], partial(progress, "drawing"))[8]
        shown, still_time = ({}, None) if pixels else (renderer.shown_values(at), renderer.still_time)
    data = _encoded(rgba, transparent=subject.scene.transparent, exact=not pixels)
    size = Size(rgba.shape[1], rgba.shape[0])
    values = {layer: {name: plain(value) for name, value in own.items()} for layer, own in shown.items()}
    return EncodedFrame(data, size, at, time.perf_counter() - began, _cached_renderer().notices, values, still_time)


def _encoded(rgba: Pixels, *, transparent: bool, exact: bool) -> bytes:
    image, file = Image.fromarray(rgba), io.BytesIO()
    if not transparent:
        image = image.convert("RGB")
    if transparent or exact:
        image.save(file, "PNG", compress_level=1)
    else:
        image.save(file, "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4")
    return file.getvalue()


def measure(subject: Subject, probe: tuple[float, float], progress: StageProgress) -> dict[str, Any]:
    """Measures a probe as `lightrender timing` does, but only at the scene's own frame rate."""
    _cached_renderer()
    scene = subject.scene.model_copy(update={"expect": ()})
    with subject.folder.confined():
        report = check_timing(scene, [scene.fps], probe, progress=progress, step_shaders_per_frame=False)
    signal = report.curves[probe][scene.fps]
    figures = report.figures[probe][scene.fps]
    return {"times": signal.times.tolist(), "levels": signal.levels.tolist(), "figures": figures._asdict()}


def expectation(subject: Subject, probe: tuple[float, float], progress: StageProgress) -> dict[str, Any]:
    """An `[[expect]]` entry that `lightrender timing` passes, since it is measured at all of that command's rates."""
    _cached_renderer()
    with subject.folder.confined():
        report = check_timing(subject.scene.model_copy(update={"expect": ()}), probe=probe, progress=progress)
    if report.failures:
        raise InputError(f"Not kept, because `lightrender timing` would fail here: {report.failures[0]}")
    entry: dict[str, Any] = {"probe": probe}
    for name in TimingFigures._fields:
        found = [getattr(figures, name) for figures in report.figures[probe].values()]
        if None not in found:
            leeway = max(LEEWAY_SECONDS, 0 if name == "peak_at" else LEEWAY_SHARE * max(found))
            entry[name] = [round(max(0, min(found) - leeway), 2), round(max(found) + leeway, 2)]
    if len(entry) == 1:
        raise InputError("Not kept, because the change here is too faint to measure at every frame rate")
    return {"expect": entry}


def mix_sound(subject: Subject, path: Path, _: StageProgress) -> bool:
    """Writes the clip's sound to `path`. Returns False if there is no sound."""
    with subject.folder.confined():
        return _cached_renderer().renderer_of(subject, subject.scene.size.within_area(FEWEST_PIXELS)).mix_sound(path)


def export(subject: Subject, path: Path, progress: StageProgress) -> dict[str, Any]:
    cached = _cached_renderer()
    cached.notices = []
    with subject.folder.confined():
        written = render(subject.scene, path, progress=progress).outputs[0]
    return {"bytes": written.bytes, "notices": [*filter(None, [written.traded]), *cached.notices]}
