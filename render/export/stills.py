"""PNG and JPEG files, alone or as a numbered sequence."""

import re
from pathlib import Path
from typing import ClassVar

from PIL import Image, PngImagePlugin

from .encoder import Clip, Encoder, Pixels

FRAME_NUMBER = re.compile(r"%(0\d{1,2})?d")


def numbered(name: str, frame: int) -> str:
    return FRAME_NUMBER.sub(lambda match: match[0] % frame, name, count=1)


class Still(Encoder):
    def __init__(self, path: Path, clip: Clip) -> None:
        super().__init__(path, clip)
        self._written = 0

    def write(self, frame: Pixels) -> None:
        self.save(frame, self.path.with_name(numbered(self.path.name, self._written)))
        self._written += 1

    def save(self, frame: Pixels, path: Path) -> None:
        raise NotImplementedError


class Png(Still):
    def save(self, frame: Pixels, path: Path) -> None:
        tags = PngImagePlugin.PngInfo()
        tags.add(b"sRGB", b"\0")
        image = Image.fromarray(frame)
        # Past level 3, zlib takes several times as long over dithered pixels to save a tenth.
        level = 6 if self.scene.quality == "best" else 3
        (image if self.scene.transparent else image.convert("RGB")).save(
            path, "PNG", pnginfo=tags, compress_level=level
        )


class Jpeg(Still):
    QUALITY: ClassVar = {"draft": 85, "standard": 95, "best": 98}

    def save(self, frame: Pixels, path: Path) -> None:
        image = Image.frombuffer("RGBX", self.scene.size, frame, "raw", "RGBX", 0, 1)
        image.save(path, "JPEG", quality=self.QUALITY[self.scene.quality], subsampling="4:4:4")
