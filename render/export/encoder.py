"""What every encoder is given, and what it does."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from ..arrays import Pixels
from ..scene.delivery import Delivery

__all__ = ["Clip", "Encoder", "Pixels"]


@dataclass(frozen=True)
class Clip:
    delivery: Delivery
    sound: Path | None = None  # a WAV file of the clip's length
    squeeze: float = 0.0  # from the scene's own quality, 0, to the least that is worth watching, 1
    nv12: bool = False  # whether its frames come in that layout
    hurried: bool = False  # whether to spend bytes to save time
    spool: Path | None = None  # where an encoder that `takes_nv12` also keeps its frames, for `spool.replay`

    def squeezed(self, usual: float, least: float) -> float:
        return usual + (least - usual) * self.squeeze


class Encoder(ABC):
    """Takes frames one at a time and keeps none for long. Use in a `with` block; the file is whole after `finish`."""

    has_sound: ClassVar = False
    squeezes: ClassVar = False  # whether `Clip.squeeze` changes the file
    usual_shrinking: ClassVar[float | None] = None  # how many times smaller the hardest squeeze makes it
    enough_of_a_budget: ClassVar = 0.88  # the share at which the search for a fit stops
    highest_rate: ClassVar[int | None] = None  # above it, browsers play the format too slowly

    def __init__(self, path: Path, clip: Clip) -> None:
        """`path` is alone in a scratch folder, which the encoder may use."""
        self.path = path
        self.clip = clip
        self.delivery = clip.delivery
        self.resources = ExitStack()
        self.setting = ""  # its quality, in words
        self.traded = ""  # what it gave up to fit a size
        self.frames = self.delivery.clock.frames  # in the file

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Only an abandoned file has anything left to write, and that must not hide why it was abandoned.
        with suppress(OSError):
            self.resources.close()

    @classmethod
    def check(cls, delivery: Delivery) -> None:
        """Raises `InputError` if the scene cannot go into this format."""

    @classmethod
    def caveats(cls, delivery: Delivery) -> list[str]:
        """What a user would not expect of the file."""
        return []

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        """The depth of the frames that it wants."""
        return 8

    @classmethod
    def takes_nv12(cls, delivery: Delivery) -> bool:
        """Whether it would make 8-bit 4:2:0 of its frames anyway."""
        return False

    @classmethod
    def can_hurry(cls, delivery: Delivery) -> bool:
        """Whether `Clip.hurried` changes the file."""
        return False

    @abstractmethod
    def write(self, frame: Pixels) -> None: ...

    def end(self) -> None:
        """May come before `finish`, to free what only writing frames needs while other files are finished."""

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        pass
