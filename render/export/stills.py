"""The base classes of still images and numbered frames, and the JPEG encoder."""

import os
from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from PIL import Image

from ..arrays import Pixels, without_alpha
from ..scene.sequence import FRAME_NUMBER, numbered
from .deflate import Mapper, strips_of
from .encoder import Encoder, EncoderSettings
from .threads import OrderedTasks


def save_image(image: Image.Image, path: Path, format: str, **options: Any) -> None:
    """Saves straight to the file, since Pillow lets other threads run only while it encodes to a real file."""
    with path.open("wb") as file:
        image.save(file, format, **options)
        # Pillow does not notice when a full disk accepts only part of its last write. One more byte then fails.
        length = file.seek(0, os.SEEK_END)
        file.write(b"\0")
        file.truncate(length)


class StillEncoder(Encoder):
    """Writes each frame to a file of its own. A sequence is spread over threads by frame, and one picture by strip."""

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        self.frames = 0
        self._is_sequence = FRAME_NUMBER.search(path.name) is not None
        self._tasks: OrderedTasks[None] = OrderedTasks(self.threads, self.frame_bytes)
        self.map_strips: Mapper = map if self._is_sequence else self.threads.map

    def write(self, frame: Pixels) -> None:
        if self._is_sequence:
            self._tasks.submit(self.save, frame, self.path.with_name(numbered(self.path.name, self.frames)))
        else:
            self.save(frame, self.path)
        self.frames += 1

    def finish(self, progress: Callable[[float], None] = lambda _: None) -> None:
        self._tasks.drain()

    @abstractmethod
    def save(self, frame: Pixels, path: Path) -> None:
        """Writes one file. For a sequence, several calls run at once."""


class ProfiledStillEncoder(StillEncoder):
    """A still that embeds an ICC profile: the printer's if the scene has one, and otherwise sRGB."""

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        from .profiles import PrinterProfile, srgb_profile  # imported late, as only these formats need it

        super().__init__(path, settings)
        self.printer = PrinterProfile(self.delivery.profile) if self.delivery.profile else None
        self.profile = self.printer.data if self.printer else srgb_profile()

    def colors(self, rows: Pixels) -> Pixels:
        """The colours of some rows of the frame, in the file's colour space and without alpha."""
        return self.printer.to_cmyk(rows) if self.printer else without_alpha(rows)


class JpegEncoder(ProfiledStillEncoder):
    QUALITY: ClassVar = {"draft": 85, "standard": 95, "best": 98}

    def save(self, frame: Pixels, path: Path) -> None:
        mode, samples = ("CMYK", self._inks(frame)) if self.printer else ("RGBX", frame)
        image = Image.frombuffer(mode, frame.shape[1::-1], samples, "raw", mode, 0, 1)
        quality = self.QUALITY[self.delivery.quality]
        dpi = {"dpi": (self.delivery.dpi,) * 2} if self.delivery.dpi else {}
        save_image(image, path, "JPEG", quality=quality, subsampling="4:4:4", icc_profile=self.profile, **dpi)

    def _inks(self, frame: Pixels) -> Pixels:
        inks, strips = np.empty_like(frame), strips_of(frame)
        for strip, converted in zip(strips, self.map_strips(self.colors, (frame[one] for one in strips)), strict=True):
            inks[strip] = converted
        return inks
