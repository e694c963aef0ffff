"""The `cube` and `sphere` modes: shells of dots that wobble like jelly, under a light that follows the pointer."""

import math
from pathlib import Path
from typing import ClassVar

import numpy as np

from ...arrays import smoothstep
from ...media.material import read_sound
from ...media.spectrum import BANDS, Spectrum
from ...scene.ghost import StrokePath
from .mode import pointer_influence
from .params import DEMO_SOUND, ParticlesParams
from .pointer import PointerState
from .simulation import DotState
from .space import GOLDEN_ANGLE, Array, column, length
from .springs import SpringMode

REACH = 0.25
# Accelerations by a press: per unit of the drag's length, per unit of its speed, per unit of a dot's distance from the
# pointer, and away from the viewer.
STRETCH, BRUSH, SPREAD, DENT = 125.0, 3.0, 70.0, 8.0
# The light is LIGHT_HEIGHT in front of the centre. A dot at a distance of LIGHT_RANGE from it has a brightness of 1.
LIGHT_HEIGHT, LIGHT_RANGE, MAX_BRIGHTNESS = 0.6, 0.56, 2.0
CUBE_HALF_SIDE, SPHERE_RADIUS = 0.235, 0.345
# The distance between dots along the spiral, relative to the distance between its turns. Below 1, the spiral is visible.
DOT_SPACING = 0.42
IDLE_PUSH, SOUND_PUSH, QUIET_SIZE = 0.025, 0.62, 0.88  # in radii


def cube_points(count: int) -> Array:
    """Returns about `count` distinct points that form a square lattice on each face of the cube from -1 to 1."""
    steps = max(1, round(math.sqrt(max(count - 2, 0) / 6)))
    # Each face contributes its interior and two of its edges. That covers everything except two opposite corners.
    u, v = np.mgrid[:steps, 1 : steps + 1].reshape(2, -1) * (2 / steps) - 1
    face = np.array([u, v, np.ones_like(u)])
    faces = [side * np.roll(face, axis, axis=0) for axis in range(3) for side in (1, -1)]
    return np.hstack([*faces, np.ones((3, 1)), -np.ones((3, 1))])


def spiral_turns(count: int) -> float:
    """Returns the default number of turns of the sphere's spiral, at which its dots have `DOT_SPACING`."""
    return math.sqrt(math.pi * DOT_SPACING * count) / 2


def sphere_points(count: int, turns: float | None = None) -> Array:
    """Returns points on a spiral from the bottom of the unit sphere to its top, with an equal area for each point."""
    turns = turns or spiral_turns(count)
    polar = np.arccos(np.linspace(1, -1, count))
    azimuth = 2 * turns * polar
    return np.array([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)])


def brightness(positions: Array, light: Array) -> Array:
    lit: Array = np.minimum((LIGHT_RANGE / np.maximum(length(positions - light), 1e-6)) ** 2, MAX_BRIGHTNESS)
    return lit


def sound_file(params: ParticlesParams) -> Path | None:
    if params.audio == DEMO_SOUND:
        return Path(__file__).with_name("demo.m4a")
    return Path(params.audio) if params.audio else None


class JellyMode(SpringMode):
    perspective = 30 / 40
    stroke = StrokePath(0.4, 1.0, -0.15, (0.5, 0.4), seconds=0.7)
    symmetry: ClassVar[float]  # the smallest rotation that leaves the shape unchanged

    def set_up_jelly(self, homes: Array) -> DotState:
        """Sets up the springs. Their stiffness varies smoothly across the shape, so a wobble travels as a wave."""
        return self.set_up_springs(homes, 1 + 0.35 * homes[1] + 1.2 * (homes[0] ** 2 + homes[2] ** 2))

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        return self.spun(self.homes, time, params)

    def spun(self, positions: Array, time: float, params: ParticlesParams) -> Array:
        rate = self.clock.fit(math.radians(params.spin), self.symmetry)
        return self.rotated_by_camera(positions, time, params, 0.5 + rate * time)

    def with_pointer_forces(
        self, state: DotState, positions: Array, pointer: PointerState, params: ParticlesParams
    ) -> DotState:
        if not pointer.down:
            return state._replace(grip=None)
        offset, weight = pointer_influence(pointer, (positions - state.position)[:2], params, REACH)
        # The pointer holds and stretches the dots that it first pressed. It brushes and dents the others that it crosses.
        grip = state.grip or (weight, pointer.position)
        firmness, pressed_at = grip
        push = np.vstack([BRUSH * pointer.velocity - SPREAD * offset, np.full_like(weight, -DENT)]) * weight
        push[:2] += (pointer.position - pressed_at) * firmness * (STRETCH / params.zoom)
        return DotState(state.position, state.velocity + push * (params.pull * self.tick_seconds), grip)

    def light(self, time: float, params: ParticlesParams) -> Array:
        x, y = self.pointer.positions(np.array([time]))[0] / params.zoom
        return column(x, y, LIGHT_HEIGHT)


