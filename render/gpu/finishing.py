"""The finishing pass for frames with supersampling, motion blur, a cross-fade, transparency or 16 bits.

It averages the samples in linear light, and then dithers and quantises the result once. On a GPU, one more pass puts
the frame into the pixel layout that an encoder or the caller needs.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ..arrays import CODEC_BLOCK, P010, RGB24, YUVA420, Layout
from ..scene.units import Size
from .canvas import Canvas
from .target import Box, Target
from .workspace import Workspace

SAMPLERS = ("first", "second", "third", "fourth")  # one pass adds this many pictures, since blending floats is slow


class FinishingPass:
    """A weighted sum of pictures of one tile. Draw each picture on a canvas from `canvases`; then `resolve` the sum."""

    def __init__(
        self, workspace: Workspace, output: Canvas, supersample: int, weights: Sequence[float], *, opaque: bool
    ) -> None:
        self._workspace = workspace
        self._output = output
        self._supersample = supersample
        self._weights = weights
        self._opaque = opaque
        self._averages = supersample > 1 or len(weights) > 1
        self._light = output.on(workspace.scratch("light", output.tile.size))

    def canvases(self) -> Iterator[Canvas]:
        """Yields a canvas for each weight. The caller must draw on each before it asks for the next."""
        if not self._averages:
            yield self._light
            return
        output, scale = self._output, self._supersample
        tile = Box(*(edge * scale for edge in output.tile))
        for start in range(0, len(self._weights), len(SAMPLERS)):
            weights = self._weights[start : start + len(SAMPLERS)]
            pictures: dict[str, Any] = dict.fromkeys(SAMPLERS)
            for name in SAMPLERS[: len(weights)]:
                pictures[name] = target = self._workspace.scratch(f"{name} samples", tile.size, dtype="nu2")
                yield Canvas(
                    target, output.frame_size.scaled(scale), tile, scale * output.pixel_scale, seed=output.seed
                )
            program = self._workspace.gpu.program(
                "finish/accumulate.frag", SAMPLES_ACROSS=scale, PICTURES=len(weights), OPAQUE=self._opaque
            )
            self._light.draw(program, blend="add" if start else None, weights=(*weights, 0, 0, 0)[:4], **pictures)

    def resolve(self, bits: int) -> Canvas:
        """The finished tile, in sRGB with straight alpha. It is dithered at 8 bits, but not at 16."""
        output = self._output
        if bits == 16:
            output = output.on(self._workspace.scratch("16-bit output", output.tile.size, dtype="nu2"))
        program = self._workspace.gpu.program("finish/resolve.frag", IS_LINEAR=self._averages)
        output.draw(program, light=self._light.target)
        return output


def in_layout(workspace: Workspace, picture: Target, layout: Layout) -> Target:
    """Converts a finished RGBA picture to the pixel format that an encoder takes, such as NV12. RGBA is left as it is."""
    if isinstance(layout, int):
        return picture
    width, height = picture.size
    if layout == RGB24:
        packed = workspace.scratch(layout, Size(3 * width, height), components=1, dtype="f1")
        workspace.gpu.program("finish/rgb.frag").draw(packed, picture=picture)
        return packed
    has_alpha, has_10_bits = layout == YUVA420, layout == P010
    fills = None
    if has_alpha:
        fills = workspace.scratch("fills", Size(*(math.ceil(side / CODEC_BLOCK) for side in picture.size)), dtype="f1")
        workspace.gpu.program("finish/most_opaque.frag", BLOCK=CODEC_BLOCK).draw(fills, picture=picture)
    size = Size(width, height * (5 if has_alpha else 3) // 2)
    planes = workspace.scratch(layout, size, components=1, dtype="nu2" if has_10_bits else "f1")
    program = workspace.gpu.program("finish/yuv.frag", HAS_ALPHA=has_alpha, HAS_10_BITS=has_10_bits, BLOCK=CODEC_BLOCK)
    program.draw(planes, picture=picture, fills=fills)
    return planes
