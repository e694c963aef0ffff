"""Tiling textures that stand in for Shadertoy's photographs of wood, stone and metal.

Shaders also use these as height maps and as lighting, so each has about the mean colour and contrast of its original.
"""

from collections.abc import Callable

import numpy as np

from .noise import Texels, random_bytes

Color = tuple[int, int, int]
SPRITE_FRAMES, SPRITE_WIDTH, SPRITE_HEIGHT = 6, 40, 32


def clouds(side: int) -> Texels:
    return _colored(0.5 + 0.2 * _field(side, 1, 2.0), (0, 0, 0), (255, 255, 255))


def wood(side: int) -> Texels:
    rows = np.arange(side)[:, None] / side
    rings = (9 * rows + 0.35 * _field(side, 2, 2.2, stretch=5)) % 1
    latewood = np.minimum(rings / 0.8, (1 - rings) / 0.2)
    grain = _field(side, 3, 0.7, stretch=30)
    return _colored(0.7 - 0.35 * latewood + 0.11 * grain, (62, 30, 14), (140, 82, 40), (198, 142, 84))


def rust(side: int) -> Texels:
    patches = 0.5 + 0.22 * _field(side, 4, 1.15)
    return _colored(patches, (92, 60, 42), (122, 100, 90), (116, 118, 128), (130, 132, 144), (156, 156, 166))


def earth(side: int) -> Texels:
    cracks = np.minimum(np.abs(_field(side, 5, 1.5, largest=6)), 1) ** 0.5
    return _colored(0.1 + 0.55 * cracks + 0.13 * _field(side, 6, 0.9), (30, 20, 14), (122, 88, 58), (208, 180, 142))


def lichen(side: int) -> Texels:
    patches = 0.5 + 0.27 * _field(side, 7, 1.1, stretch=2, largest=4)
    return _colored(patches, (4, 6, 6), (36, 40, 38), (76, 80, 78), (116, 126, 112), (186, 192, 184))


def bark(side: int) -> Texels:
    furrows = np.minimum(np.abs(_field(side, 16, 1.4, stretch=3, largest=6)), 1) ** 0.5
    return _colored(0.6 * furrows + 0.1 + 0.15 * _field(side, 17, 0.8), (14, 8, 2), (128, 106, 70), (236, 220, 184))


def granite(side: int) -> Texels:
    grains = 0.5 + 0.28 * _field(side, 18, 1.1, largest=12)
    return _colored(grains, (0, 0, 0), (104, 56, 38), (224, 178, 140))


def weave(side: int) -> Texels:
    threads = np.maximum(_field(side, 19, 0.6, stretch=40), _field(side, 20, 0.6, stretch=40).T)
    return _colored(0.36 + 0.27 * threads, (14, 10, 8), (122, 100, 74), (236, 208, 168))


def glass(side: int) -> Texels:
    """Domed pieces, a few of them bright, with dark joints."""
    gap, shade = _cells(side, 6, 21)
    light = np.sqrt(np.minimum(2 * gap, 1)) * (0.25 + 0.75 * shade**2) + 0.04 * _field(side, 22, 1.0)
    return _colored(light, (4, 6, 2), (72, 78, 56), (110, 140, 116), (240, 240, 226))


def marble(side: int) -> Texels:
    veins = np.abs(np.sin(1.6 * _field(side, 8, 1.75))) ** 0.6
    return _colored(0.15 + 0.65 * veins + 0.07 * _field(side, 9, 1.0), (40, 42, 48), (132, 122, 112), (218, 208, 192))


def pebbles(side: int) -> Texels:
    gap, shade = _cells(side, 14, 10)
    height = np.sqrt(np.minimum(1.6 * gap, 1)) * (0.55 + 0.4 * shade) + 0.03 * _field(side, 11, 0.8)
    return _colored(height, (0, 0, 0), (255, 255, 255))[..., :1]


def tiles(side: int) -> Texels:
    gap, shade = _cells(side, 6, 12)
    stone = 0.55 + 0.3 * shade + 0.08 * _field(side, 13, 1.0)
    return _colored(stone * np.minimum(0.15 + 10 * gap, 1), (28, 24, 20), (120, 106, 88), (196, 182, 158))


def stars(side: int) -> Texels:
    first, second, brightness = random_bytes((3, side, side), 14) / 255
    points = np.where((first > 0.93) & (second > 0.9), brightness**3, 0)
    glow = sum(np.roll(points, step, axis) for step in (-1, 1) for axis in (0, 1))
    dust = 0.26 + 0.07 * _field(side, 15, 1.4) + 0.07 * _field(side, 23, 0.4)
    return _colored(dust + points + 0.3 * glow, (0, 0, 0), (160, 122, 92), (255, 255, 255))


def sprite(side: int) -> Texels:
    """Six frames of a bouncing ball in a row, on a transparent background."""
    y, x = np.mgrid[:SPRITE_HEIGHT, :side]
    frame, across = np.divmod(x, SPRITE_WIDTH)
    down = y - SPRITE_HEIGHT / 2 - 3 * np.cos(2 * np.pi * frame / SPRITE_FRAMES)
    across = across - SPRITE_WIDTH / 2
    texels = _colored(1 - np.hypot(across + 4, down + 4) / 18, (120, 30, 90), (255, 120, 170), (255, 236, 220))
    texels[(np.hypot(across, down) > 12) | (frame >= SPRITE_FRAMES)] = 0
    return texels


SURFACES: dict[str, Callable[[int], Texels]] = {
    surface.__name__: surface
    for surface in (clouds, wood, rust, earth, lichen, bark, granite, weave, glass, marble, pebbles, tiles, stars)
}


def _field(side: int, seed: int, smoothness: float, stretch: float = 1, largest: float = 1) -> Texels:
    """Tiling noise with mean 0 and standard deviation 1. Its largest features fit `largest` times into a side."""
    waves = side * np.hypot(np.fft.fftfreq(side)[:, None], stretch * np.fft.rfftfreq(side))
    weights = np.where(waves < largest, 0, np.maximum(waves, 1) ** -smoothness)
    field: Texels = np.fft.irfft2(np.fft.rfft2(random_bytes((side, side), seed)) * weights)
    field /= field.std()
    return field


def _cells(side: int, count: int, seed: int) -> tuple[Texels, Texels]:
    """Voronoi cells. Returns each texel's approximate distance to its cell's border, and the cell's random shade."""
    offsets_y, offsets_x, shades = random_bytes((3, count, count), seed) / 255
    y, x = np.mgrid[:side, :side] * count / side
    distances, numbers = [], []
    for down in (-1, 0, 1):
        for across in (-1, 0, 1):
            row, column = y.astype(int) + down, x.astype(int) + across
            cell = row % count, column % count
            distances.append(
                np.hypot(row + 0.15 + 0.7 * offsets_y[cell] - y, column + 0.15 + 0.7 * offsets_x[cell] - x)
            )
            numbers.append(shades[cell])
    nearest, second = np.sort(distances, axis=0)[:2]
    return second - nearest, np.choose(np.argmin(distances, axis=0), numbers)


def _colored(field: Texels, *gradient: Color) -> Texels:
    """Maps values from 0 to 1 to opaque colours along the gradient."""
    stops = np.linspace(0, 1, len(gradient))
    planes = [np.interp(field, stops, levels) for levels in zip(*gradient, strict=True)]
    return np.dstack([*planes, np.full(field.shape, 255)]).round().astype(np.uint8)
