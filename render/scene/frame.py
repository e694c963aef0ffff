"""The part of a scene that the compositor sees, besides its layers."""

from dataclasses import dataclass

from .clock import Clock
from .units import Quality, Size


@dataclass(frozen=True)
class Frame:
    """How the layers are sampled, in space and in time."""

    size: Size
    clock: Clock
    quality: Quality
    supersample: int
    motion_blur: int
    shutter: float  # degrees

    @property
    def open_seconds(self) -> float:
        """The scene seconds that motion blur spans."""
        return self.shutter / 360 * float(self.clock.speed / self.clock.fps)
