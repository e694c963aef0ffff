"""`word` and `logo`: the mark itself at rest, which crumbles into dots where they leave home."""

import math
from typing import NamedTuple

import moderngl
import numpy as np

from ...errors import InputError
from ...gpu.context import Gpu
from ...media.material import Mark, read_mark
from ...media.planes import dilate
from ...scene.ghost import StrokePath
from ...scene.layer import Layer
from ...scene.smooth import smoothstep
from ..kit.inks import Rgb, inks_of, lost_color
from .dabs import dabs_of, read_at
from .discs import Solid
from .painting import MOST_SIDE, Painted, Painting, longest_side, painted_with
from .params import ParticlesParams
from .space import Array, column, length

ROOM = np.array([0.7, 0.52])  # of the frame's width and height
NARROW_ROOM = np.array([0.8, 0.52])
# By its distance from home, in short sides: a dot grows until the first, and its part of the mark goes by the second.
GROWN, GONE = 0.004, 0.009
# In flight, dots have radii of about this over the root of their count, however fine the mark's strokes are.
SPRAY_RADIUS, SPRAY_SPREAD = 0.2, 0.42
VALUE_PLAY = 0.1
RAMP_TEXELS = 256
MOST_CELLS = 384  # along the grid of owners, which otherwise has one for each dot's radius


class Crumbs(NamedTuple):
    """Never changed in place."""

    painted: Painted
    plain: Array  # how much of each dot has no colour of its own, and takes the palette's
    owners: Array  # a grid over the mark. Each cell names a dot whose home is near
    spray_radius: Array
    value: Array  # lightens or darkens a dot in flight


class Sheets(NamedTuple):
    mask: moderngl.Texture
    colors: moderngl.Texture


def mark_of(layer: Layer) -> Mark:
    params = layer.params_of(ParticlesParams)
    return read_mark(params.word, params.logo, params.type_style, layer.size.aspect)


def _crumbs(mark: Mark, lost: Rgb | None, count: int, seed: int) -> Crumbs:
    inks = inks_of(mark, min(2 * longest_side(count), MOST_SIDE) / max(mark.size), lost)
    mask = np.divide(inks.mask, 255, dtype=np.float32)
    own = np.divide(inks.colors, np.maximum(inks.mask, 1)[..., None], dtype=np.float32)
    random = np.random.default_rng(seed)
    dabs = dabs_of(np.dstack([own[..., :3], mask]), count, random)
    if not len(dabs.radius):
        raise InputError(f"count: {count} is too few dots for a mark this fine")

    aspect = mask.shape[1] / mask.shape[0]
    where = dabs.centre / column(aspect, 1) + 0.5
    # The pixel under a dot, since a mean over its patch would mix a logo's colours.
    dabs.color[:3] = [read_at(own[..., channel], where) for channel in range(3)]
    dabs.color[3] = read_at(dilate(mask, 1), where)
    count = len(dabs.radius)
    return Crumbs(
        painted=painted_with(dabs, aspect, random),
        plain=1 - read_at(own[..., 3], where),
        owners=_owners(where, aspect, float(dabs.radius.max())),
        spray_radius=SPRAY_RADIUS / math.sqrt(max(count, 100)) * random.lognormal(0, SPRAY_SPREAD, count),
        value=1 + VALUE_PLAY * random.standard_normal(count, np.float32),
    )


def _owners(where: Array, aspect: float, dot_radius: float) -> Array:
    rows = math.ceil(min(1 / dot_radius, MOST_CELLS / max(aspect, 1)))
    columns = math.ceil(rows * aspect)
    owners = np.full((rows, columns), -1)
    owners[(where[1] * rows).astype(int), (where[0] * columns).astype(int)] = np.arange(where.shape[1])
    # Empty cells take after their neighbours, a ring at a time.
    while (owners < 0).any():
        for lines in (owners, owners.T, owners[::-1], owners.T[::-1]):
            lines[1:] = np.where(lines[1:] < 0, lines[:-1], lines[1:])
    return owners


