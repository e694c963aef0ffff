"""The `balls` and `collide` modes, in which free bodies move in a box.

The simulation runs in rounds. At the end of each round, the balls glide back to their starting positions.
"""

import math
from abc import abstractmethod

import numpy as np

from ...scene.ghost import StrokePath
from ..kit.contrast import BLACK, is_dark
from .collisions import collide
from .discs import discs, interleaved
from .mode import ParticleMode, far_to_near, pointer_influence
from .params import ParticlesParams
from .pointer import PointerState
from .simulation import DotState, Episode
from .space import GOLDEN_ANGLE, Array, bounce_off_walls, column

RESET_SECONDS = 1.3
ROOM_DEPTH, FLOOR_SPACING = 0.42, 0.05
RING_RADIUS, RING_SPIN = 0.27, 2.6  # a press gathers the balls into a ring; the spin is in radians per second
RING_RESPONSE = 7  # how quickly a ball moves to its slot in the ring, in 1/s
# With more balls than this, they are too small for highlights and shadows to be visible.
MAX_SHADED = 1000


class FreeBodyMode(ParticleMode):
    """Balls that move freely under gravity and friction. `DotState.position` holds their absolute positions."""

    tick_seconds = 1 / 120
    radius: Array

    @abstractmethod
    def box(self) -> tuple[Array, Array]:
        """Returns the low and high corners of the box."""

    @abstractmethod
    def pointer_acceleration(
        self, state: DotState, time: float, pointer: PointerState, params: ParticlesParams
    ) -> Array:
        """Returns each ball's acceleration by a pressed pointer."""

    def episode(self, time: float) -> Episode:
        first = 0.0
        seconds = self.params.round_seconds
        if self.clock.loop:
            first = self.clock.start
            rounds = math.ceil(self.clock.span / seconds)
            seconds = self.clock.span / rounds
        begin = first + (time - first) // seconds * seconds
        return Episode(begin, begin + seconds, min(RESET_SECONDS, seconds / 3))

    def step(self, state: DotState, time: float, pointer: PointerState) -> DotState:
        params = self.params_at(time)
        velocity = state.velocity * math.exp(-params.friction * self.tick_seconds)
        velocity[1] += params.gravity * self.tick_seconds
        if pointer.down:
            velocity += self.pointer_acceleration(state, time, pointer, params) * self.tick_seconds
        position = state.position + (state.velocity + velocity) * (self.tick_seconds / 2)
        position, velocity = self.collided(position, velocity, params)
        inside, velocity = bounce_off_walls(position, velocity, *self.limits(params), params.bounce)
        # Mirroring a ball at the floor raises it. Its speed is reduced to match, or it would gain energy and never rest.
        lifted = 2 * params.gravity * params.bounce * (position[1] - inside[1])
        velocity[1] = np.copysign(np.sqrt(np.maximum(velocity[1] ** 2 - lifted, 0)), velocity[1])
        return DotState(inside, velocity)

    def collided(self, position: Array, velocity: Array, params: ParticlesParams) -> tuple[Array, Array]:
        """Applies the collisions between balls. By default, they pass through each other."""
        return position, velocity

    def limits(self, params: ParticlesParams) -> tuple[Array, Array]:
        """Returns the lowest and highest position that each ball's centre can have."""
        low, high = self.box()
        margin = np.minimum(self.radius * params.dot_size, (high - low) / 2)
        return low + margin, high - margin

    def positions(self, time: float, params: ParticlesParams) -> Array:
        inside: Array = np.clip(self.simulated(time), *self.limits(params))
        return inside


