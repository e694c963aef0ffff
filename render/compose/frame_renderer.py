"""Draws a render graph's frames tile by tile, finishes them, and reads them back as arrays."""

from collections.abc import Collection
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..arrays import RGB24, Layout, Pixels, bits_of, without_alpha
from ..gpu.canvas import Canvas
from ..gpu.finishing import FinishingPass, in_layout
from ..gpu.readback import DirectReadback, PixelRing, Readback
from ..gpu.target import Box, Target
from ..gpu.workspace import Workspace
from ..scene.frame import Frame
from ..scene.units import Size
from .moments import Moment
from .node import Progress, Stopwatch, no_progress, sub_progress
from .render_graph import RenderGraph

DITHER_LEVELS = {"draft": 0.0, "standard": 2.0, "best": 2.0}
# The largest tile, in samples. Tiles bound the memory and the work of one draw. A 4K frame is one tile, and a poster many.
TILE = Size(4096, 2304)

Pictures = dict[Layout, Pixels]  # one frame, in each pixel layout that was asked for


class _PendingFrame(NamedTuple):
    """A frame that has been submitted to the driver, which may still be drawing it."""

    key: object
    fetched: dict[Layout, Readback]


class FrameRenderer:
    def __init__(self, graph: RenderGraph, tile: tuple[int, int], workspace: Workspace, stopwatch: Stopwatch) -> None:
        self._graph = graph
        self._tile_samples = tile
        self._tiles = _tiles_of(Box(0, 0, *graph.frame.size), graph.frame, tile)
        self._workspace = workspace
        self._stopwatch = stopwatch
        self._latest: tuple[object, Pictures] | None = None
        self._pending: _PendingFrame | None = None
        self._buffered = not workspace.gpu.software

    @property
    def makes_yuv(self) -> bool:
        """Whether to convert frames to YUV with OpenGL.

        That is almost free on a GPU and reads back fewer bytes, but a software renderer is slower at it than ffmpeg.
        """
        return not self._workspace.gpu.software and len(self._tiles) == 1

    def pictures(
        self, time: float, layouts: Collection[Layout], progress: Progress, then: float | None = None
    ) -> Pictures:
        """The frame at `time`. It is not drawn again if its cache key equals the previous frame's.

        `then` is the time that the caller will ask for next. That frame's state is computed while the driver draws this
        frame, and the driver draws that frame while the caller encodes this one. Its progress runs from 1 to 2.
        """
        moments = self._graph.moments(time)
        key = _key_of(moments, layouts)
        pending, self._pending = self._pending, None
        if self._latest and self._latest[0] == key:
            return self._latest[1]
        self._latest = None  # free the previous frame first, since a poster can be very large
        if len(self._tiles) > 1:
            self._latest = key, self._draw_tiles(self._tiles, moments, layouts, progress)
            return self._latest[1]

        if pending is None or pending.key != key:
            pending = _PendingFrame(key, self._begin(self._tiles[0], moments, layouts, progress))
        upcoming = self._graph.moments(then) if then is not None else moments
        upcoming_key = _key_of(upcoming, layouts) if then is not None else key
        if upcoming_key == key:
            self._latest = key, self._read(pending.fetched)
            return self._latest[1]

        upcoming[0].node.prepare(upcoming[0].time)
        # Without pixel buffers, this frame must be read before the next frame overwrites its target.
        early = None if self._buffered else self._read(pending.fetched)
        fetched = self._begin(self._tiles[0], upcoming, layouts, lambda done: progress(1 + done))
        self._latest = key, early or self._read(pending.fetched)
        self._pending = _PendingFrame(upcoming_key, fetched)
        return self._latest[1]

    def owned_frame(self, time: float, then: float | None) -> Pixels:
        """Like `pictures`, but returns one 8-bit array that the caller may change. It has alpha only if the scene does."""
        width, height = self._graph.frame.size
        is_opaque = not self._graph.tree.transparent
        packs_rgb = is_opaque and self.makes_yuv and 3 * width <= self._workspace.gpu.largest_texture
        [pixels] = self.pictures(time, [RGB24 if packs_rgb else 8], no_progress, then).values()
        if is_opaque and not packs_rgb:
            return without_alpha(pixels)
        if self._pending is None:  # the next frame may be this one again
            pixels = pixels.copy()
        else:
            self._latest = None
        return pixels.reshape(height, width, -1)

    def with_bleed(self, time: float, layouts: Collection[Layout], progress: Progress, margin: int) -> Pictures:
        """The frame with a margin for print. The margin is drawn as extra tiles, so the frame's own pixels do not change."""
        self._latest = self._pending = None
        frame = self._graph.frame
        trim = Box(0, 0, *frame.size)
        strips = trim.grown(margin).without(trim)
        tiles = self._tiles + [tile for strip in strips for tile in _tiles_of(strip, frame, self._tile_samples)]
        return self._draw_tiles(tiles, self._graph.moments(time), layouts, progress)

    def region(self, time: float, box: Box) -> Pixels:
        """A small part of the frame, without drawing the rest."""
        self._pending = None  # its target is about to be overwritten
        tile = box.aligned(2)  # every tile begins on even pixels
        pixels = self._read(self._begin(tile, self._graph.moments(time), [8], no_progress))[8]
        return pixels[box.top - tile.top :, box.left - tile.left :]

    def draw_whole(self, time: float) -> Target:
        """Draws an 8-bit frame as one tile, and does not read it back."""
        whole = Box(0, 0, *self._graph.frame.size)
        return self._draw_moments(whole, self._graph.moments(time), {8}, no_progress)[8].target

    def _draw_tiles(
        self, tiles: list[Box], moments: list[Moment], layouts: Collection[Layout], progress: Progress
    ) -> Pictures:
        covered = reduce(Box.joined, tiles)
        width, height = covered.size
        whole = {bits: np.empty((height, width, 4), f"uint{bits}") for bits in layouts}
        for index, tile in enumerate(tiles):
            report = sub_progress(progress, index, len(tiles))
            left, top, right, bottom = tile.moved(-covered.left, -covered.top)
            for bits, pixels in self._read(self._begin(tile, moments, layouts, report)).items():
                whole[bits][top:bottom, left:right] = pixels
            report(1)
        return whole

    def _begin(
        self, tile: Box, moments: list[Moment], layouts: Collection[Layout], progress: Progress
    ) -> dict[Layout, Readback]:
        with self._stopwatch.timing("draw"):
            canvases = self._draw_moments(tile, moments, set(map(bits_of, layouts)), progress)
            fetched = {
                layout: self._fetch(layout, in_layout(self._workspace, canvases[bits_of(layout)].target, layout))
                for layout in layouts
            }
            self._workspace.gpu.flush()
        return fetched

    def _fetch(self, layout: Layout, target: Target) -> Readback:
        if not self._buffered:
            return DirectReadback(self._workspace.gpu, target)
        return self._workspace.part(("readback", layout)).keep(PixelRing, self._workspace.gpu, target).fetch()

    def _read(self, fetched: dict[Layout, Readback]) -> Pictures:
        with self._stopwatch.timing("draw"):
            for one in fetched.values():
                one.wait()
        self._workspace.gpu.check()
        with self._stopwatch.timing("readback"):
            return {layout: one.read() for layout, one in fetched.items()}

    def _draw_moments(
        self, tile: Box, moments: list[Moment], depths: set[int], progress: Progress
    ) -> dict[int, Canvas]:
        """Draws and adds up the moments on one tile, and returns a finished canvas for each bit depth."""
        frame, tree = self._graph.frame, self._graph.tree
        target = self._workspace.scratch("output", tile.size, dtype="f1")
        pixel_scale = frame.size.height / tree.size.height  # less than 1 in a draft
        output = Canvas(
            target, frame.size, tile, pixel_scale, dither_levels=DITHER_LEVELS[frame.quality], seed=tree.seed
        )
        finished = {}
        # The 8-bit picture is drawn directly even if 16 bits are wanted too, so that it does not depend on other outputs.
        plain = len(moments) == 1 and frame.supersample == 1 and not tree.transparent
        if plain and 8 in depths:
            moments[0].node.draw(moments[0].time, output, progress)
            finished[8] = output
        if missing := depths - finished.keys():
            weights = [moment.weight for moment in moments]
            finishing = FinishingPass(self._workspace, output, frame.supersample, weights, opaque=not tree.transparent)
            for index, canvas in enumerate(finishing.canvases()):
                moments[index].node.draw(moments[index].time, canvas, sub_progress(progress, index, len(moments)))
            finished |= {bits: finishing.resolve(bits) for bits in missing}
        return finished


def _key_of(moments: list[Moment], layouts: Collection[Layout]) -> object:
    return set(layouts), [(moment.node.key(moment.time), moment.weight) for moment in moments]


def _tiles_of(box: Box, frame: Frame, tile_samples: tuple[int, int]) -> list[Box]:
    """Tiles in output pixels. Their sides are even, so the driver's 2 x 2 blocks and the dither match an untiled frame."""
    across, down = (max(2, side // frame.supersample // 2 * 2) for side in tile_samples)
    return [
        Box(left, top, min(left + across, box.right), min(top + down, box.bottom))
        for top in range(box.top, box.bottom, down)
        for left in range(box.left, box.right, across)
    ]