def _lit(colors: Array, light: Array) -> Array:
    """Makes dimly lit dots translucent, and shifts brightly lit ones towards white."""
    colors[3] *= np.minimum(light, 1)
    colors[:3] += (1 - colors[:3]) * (0.6 * np.maximum(light - 1, 0))
    return colors


class CubeMode(JellyMode):
    best_moment = 1.1
    pool = (0.15, 0.2)
    pitch, roll, symmetry = 0.48, 0.1, math.tau / 4

    def initial_state(self) -> DotState:
        points = cube_points(self.params.count)
        on_edge = np.count_nonzero(np.abs(points) > 1 - 1e-9, axis=0) > 1
        spacing = 2 * CUBE_HALF_SIDE / math.sqrt((points.shape[1] - 2) / 6)
        self._radius = (min(spacing, 0.12) * np.where(on_edge, 0.32, 0.25)).astype(np.float32)
        self._edge_light = np.where(on_edge, 0.15, 0).astype(np.float32)
        self._along = 0.45 - 0.42 * points[1]
        return self.set_up_jelly(points * CUBE_HALF_SIDE)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        positions, offset = self.positions(time, params)
        light = brightness(positions, self.light(time, params))
        colors = _lit(self.colors(self._along + 1.5 * length(offset), time), light + self._edge_light)
        return [self.projected(positions, self._radius * params.dot_size * (0.6 + 0.35 * light), colors)]


class SphereMode(JellyMode):
    best_moment = 0.4
    pool = (0.1, 0.22)
    pitch, roll, symmetry = 0.42, 0.3, math.tau

    def initial_state(self) -> DotState:
        points = sphere_points(self.params.count, self.params.turns).astype(np.float32)
        self._along = np.linspace(0, 1, self.params.count, dtype=np.float32)
        self._azimuth = np.arctan2(points[2], points[0])
        self._axis_distance = np.hypot(points[0], points[2])
        self._radius = min(0.27 / math.sqrt(self.params.count), 0.03)
        sound = sound_file(self.params)
        self._spectrum = None
        if sound:
            self._spectrum = self.workspace.keep(Spectrum, read_sound(sound), self.params.release_seconds, self.clock)
        # Most dots stay near the shell and a few fly far, so a loud band looks like a spray and the shape remains a sphere.
        evenly_scattered = np.arange(self.params.count) * GOLDEN_ANGLE / math.tau % 1
        responsiveness = 0.08 + 0.92 * evenly_scattered.astype(np.float32) ** 3
        self._quiet_size = QUIET_SIZE if sound else 1.0
        self._push: Array | float = SOUND_PUSH * responsiveness if sound else IDLE_PUSH
        return self.set_up_jelly(points * SPHERE_RADIUS)

    def swell(self, time: float, params: ParticlesParams) -> Array:
        """Returns how far each dot is pushed outwards, from 0 to 1, by the sound or, if there is none, by slow waves."""
        if self._spectrum is None:
            rising, winding = (self.clock.fit(rate) * time % math.tau for rate in (2.1, 1.2))
            wave = np.sin(17 * self._along - rising + 2.2 * self._axis_distance * np.sin(2 * self._azimuth + winding))
            idle: Array = 0.55 * self._axis_distance * (0.5 + 0.5 * wave) ** 2
            return idle
        if self.layer.reduced_motion:
            return np.zeros_like(self._along)
        levels = self._spectrum.levels(time, params.gain)
        return np.interp(self._along, np.linspace(0, 1, BANDS), levels).astype(np.float32)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        offset = self.simulated(time)
        swell = self.swell(time, params)
        shell = self.spun(self.homes * (self._quiet_size + self._push * swell), time, params)
        positions = self.clamped(shell + offset)
        facing = smoothstep(shell[2] / SPHERE_RADIUS * 1.3 + 0.75)
        light = 0.26 + 0.45 * facing + 0.22 * brightness(positions, self.light(time, params)) + 0.8 * swell
        radius = self._radius * params.dot_size * (0.55 + 0.3 * facing + (0.3 + 0.55 * facing) * swell)
        return [self.projected(positions, radius, _lit(self.colors(self._along, time), light))]
