"""Adds up the trail's copies on the GPU, by stamping brushes on a grid. Lengths are in frame heights."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...gpu.canvas import Canvas
from ...gpu.program import Geometry
from ...gpu.target import Target
from ...gpu.workspace import Workspace
from ...scene.layer import Layer
from .brushes import REACH, SIGMAS, Brush, BrushBlur, blurred_brush, soft_brushes
from .copies import copy_uniforms
from .layout import Composition
from .masks import Art, core_mask
from .params import FadeMotionParams
from .sampling import SampleGrid, Sampling

STAMPS_PER_QUAD = 8  # as in stamps.vert
SUM_RANGE = 16.0  # the sums are stored divided by this, so that they usually fit in 16 bits, which are faster
COLOR_BLUR = SIGMAS[2]  # suits the coarser grid of a logo's colours
MAX_FAN = 2.0  # per frame height. It limits the sharp brush's margin


class Sums(NamedTuple):
    """The textures in which stamps.frag has added up the trail's copies."""

    target: Target
    grid: SampleGrid


class TrailPainter:
    def __init__(self, layer: Layer, workspace: Workspace, art: Art, layout: Composition, sampling: Sampling) -> None:
        self._workspace, self._gpu, self._sampling = workspace, workspace.gpu, sampling
        mask = workspace.part("trail").bake(core_mask, self._gpu, art, layout.em * sampling.height)
        size = mask.ems[0] * layout.em, mask.ems[1] * layout.em
        self._mask = Brush(mask.texture, size)
        self._brushes = self._brushes_from(self._mask, colors=False)
        self._color_brushes = self._brushes_from(Brush(mask.colors, size), colors=True) if mask.colors else None

        # The sharp brush depends on the trail's course. If that is keyframed, every frame draws the brush again.
        is_steady = all(layer.signals[name].is_constant for name in ("angle", "depth", "focal", "spread"))
        has_sharp_brush = 0 in self._brushes and not sampling.is_exact
        self._redraws_brush = has_sharp_brush and sampling.is_smooth and not is_steady
        if has_sharp_brush and not self._redraws_brush:
            smear = self._smear(copy_uniforms(layer.params_of(FadeMotionParams), layout, layout.scale))
            self._brushes[0] = workspace.keep(blurred_brush, self._gpu, self._mask, smear, False)

    def draw(self, canvas: Canvas, uniforms: Mapping[str, Any]) -> tuple[Sums, Sums | None]:
        """Adds up the copies on the canvas's tile. Returns their shape, and their own colours if they have any."""
        brushes = self._brushes
        if self._redraws_brush:
            smear = self._smear(uniforms)
            target = self._workspace.scratch("brush", smear.texels(self._mask), self._mask.texture.components, "f1")
            brushes = brushes | {0: smear.draw(self._gpu, self._mask, target)}
        shape = self._sum(brushes, canvas, uniforms, colors=False)
        return shape, self._sum(self._color_brushes, canvas, uniforms, colors=True) if self._color_brushes else None

    def _sum(self, brushes: dict[int, Brush], canvas: Canvas, uniforms: Mapping[str, Any], *, colors: bool) -> Sums:
        sampling = self._sampling
        grid = sampling.grid(canvas, sampling.color_cell if colors else sampling.sum_cell)
        dtype = "f4" if colors or sampling.is_exact or sampling.max_density > SUM_RANGE else "nu2"
        target = self._workspace.scratch("colors" if colors else "sums", grid.cells.size, dtype=dtype, smooth=True)
        target.clear()
        scale_x, scale_y, shift_x, shift_y = grid.from_pixel
        x, y = uniforms["centre_pixel"]
        height, min_blur = canvas.frame_size.height, self._min_blur(colors)
        files = "fade_motion/stamps.frag", "fade_motion/stamps.vert"
        for level, brush in brushes.items():
            stamps = sampling.stamps(SIGMAS[level] + min_blur)
            self._gpu.program(*files, COLORS=colors, SUM_RANGE=SUM_RANGE).draw(
                target,
                grid.texels_for(canvas.tile.grown(2 * max(sampling.light_cell))),
                blend="add",
                geometry=Geometry.quads(math.ceil(stamps.max_count / STAMPS_PER_QUAD)),
                shared=uniforms,
                brush=brush.texture,
                brush_size=brush.size,
                clip_scale=(2 * height * scale_x, 2 * height * scale_y),
                clip_shift=(2 * (x * scale_x + shift_x) - 1, 2 * (y * scale_y + shift_y) - 1),
                stamp_spacing=stamps.spacing,
                max_run=stamps.max_run,
                copy_spacing=sampling.copy_spacing,
                min_blur=min_blur,
                sigmas=(SIGMAS[max(level - 1, 0)], SIGMAS[level], 2 * SIGMAS[level] or SIGMAS[1]),
            )
        return Sums(target, grid)

    def _min_blur(self, colors: bool) -> float:
        return COLOR_BLUR if colors and self._sampling.is_smooth else 0.0

    def _brushes_from(self, source: Brush, *, colors: bool) -> dict[int, Brush]:
        """The brushes that the range of `softness` needs, by level. Colours need no filtering, as they are only a ratio."""
        least, most = (max(blur, self._min_blur(colors)) for blur in self._sampling.blurs)
        first = max(level for level, sigma in enumerate(SIGMAS) if sigma <= least)
        last = min(level for level, sigma in enumerate(SIGMAS) if sigma >= most)
        workspace = self._workspace.part("colors" if colors else "shape")
        brushes = workspace.keep(soft_brushes, self._gpu, source, 1 / self._sampling.height, last, not colors)
        return dict(enumerate(brushes[first:], first))

    def _smear(self, copies: Mapping[str, Any]) -> BrushBlur:
        """A blur along the path that each point of the mark follows at the head of the trail."""
        sigma, (x, y) = self._sampling.smear, copies["direction"]
        length = max(copies["copy_count"] * copies["copy_step"], 1e-9)
        growths = ((spread / length - copies["recession"]) / copies["trail_scale"] for spread in copies["spread"])
        fan_x, fan_y = (sigma * min(max(growth, -MAX_FAN), MAX_FAN) for growth in growths)
        margin_x, margin_y = (REACH * sigma * (1 + MAX_FAN * side / 2) for side in self._mask.size)
        return BrushBlur(self._sampling.brush_texel, (margin_x, margin_y), (sigma * x, sigma * y), fan=(fan_x, fan_y))
