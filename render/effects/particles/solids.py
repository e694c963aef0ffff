"""`cube` and `sphere`: shells of dots that wobble like jelly, under a light that follows the pointer."""

import math
from pathlib import Path
from typing import ClassVar

import numpy as np

from ...media.material import read_sound
from ...media.spectrum import BANDS, Spectrum
from ...scene.ghost import StrokePath
from ...scene.smooth import smoothstep
from .hand import Touch
from .mode import towards
from .params import DEMO_SOUND, ParticlesParams
from .simulation import Bodies
from .space import GOLDEN_ANGLE, Array, column, length
from .sprung import Sprung

REACH = 0.25
# Accelerations: for each unit of the drag's length, of its speed and of a dot's way from the pointer; and inwards.
STRETCH, BRUSH, SPREAD, DENT = 125.0, 3.0, 70.0, 8.0
# The light hovers this far in front of the centre, and gives a brightness of 1 at that distance from itself.
LIGHT_HEIGHT, LIGHT_RANGE, BRIGHTEST = 0.6, 0.56, 2.0
CUBE_HALF_SIDE, SPHERE_RADIUS = 0.235, 0.345
# Neighbours along the spiral are this much nearer than its turns are, so that the eye finds the line.
THREAD = 0.42
IDLE_PUSH, SOUND_PUSH, QUIET_SIZE = 0.025, 0.62, 0.88  # in radii


def cube_points(count: int) -> Array:
    """A square lattice on each face of the cube from -1 to 1: the nearest number to `count`, and none twice."""
    steps = max(1, round(math.sqrt(max(count - 2, 0) / 6)))
    # Each face has its inside and two of its edges, as a pinwheel. That leaves two opposite corners over.
    u, v = np.mgrid[:steps, 1 : steps + 1].reshape(2, -1) * (2 / steps) - 1
    face = np.array([u, v, np.ones_like(u)])
    faces = [side * np.roll(face, axis, axis=0) for axis in range(3) for side in (1, -1)]
    return np.hstack([*faces, np.ones((3, 1)), -np.ones((3, 1))])


def sphere_points(count: int, turns: float | None = None) -> Array:
    """A spiral from the bottom of the unit sphere to its top, with equal area for each dot."""
    turns = turns or math.sqrt(math.pi * THREAD * count) / 2
    polar = np.arccos(np.linspace(1, -1, count))
    azimuth = 2 * turns * polar
    return np.array([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)])


def brightness(places: Array, light: Array) -> Array:
    lit: Array = np.minimum((LIGHT_RANGE / np.maximum(length(places - light), 1e-6)) ** 2, BRIGHTEST)
    return lit


def sound_file(params: ParticlesParams) -> Path | None:
    if params.audio == DEMO_SOUND:
        return Path(__file__).with_name("demo.m4a")
    return Path(params.audio) if params.audio else None


class Solid(Sprung):
    perspective = 30 / 40
    stroke = StrokePath(0.4, 1.0, -0.15, (0.5, 0.4), seconds=0.7)
    symmetry: ClassVar[float]  # the least turn that leaves it looking the same

    def jelly(self, homes: Array) -> Bodies:
        """Stiffness varies smoothly over it, so a wobble runs through it as a wave."""
        return self.at_rest(homes, 1 + 0.35 * homes[1] + 1.2 * (homes[0] ** 2 + homes[2] ** 2))

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        return self.spun(self.homes, time, params)

    def spun(self, places: Array, time: float, params: ParticlesParams) -> Array:
        rate = self.clock.fit(math.radians(params.spin), self.symmetry)
        return self.viewed(places, time, params, 0.5 + rate * time)

    def touched(self, bodies: Bodies, places: Array, touch: Touch, params: ParticlesParams) -> Bodies:
        if not touch.down:
            return bodies._replace(grip=None)
        way, weight = towards(touch, (places - bodies.place)[:2], params, REACH)
        # It holds what it first pressed on, and stretches it. Whatever else it crosses is brushed and dented.
        grip = bodies.grip or (weight, touch.place)
        firmness, pressed_at = grip
        push = np.vstack([BRUSH * touch.velocity - SPREAD * way, np.full_like(weight, -DENT)]) * weight
        push[:2] += (touch.place - pressed_at) * firmness * (STRETCH / params.zoom)
        return Bodies(bodies.place, bodies.velocity + push * (params.pull * self.tick_seconds), grip)

    def light(self, time: float, params: ParticlesParams) -> Array:
        x, y = self.hand.places(np.array([time]))[0] / params.zoom
        return column(x, y, LIGHT_HEIGHT)