def _sheets(gpu: Gpu, mark: Mark, lost: Rgb | None, em_pixels: float) -> Sheets:
    inks = inks_of(mark, em_pixels, lost)
    return Sheets(gpu.padded_texture(inks.mask), gpu.padded_texture(inks.colors))


class Marked(Painting):
    stroke = StrokePath(-0.85, 0.8, 0.14, (0.7, 0.4))

    def paint(self) -> tuple[Painted, float]:
        params, gpu = self.params, self.workspace.gpu
        mark = mark_of(self.layer)
        # Over another picture there is no knowing the ground, unless it is given.
        knows_ground = not self.layer.transparent or "ground" in params.model_fields_set
        lost = lost_color(mark, params.ground.rgb) if knows_ground else None
        self._crumbs = self.workspace.bake(_crumbs, mark, lost, params.count, self.layer.seed)

        room = 2 * self.half * (ROOM if self.layer.size.aspect > 1 else NARROW_ROOM)
        em = float((room / mark.size).min())
        self._span = em * np.array(mark.size)
        zoom = self.layer.signals["zoom"]
        self._zooms = not zoom.is_constant
        em_pixels = min(em * min(self.size) * zoom.range[1], (min(gpu.largest_texture, 8192) - 4) / max(mark.size))
        self._sheets = self.workspace.bake(_sheets, gpu, mark, lost, em_pixels)
        return self._crumbs.painted, float(self._span[1])

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        """All the dots, for a page, which cannot show the mark itself."""
        places, offset = self.places(time, params)
        return [self._dots(time, params, places, offset, grown=1.0)]

    def solid(self, time: float, params: ParticlesParams) -> Solid:
        places, offset = self.places(time, params)
        away = length(offset)
        dots = self._dots(time, params, places, offset, grown=smoothstep(away / GROWN))
        gone = smoothstep((away - GROWN) / (GONE - GROWN))
        ramp = self.colors(np.linspace(0, 1, RAMP_TEXELS), time).T
        corner, span = self._sheet_box(params)
        uniforms = {
            "mask": self._sheets.mask,
            "own_colors": self._sheets.colors,
            "gone": self.workspace.upload("gone", np.rint(65535 * gone).astype(np.uint16)[self._crumbs.owners]),
            "ramp": self.workspace.upload("ramp", np.rint(65535 * ramp[None]).astype(np.uint16)),
            "corner": corner,
            "span": span,
        }
        axes = self.viewed(np.eye(3, 2), time, params)
        return Solid(uniforms, axes, dots)

    def _dots(self, time: float, params: ParticlesParams, places: Array, offset: Array, grown: Array | float) -> Array:
        crumbs = self._crumbs
        flying = smoothstep(length(offset) * 14)
        along = self.homes[0] / self._span[0] + 0.5
        colors = self.dab_colors.copy()
        colors[:3] += crumbs.plain * self.colors(along, time)[:3]
        colors[:3] *= 1 + (crumbs.value - 1) * flying
        radius = self.dab_radius + (crumbs.spray_radius - self.dab_radius) * flying
        return self.seen(places, radius * params.dot_size * grown, colors, self.nearness(offset, flying))

    def _sheet_box(self, params: ParticlesParams) -> tuple[Array, Array]:
        """The sheets' corner and span, with their clear border. Where it can, each texel lies on one sample."""
        padded = np.array(self._sheets.mask.size)
        texels = padded - 2
        samples_a_unit = min(self.size) * params.zoom
        if self._zooms or np.abs(self._span * samples_a_unit - texels).max() > 1:
            span = self._span * padded / texels
            return -span / 2, span
        frame = np.array(self.size)
        corner = (frame - padded) // 2 - frame / 2
        return corner / samples_a_unit, padded / samples_a_unit
