"""Bakes the noise textures that shaders/lib/noise.glsl reads, and computes how far each octave has moved.

A software renderer reads noise from a texture much faster than it computes noise.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...gpu.context import Gpu

TEXELS = 256  # must match NOISE_TEXELS in the shader
BLOBS = 12  # across the tile; each blob spans enough texels that linear interpolation shows no creases
# How far each octave slides for one unit of travel, as x + iy. The directions differ, so the sum changes shape.
SLIDES = np.array([0.3 - 1.0j, -1.1 - 1.2j, 1.9 - 1.3j, -0.9 - 3.2j]) / BLOBS


def noise_uniforms(gpu: Gpu, seed: int) -> dict[str, Any]:
    """Returns the noise textures. They are white noise filtered with an FFT, which also makes them tile."""
    down, across = np.fft.fftfreq(TEXELS, 1 / TEXELS)[:, None], np.fft.rfftfreq(TEXELS, 1 / TEXELS)
    frequency = np.hypot(down, across) / (BLOBS / 2)
    white = np.random.default_rng(seed).standard_normal((2, TEXELS, TEXELS))
    first, second = np.fft.rfft2(white) * frequency * np.exp(-(frequency**2))
    curl = (1j * down * first, -1j * across * first)
    channels = np.dstack([np.fft.irfft2(spectrum) for spectrum in (first, second, *curl)])
    units = np.clip(channels / channels.std(axis=(0, 1)) / 8 + 0.5, 0, 1)
    tile = (units * 65535).round().astype(np.uint16)
    textures = {
        "noise_cells": gpu.texture(_cells(tile[..., :2]), smooth=False),
        "curl_cells": gpu.texture(_cells(tile[..., 2:]), smooth=False),
    }
    for texture in textures.values():
        texture.repeat_x = texture.repeat_y = True
    return {**textures, "noise_blobs": BLOBS}


def _cells(pairs: NDArray[np.uint16]) -> NDArray[np.uint32]:
    """Packs each pair into one number, and stores it with its neighbours to the right, below, and below right."""
    packed = pairs[..., 0] + (pairs[..., 1].astype(np.uint32) << 16)
    return np.dstack([np.roll(packed, (-down, -across), axis=(0, 1)) for down in (0, 1) for across in (0, 1)])


def slide_uniforms(travel: float, loop_travel: float = 0.0) -> dict[str, Any]:
    """Returns the octaves' offsets after a distance of `travel` blobs.

    With `loop_travel`, the noise moves along a circle of that circumference, and so ends where it began.
    """
    radius = loop_travel / math.tau
    slides = SLIDES * (radius * 1j * (1 - np.exp(1j * travel / radius)) if radius else travel)
    # Whole tiles are removed here, in double precision, so that motion is as smooth late in a scene as at its start.
    return {"noise_slide_x": tuple(slides.real % 1), "noise_slide_y": tuple(slides.imag % 1)}
