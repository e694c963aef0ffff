"""Caches the ground. Outside the pool of light it does not change between washes, so it is drawn once and copied."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace

GROUND_UNIFORMS = ("going.ground", "going.vignette", "going.grain", "going.ink")
MAX_CACHED_SAMPLES = 1920 * 1080  # a larger frame is usually a still, or is drawn on a GPU
BAND_PIXELS = 128  # two of llvmpipe's tiles. Thinner bands cost more in draws than they save in pixels


def bands_over_disc(square: Box) -> list[Box]:
    """Horizontal bands that closely cover the disc inscribed in a square."""
    radius = max(square.size) / 2 + 1  # the square was rounded, so the disc may lie a little off its centre
    x, y = (square.left + square.right) / 2, (square.top + square.bottom) / 2
    bands = []
    for top in range(square.top // BAND_PIXELS * BAND_PIXELS, square.bottom, BAND_PIXELS):
        bottom = top + BAND_PIXELS
        nearest = max(top - y, y - bottom, 0)
        half_width = math.sqrt(max(radius**2 - nearest**2, 0))
        bands.append(Box.around(x - half_width, top, x + half_width, bottom).within(square))
    return bands


class GroundCache:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._key: object = None
        self._kept: Canvas | None = None

    def copied(self, canvas: Canvas, uniforms: Mapping[str, Any], draw: Callable[[Canvas], None]) -> bool:
        """Copies the ground onto the canvas, and returns whether it did.

        A ground is cached only when it is requested a second time, because one that keeps changing gains nothing.
        """
        dtype = canvas.target.texture.dtype
        key = [uniforms[name] for name in GROUND_UNIFORMS], canvas
        if key != self._key or canvas.tile.area > MAX_CACHED_SAMPLES:
            self._key, self._kept = key, None
            return False
        if self._kept is None:
            self._kept = replace(canvas, target=self._workspace.scratch("ground", canvas.tile.size, dtype=dtype))
            draw(self._kept)
        canvas.target.copy_from(self._kept.target.texture)
        return True
