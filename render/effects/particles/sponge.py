"""The `sponge` mode: a soft block from which the pointer tears pieces."""

import math

import numpy as np

from ...arrays import smoothstep
from ...scene.ghost import StrokePath
from .discs import CENTRE, COLOR, RADIUS, interleaved
from .mode import pointer_influence
from .params import ParticlesParams
from .pointer import PointerState
from .simulation import DotState
from .space import Array, column, length, rotated
from .springs import SpringMode

HALF_SIZE, ROUNDING = np.array([0.44, 0.235, 0.105]), 0.075
PORE_RATE = 52  # the spatial frequency of the pores, in radians per short side
YAW = 0.36
REACH = 0.135
# How quickly a held piece follows the pointer (in 1/s), how far it is lifted towards the viewer, and the pull on dots
# that the pointer only passes over.
HOLD_RATE, LIFT, BRUSH = 34.0, 0.2, 4.0
# With more dots than this, they are too small to show a lit side.
MAX_SHADED = 20_000


class SpongeMode(SpringMode):
    stroke = StrokePath(0.27, 0.93, -0.4, (0.72, 0.36), seconds=1.3)
    best_moment = 1.6
    pool = (0, 0.35)
    pitch, roll = 0.4, -0.06

    def initial_state(self) -> DotState:
        size = HALF_SIZE if self.half[0] >= self.half[1] else HALF_SIZE[[1, 0, 2]]
        fit = min(1.0, 0.72 * float((self.half / size[:2]).min()))
        spacing = fit * float(8 * size.prod() / self.params.count) ** (1 / 3)
        steps = np.maximum(np.round(2 * fit * size / spacing), 1).astype(int)
        half = column(*steps - 1) * spacing / 2
        lattice = np.indices(steps, np.float32).reshape(3, -1) * spacing - half
        count = lattice.shape[1]
        # Points outside an inner box are moved inwards, which rounds the block's edges.
        inner = np.maximum(half - ROUNDING, 0)
        rim = lattice - np.clip(lattice, -inner, inner)
        normal = rim / (length(rim) + 1e-9)
        homes = lattice - rim + normal * np.abs(rim).max(axis=0)

        # Pores lie on a body-centred lattice, rotated so that the faces cut each pore at a different depth.
        x, y, z = np.cos(rotated(homes, 0.5, 0.35, 0.4) * (PORE_RATE / fit))
        density = smoothstep(1.25 - 0.62 * (x * y + y * z + z * x))
        self._radius = min(spacing, 0.1) * (0.2 + 0.3 * density)
        # The surface is lit from above, and the interior is dark.
        facing = (normal * column(-0.1, -0.8, 0.58)).sum(axis=0)
        sunk = (half - np.abs(lattice)).min(axis=0)
        from_above = (0.56 + 0.5 * facing).clip(0.45, 1)
        let_in = 0.25 + 0.75 * np.exp(-40 * sunk)
        self._light = from_above * let_in * (0.7 + 0.3 * density)
        self._along = 0.84 - 0.4 * homes[0] - 0.5 * homes[1]
        self._ragged = 1 + 0.14 * np.sin(31 * homes[0] + 2 * np.sin(23 * homes[1]))
        return self.set_up_springs(homes, self.random.uniform(0.96, 1.04, count))

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        return self.rotated_by_camera(self.homes, time, params, YAW)

    def with_pointer_forces(
        self, state: DotState, positions: Array, pointer: PointerState, params: ParticlesParams
    ) -> DotState:
        if not pointer.down:
            return state._replace(grip=None)
        offset, weight = pointer_influence(pointer, positions[:2] * self.scale(positions), params, REACH)
        grip = state.grip
        # The pointer grips the dots under it when it first meets the sponge. It holds the rim loosely, so the rim trails.
        if grip is None and weight.max() > 0.9:
            firmness = smoothstep((1.2 - length(offset) * self._ragged / (REACH * params.reach)) * 3.5) ** 4
            grip = firmness, np.vstack([-offset, positions[2] + LIFT])
        velocity = state.velocity.copy()
        velocity[:2] += (offset + 0.12 * pointer.velocity) * (weight * (BRUSH * params.pull * self.tick_seconds))
        if grip is not None:
            firmness, held_at = grip
            goal = held_at + column(*pointer.position[:, 0] / params.zoom / (1 + LIFT), 0)
            held = 1 - np.exp(-HOLD_RATE * abs(params.pull) * self.tick_seconds * firmness)
            velocity += ((goal - positions) * math.copysign(HOLD_RATE / 2, params.pull) - velocity) * held
        return DotState(state.position, velocity, grip)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        positions, offset = self.positions(time, params)
        light = self._light + (1 - self._light) * 0.35 * smoothstep(length(offset) * 4)
        # Shaded dots also take an earlier colour of the gradient, because darkening alone looks muddy.
        colors = self.colors(self._along - 0.7 * (1 - light), time)
        colors[:3] *= np.minimum(0.3 + light, 1)
        lit = self.projected(positions, self._radius * params.dot_size, colors)
        if params.count > MAX_SHADED:
            return [lit]
        shade = lit.copy()
        shade[:, COLOR] *= (0.8, 0.6, 0.7, 1)
        # The lit side is a smaller disc, up and to the left.
        lit[:, CENTRE] += lit[:, RADIUS, None] * column(-0.08, -0.15).T
        lit[:, RADIUS] -= 0.19 * lit[:, RADIUS]
        return [interleaved(shade, lit)]
