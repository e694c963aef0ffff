"""A user's still picture."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import notice
from .image import is_svg, read_image

PREVIEW_SIDE = 512


@dataclass(frozen=True)
class Picture:
    """Two are equal when they are the same version of a file, so what is baked from one notices an edit."""

    path: Path
    version: tuple[int, ...]

    @property
    def is_vector(self) -> bool:
        return is_svg(self.path)

    @property
    def preview(self) -> NDArray[np.float32]:
        """A small copy that must not be changed. What is decided on it is the same for every size of frame."""
        return _preview(self).pixels

    @property
    def size(self) -> tuple[float, float]:
        """In its longer sides."""
        height, width = self.preview.shape[:2]
        return width / max(width, height), height / max(width, height)

    def check(self) -> None:
        """Raises `InputError` if it cannot be read. Each call gives its notices, as each job of a batch needs them."""
        for message in _preview(self).notices:
            notice(message)

    def pixels(self, longest_side: int | None = None) -> NDArray[np.float32]:
        """As `read_image` gives them. `check` has given the notices."""
        return read_image(self.path, longest_side, tell=lambda _: None)


class Preview(NamedTuple):
    pixels: NDArray[np.float32]
    notices: list[str]


@lru_cache(maxsize=8)
def _preview(picture: Picture) -> Preview:
    notices: list[str] = []
    pixels = read_image(picture.path, PREVIEW_SIDE, tell=notices.append)
    pixels.flags.writeable = False
    return Preview(pixels, notices)
