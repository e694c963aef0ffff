"""The surface that an effect draws on: one tile of the frame, which is usually the whole frame."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from ..scene.units import Size
from .program import NOTHING, Program, Region, boxes_of
from .target import Box, Target


@dataclass(frozen=True)
class Canvas:
    """Holds premultiplied, sRGB-encoded colour. Positions are in samples from the top left of the whole frame.

    When no pass follows the effect, the canvas is the 8-bit output itself, which saves two passes over the frame. A shader
    must therefore pass its colour through `finish()` from lib/finish.glsl, and use another target for float precision.
    """

    target: Target
    frame_size: Size
    tile: Box
    pixel_scale: float = 1.0  # samples per output pixel
    dither_levels: float = 0.0
    seed: int = 0

    @classmethod
    def whole(cls, target: Target, pixel_scale: float = 1.0, seed: int = 0) -> Self:
        """A canvas whose frame is exactly `target`."""
        return cls(target, target.size, Box(0, 0, *target.size), pixel_scale, seed=seed)

    @property
    def bounds(self) -> Box:
        """The area that can be read: the frame, plus the part of a print's bleed that this tile reaches."""
        return Box(0, 0, *self.frame_size).joined(self.tile)

    @property
    def in_bleed(self) -> bool:
        """Whether the tile reaches past the frame."""
        return self.bounds.size != self.frame_size

    @property
    def uniforms(self) -> dict[str, Any]:
        """The uniforms of lib/frame.glsl and lib/finish.glsl."""
        return {
            "frame_size": self.frame_size,
            "tile_origin": self.tile[:2],
            "tile_size": self.target.size,
            "pixel_scale": self.pixel_scale,
            "dither_levels": self.dither_levels,
            "seed": self.seed,
        }

    def on(self, target: Target) -> "Canvas":
        """The same tile on another target of the same size, without dither."""
        return replace(self, target=target, dither_levels=0.0)

    def draw(
        self, program: Program, region: Region = None, /, *, shared: Mapping[str, Any] = NOTHING, **settings: Any
    ) -> None:
        """Like `Program.draw`, but in frame coordinates, and supplies the canvas's `uniforms`."""
        boxes = [box.moved(-self.tile.left, -self.tile.top) for box in boxes_of(region, self.tile)]
        program.draw(self.target, boxes, shared={**shared, **self.uniforms}, **settings)

    def clear(self, premultiplied: tuple[float, ...] = (0, 0, 0, 0)) -> None:
        self.target.clear(premultiplied)
