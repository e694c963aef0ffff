"""The maps from which a relief is lit. They depend only on its heights and on the light's direction.

The form map holds slopes, ambient occlusion and height. The horizon map holds the steepest rise towards the light.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...gpu.target import Box, Target
from ...scene.units import Size
from .carve import Relief
from .sheet import MARGIN

REACH = 0.9 * MARGIN  # the length of a shadow ray, in relief sides. `is_clear` in maps.glsl is spaced for it
FAN = 0.11  # radians to each side: the light has a width, so a shadow's sides soften with distance too
# The densities of the blurs that measure ambient occlusion, and how far from the relief it still darkens the wall.
FOLD_BLURS, FOLD_REACH = (512, 256, 128, 64, 32), 0.07
MAX_HORIZON_DENSITY = 2048  # shadows are soft, so they need no finer map
OUTLINE_ROWS = 4  # the outline has a strip for every so many rows of the maps
# The relief is shaded in at most about MAX_BANDS bands, each a whole number of llvmpipe's tiles high.
MAX_BANDS, TILE_PIXELS = 16, 64


class BakedMaps(NamedTuple):
    packed: Target  # as packed.glsl reads it
    outline: Floats  # rows of left, top, right and bottom, in relief sides: strips that cover all that is not flat wall


class ReliefMaps:
    def __init__(self, relief: Relief, side_pixels: float) -> None:
        self.sheet = sheet = relief.sheet
        self.steps = 20 if sheet.shown_density <= 1024 else 48  # along a shadow ray. A large frame would reveal fewer
        blurs = sheet.pyramid(relief.heights, min(FOLD_BLURS))
        self.sources: dict[str, Any] = {
            "sheet_size": sheet.size,
            "heights": relief.heights,
            **{f"blur_{density}": blurs.get(density, relief.heights) for density in FOLD_BLURS},
            # Measure slopes across at least one pixel, or else fine carving would sparkle in a small frame.
            "normal_step": max(1 / sheet.density, min(0.5 / side_pixels, 0.01)),
            "reach": REACH,
            "fan": FAN,
        }

    def baked(self, to_light: tuple[float, float]) -> BakedMaps:
        sheet = self.sheet
        sources = self.sources | {"STEPS": self.steps}
        density = min(sheet.shown_density, MAX_HORIZON_DENSITY)
        horizons = sheet.filled(density, 4, "horizons", "f2", to_light=to_light, **sources)
        packed = sheet.filled(sheet.shown_density, 4, "pack", "u4", horizons=horizons, packed_maps=None, **sources)
        return BakedMaps(packed, self._outline_of(packed))

    def box(self, to_light: Floats) -> Floats:
        """An outline of one strip, which needs no baked maps. Outside it, the wall is flat and has no shadows."""
        half = self.sheet.relief_size / 2
        before, after = (np.maximum(FOLD_REACH, REACH * (FAN + side * to_light)) for side in (1, -1))
        return np.array([[*(-half - before), *(half + after)]])

    def _outline_of(self, packed: Target) -> Floats:
        gpu, (columns, rows) = self.sheet.gpu, packed.size
        marks = gpu.target(Size(columns, math.ceil(rows / OUTLINE_ROWS)), components=1, dtype="f1")
        gpu.program("raking_light/carved.frag", ROWS=OUTLINE_ROWS).draw(
            marks, packed_maps=packed, target_size=packed.size, sheet_size=None
        )
        carved = marks.read()[..., 0] > 0
        (strips,) = np.nonzero(carved.any(axis=1))
        lefts, rights = carved[strips].argmax(axis=1), columns - carved[strips, ::-1].argmax(axis=1)
        # Filtering reaches one texel further.
        texels = np.column_stack([lefts - 1, strips * OUTLINE_ROWS - 1, rights + 1, (strips + 1) * OUTLINE_ROWS + 1])
        outline: Floats = (texels / np.tile(packed.size, 2) - 0.5) * np.tile(self.sheet.size, 2)
        return outline


def bands_around(strips: Floats) -> list[Box]:
    """A few horizontal bands that cover an outline's strips, which are given in pixels."""
    if not len(strips):
        return []
    lefts, tops, rights, bottoms = strips.T
    height = TILE_PIXELS * math.ceil((bottoms.max() - tops.min()) / (MAX_BANDS * TILE_PIXELS))
    bands = []
    for top in range(math.floor(tops.min() / height) * height, math.ceil(bottoms.max()), height):
        if (inside := (tops < top + height) & (bottoms > top)).any():
            covered = Box.around(lefts[inside].min(), tops[inside].min(), rights[inside].max(), bottoms[inside].max())
            bands.append(covered.within(Box(covered.left, top, covered.right, top + height)))
    return bands
