"""Chooses how coarsely the trail can be drawn. Lengths are in frame heights, unless they are said to be in samples.

The trail is smooth lengthwise. So a run of consecutive copies is drawn as one stamp of a brush that is blurred along the
trail, on a grid whose cells are longer than they are wide. With `exact`, every copy is drawn on every pixel instead.
"""

import math
from typing import NamedTuple

from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...scene.layer import Layer
from ...scene.units import Size
from .copies import HEAD_BLUR, TAIL_BLUR, Pair, density_of, direction_of
from .layout import Composition
from .masks import HALO
from .params import CARD_PIXELS, FadeMotionParams

MAX_COPIES = 6000
MAX_REEL = 1.15  # a distant pointer lengthens the trail by this factor, as in state.frag
# In a frame that is taller than the first of these, cells and stamps get finer, up to the second.
TUNED_HEIGHT, FINEST_HEIGHT = 720, 1440
CELL_WIDTH, CELL_LENGTH = 1.5 / TUNED_HEIGHT, 4.5 / TUNED_HEIGHT
COLOR_CELL_WIDTH, COLOR_CELL_LENGTH = 4 / TUNED_HEIGHT, 10 / TUNED_HEIGHT  # a logo's colours need less detail
MAX_CELL_PER_HALO = 1.3  # limits the cells on which the word's halo is drawn, in sigmas of its blur
STAMP_SPACING = 4.4 / CARD_PIXELS
SMEAR_PER_SPACING = 0.41  # the sharp brush's sigma along the trail, which is enough to hide the steps between stamps
SPACING_PER_SIGMA = 1.8  # the stamps of a soft brush can be further apart
MAX_RUN, MAX_SOFT_RUN = 4.0, 8.0  # longer runs of copies would cut the corners of the shake
# Copies show one by one if they are stronger, further apart or fewer than this, or if they hardly move.
MAX_SMOOTH_ALPHA, SMOOTH_STEPS, MIN_SMOOTH_ECHOES = 0.06, (0.5, 2.5), 30
MAX_CALM_TURBULENCE = 24  # in card pixels
MAX_FAINT_ALPHA = 0.15  # the outline of a stronger copy needs cells of one pixel


class SampleGrid(NamedTuple):
    """A coarse grid on which the trail is drawn. Its cells are counted from the frame's top left corner."""

    cell: Pair  # in samples
    cells: Box

    @classmethod
    def over(cls, box: Box, cell: Pair) -> "SampleGrid":
        """The grid with all the cells that a filtered read anywhere in this box of samples can touch."""
        width, height = cell
        cells = Box.around(box.left / width, box.top / height, box.right / width, box.bottom / height)
        return cls(cell, cells.grown(1))

    @property
    def from_pixel(self) -> tuple[float, float, float, float]:
        """The scale and the shift from samples to the coordinates of a texture that holds the cells."""
        (columns, rows), (width, height) = self.cells.size, self.cell
        return 1 / (columns * width), 1 / (rows * height), -self.cells.left / columns, -self.cells.top / rows

    def texels_for(self, box: Box) -> Box:
        """The texels that are needed for reads in this box of samples."""
        return SampleGrid.over(box, self.cell).cells.moved(-self.cells.left, -self.cells.top)


class Stamps(NamedTuple):
    spacing: float  # before the trail is scaled with its mark
    max_run: float  # in copies
    max_count: int


