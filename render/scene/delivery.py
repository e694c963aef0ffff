"""The part of a scene that encoders see."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from .clock import Clock
from .paper import Millimetres, bleed_pixels
from .units import Quality, Size


@dataclass(frozen=True)
class Delivery:
    """The size and rate of the frames, and how to store them. It says nothing about their content."""

    size: Size
    clock: Clock
    transparent: bool = False
    quality: Quality = "standard"
    codec: str | None = None
    crf: float | None = None
    max_size: int | None = None
    bits: int = 8
    dpi: float | None = None
    encoder: str = "software"
    paper: Millimetres | None = None  # the size that the user asked for, if it was a paper size
    bleed: float = 0.0  # the margin around a still, in millimetres. `size` and `paper` do not include it
    profile: Path | None = None

    @property
    def fps(self) -> Fraction:
        return self.clock.fps

    @property
    def bleed_pixels(self) -> int:
        return bleed_pixels(self.bleed, self.dpi)

    @property
    def still_size(self) -> Size:
        return Size(*(side + 2 * self.bleed_pixels for side in self.size))

    def with_frames(self, frames: int) -> "Delivery":
        """A clip of the same length, with the frame rate changed to give this many frames."""
        fps = self.fps * frames / self.clock.frames
        return replace(self, clock=replace(self.clock, frames=frames, fps=fps))