class BallsMode(FreeBodyMode):
    stroke = StrokePath(
        -0.1, 0.2, 0.4, (0.7, 0.36), seconds=1.5, delay_seconds=1.7, heading=-math.pi / 2, alternates=False
    )
    best_moment = 3.1
    pool = (1, 0.24)

    def box(self) -> tuple[Array, Array]:
        half = self.half - 0.045
        return column(*-half, -ROOM_DEPTH), column(half[0], half[1] - 0.05, 0)

    def initial_state(self) -> DotState:
        """Places the balls on a helix across the room, so that they fall as a wave."""
        count = self.params.count
        low, high = self.box()
        along = (np.arange(count) + 0.5) / count
        # Each ball takes one of the gradient's stops, because the colours between the stops are duller.
        stops = len(self.palette[0])
        self._along = np.floor(along * stops) / max(stops - 1, 1)
        size = min(0.44 * math.sqrt(self.half.prod() / 0.44 / count), 0.1)
        self.radius = (size * self.random.uniform(0.62, 1.25, count)).astype(np.float32)
        self._slots = math.tau * along
        phase = 2.5 * math.tau * along
        shares = np.array([0.05 + 0.9 * along, 0.36 + 0.28 * np.sin(phase), 0.5 + 0.4 * np.cos(phase)])
        velocity = self.random.normal(0, 1, (3, count)) * column(0.3, 0.45, 0.1)
        self._floor = self._floor_dots()
        position = np.clip(low + (high - low) * shares, *self.limits(self.params))
        return DotState(position.astype(np.float32), velocity.astype(np.float32))

    def pointer_acceleration(
        self, state: DotState, time: float, pointer: PointerState, params: ParticlesParams
    ) -> Array:
        """Pulls each ball to its own slot in a ring that spins around the pointer, so that they do not pile up."""
        scale = self.scale(state.position)
        offset, weight = pointer_influence(pointer, state.position[:2] * scale, params, 1.4)
        spoke = RING_RADIUS * params.reach * np.exp(1j * (self._slots + RING_SPIN * time))
        to_slot = offset + np.array([spoke.real, spoke.imag])
        slot_velocity = RING_SPIN * np.array([-spoke.imag, spoke.real])
        target_velocity = to_slot * RING_RESPONSE + slot_velocity + pointer.velocity
        pull = np.zeros_like(state.position)
        pull[:2] = RING_RESPONSE * (params.pull * target_velocity / scale - abs(params.pull) * state.velocity[:2])
        return pull * weight

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        positions = self.positions(time, params)
        radius = self.radius * params.dot_size
        colors = self.colors(self._along, time)
        colors[:3] *= 1 + positions[2] * column(0.25, 0.55, 0.2)
        floor = [] if self.layer.transparent else [self._floor]
        if params.count > MAX_SHADED:
            return [*floor, self.projected(positions, radius, colors)]

        order = far_to_near(positions[2])
        positions, radius, colors = positions[:, order], radius[order], colors[:, order]
        scale = self.scale(positions)
        centre = positions[:2] * scale
        radius = radius * scale
        if floor:
            _, far_corner = self.box()
            level = far_corner[1]
            height = level - positions[1]
            mirrored = colors * np.vstack([np.ones_like(positions), 0.42 * np.exp(-7 * height)])
            image = discs(np.array([centre[0], (level + height) * scale]), radius, mirrored, radius * 0.3)
            floor.append(image[mirrored[3] > 0.5 / 255])
        # A ball is four discs, so that box shadows can paint it: the shaded side, the lit side, a sheen and a highlight.
        white = np.vstack([np.ones_like(positions), colors[3]])
        parts = [
            discs(centre, radius, colors * column(0.86, 0.68, 0.86, 1)),
            discs(centre + radius * column(-0.11, -0.14), 0.69 * radius, colors, 0.24 * radius),
            discs(centre + radius * column(-0.24, -0.3), 0.36 * radius, white * column(1, 1, 1, 0.36), 0.32 * radius),
            discs(centre + radius * column(-0.32, -0.4), 0.13 * radius, white * column(1, 1, 1, 0.92), 0.08 * radius),
        ]
        return [*floor, interleaved(*parts)]

    def _floor_dots(self) -> Array:
        """Returns the discs that show the floor and the walls as a grid of dots."""
        low, high = (corner[:, 0] for corner in self.box())
        steps = np.clip(np.round((high - low) / FLOOR_SPACING), 1, 100).astype(int)
        index = np.indices(steps + 1).reshape(3, -1)
        on_floor = index[1] == steps[1]
        on_side = index[0] % steps[0] == 0
        on_back = index[2] == 0
        index = index[:, on_floor | on_side | on_back]
        positions = (low[:, None] + index * ((high - low) / steps)[:, None]).astype(np.float32)
        ink = 1.0 if is_dark(self.params.ground or BLACK) else 0.0
        alpha = 0.1 + 0.45 * (index[1] / steps[1]) ** 3 * (1 + 1.2 * positions[2])
        return self.projected(positions, 0.003, np.vstack([np.full_like(positions, ink), alpha]))


class CollideMode(FreeBodyMode):
    stroke = StrokePath(-0.85, 0.8, 0.45, (0.75, 0.4), seconds=1.6, delay_seconds=1.3)
    best_moment = 2.4

    def box(self) -> tuple[Array, Array]:
        return -self.half[:, None], self.half[:, None]

    def initial_state(self) -> DotState:
        """The balls start in a sunflower pattern (Vogel's spiral). It spins, and so flies apart."""
        count = self.params.count
        index = np.arange(count)
        outward = np.sqrt((index + 0.5) / count)
        angle = GOLDEN_ANGLE * index
        position = 0.45 * outward * np.array([np.cos(angle), np.sin(angle)])
        # In a sunflower of radius 1, no two points are closer than 1.54 / sqrt(count).
        self.radius = min(0.45 * 0.77 / math.sqrt(count), 0.05) * self.random.uniform(0.72, 1, count)
        self._along = outward**2
        spin = np.array([-position[1], position[0]]) * (1.7 - 0.9 * outward)
        velocity = spin + self.random.normal(0, 0.02, (2, count))
        return DotState(position, velocity)

    def pointer_acceleration(
        self, state: DotState, time: float, pointer: PointerState, params: ParticlesParams
    ) -> Array:
        offset, weight = pointer_influence(pointer, state.position, params, 0.3)
        pull: Array = (9 * params.pull * offset + 4 * abs(params.pull) * (pointer.velocity - state.velocity)) * weight
        return pull

    def collided(self, position: Array, velocity: Array, params: ParticlesParams) -> tuple[Array, Array]:
        radius = self.radius * params.dot_size
        # Only inelastic balls settle into a heap. Supporting elastic ones would lift them and add energy.
        losses = min(3 * (1 - params.bounce), 1)
        support = min(max(params.gravity, -1), 1) * losses
        return collide(position, velocity, radius, params.bounce, self.tick_seconds, support)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        positions = self.positions(time, params)
        radius = self.radius * params.dot_size
        balls = discs(positions, radius, self.colors(self._along, time))
        if params.count > MAX_SHADED:
            return [balls]
        shadows = discs(positions + radius * column(0.15, 0.35), radius, column(0.2, 0.1, 0.1, 0.3), 0.55 * radius)
        return [shadows, balls]
