"""The ring of colours that a light cycles through, as a texture."""

import moderngl
import numpy as np

from ...arrays import smoothstep
from ...gpu.context import Gpu
from ...scene.color import Color

RING_TEXELS = 256
RING_TURNS_PER_SECOND = 0.14


def ring_texture(gpu: Gpu, colors: tuple[Color, ...]) -> moderngl.Texture:
    """One row that repeats. Colours are mixed as squares, which is close to linear light and not muddy."""
    positions = (np.arange(RING_TEXELS) + 0.5) / RING_TEXELS * len(colors)
    squares = np.array(colors) ** 2
    before = positions.astype(int)
    share = positions[:, None] % 1
    # Ease only by half: straight ramps would show as creases, and fully eased ones as stripes.
    share = (share + smoothstep(share)) / 2
    mixed = np.sqrt(squares[before] * (1 - share) + squares[(before + 1) % len(colors)] * share)
    ring = gpu.texture((mixed[None] * 65535).round().astype(np.uint16))
    ring.repeat_x = True
    return ring
