"""Intermediate files, which hold frames losslessly on disk so that they can be encoded later or by another process."""

import math
from collections.abc import Generator
from pathlib import Path

import numpy as np

from ..arrays import NV12, Layout, Pixels
from ..media.ffmpeg import Ffmpeg, url_of
from ..scene.delivery import Delivery
from ..scene.units import Size
from .encoder import Encoder, EncoderSettings, FfmpegEncoder
from .video import video_filters


class _Intermediate8Bit(FfmpegEncoder):
    def arguments(self) -> list[str]:
        # Ut Video would corrupt noisy frames of an odd width. The pixel formats are packed, because ffmpeg 7 and older
        # round alpha when they convert to a planar one.
        return ["-c:v", "ffvhuff", "-pix_fmt", "bgra" if self.delivery.transparent else "rgb24", "-f", "nut"]


class _Intermediate16Bit(FfmpegEncoder):
    @classmethod
    def bits(cls, delivery: Delivery) -> int:
        return 16

    def arguments(self) -> list[str]:
        return ["-c:v", "ffv1", "-pix_fmt", "gbrap16le", "-f", "nut"]


class _IntermediateNv12(FfmpegEncoder):
    def arguments(self) -> list[str]:
        # 4:2:0 frames are small enough to store uncompressed.
        return f"-vf {video_filters('yuv420p', self.settings)} -c:v rawvideo -f nut".split()


def open_intermediate(path: Path, settings: EncoderSettings, layout: Layout) -> Encoder:
    """An encoder that stores frames for reading in this layout: NV12, or RGBA of 8 or 16 bits."""
    if layout == NV12:
        return _IntermediateNv12(path, settings)
    return (_Intermediate16Bit if layout == 16 else _Intermediate8Bit)(path, settings)


def read_intermediate(path: Path, size: Size, layout: Layout, *, resize: bool = False) -> Generator[Pixels, None, None]:
    """Yields the stored frames, which must have `size` unless `resize` is set. Close the generator to stop early."""
    scale = f"scale={size}:flags=area+accurate_rnd"
    if layout == NV12:
        pixel_format, dtype, shape = "nv12", np.dtype("uint8"), (size.height * 3 // 2, size.width, 1)
    else:
        pixel_format = "rgba64le" if layout == 16 else "rgba"
        dtype, shape = np.dtype(f"uint{layout}"), (size.height, size.width, 4)
        scale = f"format=gbrap16le,premultiply=inplace=1,{scale},unpremultiply=inplace=1"
    output = f"-vf {scale if resize else 'null'} -fps_mode passthrough -pix_fmt {pixel_format} -f rawvideo -"
    with Ffmpeg(["-f", "nut", "-i", url_of(path), *output.split()], drain=True) as ffmpeg:
        length = math.prod(shape) * dtype.itemsize
        while len(data := ffmpeg.read(length)) == length:
            yield np.frombuffer(data, dtype).reshape(shape)
        ffmpeg.wait()
