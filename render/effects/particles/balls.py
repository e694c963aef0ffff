"""`balls` and `collide`: free bodies in a box. An episode is a round, at whose end they glide back to their rack."""

import math
from abc import abstractmethod

import numpy as np

from ...scene.ghost import StrokePath
from .collisions import collide
from .discs import discs, interleaved
from .hand import Touch
from .mode import Mode, far_to_near, towards
from .params import ParticlesParams
from .simulation import Bodies, Episode
from .space import GOLDEN_ANGLE, Array, column, rebound

HOMING_SECONDS = 1.3
ROOM_DEPTH, FLOOR_SPACING = 0.42, 0.05
RING, WHIRL = 0.27, 2.6  # its radius, and radians a second
HASTE = 7  # how quickly a ball makes for its place in the ring, in 1/s
# More balls than this are too small for a highlight or a shadow to show.
MOST_SHADED = 1000


class Free(Mode):
    tick_seconds = 1 / 120
    radius: Array

    @abstractmethod
    def box(self) -> tuple[Array, Array]:
        """Its least and most corner."""

    @abstractmethod
    def pulled(self, bodies: Bodies, time: float, touch: Touch, params: ParticlesParams) -> Array:
        """The acceleration that a pressed pointer gives."""

    def episode(self, time: float) -> Episode:
        first = 0.0
        seconds = self.params.round_seconds
        if self.clock.loop:
            first = self.clock.start
            rounds = math.ceil(self.clock.span / seconds)
            seconds = self.clock.span / rounds
        begin = first + (time - first) // seconds * seconds
        return Episode(begin, begin + seconds, min(HOMING_SECONDS, seconds / 3))

    def step(self, bodies: Bodies, time: float, touch: Touch) -> Bodies:
        params = self.params_at(time)
        velocity = bodies.velocity * math.exp(-params.friction * self.tick_seconds)
        velocity[1] += params.gravity * self.tick_seconds
        if touch.down:
            velocity += self.pulled(bodies, time, touch, params) * self.tick_seconds
        place = bodies.place + (bodies.velocity + velocity) * (self.tick_seconds / 2)
        place, velocity = self.met(place, velocity, params)
        inside, velocity = rebound(place, velocity, *self.limits(params), params.bounce)
        # Mirroring a ball lifts it. Unless its speed pays for that, it gains energy and never lies still.
        lifted = 2 * params.gravity * params.bounce * (place[1] - inside[1])
        velocity[1] = np.copysign(np.sqrt(np.maximum(velocity[1] ** 2 - lifted, 0)), velocity[1])
        return Bodies(inside, velocity)

    def met(self, place: Array, velocity: Array, params: ParticlesParams) -> tuple[Array, Array]:
        """What they do to each other."""
        return place, velocity

    def limits(self, params: ParticlesParams) -> tuple[Array, Array]:
        """Of each ball's centre."""
        least, most = self.box()
        margin = np.minimum(self.radius * params.dot_size, (most - least) / 2)
        return least + margin, most - margin

    def places(self, time: float, params: ParticlesParams) -> Array:
        inside: Array = np.clip(self.moved(time), *self.limits(params))
        return inside


