"""The interface that all kinds of footage share, and the scaling of a frame to the size that was asked for."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...scene.units import Size
from ..identify import MediaFile
from .reader import FrameReader, Frames, Pixels

TIME_TOLERANCE = 1e-6  # seconds; far more than a float's rounding error, and far less than any frame


class Footage(ABC):
    """The properties of one version of a file of footage. It holds no open file; a `FrameReader` does the decoding.

    `identify` caches these objects, so they can be compared by identity.
    """

    file: MediaFile
    size: Size  # upright, in square pixels
    has_alpha: bool  # False guarantees that every pixel of every frame is opaque
    starts: NDArray[np.float64]  # the time at which each frame starts, in seconds
    seconds: float  # the time at which the last frame ends
    origin = 0.0  # the file's own timestamp at time 0, which keeps the sound in sync
    tolerance = TIME_TOLERANCE  # how much the file may have rounded a frame's start up

    @property
    def has_sound(self) -> bool:
        return self.file.has_sound

    def index_at(self, time: float, repeat: bool = False) -> int:
        """The last frame that starts at or before `time`. Without `repeat`, the first and last frames are held."""
        time += self.tolerance
        if repeat:
            time %= self.seconds
        return max(int(np.searchsorted(self.starts, time, side="right")) - 1, 0)

    def reader(self, size: tuple[int, int]) -> FrameReader:
        """A new decoder, which stretches every frame to `size`. The caller has to close it."""
        return FrameReader(self, size)

    @abstractmethod
    def key_frame_before(self, index: int) -> int:
        """The frame at which decoding has to start in order to reach frame `index`."""

    @abstractmethod
    def frames(self, first: int, size: Size) -> Frames:
        """Decodes every frame from `first` to the last, stretched to `size`."""

    def inner_size(self, aspect: float, size: Size) -> Size:
        """The part of `size` that a frame fills. A frame with another aspect ratio than the first keeps its shape."""
        relative = aspect / self.size.aspect
        width, height = size.width * min(relative, 1), size.height / max(relative, 1)
        return size if abs(relative - 1) < 0.01 else Size(max(round(width), 1), max(round(height), 1))

    def letterbox(self, pixels: Pixels, size: Size) -> Pixels:
        """Centres a frame in `size`. The bars are transparent if the footage has alpha, and otherwise black."""
        height, width = pixels.shape[:2]
        if (width, height) == size:
            return pixels
        padded = np.full((size.height, size.width, 4), (0, 0, 0, 0 if self.has_alpha else 255), np.uint8)
        top, left = (size.height - height) // 2, (size.width - width) // 2
        padded[top : top + height, left : left + width] = pixels
        return padded

    def premultiply_and_resize(self, rgba: Image.Image, size: Size) -> Pixels:
        # Bicubic filtering overshoots, which shows as a bright fringe next to transparent pixels.
        resampling = Image.Resampling.BILINEAR if self.has_alpha else Image.Resampling.BICUBIC
        return np.asarray(rgba.convert("RGBa").resize(size, resampling))
