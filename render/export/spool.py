"""Frames kept on disk without loss, to be encoded later or elsewhere."""

import math
from collections.abc import Generator
from pathlib import Path

import numpy as np

from ..arrays import NV12, Layout
from ..media.ffmpeg import Ffmpeg, url_of
from ..scene.delivery import Delivery
from ..scene.units import Size
from .encoder import Clip, Pixels
from .piped import Piped


class Spool(Piped):
    def arguments(self) -> list[str]:
        # Ut Video corrupts noisy frames of an odd width, and ffmpeg 7 and older round alpha on its way to planar formats.
        return ["-c:v", "ffvhuff", "-pix_fmt", "bgra" if self.delivery.transparent else "rgb24", "-f", "nut"]


class DeepSpool(Piped):
    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return 16

    def arguments(self) -> list[str]:
        return ["-c:v", "ffv1", "-pix_fmt", "gbrap16le", "-f", "nut"]


SPOOLS: dict[Layout, type[Piped]] = {8: Spool, 16: DeepSpool}


def open_spool(path: Path, delivery: Delivery, layout: Layout) -> Piped:
    """It takes RGBA of this bit depth. A spool of 4:2:0 is written by a video's own encoder: see `Clip.spool`."""
    return SPOOLS[layout](path, Clip(delivery))


def replay(path: Path, size: Size, layout: Layout, *, resized: bool = False) -> Generator[Pixels, None, None]:
    """The frames again. `size` is theirs unless `resized`. Close the iterator if it is left early."""
    scale = f"scale={size}:flags=area+accurate_rnd"
    if layout == NV12:
        pixel_format, dtype, shape = "nv12", np.dtype("uint8"), (size.height * 3 // 2, size.width, 1)
    else:
        pixel_format = "rgba64le" if layout == 16 else "rgba"
        dtype, shape = np.dtype(f"uint{layout}"), (size.height, size.width, 4)
        scale = f"format=gbrap16le,premultiply=inplace=1,{scale},unpremultiply=inplace=1"
    output = f"-vf {scale if resized else 'null'} -fps_mode passthrough -pix_fmt {pixel_format} -f rawvideo -"
    with Ffmpeg(["-f", "nut", "-i", url_of(path), *output.split()], drain=True) as ffmpeg:
        length = math.prod(shape) * dtype.itemsize
        while len(data := ffmpeg.read(length)) == length:
            yield np.frombuffer(data, dtype).reshape(shape)
        ffmpeg.wait()
