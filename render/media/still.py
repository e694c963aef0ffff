"""A user's still image, as effects see it."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import notice
from ..scene.units import Size
from .identify import MediaFile
from .image import read_image, read_rgba
from .svg.drawer import Region, draw_svg_region

PREVIEW_SIDE = 512


@dataclass(frozen=True)
class StillImage:
    """A user's still image. Two are equal only for the same version of a file, so an edit invalidates cached results."""

    file: MediaFile

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def is_vector(self) -> bool:
        return self.file.kind == "vector"

    @property
    def preview(self) -> NDArray[np.float32]:
        """A small read-only copy. Decisions that are based on it are the same for every size of frame."""
        return _preview_and_notices(self)[0]

    @property
    def size(self) -> tuple[float, float]:
        """The width and height as fractions of the longer side."""
        height, width = self.preview.shape[:2]
        return width / max(width, height), height / max(width, height)

    def check(self) -> None:
        """Raises `InputError` if the picture cannot be read. Its notices are repeated on every call."""
        for message in _preview_and_notices(self)[1]:
            notice(message)

    def pixels(self, longest_side: int | None = None) -> NDArray[np.float32]:
        """The result of `read_image`, without the notices, which `check` reports."""
        pixels = read_image(self.path, longest_side, report=lambda _: None)
        self.file.check_unchanged()
        return pixels

    def rgba(self, longest_side: int | None = None) -> Image.Image:
        """The same as `pixels`, but as an 8-bit image."""
        image = read_rgba(self.path, longest_side, report=lambda _: None)
        self.file.check_unchanged()
        return image

    @property
    def can_draw_regions(self) -> bool:
        """Whether this is an SVG for which `region` works."""
        return self.is_vector and draw_svg_region(self.path, Size(1, 1), (0, 0, 1, 1)) is not None

    def region(self, size: Size, region: Region) -> Image.Image:
        """Draws one part of an SVG, as if it were cropped from a drawing of `size` pixels."""
        png = draw_svg_region(self.path, size, region)
        self.file.check_unchanged()
        assert png
        return Image.open(io.BytesIO(png))


@lru_cache(maxsize=8)
def _preview_and_notices(picture: StillImage) -> tuple[NDArray[np.float32], list[str]]:
    notices: list[str] = []
    pixels = read_image(picture.path, PREVIEW_SIDE, report=notices.append)
    pixels.flags.writeable = False
    return pixels, notices
