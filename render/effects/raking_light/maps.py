"""The maps from which a relief is lit. They depend only on its heights and on the light's direction.

The form map holds slopes, ambient occlusion and height. The horizon map holds the steepest rise towards the light.
"""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...gpu.target import Target
from .carve import Relief
from .sheet import MARGIN

REACH = 0.9 * MARGIN  # the length of a shadow ray, in relief sides. `is_clear` in maps.glsl is spaced for it
FAN = 0.11  # radians to each side: the light has a width, so a shadow's sides soften with distance too
# The densities of the blurs that measure ambient occlusion, and how far from the relief it still darkens the wall.
FOLD_BLURS, FOLD_REACH = (512, 256, 128, 64, 32), 0.07
MAX_HORIZON_DENSITY = 2048  # shadows are soft, so they need no finer map


class ReliefMaps:
    def __init__(self, relief: Relief, side_pixels: float) -> None:
        self.sheet = sheet = relief.sheet
        self.steps = 20 if sheet.shown_density <= 1024 else 48  # along a shadow ray. A large frame would reveal fewer
        blurs = sheet.pyramid(relief.heights, min(FOLD_BLURS))
        self.sources: dict[str, Any] = {
            "heights": relief.heights,
            **{f"blur_{density}": blurs.get(density, relief.heights) for density in FOLD_BLURS},
            # Measure slopes across at least one pixel, or else fine carving would sparkle in a small frame.
            "normal_step": max(1 / sheet.density, min(0.5 / side_pixels, 0.01)),
            "reach": REACH,
            "fan": FAN,
        }

    def forms(self) -> Target:
        sheet = self.sheet
        return sheet.filled(
            sheet.shown_density, 4, "bake", "f2", HORIZONS=False, STEPS=self.steps, to_light=None, **self.sources
        )

    def horizons(self, to_light: tuple[float, float]) -> Target:
        density = min(self.sheet.shown_density, MAX_HORIZON_DENSITY)
        return self.sheet.filled(
            density, 4, "bake", "f2", HORIZONS=True, STEPS=self.steps, to_light=to_light, **self.sources
        )

    def corners(self, to_light: Floats) -> Floats:
        """The corners of the box outside which the wall is flat and has no shadows."""
        half = self.sheet.relief_size / 2
        left, top = -half - np.maximum(FOLD_REACH, REACH * (FAN + to_light))
        right, bottom = half + np.maximum(FOLD_REACH, REACH * (FAN - to_light))
        return np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
