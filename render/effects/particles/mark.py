"""Draws a `word` or `logo`. The mark is shown intact while its dots are home, and breaks into dots where they leave."""

import math
from typing import NamedTuple

import moderngl
import numpy as np

from ...arrays import smoothstep
from ...errors import InputError
from ...gpu.context import Gpu
from ...media.material import Mark, read_mark
from ...media.planes import dilate
from ...scene.ghost import StrokePath
from ...scene.layer import Layer
from ..kit.inks import Rgb, inks_of, lost_color
from .discs import IntactMark
from .image import MAX_SIDE, ImageMode, SplatImage, longest_side, splat_image
from .params import ParticlesParams
from .space import Array, column, length
from .splats import VARIANTS, read_at, splats_of

MARK_AREA = np.array([0.7, 0.52])  # the largest size of the mark, as fractions of the frame's width and height
NARROW_MARK_AREA = np.array([0.8, 0.52])
# Distances from home, in short sides. A dot reaches its full size at GROWN, and its part of the mark has faded at GONE.
GROWN, GONE = 0.004, 0.009
# A flying dot's radius is about SPRAY_RADIUS over the square root of the count, however thin the mark's strokes are.
SPRAY_RADIUS, SPRAY_SPREAD = 0.2, 0.42
VALUE_JITTER = 0.1
RAMP_TEXELS = 256
MAX_CELLS = 384  # along the longer side of `Fragments.owners`; below this limit, a cell is as wide as a dot's radius


class Fragments(NamedTuple):
    """The dots that a mark breaks into. The arrays are never modified."""

    image: SplatImage
    plain: Array  # the share of each dot's colour that comes from the palette instead of the logo
    owners: Array  # a grid over the mark, in which each cell holds the index of a nearby dot
    spray_radius: Array
    value: Array  # multiplies the brightness of a flying dot


class MarkTextures(NamedTuple):
    mask: moderngl.Texture
    colors: moderngl.Texture


def mark_of(layer: Layer) -> Mark:
    params = layer.params_of(ParticlesParams)
    return read_mark(params.word, params.logo, params.type_style, layer.size.aspect)


def _fragments(mark: Mark, lost: Rgb | None, count: int, seed: int) -> Fragments:
    inks = inks_of(mark, min(2 * longest_side(count), MAX_SIDE) / max(mark.size), lost)
    mask = np.divide(inks.mask, 255, dtype=np.float32)
    own = np.divide(inks.colors, np.maximum(inks.mask, 1)[..., None], dtype=np.float32)
    random = np.random.default_rng(seed)
    splats = splats_of(np.dstack([own[..., :3], mask]), count, random)
    if not len(splats.radius):
        raise InputError(f"count: {count} dots are too few for the thin strokes of this word or logo. Raise the count")

    aspect = mask.shape[1] / mask.shape[0]
    sites = splats.centre / column(aspect, 1) + 0.5
    # Each dot takes the colour of the pixel under it, because a mean over its area would mix the logo's colours.
    splats.color[:3] = [read_at(own[..., channel], sites) for channel in range(3)]
    splats.color[3] = read_at(dilate(mask, 1), sites)
    mean_radius = SPRAY_RADIUS / math.sqrt(max(len(splats.radius), 100))
    return Fragments(
        image=splat_image(splats, aspect, random),
        plain=1 - read_at(own[..., 3], sites),
        owners=_owners(sites, aspect, float(splats.radius.max())),
        spray_radius=mean_radius * random.lognormal(0, SPRAY_SPREAD, VARIANTS)[splats.variant],
        value=1 + VALUE_JITTER * random.standard_normal(VARIANTS, np.float32)[splats.variant],
    )


def _owners(sites: Array, aspect: float, dot_radius: float) -> Array:
    rows = math.ceil(min(1 / dot_radius, MAX_CELLS / max(aspect, 1)))
    columns = math.ceil(rows * aspect)
    owners = np.full((rows, columns), -1)
    owners[(sites[1] * rows).astype(int), (sites[0] * columns).astype(int)] = np.arange(sites.shape[1])
    # Empty cells copy their neighbours until the grid is full.
    while (owners < 0).any():
        for lines in (owners, owners.T, owners[::-1], owners.T[::-1]):
            lines[1:] = np.where(lines[1:] < 0, lines[:-1], lines[1:])
    return owners


