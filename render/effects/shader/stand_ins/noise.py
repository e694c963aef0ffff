"""Noise textures with the sizes and layouts of Shadertoy's. As on the site, a single channel is read as red."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....arrays import bayer_matrix

Texels = NDArray[Any]  # bytes, with the top row first

# Shaders get 3D noise from a single read because green at (x, y) is red at (x - 37, y - 17), in a texture that is not flipped.
SLICE_SHIFT = (17, 37)
BLUE_NOISE_ROUNDS = 4


def random_bytes(shape: tuple[int, ...], seed: int) -> Texels:
    """Random bytes from the generator's raw bits, which numpy promises never to change between versions."""
    count = int(np.prod(shape))
    return (np.random.PCG64(seed).random_raw(count) >> 56).astype(np.uint8).reshape(shape)


def grey_noise(side: int) -> Texels:
    return random_bytes((side, side, 1), 1)


def color_noise(side: int) -> Texels:
    red, blue = random_bytes((2, side, side), 2)
    green, alpha = (np.roll(plane, SLICE_SHIFT, axis=(0, 1)) for plane in (red, blue))
    return np.dstack([red, green, blue, alpha])


def volume(side: int, channels: int) -> Texels:
    return random_bytes((side, side, side, channels), 3)


def blue_noise(side: int) -> Texels:
    """Repeatedly high-passes white noise and equalises its histogram. One quarter is computed, and then tiled."""
    half = side // 2
    frequency = np.hypot(np.fft.fftfreq(half)[:, None], np.fft.rfftfreq(half))
    high_pass = 1 - np.exp(-((frequency / 0.35) ** 4))
    even_levels = np.arange(half * half) * 256 // (half * half)
    planes = random_bytes((4, half, half), 4)
    for plane in planes:
        for _ in range(BLUE_NOISE_ROUNDS):
            filtered = np.fft.irfft2(np.fft.rfft2(plane) * high_pass)
            plane.flat[np.argsort(filtered, axis=None)] = even_levels
    return np.tile(np.dstack(list(planes)), (2, 2, 1))


def bayer_texels(side: int) -> Texels:
    return bayer_matrix(side)[..., None]
