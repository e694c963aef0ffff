"""The ground outside the pool of light stands still while a look holds, so it is drawn once and then copied."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace

# The uniforms that it depends on.
SHOWN = ("going.ground", "going.vignette", "going.grain", "going.ink")
LARGEST = 1920 * 1080  # samples. A larger frame is a still, or has a GPU
BAND_PIXELS = 128  # two of llvmpipe's tiles. Finer bands cost more to draw than they leave out


def bands_over_disc(square: Box) -> list[Box]:
    """Boxes, one under another, that cover the disc in a square and little else."""
    radius = max(square.size) / 2 + 1  # the square was rounded, so the disc may lie a little off its centre
    x, y = (square.left + square.right) / 2, (square.top + square.bottom) / 2
    bands = []
    for top in range(square.top // BAND_PIXELS * BAND_PIXELS, square.bottom, BAND_PIXELS):
        bottom = top + BAND_PIXELS
        nearest = max(top - y, y - bottom, 0)
        half_width = math.sqrt(max(radius**2 - nearest**2, 0))
        bands.append(Box.around(x - half_width, top, x + half_width, bottom).within(square))
    return bands


class Ground:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._key: object = None
        self._kept: Canvas | None = None

    def copied(self, canvas: Canvas, uniforms: Mapping[str, Any], draw: Callable[[Canvas], None]) -> bool:
        """Whether it now covers the canvas. It does not the first time, since a ground that keeps changing gains nothing."""
        dtype = canvas.target.texture.dtype
        key = [uniforms[name] for name in SHOWN], canvas
        if key != self._key or canvas.tile.area > LARGEST:
            self._key, self._kept = key, None
            return False
        if self._kept is None:
            self._kept = replace(canvas, target=self._workspace.scratch("ground", canvas.tile.size, dtype=dtype))
            draw(self._kept)
        canvas.target.copy_from(self._kept.target.texture)
        return True
