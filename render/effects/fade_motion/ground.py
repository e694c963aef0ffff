"""Caches the ground. Outside the pool of light it does not change between washes, so it is drawn once and copied."""

from collections.abc import Callable
from dataclasses import replace

from ...gpu.canvas import Canvas
from ...gpu.workspace import Workspace

MAX_CACHED_SAMPLES = 1920 * 1080  # a larger frame is usually a still, or is drawn on a GPU


class GroundCache:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._key: object = None
        self._kept: Canvas | None = None

    def copied(self, canvas: Canvas, ground: object, draw: Callable[[Canvas], None]) -> bool:
        """Copies the ground onto the canvas, and returns whether it did. `ground` is all that its pixels depend on.

        A ground is cached only when it is requested a second time, because one that keeps changing gains nothing.
        """
        key = ground, canvas
        if key != self._key or canvas.tile.area > MAX_CACHED_SAMPLES:
            self._key, self._kept = key, None
            return False
        if self._kept is None:
            target = self._workspace.scratch("ground", canvas.tile.size, dtype=canvas.target.texture.dtype)
            self._kept = replace(canvas, target=target)
            draw(self._kept)
        canvas.target.copy_from(self._kept.target.texture)
        return True
