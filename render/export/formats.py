"""The file formats, and whether a scene can go into one."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError, suggestion
from ..scene.delivery import Delivery
from ..scene.units import LARGEST_SIDE
from .apng import Apng
from .budget import Budgeted, check_budget
from .encoder import Clip, Encoder
from .gif import Gif
from .pdf import Pdf
from .resample import open_playable, stride
from .stills import FRAME_NUMBER, Jpeg, Png, Profiled, numbered
from .tiff import Tiff
from .video import HevcMov, Mp4, ProRes, Webm
from .webp import Webp

LARGEST_VIDEO_SIDE = 8192


@dataclass(frozen=True)
class Format:
    name: str
    encoder: type[Encoder] | None  # a page is not made of pixels
    animated: bool
    alpha: bool

    @property
    def has_sound(self) -> bool:
        return self.encoder is not None and self.encoder.has_sound


FORMATS = {
    ".mp4": Format("mp4", Mp4, animated=True, alpha=False),
    ".webm": Format("webm", Webm, animated=True, alpha=True),
    ".mov": Format("prores", ProRes, animated=True, alpha=True),
    ".gif": Format("gif", Gif, animated=True, alpha=True),
    ".webp": Format("webp", Webp, animated=True, alpha=True),
    ".apng": Format("apng", Apng, animated=True, alpha=True),
    ".png": Format("png", Png, animated=False, alpha=True),
    ".jpg": Format("jpeg", Jpeg, animated=False, alpha=False),
    ".jpeg": Format("jpeg", Jpeg, animated=False, alpha=False),
    ".tiff": Format("tiff", Tiff, animated=False, alpha=True),
    ".tif": Format("tiff", Tiff, animated=False, alpha=True),
    ".pdf": Format("pdf", Pdf, animated=False, alpha=True),
    ".html": Format("html", None, animated=False, alpha=True),
}
HEVC_MOV = Format("hevc", HevcMov, animated=True, alpha=True)  # a .mov, with the codec h265


@dataclass(frozen=True)
class Output:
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
    def takes_profile(self) -> bool:
        return self.still and issubclass(self.format.encoder or Encoder, Profiled)

    @property
    def is_poster(self) -> bool:
        """Whether it is a still that browsers show."""
        return self.still and self.format.name in ("png", "jpeg")

    def frame_in(self, name: str, frames: int) -> int | None:
        """Which frame of a sequence a file's name stands for, in any letter case."""
        before, _, after = FRAME_NUMBER.split(self.path.name, maxsplit=1)
        match = re.fullmatch(f"{re.escape(before)}([0-9]+){re.escape(after)}", name, re.IGNORECASE)
        if not match or int(match[1]) >= frames:
            return None
        frame = int(match[1])
        return frame if len(numbered(self.path.name, frame)) == len(name) else None  # 01.png is not 0001.png

    def places(self, frames: int) -> list[Path]:
        """Its path; of a sequence, which can be very long, the first frame's and those where something is already."""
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

    def takes_nv12(self, delivery: Delivery) -> bool:
        """Under a budget, the frames go to a spool as well, which takes RGBA."""
        return self.format.encoder is not None and self.format.encoder.takes_nv12(delivery) and not delivery.max_size

    def open(self, path: Path, clip: Clip) -> Encoder:
        assert self.format.encoder
        if not self.takes_profile:
            clip = replace(clip, delivery=replace(clip.delivery, profile=None))
        if self.format.animated and clip.delivery.max_size:
            return Budgeted(self.format.encoder, path, clip, clip.delivery.max_size)
        return open_playable(self.format.encoder, path, clip)

    def caveats(self, delivery: Delivery) -> list[str]:
        kind = self.format.encoder
        if not kind:
            return []
        caveats = kind.caveats(delivery)
        if (every := stride(kind, delivery)) > 1:
            caveats.append(
                f"browsers play a {self.path.suffix.lower()} at up to {kind.highest_rate} fps, "
                f"so it is resampled to {float(delivery.fps / every):.4g}"
            )
        return caveats


def plan_output(path: Path, delivery: Delivery) -> Output:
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
    if output.animated and max(delivery.size) > LARGEST_VIDEO_SIDE:
        raise InputError(f"size {delivery.size} is past the limit for video, {LARGEST_VIDEO_SIDE} pixels a side")
    if output.still and max(delivery.still_size) > LARGEST_SIDE:
        raise InputError(f"with its bleed it is {delivery.still_size}, past the limit of {LARGEST_SIDE} pixels a side")
    if output.format.animated and delivery.max_size:
        check_budget(delivery)
    if output.format.encoder:
        output.format.encoder.check(delivery)
    return output
