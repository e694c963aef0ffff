"""The array types that the packages exchange, and helpers for them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Pixels = NDArray[Any]  # (height, width, 4) of uint8 or uint16; sRGB with straight alpha

# A frame's pixel layout: 8 or 16 for `Pixels` with that many bits a channel, or NV12.
Layout = int | str
NV12 = "nv12"  # YUV 4:2:0, as (height * 3 / 2, width, 1) of uint8


def distinct(numbers: Iterable[float]) -> Floats:
    """The sorted unique values. `np.unique` would import numpy's masked arrays, which slows start-up."""
    return np.array(sorted(set(numbers)), np.float64)


def without_alpha(rgba: Pixels) -> Pixels:
    """An RGB copy. This is several times faster than copying `rgba[..., :3]`."""
    height, width, _ = rgba.shape
    pixels = rgba.ravel().view(f"u{4 * rgba.itemsize}")
    channels = np.empty(3 * len(pixels) + 1, rgba.dtype)
    # Whole pixels are written three channels apart, so that each overwrites the previous pixel's alpha.
    overlapping = np.ndarray(len(pixels), pixels.dtype, channels, strides=3 * rgba.itemsize)
    overlapping[:] = pixels
    return channels[:-1].reshape(height, width, 3)
