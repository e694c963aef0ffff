"""The file formats, and whether a scene can go into one."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, suggestion
from ..scene.scene import Scene
from .encoder import Encoder
from .stills import FRAME_NUMBER, Jpeg, Png
from .video import Mp4

LARGEST_VIDEO_SIDE = 8192


@dataclass(frozen=True)
class Format:
    name: str
    encoder: type[Encoder] | None  # a page is not made of pixels
    animated: bool
    alpha: bool
    even_sides: bool = False


FORMATS = {
    ".mp4": Format("mp4", Mp4, animated=True, alpha=False, even_sides=True),
    ".png": Format("png", Png, animated=False, alpha=True),
    ".jpg": Format("jpeg", Jpeg, animated=False, alpha=False),
    ".jpeg": Format("jpeg", Jpeg, animated=False, alpha=False),
    ".html": Format("html", None, animated=False, alpha=True),
}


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


def plan_output(path: Path, scene: Scene) -> Output:
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise InputError(
            f"{path}: the extension picks the format, and {suffix!r} is none. {suggestion(suffix, FORMATS)}"
        )
    output = Output(path, FORMATS[suffix])
    if scene.transparent and not output.format.alpha:
        able = ", ".join(suffix for suffix, format in FORMATS.items() if format.alpha)
        raise InputError(f"{path}: {suffix} cannot be transparent. These can: {able}")
    if output.animated and max(scene.size) > LARGEST_VIDEO_SIDE:
        raise InputError(f"{path}: size {scene.size} is past the limit for video, {LARGEST_VIDEO_SIDE} pixels a side")
    width, height = scene.size
    if output.format.even_sides and (width % 2 or height % 2):
        nearest = {f"{max(2, width + way * (width % 2))}x{max(2, height + way * (height % 2))}" for way in (-1, 1)}
        raise InputError(
            f"{path}: {suffix} needs even sides, not size {scene.size}. Use {' or '.join(sorted(nearest))}"
        )
    return output
