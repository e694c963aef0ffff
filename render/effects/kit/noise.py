"""Bakes the noise textures that shaders/lib/noise.glsl reads, and computes how far each octave has moved.

A software renderer reads noise from a texture much faster than it computes noise. The textures are summed on the GPU
from a few hundred waves, so a live scene stores only the waves' amplitudes.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...gpu.context import Gpu
from ...gpu.recorder import ramp
from ...gpu.target import Target
from ...scene.units import Size

TEXELS = 256  # must match NOISE_TEXELS in the shader
BLOBS = 12  # across the tile; each blob spans enough texels that linear interpolation shows no creases
MAX_CYCLES = 16  # across the tile. The filter leaves almost nothing of finer waves
# How far each octave slides for one unit of travel, as x + iy. The directions differ, so the sum changes shape.
SLIDES = np.array([0.3 - 1.0j, -1.1 - 1.2j, 1.9 - 1.3j, -0.9 - 3.2j]) / BLOBS


def noise_uniforms(gpu: Gpu, seed: int) -> dict[str, Any]:
    """Returns the noise textures. They are white noise filtered in the frequency domain, which also makes them tile."""
    down, across = np.arange(-MAX_CYCLES, MAX_CYCLES + 1)[:, None], np.arange(MAX_CYCLES + 1)
    frequency = np.hypot(down, across) / (BLOBS / 2)
    white = np.fft.rfft2(np.random.default_rng(seed).standard_normal((2, TEXELS, TEXELS)))[:, down, across]
    # Each wave stands for its mirror image too, except in column 0, which lists both.
    first, second = white * frequency * np.exp(-(frequency**2)) * np.where(across > 0, 1, 0.5)
    return {
        "noise_cells": _cells(gpu, np.dstack([first, second])),
        "curl_cells": _cells(gpu, np.dstack([1j * down * first, -1j * across * first])),
        "noise_blobs": BLOBS,
    }


def _cells(gpu: Gpu, waves: NDArray[np.complex128]) -> Target:
    """Sums the waves of two channels, first down the tile and then across it, to a standard deviation of 1."""
    variance = (np.abs(waves) ** 2).sum(axis=(0, 1)) / 2 + (np.abs(waves[:, 0]) ** 2).sum(axis=0) / 2
    amplitudes = np.ascontiguousarray(waves / np.sqrt(variance)).view(np.float64).astype(np.float16)
    rows, cells = (gpu.target(Size(width, TEXELS), dtype="u4") for width in (MAX_CYCLES + 1, TEXELS))
    gpu.program("noise/rows.frag", TEXELS=TEXELS).draw(rows, waves=gpu.texture(amplitudes, smooth=False))
    gpu.program("noise/cells.frag", TEXELS=TEXELS).draw(cells, rows=rows)
    cells.texture.repeat_x = cells.texture.repeat_y = True
    return cells


def slide_uniforms(travel: float, loop_travel: float = 0.0) -> dict[str, Any]:
    """Returns each octave's offset once the noise has moved by `travel`, in units of its largest features ("blobs").

    With `loop_travel`, the noise moves along a circle of that circumference, and so ends where it began.
    """
    if radius := loop_travel / math.tau:
        spokes = -1j * radius * SLIDES
        slide_x, slide_y, turn = tuple(spokes.real), tuple(spokes.imag), ramp(travel / radius, math.tau)
    else:
        # Whole tiles are removed here, in double precision, so that motion is as smooth late in a scene as at its start.
        slide_x, slide_y = (tuple(ramp(rate * travel, 1) for rate in rates) for rates in (SLIDES.real, SLIDES.imag))
        turn = 0.0
    return {"noise_slide_x": slide_x, "noise_slide_y": slide_y, "noise_turn": turn}