def _lit(colors: Array, light: Array) -> Array:
    """Dim dots let the ground through, and bright ones burn towards white."""
    colors[3] *= np.minimum(light, 1)
    colors[:3] += (1 - colors[:3]) * (0.6 * np.maximum(light - 1, 0))
    return colors


class Cube(Solid):
    best_moment = 1.1
    pool = (0.15, 0.2)
    pitch, roll, symmetry = 0.48, 0.1, math.tau / 4

    def arrange(self) -> Bodies:
        points = cube_points(self.params.count)
        on_edge = np.count_nonzero(np.abs(points) > 1 - 1e-9, axis=0) > 1
        spacing = 2 * CUBE_HALF_SIDE / math.sqrt((points.shape[1] - 2) / 6)
        self._radius = (min(spacing, 0.12) * np.where(on_edge, 0.32, 0.25)).astype(np.float32)
        self._edge_light = np.where(on_edge, 0.15, 0).astype(np.float32)
        self._along = 0.45 - 0.42 * points[1]
        return self.jelly(points * CUBE_HALF_SIDE)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        places, offset = self.places(time, params)
        light = brightness(places, self.light(time, params))
        colors = _lit(self.colors(self._along + 1.5 * length(offset), time), light + self._edge_light)
        return [self.seen(places, self._radius * params.dot_size * (0.6 + 0.35 * light), colors)]


class Sphere(Solid):
    best_moment = 0.4
    pool = (0.1, 0.22)
    pitch, roll, symmetry = 0.42, 0.3, math.tau

    def arrange(self) -> Bodies:
        points = sphere_points(self.params.count, self.params.turns).astype(np.float32)
        self._along = np.linspace(0, 1, self.params.count, dtype=np.float32)
        self._azimuth = np.arctan2(points[2], points[0])
        self._girth = np.hypot(points[0], points[2])
        self._radius = min(0.27 / math.sqrt(self.params.count), 0.03)
        sound = sound_file(self.params)
        self._spectrum = None
        if sound:
            self._spectrum = self.workspace.keep(Spectrum, read_sound(sound), self.params.release_seconds, self.clock)
        # Most dots stay near the shell and a few fly far, so a loud band is a spray and the whole is still a sphere.
        evenly_scattered = np.arange(self.params.count) * GOLDEN_ANGLE / math.tau % 1
        eagerness = 0.08 + 0.92 * evenly_scattered.astype(np.float32) ** 3
        self._quiet_size = QUIET_SIZE if sound else 1.0
        self._push: Array | float = SOUND_PUSH * eagerness if sound else IDLE_PUSH
        return self.jelly(points * SPHERE_RADIUS)

    def swell(self, time: float, params: ParticlesParams) -> Array:
        """How far each dot is pushed out, from 0 to 1: by the sound, or without one by slow waves."""
        if self._spectrum is None:
            rising, winding = (self.clock.fit(rate) * time % math.tau for rate in (2.1, 1.2))
            wave = np.sin(17 * self._along - rising + 2.2 * self._girth * np.sin(2 * self._azimuth + winding))
            idle: Array = 0.55 * self._girth * (0.5 + 0.5 * wave) ** 2
            return idle
        if self.layer.reduced_motion:
            return np.zeros_like(self._along)
        levels = self._spectrum.levels(time, params.gain)
        return np.interp(self._along, np.linspace(0, 1, BANDS), levels).astype(np.float32)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        offset = self.moved(time)
        swell = self.swell(time, params)
        shell = self.spun(self.homes * (self._quiet_size + self._push * swell), time, params)
        places = self.boxed(shell + offset)
        facing = smoothstep(shell[2] / SPHERE_RADIUS * 1.3 + 0.75)
        light = 0.26 + 0.45 * facing + 0.22 * brightness(places, self.light(time, params)) + 0.8 * swell
        radius = self._radius * params.dot_size * (0.55 + 0.3 * facing + (0.3 + 0.55 * facing) * swell)
        return [self.seen(places, radius, _lit(self.colors(self._along, time), light))]
