"""Sums a frame's copies by corners or by smears, whichever suits the mark, and returns the shader's uniforms."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...gpu.workspace import Workspace
from .copies import Bounds, CellGrid, Copies, direction_of
from .corners import WordOutline, sum_corners
from .layout import Composition
from .masks import Art, area_tables
from .params import CARD_PIXELS, FadeMotionParams
from .smears import smears_of, sum_smears

MAX_CELLS = 1440  # in the frame's height. Finer cells would only reveal the individual copies.
SMOOTH_CELL = 2.5 / CARD_PIXELS
# The length of a smear in card pixels. A diagonal smear is shorter, because its box also blurs across the trail.
STRAIGHT_SMEAR, SLANTED_SMEAR = 12, 10
# Thin strokes need short smears, or the trail looks hatched.
SMEAR_STROKES, SHORTEST_SMEAR = 0.7, 4.5
CELLS_PER_SMEAR = 2
CELLS_PER_STROKE, MIN_CELL, MAX_CELL = 10, 1.7, 2.4  # the cells' width across the trail, in card pixels
TUNED_HEIGHT = 720  # in a taller frame, all of these lengths shrink
COLOR_CELLS = 2  # colours use cells and smears that are this many times larger


class TrailSummer:
    def __init__(self, workspace: Workspace, art: Art, layout: Composition, frame_height: int, ever_soft: bool) -> None:
        self._workspace = workspace
        self._half_size = layout.half_size
        self._colored = layout.colored
        self._stroke = layout.stroke / layout.scale * CARD_PIXELS
        self._finest = 1 / min(frame_height, MAX_CELLS)
        self._coarseness = min(1, TUNED_HEIGHT * self._finest)
        # Corners are sharpest and fastest for a word, but cannot hold soft edges or colours, and a headline has too many.
        self._by_corners = not (art.mark.logo or art.has_color or ever_soft or layout.scale < 1)
        self._outline = workspace.bake(WordOutline, art.mark)
        # Always bake the tables, so that turning up `softness` in the lab does not have to wait for a bake.
        self._tables = workspace.bake(area_tables, workspace.gpu, art, layout.em / self._finest)

    def exact(self, copies: Copies) -> dict[str, Any]:
        """The uniforms of exact.frag."""
        blurs = np.outer(copies.blurs, np.ones(4))
        rows = np.stack([np.c_[copies.centres, copies.scales], copies.weights, blurs])
        return {
            "copies": self._workspace.gpu.texture(rows.astype(np.float32), smooth=False),
            "ink_table": self._tables.ink,
            "color_table": self._tables.colors,
            "mark_reach": self._half_size,
        }

    def summed(self, params: FadeMotionParams, copies: Copies, scale: float, window: Bounds) -> dict[str, Any]:
        """The uniforms of summed.frag, for the part of the trail inside the window."""
        heading = np.abs(direction_of(params.angle))
        if not self._by_corners:
            return self._smeared(params, copies, heading, scale, window)
        cell = np.full(2, self._finest)
        # Faint copies close together make a trail that is smooth lengthwise, so the cells can be longer that way.
        if params.alpha <= 0.04 and 0.5 <= params.step <= 2 and params.echoes >= 30:
            cell = np.maximum(SMOOTH_CELL * heading**4, cell)
        field = CellGrid.over(window, cell).rounded_up()
        corners = self._outline.corners(sideways=bool(heading[0] > heading[1]))
        sums = self._workspace.upload("sums", sum_corners(corners, self._half_size, copies, field))
        return _uniforms("field", sums, field) | _uniforms("color_field", None, field)

    def _smeared(
        self, params: FadeMotionParams, copies: Copies, heading: Floats, scale: float, window: Bounds
    ) -> dict[str, Any]:
        run, cell = self._run_and_cell(params, len(copies.weights), heading, scale)
        workspace, half_size = self._workspace, self._half_size
        field = CellGrid.over(window, cell)
        sums, field = sum_smears(workspace, self._tables.ink, half_size, smears_of(copies, run), field, colors=False)
        uniforms = _uniforms("field", sums, field)
        if self._tables.colors is None:
            return uniforms | _uniforms("color_field", None, field)

        if run > 1:
            run, cell = run * COLOR_CELLS, cell * COLOR_CELLS
        field = CellGrid.over(copies.bounds(self._colored).within(window).grown(cell), cell)
        sums, field = sum_smears(workspace, self._tables.colors, half_size, smears_of(copies, run), field, colors=True)
        return uniforms | _uniforms("color_field", sums, field)

    def _run_and_cell(self, params: FadeMotionParams, count: int, heading: Floats, scale: float) -> tuple[int, Floats]:
        """Returns how many of the `count` copies make one smear, and the size of the grid's cells."""
        # Copies that are strong or far apart are visible one by one, so they cannot be merged.
        if params.alpha > 0.06 or params.step > 6:
            return 1, np.full(2, self._finest)
        slant = 2 * heading.prod()
        longest = STRAIGHT_SMEAR + (SLANTED_SMEAR - STRAIGHT_SMEAR) * slant
        smear = np.clip(SMEAR_STROKES * self._stroke, SHORTEST_SMEAR, longest)
        spacing = max(params.step, 1) * params.echoes * params.length / count
        run = max(1, round(smear * self._coarseness / spacing))

        # On a diagonal, a long cell also blurs across the trail, which is visible with thin strokes.
        along = (longest - slant * (longest - smear) / 3) / CELLS_PER_SMEAR
        across = np.clip(self._stroke / CELLS_PER_STROKE, MIN_CELL, MAX_CELL)
        cell = np.maximum(along * heading**1.5, across) * self._coarseness * scale / CARD_PIXELS
        return run, np.maximum(cell, self._finest)


def _uniforms(name: str, sums: Any, field: CellGrid) -> dict[str, Any]:
    return {name: sums, f"{name}_origin": field.origin, f"{name}_size": field.size}
