"""The array types that the packages exchange, and helpers for them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Pixels = NDArray[Any]  # (height, width, 4) of uint8 or uint16; sRGB with straight alpha
Rectangle = tuple[int, int, int, int]  # left, top, right, bottom; the last two are exclusive

# A frame's pixel layout: 8 or 16 for `Pixels` with that many bits a channel, or one of the following, which have
# ffmpeg's names. The YUV layouts are 4:2:0 with their planes one below the other, and need even sides.
Layout = int | str
RGB24 = "rgb24"  # (height, width * 3, 1) of uint8
NV12 = "nv12"  # (height * 3 / 2, width, 1) of uint8: Y, and then Cb and Cr interleaved
P010 = "p010le"  # the same of uint16, whose high 10 bits are used
YUVA420 = "yuva420p"  # (height * 5 / 2, width, 1) of uint8: Y, Cb, Cr and alpha
CODEC_BLOCK = 16  # in video, the fully transparent pixels of each square of this side share one colour


def bits_of(layout: Layout) -> int:
    """The bit depth of the RGBA frame from which a layout is made."""
    return 16 if layout in (16, P010) else 8


def distinct(numbers: Iterable[float]) -> Floats:
    """The sorted unique values. `np.unique` would import numpy's masked arrays, which slows start-up."""
    return np.array(sorted(set(numbers)), np.float64)


def bounding_rectangle(mask: NDArray[np.bool_]) -> Rectangle | None:
    """The smallest rectangle that contains all the true pixels, or None if there are none."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return (int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1) if rows.size else None


def changed_rectangle(frame: Pixels, previous: Pixels | None) -> Rectangle | None:
    """The part of an 8-bit frame that differs from the previous frame. All of a first frame has changed."""
    if previous is None:
        return 0, 0, frame.shape[1], frame.shape[0]
    return bounding_rectangle((frame.view(np.uint32) != previous.view(np.uint32))[..., 0])


def without_alpha(rgba: Pixels) -> Pixels:
    """An RGB copy. This is several times faster than copying `rgba[..., :3]`."""
    height, width, _ = rgba.shape
    pixels = rgba.ravel().view(f"u{4 * rgba.itemsize}")
    channels = np.empty(3 * len(pixels) + 1, rgba.dtype)
    # Whole pixels are written three channels apart, so that each overwrites the previous pixel's alpha.
    overlapping = np.ndarray(len(pixels), pixels.dtype, channels, strides=3 * rgba.itemsize)
    overlapping[:] = pixels
    return channels[:-1].reshape(height, width, 3)


def linear_from_srgb(encoded: NDArray[Any]) -> NDArray[Any]:
    """Converts sRGB-encoded floats to linear light."""
    curved = ((np.maximum(encoded, 0) + 0.055) / 1.055) ** 2.4
    return np.asarray(np.where(encoded <= 0.04045, encoded / 12.92, curved))


def bayer_matrix(side: int) -> NDArray[np.uint8]:
    """The thresholds of an ordered dither, from 0 to just under 256. `side` is a power of two."""
    order = np.zeros((1, 1), int)
    while len(order) < side:
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    return np.asarray(order * 256 // side**2, np.uint8)


def smoothstep(progress: Any) -> Any:
    """GLSL's smoothstep. Eases from 0 to 1 as `progress` goes from 0 to 1, and is constant outside that range."""
    clamped = np.minimum(np.maximum(progress, 0.0), 1.0)  # several times faster than clip, for small arrays
    return clamped * clamped * (3 - 2 * clamped)
