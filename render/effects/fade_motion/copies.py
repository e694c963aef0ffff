"""The law of the trail: where each copy of the word lies, and what it adds."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...scene.smooth import smoothstep
from .bounds import Bounds
from .motion import Pose
from .params import CARD_PIXELS, FadeMotionParams

SHAKE_RADIANS_A_COPY = np.array([0.105, 0.037])
PULL, PULL_FALLOFF = 0.55, 5
EDGE_DECAY = 0.085
NEARNESS_DECAY = 7  # over the whole trail
HEAD_BLUR, TAIL_BLUR = 0.03, 0.2  # frame heights, at full softness
MOST_COPIES = 6000
ROUND_CELLS = 16


class Copies(NamedTuple):
    """Places are in frame heights from the word's centre."""

    centres: Floats  # (n, 2)
    scales: Floats  # (n, 2)
    blurs: Floats  # (n,): the side of the square that each is averaged over
    # (n, 4), summed over the copies that cover a point: density, density times u, the leading edge, and nearness.
    # Density is -ln(1 - opacity), so that coverage is 1 - exp(-sum), which is 1 - (1 - alpha)^k.
    # A logo's colours are averaged by nearness: weighted evenly, they would mix to mud.
    weights: Floats

    def bounds(self, part: Bounds) -> Bounds:
        """Of the trail that this part of the word leaves."""
        blur = self.blurs[:, None] / 2
        least = self.centres + self.scales * part.least - blur
        most = self.centres + self.scales * part.most + blur
        return Bounds(least.min(axis=0), most.max(axis=0))


class Field(NamedTuple):
    """The cells on which the copies are summed. They are fixed to the word, so no value depends on the window."""

    first: Floats  # in cells from the word's centre
    columns: int
    rows: int
    cell: Floats

    @classmethod
    def over(cls, window: Bounds, cell: Floats) -> "Field":
        first = np.floor(window.least / cell) - 1
        last = np.ceil(window.most / cell) + 1
        columns, rows = np.maximum(last - first, 1).astype(int).tolist()
        return cls(first, columns, rows, cell)

    def rounded_up(self) -> "Field":
        """So that most frames can use the last one's texture."""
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
    # A thin line's trail is brightened by more copies between the others. Stronger ones would show singly.
    each = max(1, min(math.ceil(exposure), int(MOST_COPIES / count)))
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
    # A short trail starts to fade under its word, and would be dimmer there.
    density = density_of(params.alpha * fade) * exposure / each / math.sqrt(shortness)
    edge = np.exp(-EDGE_DECAY * (k - 1)) * -np.expm1(-EDGE_DECAY) * fade / each
    if params.alpha == 0:
        edge[:] = 0
    nearness = density * np.exp(-NEARNESS_DECAY * u)
    weights = np.column_stack([density, density * u, edge, nearness])
    return Copies(centres * scale, perspective[:, None] * widening, blurs, weights)


def _shake(k: Floats, pose: Pose) -> Floats:
    phases = k[:, None] * SHAKE_RADIANS_A_COPY + pose.shake_phases
    return np.column_stack([np.sin(phases).prod(axis=1), np.cos(phases).prod(axis=1) / 3])


def _pull(centres: Floats, u: Floats, direction: Floats, pose: Pose) -> Floats:
    """Only across the trail: pulled back along it, the copies would pile up into a hard end. Reeling in does that job."""
    to_pointer = pose.pointer - centres
    pull = pose.strength * PULL * u**2 / (1 + PULL_FALLOFF * (to_pointer**2).sum(axis=1))
    across = direction[::-1] * (-1, 1)
    return np.outer(pull * (to_pointer @ across), across)
