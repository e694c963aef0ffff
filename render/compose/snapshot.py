"""Caches of a node's picture, which are valid for as long as the node's key does not change."""

from dataclasses import replace

import moderngl

from ..gpu.canvas import Canvas
from ..gpu.recorder import recorded_frame
from ..gpu.target import Box
from ..gpu.workspace import Workspace
from ..scene.units import Size
from .node import Node, Progress, no_progress

# 16 bits a channel: precise enough to add up many layers, and the format that a software renderer filters fastest.
PRECISE = "nu2"
MAX_COPIED_SAMPLES = 1920 * 1080  # for a larger picture, waiting for the driver hardly matters


def copy(workspace: Workspace, source: Canvas, onto: Canvas, region: Box | None = None) -> None:
    program = workspace.gpu.program("compose/copy.frag")
    onto.draw(program, region, source=source.target, source_origin=source.tile[:2])


class Snapshot:
    """A node's picture in a texture. It also implements `Feed`."""

    def __init__(
        self, node: Node, size: Size, pixel_scale: float, workspace: Workspace, name: str, dtype: str = PRECISE
    ) -> None:
        """`size` is the node's whole frame, in samples."""
        self.node = node
        self.size = size
        self._pixel_scale = pixel_scale
        self._workspace = workspace
        self._name = name
        self._dtype = dtype
        self._latest: tuple[object, Canvas] | None = None
        self._is_copy = False

    def key(self, time: float) -> object:
        return self.node.key(time)

    def texture(self, time: float, box: Box) -> moderngl.Texture:
        drawn = self.canvas(time, box)
        if drawn.tile == box:
            return drawn.target.texture
        cropped = self._canvas_over(box, f"{self._name}, cropped")
        copy(self._workspace, drawn, cropped)
        return cropped.target.texture

    def canvas(self, time: float, box: Box, progress: Progress = no_progress) -> Canvas:
        """A canvas that contains at least `box`."""
        key = self.node.key(time), recorded_frame(self._workspace.gpu.context)
        if self._latest is None or self._latest[0] != key or not self._latest[1].tile.contains(box):
            self._latest = None
            canvas = self._canvas_over(box.aligned(2), self._name)  # every tile begins on even samples
            self.node.draw(time, canvas, progress)
            self._latest, self._is_copy = (key, canvas), False
        elif not self._is_copy and self._workspace.gpu.software and self._latest[1].tile.area <= MAX_COPIED_SAMPLES:
            # llvmpipe may wait for all pending draws before each read of a texture that it drew on, but not of a copy.
            drawn = self._latest[1]
            kept = self._canvas_over(drawn.tile, f"{self._name}, kept")
            kept.target.copy_from(drawn.target.texture)
            self._latest, self._is_copy = (key, kept), True
        return self._latest[1]

    def _canvas_over(self, box: Box, name: str) -> Canvas:
        target = self._workspace.scratch(name, box.size, dtype=self._dtype, smooth=True)
        return Canvas(target, self.size, box, self._pixel_scale)


class ReplayCache:
    """Draws a node directly on a canvas. Once the node's key repeats, an exact copy is used instead of drawing."""

    def __init__(self, node: Node, workspace: Workspace) -> None:
        self._node = node
        self._workspace = workspace
        self._key: object = None
        self._kept: Canvas | None = None

    def draw(self, time: float, canvas: Canvas, progress: Progress) -> None:
        dtype = canvas.target.texture.dtype
        key = (
            self._node.key(time),
            canvas.tile,
            canvas.dither_levels,
            dtype,
            recorded_frame(self._workspace.gpu.context),
        )
        if key != self._key:
            self._key, self._kept = key, None
            self._node.draw(time, canvas, progress)
            return
        if self._kept is None:
            kept = replace(canvas, target=self._workspace.scratch("replay", canvas.tile.size, dtype=dtype))
            self._node.draw(time, kept, progress)
            self._kept = kept
        canvas.target.copy_from(self._kept.target.texture)
