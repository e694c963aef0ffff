"""`sponge`: a soft block, from which the pointer tears pieces."""

import math

import numpy as np

from ...scene.ghost import StrokePath
from ...scene.smooth import smoothstep
from .discs import CENTRE, COLOR, RADIUS, interleaved
from .hand import Touch
from .mode import towards
from .params import ParticlesParams
from .simulation import Bodies
from .space import Array, column, length, turned
from .sprung import Sprung

HALF_SIZE, ROUNDING = np.array([0.44, 0.235, 0.105]), 0.075
PORE_RATE = 52  # radians for each short side
YAW = 0.36
REACH = 0.135
# How quickly a held piece follows (1/s), how far it comes forward, and the tug on dots that the pointer only passes.
HOLD_RATE, LIFT, BRUSH = 34.0, 0.2, 4.0
# With more dots than this, they are too small to show a lit side.
MOST_SHADED = 20_000


class Sponge(Sprung):
    stroke = StrokePath(0.27, 0.93, -0.4, (0.72, 0.36), seconds=1.3)
    best_moment = 1.6
    pool = (0, 0.35)
    pitch, roll = 0.4, -0.06

    def arrange(self) -> Bodies:
        size = HALF_SIZE if self.half[0] >= self.half[1] else HALF_SIZE[[1, 0, 2]]
        fit = min(1.0, 0.72 * float((self.half / size[:2]).min()))
        spacing = fit * float(8 * size.prod() / self.params.count) ** (1 / 3)
        steps = np.maximum(np.round(2 * fit * size / spacing), 1).astype(int)
        half = column(*steps - 1) * spacing / 2
        lattice = np.indices(steps, np.float32).reshape(3, -1) * spacing - half
        count = lattice.shape[1]
        # What lies outside an inner box is drawn in to a round edge.
        inner = np.maximum(half - ROUNDING, 0)
        rim = lattice - np.clip(lattice, -inner, inner)
        normal = rim / (length(rim) + 1e-9)
        homes = lattice - rim + normal * np.abs(rim).max(axis=0)

        # Pores lie on a body-centred lattice, turned so that the faces cut each at a different depth.
        x, y, z = np.cos(turned(homes, 0.5, 0.35, 0.4) * (PORE_RATE / fit))
        solid = smoothstep(1.25 - 0.62 * (x * y + y * z + z * x))
        self._radius = min(spacing, 0.1) * (0.2 + 0.3 * solid)
        # Light falls from above on the outside, and little of it gets in.
        facing = (normal * column(-0.1, -0.8, 0.58)).sum(axis=0)
        sunk = (half - np.abs(lattice)).min(axis=0)
        from_above = (0.56 + 0.5 * facing).clip(0.45, 1)
        let_in = 0.25 + 0.75 * np.exp(-40 * sunk)
        self._light = from_above * let_in * (0.7 + 0.3 * solid)
        self._along = 0.84 - 0.4 * homes[0] - 0.5 * homes[1]
        self._ragged = 1 + 0.14 * np.sin(31 * homes[0] + 2 * np.sin(23 * homes[1]))
        return self.at_rest(homes, self.random.uniform(0.96, 1.04, count))

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        return self.viewed(self.homes, time, params, YAW)

    def touched(self, bodies: Bodies, places: Array, touch: Touch, params: ParticlesParams) -> Bodies:
        if not touch.down:
            return bodies._replace(grip=None)
        way, weight = towards(touch, places[:2] * self.scale(places), params, REACH)
        grip = bodies.grip
        # The piece is what lies under the pointer when it first meets the sponge. Its rim is half held, and strings out.
        if grip is None and weight.max() > 0.9:
            firmness = smoothstep((1.2 - length(way) * self._ragged / (REACH * params.reach)) * 3.5) ** 4
            grip = firmness, np.vstack([-way, places[2] + LIFT])
        velocity = bodies.velocity.copy()
        velocity[:2] += (way + 0.12 * touch.velocity) * (weight * (BRUSH * params.pull * self.tick_seconds))
        if grip is not None:
            firmness, held_at = grip
            goal = held_at + column(*touch.place[:, 0] / params.zoom / (1 + LIFT), 0)
            held = 1 - np.exp(-HOLD_RATE * abs(params.pull) * self.tick_seconds * firmness)
            velocity += ((goal - places) * math.copysign(HOLD_RATE / 2, params.pull) - velocity) * held
        return Bodies(bodies.place, velocity, grip)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        places, offset = self.places(time, params)
        light = self._light + (1 - self._light) * 0.35 * smoothstep(length(offset) * 4)
        # Shade runs down the gradient as well as darkening, which keeps it from turning muddy.
        colors = self.colors(self._along - 0.7 * (1 - light), time)
        colors[:3] *= np.minimum(0.3 + light, 1)
        lit = self.seen(places, self._radius * params.dot_size, colors)
        if params.count > MOST_SHADED:
            return [lit]
        shade = lit.copy()
        shade[:, COLOR] *= (0.8, 0.6, 0.7, 1)
        # The lit side is a smaller disc, up and to the left.
        lit[:, CENTRE] += lit[:, RADIUS, None] * column(-0.08, -0.15).T
        lit[:, RADIUS] -= 0.19 * lit[:, RADIUS]
        return [interleaved(shade, lit)]
