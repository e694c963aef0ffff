"""Slopes, folds and horizons of a relief, baked once for each direction of the light."""

from typing import Any

import numpy as np

from ...scene.pointer import Floats
from .carve import Relief
from .sheet import MARGIN

REACH = 0.9 * MARGIN  # of the walk towards the light, in relief sides
# The blurs that a fold is measured against, by density, and how far they spread.
FOLD_BLURS, FOLD_REACH = (512, 256, 128, 64, 32), 0.07
FINEST_HORIZONS = 2048


class Survey:
    def __init__(self, relief: Relief, side_pixels: float, exact: bool) -> None:
        self._sheet = sheet = relief.sheet
        self._exact = exact
        self.steps = 20 if sheet.shown_density <= 1024 else 48  # of the walk: a large frame would show them
        blurs = sheet.pyramid(relief.heights, min(FOLD_BLURS))
        self._uniforms: dict[str, Any] = {
            "sheet_size": sheet.size,
            "heights": relief.heights,
            **{f"blur_{density}": blurs.get(density, relief.heights) for density in FOLD_BLURS},
            # A slope is taken across one pixel at least, or fine carving would sparkle in a small frame.
            "normal_step": max(1 / sheet.density, min(0.5 / side_pixels, 0.01)),
            "reach": REACH,
        }
        if not exact:
            forms = sheet.filled(
                sheet.shown_density, 4, "bake", "f2", HORIZONS=False, STEPS=self.steps, **self._uniforms
            )
            self._uniforms["forms"] = forms

    def uniforms(self, to_light: Floats) -> dict[str, Any]:
        if not np.array_equal(to_light, self._uniforms.get("to_light", ())):
            self._uniforms["to_light"] = to_light
            if not self._exact:
                density = min(self._sheet.shown_density, FINEST_HORIZONS)
                self._uniforms["horizons"] = self._sheet.filled(
                    density, 4, "bake", "f2", HORIZONS=True, STEPS=self.steps, **self._uniforms
                )
        return self._uniforms

    def corners(self, to_light: Floats) -> Floats:
        """Of the box outside which the wall is flat and unshadowed."""
        half = self._sheet.relief_size / 2
        left, top = -half - np.maximum(FOLD_REACH, REACH * (to_light + 0.15))
        right, bottom = half + np.maximum(FOLD_REACH, REACH * (0.15 - to_light))
        return np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
