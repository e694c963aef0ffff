"""Defines the trail: the position, scale and weight of each copy of the word."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...scene.smooth import smoothstep
from .motion import Pose
from .params import CARD_PIXELS, FadeMotionParams

SHAKE_RADIANS_PER_COPY = np.array([0.105, 0.037])
PULL, PULL_FALLOFF = 0.55, 5
EDGE_DECAY = 0.085
NEARNESS_DECAY = 7  # a copy's nearness falls by exp(-7) from the word to the end of the trail
HEAD_BLUR, TAIL_BLUR = 0.03, 0.2  # the blur at each end of the trail at full softness, in frame heights
MAX_COPIES = 6000
ROUND_CELLS = 16


class Bounds(NamedTuple):
    """An axis-aligned rectangle, in frame heights from the word's centre."""

    low: Floats
    high: Floats

    def grown(self, margin: Floats | float) -> "Bounds":
        return Bounds(self.low - margin, self.high + margin)

    def within(self, other: "Bounds") -> "Bounds":
        return Bounds(np.maximum(self.low, other.low), np.minimum(self.high, other.high))

    def joined(self, other: "Bounds") -> "Bounds":
        return Bounds(np.minimum(self.low, other.low), np.maximum(self.high, other.high))

    def mapped(self, homography: Floats) -> "Bounds":
        corners = np.array([(x, y, 1) for x in (self.low[0], self.high[0]) for y in (self.low[1], self.high[1])])
        x, y, depth = homography @ corners.T
        places = np.array([x, y]) / np.maximum(depth, 0.25)  # a very wide frame would reach the plane's horizon
        return Bounds(places.min(axis=1), places.max(axis=1))


class Copies(NamedTuple):
    """All the copies in one frame. Positions are in frame heights from the word's centre."""

    centres: Floats  # (n, 2)
    scales: Floats  # (n, 2)
    blurs: Floats  # (n,): the side of the square over which each copy is blurred
    # (n, 4): density, density times u, the leading edge, and nearness, where u runs from 0 to 1 along the trail.
    # The shader sums these over the copies that cover a point.
    # Density is -ln(1 - opacity), so that coverage is 1 - exp(-sum), which is 1 - (1 - alpha)^k.
    # A logo's colours are weighted by nearness to the word, because an even average would look muddy.
    weights: Floats

    def bounds(self, part: Bounds) -> Bounds:
        """The bounds of the trail that this part of the word leaves."""
        blur = self.blurs[:, None] / 2
        low = self.centres + self.scales * part.low - blur
        high = self.centres + self.scales * part.high + blur
        return Bounds(low.min(axis=0), high.max(axis=0))


class CellGrid(NamedTuple):
    """The grid on which the copies are summed. It is anchored to the word, so cropping it changes no value."""

    first: Floats  # in cells from the word's centre
    columns: int
    rows: int
    cell: Floats

    @classmethod
    def over(cls, window: Bounds, cell: Floats) -> "CellGrid":
        first = np.floor(window.low / cell) - 1
        last = np.ceil(window.high / cell) + 1
        columns, rows = np.maximum(last - first, 1).astype(int).tolist()
        return cls(first, columns, rows, cell)

    def rounded_up(self) -> "CellGrid":
        """Rounds the grid's size up, so that most frames can reuse the previous frame's texture."""
        columns, rows = (math.ceil(count / ROUND_CELLS) * ROUND_CELLS for count in (self.columns, self.rows))
        return self._replace(columns=columns, rows=rows)

    @property
    def origin(self) -> Floats:
        return self.first * self.cell

    @property
    def size(self) -> Floats:
        return self.cell * (self.columns, self.rows)


def density_of(opacity: Floats | float) -> Floats:
    density: Floats = -np.log1p(-np.minimum(opacity, 0.999))
    return density


def direction_of(angle: float) -> Floats:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


def copies_of(params: FadeMotionParams, pose: Pose, scale: float, exposure: float) -> Copies:
    """`scale` shrinks the whole trail with its word, and `exposure` multiplies its density."""
    count = params.echoes * params.length
    # A higher exposure adds copies between the others, because stronger copies would show one by one.
    each = max(1, min(math.ceil(exposure), int(MAX_COPIES / count)))
    k = np.arange(1, math.ceil(count * each) + 1) / each
    u = np.minimum(k / count, 1)
    travelled = k * params.step * pose.reel / CARD_PIXELS
    direction = direction_of(params.angle)
    shortness = min(params.length, 1)

    centres = travelled[:, None] * direction
    centres += _shake(k, pose) * (params.turbulence / CARD_PIXELS * shortness * u**2)[:, None]
    centres += _pull(centres, u, direction, pose) * shortness

    perspective = params.focal / (params.focal + params.depth * travelled)
    widening = 1 + params.spread * shortness * u[:, None] * direction[::-1] ** 2  # across the trail
    blurs = params.softness * scale * (HEAD_BLUR + (TAIL_BLUR - HEAD_BLUR) * shortness * u)

    fade = smoothstep((1 - u) / params.tail_fade) if params.tail_fade else np.ones_like(u)
    # A short trail already fades directly under the word, so it needs more density to look as bright.
    density = density_of(params.alpha * fade) * exposure / each / math.sqrt(shortness)
    edge = np.exp(-EDGE_DECAY * (k - 1)) * -np.expm1(-EDGE_DECAY) * fade / each
    if params.alpha == 0:
        edge[:] = 0
    nearness = density * np.exp(-NEARNESS_DECAY * u)
    weights = np.column_stack([density, density * u, edge, nearness])
    return Copies(centres * scale, perspective[:, None] * widening, blurs, weights)


def _shake(k: Floats, pose: Pose) -> Floats:
    phases = k[:, None] * SHAKE_RADIANS_PER_COPY + pose.shake_phases
    return np.column_stack([np.sin(phases).prod(axis=1), np.cos(phases).prod(axis=1) / 3])


def _pull(centres: Floats, u: Floats, direction: Floats, pose: Pose) -> Floats:
    """The pointer's pull, which acts only across the trail. Along the trail, it would pile the copies into a hard end."""
    to_pointer = pose.pointer - centres
    pull = pose.strength * PULL * u**2 / (1 + PULL_FALLOFF * (to_pointer**2).sum(axis=1))
    across = direction[::-1] * (-1, 1)
    return np.outer(pull * (to_pointer @ across), across)
