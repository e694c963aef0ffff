"""What an effect draws on: one tile of the frame, which is usually all of it."""

from dataclasses import dataclass, replace
from typing import Any

from ..scene.units import Size
from .context import Gpu
from .shader import Shader
from .target import Box, Target


@dataclass(frozen=True)
class Canvas:
    """Holds premultiplied, sRGB-encoded colour. Places and regions are in samples from the whole frame's top left.

    It is the 8-bit output itself when nothing follows the effect, which saves two passes over the frame. So a shader
    hands its colour to `finish()` of lib/finish.glsl, and layers that need float precision go on a `layer()` first.
    """

    gpu: Gpu
    target: Target
    frame_size: Size
    tile: Box
    pixel_scale: float = 1.0  # samples for each output pixel
    dither_levels: float = 0.0
    seed: int = 0

    def draw(self, shader: Shader, region: Box | None = None, /, **settings: Any) -> None:
        """As `Shader.draw`, and gives the shader the uniforms of lib/frame.glsl and lib/finish.glsl."""
        left, top = self.tile.left, self.tile.top
        if region:
            region = Box(region.left - left, region.top - top, region.right - left, region.bottom - top)
        shader.draw(
            self.target,
            region,
            frame_size=self.frame_size,
            tile_origin=(left, top),
            tile_size=self.target.size,
            pixel_scale=self.pixel_scale,
            dither_levels=self.dither_levels,
            seed=self.seed,
            **settings,
        )

    def clear(self, premultiplied: tuple[float, ...] = (0, 0, 0, 0)) -> None:
        self.target.clear(premultiplied)

    def layer(self, name: str = "layer", components: int = 4, dtype: str = "f4") -> "Canvas":
        """A scratch canvas over the same tile, with no dither. It is not cleared."""
        return replace(self, target=self.gpu.scratch(name, self.tile.size, components, dtype), dither_levels=0.0)

    def show(self, layer: "Canvas", region: Box | None = None) -> None:
        """Copies a layer here, finished."""
        self.draw(self.gpu.shader("finish/show.frag"), region, layer=layer.target)
