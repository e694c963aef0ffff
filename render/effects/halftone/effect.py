"""Draws the halftone filter."""

import math

from ...gpu.blur import Patch, blurred, box_to_blur
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.contrast import DARK_TEXT, MIN_CONTRAST, contrast_ratio, contrasting
from ..kit.filter import Filter
from .params import HalftoneParams

SMOOTHING = 0.22  # the source is blurred by this share of the dot pitch, because finer detail would tear the dots
MIN_SIGMA_TEXELS = 0.9  # the dots hide the coarseness of the blurred copy
CREAM = Color.parse("#f7f2e8")
# Dots show at a lower contrast than text needs. Below this, as with yellow on cream, the print is too faint.
MIN_INK_CONTRAST = 1.8


class Halftone(Filter[HalftoneParams]):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        paper = contrasting(layer.signals["ink"], CREAM, DARK_TEXT, min_contrast=MIN_INK_CONTRAST)
        super().__init__(with_defaults(layer, paper=paper), workspace, size)

    def reach(self, params: HalftoneParams, tile: Box) -> Box:
        return box_to_blur(tile, SMOOTHING * self._pitch(params), MIN_SIGMA_TEXELS)

    def redraw(self, source: Patch, params: HalftoneParams, time: float, canvas: Canvas) -> None:
        assert params.paper
        # Process inks can only darken the paper, so on dark paper a pale ink prints the picture instead.
        ink = params.ink or (CREAM if contrast_ratio(params.paper.rgb, DARK_TEXT.rgb) < MIN_CONTRAST else None)
        smooth = blurred(self.workspace, "smooth", source, SMOOTHING * self._pitch(params), MIN_SIGMA_TEXELS)
        canvas.draw(
            self.gpu.program("halftone/screen.frag", ONE_INK=ink is not None),
            source=smooth.texture,
            box=smooth.box,
            pitch=self._pitch(params),
            angle=math.radians(params.angle),
            ink=ink.rgb if ink else None,
            paper=params.paper.rgb,
        )

    def _pitch(self, params: HalftoneParams) -> float:
        return min(self.size) / params.lines