class Balls(Free):
    stroke = StrokePath(
        -0.1, 0.2, 0.4, (0.7, 0.36), seconds=1.5, delay_seconds=1.7, heading=-math.pi / 2, alternates=False
    )
    best_moment = 3.1
    pool = (1, 0.24)

    def box(self) -> tuple[Array, Array]:
        half = self.half - 0.045
        return column(*-half, -ROOM_DEPTH), column(half[0], half[1] - 0.05, 0)

    def arrange(self) -> Bodies:
        """A helix across the room, which falls as a wave."""
        count = self.params.count
        least, most = self.box()
        along = (np.arange(count) + 0.5) / count
        # Each takes one of the gradient's own colours; those between are duller.
        stops = len(self.params.palette[0])
        self._along = np.floor(along * stops) / max(stops - 1, 1)
        size = min(0.44 * math.sqrt(self.half.prod() / 0.44 / count), 0.1)
        self.radius = (size * self.random.uniform(0.62, 1.25, count)).astype(np.float32)
        self._slots = math.tau * along
        phase = 2.5 * math.tau * along
        shares = np.array([0.05 + 0.9 * along, 0.36 + 0.28 * np.sin(phase), 0.5 + 0.4 * np.cos(phase)])
        velocity = self.random.normal(0, 1, (3, count)) * column(0.3, 0.45, 0.1)
        self._floor = self._floor_dots()
        place = np.clip(least + (most - least) * shares, *self.limits(self.params))
        return Bodies(place.astype(np.float32), velocity.astype(np.float32))

    def pulled(self, bodies: Bodies, time: float, touch: Touch, params: ParticlesParams) -> Array:
        """Each is drawn to its own place in a ring that whirls round the pointer: a plain pull would heap them on one spot."""
        scale = self.scale(bodies.place)
        way, weight = towards(touch, bodies.place[:2] * scale, params, 1.4)
        spoke = RING * params.reach * np.exp(1j * (self._slots + WHIRL * time))
        to_slot = way + np.array([spoke.real, spoke.imag])
        slot_velocity = WHIRL * np.array([-spoke.imag, spoke.real])
        wished_velocity = to_slot * HASTE + slot_velocity + touch.velocity
        pull = np.zeros_like(bodies.place)
        pull[:2] = HASTE * (params.pull * wished_velocity / scale - abs(params.pull) * bodies.velocity[:2])
        return pull * weight

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        places = self.places(time, params)
        radius = self.radius * params.dot_size
        colors = self.colors(self._along, time)
        colors[:3] *= 1 + places[2] * column(0.25, 0.55, 0.2)
        floor = [] if self.layer.transparent else [self._floor]
        if params.count > MOST_SHADED:
            return [*floor, self.seen(places, radius, colors)]

        order = far_to_near(places[2])
        places, radius, colors = places[:, order], radius[order], colors[:, order]
        scale = self.scale(places)
        centre = places[:2] * scale
        radius = radius * scale
        if floor:
            _, far_corner = self.box()
            level = far_corner[1]
            height = level - places[1]
            mirrored = colors * np.vstack([np.ones_like(places), 0.42 * np.exp(-7 * height)])
            image = discs(np.array([centre[0], (level + height) * scale]), radius, mirrored, radius * 0.3)
            floor.append(image[mirrored[3] > 0.5 / 255])
        # A ball is four discs, so that box shadows can paint it: its shade, its lit side, a sheen and a glint.
        white = np.vstack([np.ones_like(places), colors[3]])
        coats = [
            discs(centre, radius, colors * column(0.86, 0.68, 0.86, 1)),
            discs(centre + radius * column(-0.11, -0.14), 0.69 * radius, colors, 0.24 * radius),
            discs(centre + radius * column(-0.24, -0.3), 0.36 * radius, white * column(1, 1, 1, 0.36), 0.32 * radius),
            discs(centre + radius * column(-0.32, -0.4), 0.13 * radius, white * column(1, 1, 1, 0.92), 0.08 * radius),
        ]
        return [*floor, interleaved(*coats)]

    def _floor_dots(self) -> Array:
        """The floor, and the edges of the walls, as dotted lines."""
        least, most = (corner[:, 0] for corner in self.box())
        steps = np.clip(np.round((most - least) / FLOOR_SPACING), 1, 100).astype(int)
        index = np.indices(steps + 1).reshape(3, -1)
        on_floor = index[1] == steps[1]
        on_side = index[0] % steps[0] == 0
        on_back = index[2] == 0
        index = index[:, on_floor | on_side | on_back]
        places = (least[:, None] + index * ((most - least) / steps)[:, None]).astype(np.float32)
        ink = 0.0 if sum(self.params.ground.rgb) > 1.5 else 1.0
        alpha = 0.1 + 0.45 * (index[1] / steps[1]) ** 3 * (1 + 1.2 * places[2])
        return self.seen(places, 0.003, np.vstack([np.full_like(places, ink), alpha]))


class Collide(Free):
    stroke = StrokePath(-0.85, 0.8, 0.45, (0.75, 0.4), seconds=1.6, delay_seconds=1.3)
    best_moment = 2.4

    def box(self) -> tuple[Array, Array]:
        return -self.half[:, None], self.half[:, None]

    def arrange(self) -> Bodies:
        """Vogel's sunflower, spinning, and so flying apart."""
        count = self.params.count
        index = np.arange(count)
        outward = np.sqrt((index + 0.5) / count)
        angle = GOLDEN_ANGLE * index
        place = 0.45 * outward * np.array([np.cos(angle), np.sin(angle)])
        # In a sunflower of radius 1, no two seeds are nearer than 1.54 / sqrt(count).
        self.radius = min(0.45 * 0.77 / math.sqrt(count), 0.05) * self.random.uniform(0.72, 1, count)
        self._along = outward**2
        spin = np.array([-place[1], place[0]]) * (1.7 - 0.9 * outward)
        velocity = spin + self.random.normal(0, 0.02, (2, count))
        return Bodies(place, velocity)

    def pulled(self, bodies: Bodies, time: float, touch: Touch, params: ParticlesParams) -> Array:
        way, weight = towards(touch, bodies.place, params, 0.3)
        pull: Array = (9 * params.pull * way + 4 * abs(params.pull) * (touch.velocity - bodies.velocity)) * weight
        return pull

    def met(self, place: Array, velocity: Array, params: ParticlesParams) -> tuple[Array, Array]:
        return collide(place, velocity, self.radius * params.dot_size, params.bounce, self.tick_seconds)

    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        places = self.places(time, params)
        radius = self.radius * params.dot_size
        balls = discs(places, radius, self.colors(self._along, time))
        if params.count > MOST_SHADED:
            return [balls]
        shadows = discs(places + radius * column(0.15, 0.35), radius, column(0.2, 0.1, 0.1, 0.3), 0.55 * radius)
        return [shadows, balls]