def _textures(gpu: Gpu, mark: Mark, lost: Rgb | None, em_pixels: float) -> MarkTextures:
    inks = inks_of(mark, em_pixels, lost)
    return MarkTextures(gpu.padded_texture(inks.mask), gpu.padded_texture(inks.colors))


class MarkMode(ImageMode):
    stroke = StrokePath(-0.85, 0.8, 0.14, (0.7, 0.4))

    def make_splats(self) -> tuple[SplatImage, float]:
        params, gpu = self.params, self.workspace.gpu
        mark = mark_of(self.layer)
        lost = lost_color(mark, params.ground.rgb) if params.ground else None
        self._fragments = self.workspace.bake(_fragments, mark, lost, params.count, self.layer.seed)

        area = 2 * self.half * (MARK_AREA if self.layer.size.aspect > 1 else NARROW_MARK_AREA)
        em = float((area / mark.size).min())
        self._span = em * np.array(mark.size)
        zoom = self.layer.signals["zoom"]
        self._zooms = not zoom.is_constant
        em_pixels = min(em * min(self.size) * zoom.range[1], (min(gpu.largest_texture, 8192) - 4) / max(mark.size))
        self._textures = self.workspace.bake(_textures, gpu, mark, lost, em_pixels)
        return self._fragments.image, float(self._span[1])

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        """Returns all the dots at full size. This is for an HTML page, whose box shadows cannot show the intact mark."""
        positions, offset = self.positions(time, params)
        return [self._dots(time, params, positions, offset, grown=1.0)]

    def intact_mark(self, time: float, params: ParticlesParams) -> IntactMark:
        positions, offset = self.positions(time, params)
        away = length(offset)
        dots = self._dots(time, params, positions, offset, grown=smoothstep(away / GROWN))
        gone = smoothstep((away - GROWN) / (GONE - GROWN))
        ramp = self.colors(np.linspace(0, 1, RAMP_TEXELS), time).T
        corner, span = self._texture_box(params)
        uniforms = {
            "mask": self._textures.mask,
            "own_colors": self._textures.colors,
            "gone": self.workspace.upload("gone", np.rint(65535 * gone).astype(np.uint16)[self._fragments.owners]),
            "ramp": self.workspace.upload("ramp", np.rint(65535 * ramp[None]).astype(np.uint16)),
            "corner": corner,
            "span": span,
        }
        axes = self.rotated_by_camera(np.eye(3, 2), time, params)
        return IntactMark(uniforms, axes, dots)

    def _dots(
        self, time: float, params: ParticlesParams, positions: Array, offset: Array, grown: Array | float
    ) -> Array:
        fragments = self._fragments
        flying = smoothstep(length(offset) * 14)
        along = self.homes[0] / self._span[0] + 0.5
        colors = self.splat_colors.copy()
        colors[:3] += fragments.plain * self.colors(along, time)[:3]
        colors[:3] *= 1 + (fragments.value - 1) * flying
        radius = self.splat_radius + (fragments.spray_radius - self.splat_radius) * flying
        return self.projected(positions, radius * params.dot_size * grown, colors, self.nearness(offset, flying))

    def _texture_box(self, params: ParticlesParams) -> tuple[Array, Array]:
        """Returns the corner and size of the textures, with their transparent border, aligned to pixels if possible."""
        padded = np.array(self._textures.mask.size)
        texels = padded - 2
        samples_per_unit = min(self.size) * params.zoom
        if self._zooms or np.abs(self._span * samples_per_unit - texels).max() > 1:
            span = self._span * padded / texels
            return -span / 2, span
        frame = np.array(self.size)
        corner = (frame - padded) // 2 - frame / 2
        return corner / samples_per_unit, padded / samples_per_unit
