"""What every encoder is given, and what it does."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray

from ..scene.scene import Scene

Pixels = NDArray[Any]  # (height, width, 4) of uint8 or uint16; sRGB with straight alpha


@dataclass(frozen=True)
class Clip:
    scene: Scene  # for its size, clock and encoding options
    sound: Path | None = None


class Encoder(ABC):
    """Takes frames one at a time and keeps none for long. Use in a `with` block; the file is whole after `finish`."""

    def __init__(self, path: Path, clip: Clip) -> None:
        """`path` is alone in a scratch folder, which the encoder may use."""
        self.path, self.clip, self.scene = path, clip, clip.scene
        self.resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resources.close()

    @classmethod
    def bits(cls, scene: Scene) -> int:
        """The depth of the frames that it wants."""
        return 8

    @abstractmethod
    def write(self, frame: Pixels) -> None: ...

    def finish(self) -> None:  # noqa: B027
        pass
