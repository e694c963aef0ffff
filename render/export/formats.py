"""The table of output formats, and the check that a scene can be written to a given file."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..arrays import NV12
from ..errors import InputError, suggestion
from ..scene.delivery import Delivery
from ..scene.sequence import FRAME_NUMBER, numbered
from ..scene.units import LARGEST_SIDE
from .budget import BudgetEncoder, check_budget
from .encoder import Encoder, EncoderSettings
from .gif import GifEncoder
from .pdf import PdfEncoder
from .png import ApngEncoder, PngEncoder
from .stills import JpegEncoder, ProfiledStillEncoder
from .tiff import TiffEncoder
from .video import HevcMovEncoder, Mp4Encoder, ProResEncoder, WebmEncoder
from .webp import WebpEncoder

MAX_VIDEO_SIDE = 8192


@dataclass(frozen=True)
class Format:
    name: str
    encoder: type[Encoder] | None  # None for HTML and live scripts, which are not made from pixels
    animated: bool
    alpha: bool

    @property
    def has_sound(self) -> bool:
        return self.encoder is not None and self.encoder.has_sound


FORMATS = {
    ".mp4": Format("mp4", Mp4Encoder, animated=True, alpha=False),
    ".webm": Format("webm", WebmEncoder, animated=True, alpha=True),
    ".mov": Format("prores", ProResEncoder, animated=True, alpha=True),
    ".gif": Format("gif", GifEncoder, animated=True, alpha=True),
    ".webp": Format("webp", WebpEncoder, animated=True, alpha=True),
    ".apng": Format("apng", ApngEncoder, animated=True, alpha=True),
    ".png": Format("png", PngEncoder, animated=False, alpha=True),
    ".jpg": Format("jpeg", JpegEncoder, animated=False, alpha=False),
    ".jpeg": Format("jpeg", JpegEncoder, animated=False, alpha=False),
    ".tiff": Format("tiff", TiffEncoder, animated=False, alpha=True),
    ".tif": Format("tiff", TiffEncoder, animated=False, alpha=True),
    ".pdf": Format("pdf", PdfEncoder, animated=False, alpha=True),
    ".html": Format("html", None, animated=False, alpha=True),
    ".js": Format("js", None, animated=False, alpha=True),
}
HEVC_MOV = Format("hevc", HevcMovEncoder, animated=True, alpha=True)  # a .mov, with the codec h265


@dataclass(frozen=True)
class Output:
    """One output of a render: a file, or a sequence of numbered image files such as frames/%04d.png."""

    path: Path
    format: Format

    @property
    def sequence(self) -> bool:
        return self.format.name in ("png", "jpeg") and FRAME_NUMBER.search(self.path.name) is not None

    @property
    def animated(self) -> bool:
        return self.format.animated or self.sequence

    @property
    def still(self) -> bool:
        return not self.animated and self.format.encoder is not None

    @property
    def is_live(self) -> bool:
        """Whether this output is a script that draws the scene in a browser."""
        return self.format.name == "js"

    @property
    def takes_profile(self) -> bool:
        """Whether this output can be converted to a printer's CMYK profile."""
        return self.still and issubclass(self.format.encoder or Encoder, ProfiledStillEncoder)

    @property
    def is_poster(self) -> bool:
        """Whether this output is a still that browsers can show."""
        return self.still and self.format.name in ("png", "jpeg")

    def frame_in(self, name: str, frames: int) -> int | None:
        """The index of the frame that this sequence writes to the file `name`, ignoring case, or None."""
        before, _, after = FRAME_NUMBER.split(self.path.name, maxsplit=1)
        match = re.fullmatch(f"{re.escape(before)}([0-9]+){re.escape(after)}", name, re.IGNORECASE)
        if not match or int(match[1]) >= frames:
            return None
        frame = int(match[1])
        return frame if len(numbered(self.path.name, frame)) == len(name) else None  # 01.png is not 0001.png

    def places(self, frames: int) -> list[Path]:
        """The paths to check before writing. For a sequence, these are its first frame and those that exist already."""
        if not self.sequence:
            return [self.path]
        try:
            names = os.listdir(self.path.parent)  # noqa: PTH208
        except OSError:
            names = []
        taken = {frame for name in names if (frame := self.frame_in(name, frames)) is not None}
        return [self.path.with_name(numbered(self.path.name, frame)) for frame in sorted({0} | taken)]

    def bits(self, delivery: Delivery) -> int:
        return self.format.encoder.bits(delivery) if self.format.encoder else 8

    def yuv_layout(self, delivery: Delivery) -> str | None:
        """The YUV layout in which frames may arrive. With `max_size`, that must be the intermediate file's."""
        layout = self.format.encoder.yuv_layout(delivery) if self.format.encoder else None
        return layout if layout == NV12 or not delivery.max_size else None

    def open(self, path: Path, settings: EncoderSettings) -> Encoder:
        """Creates this output's encoder, which writes to the temporary file `path`."""
        assert self.format.encoder
        if not self.takes_profile:
            settings = replace(settings, delivery=replace(settings.delivery, profile=None))
        if self.format.animated and settings.delivery.max_size:
            return BudgetEncoder(self.format.encoder, path, settings, settings.delivery.max_size)
        return self.format.encoder.open(path, settings)

    def caveats(self, delivery: Delivery) -> list[str]:
        encoder_class = self.format.encoder
        if not encoder_class:
            return []
        caveats = encoder_class.caveats(delivery)
        if (stride := encoder_class.frame_stride(delivery)) > 1:
            caveats.append(
                f"browsers play a {self.path.suffix.lower()} at up to {encoder_class.max_fps} fps, "
                f"so it is resampled to {float(delivery.fps / stride):.4g}"
            )
        return caveats


def plan_output(path: Path, delivery: Delivery) -> Output:
    """Picks the format by the path's extension. Raises `InputError` if that format cannot store the scene."""
    try:
        return _checked(path, delivery)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _checked(path: Path, delivery: Delivery) -> Output:
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"the extension picks the format, and {suffix!r} is not one. {suggestion(suffix, FORMATS)}")
    if any(f"{known}," in path.name.lower() for known in FORMATS):
        raise InputError("looks like a list. Give each file as an output of its own: -o a.mp4 -o a.webm")
    is_hevc = suffix == ".mov" and delivery.codec == "h265"
    output = Output(path, HEVC_MOV if is_hevc else FORMATS[suffix])
    if delivery.transparent and not output.format.alpha:
        able = ", ".join(suffix for suffix, format in FORMATS.items() if format.alpha)
        raise InputError(f"{suffix} cannot be transparent. These can: {able}")
    if output.animated and max(delivery.size) > MAX_VIDEO_SIDE:
        raise InputError(f"size {delivery.size} is past the limit for video, {MAX_VIDEO_SIDE} pixels a side")
    if output.still and max(delivery.still_size) > LARGEST_SIDE:
        raise InputError(
            f"with its bleed the picture is {delivery.still_size}, past the limit of {LARGEST_SIDE} pixels a side"
        )
    if output.format.animated and delivery.max_size:
        check_budget(delivery)
    if output.format.encoder:
        output.format.encoder.check(delivery)
    return output
