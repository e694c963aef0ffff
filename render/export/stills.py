"""The base classes of still images, and the PNG and JPEG encoders, which can also write numbered sequences."""

import io
from abc import abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from PIL import Image, PngImagePlugin

from ..arrays import Pixels
from ..errors import InputError
from ..media.ffmpeg import Ffmpeg, url_of
from ..scene.delivery import Delivery
from ..scene.sequence import numbered
from .encoder import SRGB_TAGS, Encoder, EncoderSettings

MAX_16_BIT_PIXELS = 200_000_000  # ffmpeg, which writes 16-bit PNGs, refuses a frame of 2 GB


def save_image(image: Image.Image, path: Path, format: str, **options: Any) -> None:
    """Encodes in memory first, because Pillow does not notice when a full disk accepts only part of its last write."""
    encoded = io.BytesIO()
    image.save(encoded, format, **options)
    path.write_bytes(encoded.getbuffer())


class StillEncoder(Encoder):
    """Writes each frame to a file of its own."""

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        super().__init__(path, settings)
        self.frames = 0
        self._dpi: dict[str, Any] = {"dpi": (self.delivery.dpi,) * 2} if self.delivery.dpi else {}
        # Above level 3, zlib takes several times as long on dithered pixels, and saves only a tenth of the bytes.
        self.zlib_level = 6 if self.delivery.quality == "best" else 3

    def write(self, frame: Pixels) -> None:
        self.save(frame, self.path.with_name(numbered(self.path.name, self.frames)))
        self.frames += 1

    @abstractmethod
    def save(self, frame: Pixels, path: Path) -> None: ...


class PngEncoder(StillEncoder):
    @classmethod
    def check(cls, delivery: Delivery) -> None:
        size = delivery.still_size
        if delivery.bits == 16 and size.width * size.height > MAX_16_BIT_PIXELS:
            raise InputError(f"a 16-bit PNG is limited to {MAX_16_BIT_PIXELS // 10**6} megapixels, and {size} is more")

    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return delivery.bits

    def save(self, frame: Pixels, path: Path) -> None:
        if frame.itemsize == 2:
            self._save_16_bit(frame, path)
            return
        tags = PngImagePlugin.PngInfo()
        tags.add(b"sRGB", b"\0")
        image = Image.fromarray(frame)
        image = image if self.delivery.transparent else image.convert("RGB")
        save_image(image, path, "PNG", pnginfo=tags, compress_level=self.zlib_level, **self._dpi)

    def _save_16_bit(self, frame: Pixels, path: Path) -> None:
        """Uses ffmpeg, because Pillow cannot write 16-bit colour."""
        layout = "rgba64be" if self.delivery.transparent else "rgb48be"
        arguments = (
            f"-f rawvideo -pixel_format rgba64le -video_size {frame.shape[1]}x{frame.shape[0]} -i pipe:0 "
            f"-vf format={layout},{SRGB_TAGS} -c:v png -pred sub -compression_level {self.zlib_level} "
            f"-dpi {round(self.delivery.dpi or 0)} -f image2pipe"
        )
        with Ffmpeg([*arguments.split(), url_of(path)], feed=True) as ffmpeg:
            ffmpeg.write(frame.data)
            ffmpeg.wait()


class ProfiledStillEncoder(StillEncoder):
    """A still that embeds an ICC profile: the printer's if the scene has one, and otherwise sRGB."""

    def __init__(self, path: Path, settings: EncoderSettings) -> None:
        from .profiles import PrinterProfile, srgb_profile  # imported late, as only these formats need it

        super().__init__(path, settings)
        self.printer = PrinterProfile(self.delivery.profile) if self.delivery.profile else None
        self.profile = self.printer.data if self.printer else srgb_profile()

    def colors(self, frame: Pixels) -> Pixels:
        """The frame's colours in the file's colour space, without alpha."""
        return self.printer.to_cmyk(frame) if self.printer else frame[..., :3]


class JpegEncoder(ProfiledStillEncoder):
    QUALITY: ClassVar = {"draft": 85, "standard": 95, "best": 98}

    def save(self, frame: Pixels, path: Path) -> None:
        mode, samples = ("CMYK", self.printer.to_cmyk(frame)) if self.printer else ("RGBX", frame)
        image = Image.frombuffer(mode, frame.shape[1::-1], samples, "raw", mode, 0, 1)
        quality = self.QUALITY[self.delivery.quality]
        save_image(image, path, "JPEG", quality=quality, subsampling="4:4:4", icc_profile=self.profile, **self._dpi)
