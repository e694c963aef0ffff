"""Modes in which every dot has a home and a spring to it. A body's `place` is its offset from home."""

import math
from abc import abstractmethod
from typing import ClassVar

import numpy as np

from ...scene.layer import Layer
from ...scene.smooth import smoothstep
from .hand import Hand, Touch, latest_begun, merged
from .mode import Mode
from .params import ParticlesParams
from .simulation import Bodies, Episode
from .space import Array, column, rebound, turned

# In `return_seconds` a spring loses all but e^-DECAY of its swing, and the rest is eased away in this share of them.
DECAY, HOMING_SHARE = 4.6, 0.35
WALL_BOUNCE = 0.5
DEEPEST = 0.85
ORBIT_RATE = math.tau / 9


class Sprung(Mode):
    tick_seconds = 1 / 60
    pitch: ClassVar[float] = 0.0
    roll: ClassVar[float] = 0.0
    homes: Array

    @abstractmethod
    def touched(self, bodies: Bodies, places: Array, touch: Touch, params: ParticlesParams) -> Bodies:
        """What the pointer does in one tick, pressed or not."""

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        """If at some time in it every dot is home."""
        return_seconds = layer.params_of(ParticlesParams).return_seconds
        hand = Hand(layer.input, layer.size, layer.seed, cls.stroke, return_seconds)
        busy = merged(hand.presses, return_seconds)[1:]  # the first row is infinitely long ago
        return len(busy) != 1  # one span through all laps leaves no rest

    def at_rest(self, homes: Array, stiffness: Array) -> Bodies:
        """`stiffness` is about 1, and hurries a dot's spring."""
        self.homes = np.ascontiguousarray(homes, np.float32)
        self._most = column(*self.half, DEEPEST)
        self._busy = merged(self.hand.presses, self.params.return_seconds)
        # A damped oscillator's exact step, which is stable however stiff.
        wobble = self.params.wobble
        rate = stiffness / self.params.return_seconds
        decay = (DECAY + 2 / (1 + 2 * wobble)) * rate
        swing = math.tau * wobble * rate
        kept = np.exp(-decay * self.tick_seconds)
        cos = kept * np.cos(swing * self.tick_seconds)
        sin = kept * self.tick_seconds * np.sinc(swing * self.tick_seconds / np.pi)
        self._spring = np.array([cos + decay * sin, sin, -(decay**2 + swing**2) * sin, cos - decay * sin], np.float32)
        still = np.zeros_like(self.homes)
        return Bodies(still, still)

    def episode(self, time: float) -> Episode | None:
        begin, released = latest_begun(self._busy, time).tolist()
        return Episode(begin) if time < released + self.params.return_seconds else None

    def step(self, bodies: Bodies, time: float, touch: Touch) -> Bodies:
        params = self.params_at(time)
        homes = self.homes_at(time, params)
        offset, velocity, grip = self.touched(bodies, homes + bodies.place, touch, params)
        a, b, c, d = self._spring
        offset, velocity = a * offset + b * velocity, c * offset + d * velocity
        offset, velocity = rebound(offset, velocity, -self._most - homes, self._most - homes, WALL_BOUNCE)
        # The tick ends one and a half ticks after the moment at which its input was sampled.
        before, after = (self._remaining(touch.idle_seconds + ticks * self.tick_seconds) for ticks in (0.5, 1.5))
        if after < before and not touch.down:
            offset, velocity = offset * (after / before), velocity * (after / before)
        return Bodies(offset, velocity, grip)

    def _remaining(self, idle_seconds: float) -> float:
        """The fraction of the springs' motion that is kept this long after a release. It ends at `return_seconds`.

        Applying it tick by tick lets a new press interrupt the return without changing any earlier frame.
        """
        return float(smoothstep((1 - idle_seconds / self.params.return_seconds) / HOMING_SHARE))

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        return self.viewed(self.homes, time, params)

    def viewed(self, places: Array, time: float, params: ParticlesParams, yaw: float = 0.0) -> Array:
        """The camera swings in a figure of eight."""
        phase = self.clock.fit(ORBIT_RATE) * time
        orbit = math.radians(params.orbit)
        yaw += orbit * math.sin(phase)
        pitch = self.pitch + 0.3 * orbit * math.sin(2 * phase)
        return turned(places, yaw, pitch, self.roll)

    def places(self, time: float, params: ParticlesParams) -> tuple[Array, Array]:
        """Where the dots are, and their offsets from home."""
        offset = self.moved(time)
        return self.boxed(self.homes_at(time, params) + offset), offset

    def boxed(self, places: Array) -> Array:
        inside: Array = np.clip(places, -self._most, self._most)
        return inside
