"""Converts decoded video frames to RGBA in sRGB, with the colours that Chromium shows."""

import struct
from typing import Any, NamedTuple, Self

import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter

from ...scene.units import Size
from ..color_tags import GAMUTS, HLG, PQ, UNSPECIFIED, ColorTag
from .reader import Pixels

# Codes of ITU-T H.273. These two have the same number as a matrix and as primaries.
BT709, BT601 = 1, 6
YCGCO = 8
MATRICES = (BT709, 4, 5, BT601, 7, YCGCO, 9)
# Browsers convert only gamma 2.2, gamma 2.8, linear light and HDR. They treat any other curve as sRGB's.
CONVERTED_TRANSFERS = (4, 5, 8, PQ, HLG)
MIN_HD_HEIGHT = 720

# Without these flags, swscale's colours are 3 levels off and it ignores where the chroma samples are sited.
ACCURATE = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
# This flag selects swscale's newer code, which interleaves planes ten times as fast, with the same result. That code
# works in blocks and can crash on a row that ends in a partial block, so it gets only widths such as 1280 and 1920.
SWS_UNSTABLE, UNSTABLE_BLOCK_PIXELS = 1 << 20, 128
DEEP_WHITE = 255 << 8  # in swscale's 16-bit RGB


class VideoColors(NamedTuple):
    """How a video encodes its colours: the file's own tags, with Chromium's guesses for those that are missing."""

    matrix: int
    is_full_range: bool
    tag: ColorTag

    @classmethod
    def of(cls, frame: VideoFrame, codec: str) -> Self:
        is_full_range = frame.color_range == ColorRange.JPEG or frame.format.name.startswith("yuvj")
        has_primaries = frame.color_primaries in GAMUTS and frame.color_primaries != UNSPECIFIED
        matrix, primaries = BT709, BT709
        if frame.format.is_rgb or frame.format.has_palette or len(frame.format.components) < 3:
            is_full_range = not (frame.format.name.startswith("gray") and frame.color_range == ColorRange.MPEG)
        elif frame.colorspace in MATRICES and (codec != "vp8" or has_primaries):  # VP8's decoder always names a matrix
            matrix = frame.colorspace
        elif is_full_range:
            matrix = BT601  # as in JPEG
        elif frame.height < MIN_HD_HEIGHT and codec not in ("vp9", "av1"):
            matrix = BT601
            if codec in ("h264", "vp8"):
                primaries = BT601
        if has_primaries:
            primaries = frame.color_primaries
        transfer = frame.color_trc if frame.color_trc in CONVERTED_TRANSFERS else UNSPECIFIED
        return cls(matrix, is_full_range, ColorTag.of_code_points(primaries, transfer, _peak_nits(frame)))


def _peak_nits(frame: VideoFrame) -> float:
    """The brightest pixel that a PQ video declares, or 0."""
    light_level = frame.side_data.get("CONTENT_LIGHT_LEVEL")
    return struct.unpack_from("I", bytes(light_level))[0] if light_level and frame.color_trc == PQ else 0


class ColorConverter:
    """Scales and converts the frames of one decoder. It uses one thread, so the pixels do not depend on the machine."""

    def __init__(self, colors: VideoColors) -> None:
        self._colors = colors
        self._scaler, self._interleaver = VideoReformatter(), VideoReformatter()

    def to_rgba(self, frame: VideoFrame, size: Size, with_alpha: bool) -> Pixels:
        """Returns (height, width, 4) with straight alpha."""
        if self._colors.matrix == YCGCO:
            return self._colors.tag.convert(self._rgb_of_ycgco(frame, size), white=255)
        frame.colorspace = self._colors.matrix
        frame.color_range = ColorRange.JPEG if self._colors.is_full_range else ColorRange.MPEG
        # Scaling to planar RGB and then interleaving takes swscale less than half the time of doing both at once.
        planar = "gbrap" if with_alpha else "gbrp"
        if self._colors.tag.is_srgb():
            scaled = self._scale(frame, size, planar)
            flags = SWS_UNSTABLE if size.width % UNSTABLE_BLOCK_PIXELS == 0 else ACCURATE
            rgba = self._interleaver.reformat(scaled, format="rgba", interpolation=flags, threads=1)
            return np.asarray(rgba.to_ndarray(), np.uint8)
        levels = np.asarray(self._scale(frame, size, f"{planar}16le").to_ndarray(), np.uint16)
        pixels = self._colors.tag.convert(levels, DEEP_WHITE)
        if with_alpha:
            pixels[..., 3] = levels[..., 3] >> 8
        return pixels

    def _scale(self, frame: VideoFrame, size: Size, pixel_format: str) -> VideoFrame:
        return self._scaler.reformat(frame, *size, pixel_format, interpolation=ACCURATE, threads=1)

    def _rgb_of_ycgco(self, frame: VideoFrame, size: Size) -> Pixels:
        """Converts a YCgCo frame to RGB. swscale lacks this matrix, so it only scales the planes and expands their range."""
        frame.colorspace = BT709
        options: dict[str, Any] = {"interpolation": ACCURATE, "dst_color_range": ColorRange.JPEG, "threads": 1}
        luma, green, orange = self._scaler.reformat(frame, *size, "yuv444p", **options).to_ndarray().astype(int)
        rgb = np.dstack([luma - green + orange, luma + green - 128, luma - green - orange + 256])
        return rgb.clip(0, 255).astype(np.uint8)