class Sampling:
    """The grid and stamp spacing of one layer. They suit all keyframed values, so that the trail's texture never jumps."""

    def __init__(self, layer: Layer, layout: Composition, size: Size, largest_texture: int) -> None:
        echoes, length, step, alpha, softness = (
            layer.signals[name].range for name in ("echoes", "length", "step", "alpha", "softness")
        )
        self.is_exact = layer.params_of(FadeMotionParams).exact
        is_faint = not self.is_exact and alpha[1] <= MAX_FAINT_ALPHA
        self.is_smooth = (
            is_faint
            and alpha[1] <= MAX_SMOOTH_ALPHA
            and SMOOTH_STEPS[0] <= step[0] <= step[1] <= SMOOTH_STEPS[1]
            and echoes[0] >= MIN_SMOOTH_ECHOES
        )
        self._max_count = echoes[1] * length[1]
        self.max_density = density_of(alpha[1]) * layout.exposure * echoes[1] * max(length[1], 1)
        self.blurs = softness[0] * layout.scale * HEAD_BLUR, softness[1] * layout.scale * TAIL_BLUR  # least and most
        # A higher exposure adds copies between the others, because stronger copies would show one by one.
        self.copy_spacing = 1 / max(1, min(math.ceil(layout.exposure), int(MAX_COPIES / self._max_count)))
        self._longest_step, self._scale = MAX_REEL * step[1] / CARD_PIXELS, layout.scale

        # The sharp brush has up to four texels to a cell, and in the widest frames it must still fit in a texture.
        tallest = min(FINEST_HEIGHT, int(largest_texture / 4 / size.aspect))
        self.height = size.height if self.is_exact else max(min(size.height, tallest), 1)
        pixel = 1 / self.height
        fineness = min(1, TUNED_HEIGHT * pixel) * layout.scale
        spacing = STAMP_SPACING * fineness if self.is_smooth else 0.0
        self.smear = SMEAR_PER_SPACING * spacing
        strength = math.sqrt(max(layout.exposure, 1))  # thin lines have stronger stamps, whose errors would show
        self._stamp_spacing = spacing / strength / _sideways_speed(layer, layout) if self.is_smooth else 0.0
        width = max(CELL_WIDTH * fineness, self.blurs[0], pixel) if is_faint else pixel
        self.cell_length = max(CELL_LENGTH * fineness, width) if self.is_smooth else width
        self.brush_texel = width / 2 / min(strength, 2)  # fine enough to be read without filtering

        angle = layer.signals["angle"]
        heading = direction_of(angle.initial if angle.is_constant else 45)  # square cells suit every direction

        def cell(width: float, length: float) -> Pair:
            across, down = (max(width, length * abs(part) ** 2.3) * size.height for part in heading)
            return across, down

        self.sum_cell = self.color_cell = cell(width, self.cell_length)
        if self.is_smooth:
            self.color_cell = cell(max(COLOR_CELL_WIDTH, width), COLOR_CELL_LENGTH)
        halo_cell = max(MAX_CELL_PER_HALO * HALO[1] * layout.em, pixel)
        self.light_cell = cell(min(width, halo_cell), min(self.cell_length, halo_cell))

    def grid(self, canvas: Canvas, cell: Pair) -> SampleGrid:
        """The grid for a canvas. All tiles share one, to avoid seams, except with `exact`, where it would be too large."""
        return SampleGrid.over((canvas.tile if self.is_exact else canvas.bounds).grown(2 * max(self.light_cell)), cell)

    def stamps(self, sigma: float) -> Stamps:
        """The spacing and the number of stamps for a brush with this blur."""
        spacing = 0.0 if self.is_exact else max(self._stamp_spacing, SPACING_PER_SIGMA * sigma) / self._scale
        max_run = MAX_SOFT_RUN if sigma else MAX_RUN
        shortest_run = max(min(spacing / max(self._longest_step, 1e-9), max_run), self.copy_spacing)
        return Stamps(spacing, max_run, math.ceil(self._max_count / shortest_run))


def _sideways_speed(layer: Layer, layout: Composition) -> float:
    """A factor of 1 or more for how fast turbulence, taper or spread moves the copies apart across the trail."""
    echoes, step, depth, focal, spread, turbulence = (
        layer.signals[name].range for name in ("echoes", "step", "depth", "focal", "spread", "turbulence")
    )
    growth = max(depth[1] / focal[0], max(map(abs, spread)) / (echoes[0] * step[0] / CARD_PIXELS))
    return float(max(1, turbulence[1] / MAX_CALM_TURBULENCE, growth * layout.word_scale * layout.half_size.max()))
