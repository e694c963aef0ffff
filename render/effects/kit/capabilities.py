"""Optional abilities that only a few effects have. An effect gets one by defining the methods of its protocol."""

from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from ...media.stack import Stack
from ...scene.layer import Layer


@runtime_checkable
class MadeOfShadows(Protocol):
    """An effect whose picture is CSS box shadows, which an .html output uses. Other effects become a grid of dots there."""

    def stack(self, state: Any) -> Stack | None:
        """This state as CSS box shadows in output pixels, or None if shadows cannot show it."""


@runtime_checkable
class HasSoundtrack(Protocol):
    """An effect that can generate a sound on the GPU."""

    @classmethod
    def makes_soundtrack(cls, layer: Layer) -> bool:
        """Whether this layer has a soundtrack. It is asked before the effect is created."""

    def soundtrack(self) -> Path | None:
        """Writes a sound file that starts at time 0. The file need not outlive the effect."""


@runtime_checkable
class Inspectable(Protocol):
    """An effect that can describe a point of its picture. The lab shows the description beside the pointer."""

    @classmethod
    def reading(cls, layer: Layer, time: float, x: float, y: float) -> str | None:
        """A few words about this point at this time, or None if there is nothing to say."""


class Total(int):
    """A number in an effect's report that counts work. If several processes draw a clip, their totals are added."""
