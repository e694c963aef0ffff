"""The base of the modes in which a spring pulls each dot to its home position."""

import math
from abc import abstractmethod
from typing import ClassVar

import numpy as np

from ...arrays import smoothstep
from ...scene.layer import Layer
from .mode import ParticleMode
from .params import ParticlesParams
from .pointer import ParticlePointer, PointerState, latest_begun, merged
from .simulation import DotState, Episode
from .space import Array, bounce_off_walls, column, rotated

# Within `return_seconds`, a spring's amplitude falls to e^-DECAY. The remainder fades out in the last FADE_SHARE of that time.
DECAY, FADE_SHARE = 4.6, 0.35
WALL_BOUNCE = 0.5
MAX_DEPTH = 0.85
ORBIT_RATE = math.tau / 9


class SpringMode(ParticleMode):
    """A mode whose dots spring back to their home positions.

    `DotState.position` holds each dot's offset from its home. An episode of the simulation lasts from a press until all
    dots are home.
    """

    tick_seconds = 1 / 60
    pitch: ClassVar[float] = 0.0
    roll: ClassVar[float] = 0.0
    homes: Array

    @abstractmethod
    def with_pointer_forces(
        self, state: DotState, positions: Array, pointer: PointerState, params: ParticlesParams
    ) -> DotState:
        """Applies the pointer's forces for one tick. It is called whether or not the pointer is pressed."""

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        """A loop closes if there is a moment in it when every dot is home."""
        return_seconds = layer.params_of(ParticlesParams).return_seconds
        pointer = ParticlePointer(layer.input, layer.size, layer.seed, cls.stroke, return_seconds)
        busy = merged(pointer.presses, return_seconds)[1:]  # the first row is at minus infinity
        return len(busy) != 1  # a single interval through all laps means that the dots never rest

    def set_up_springs(self, homes: Array, stiffness: Array) -> DotState:
        """Returns the state at rest. `stiffness` is about 1, and multiplies the speed of each dot's spring."""
        self.homes = np.ascontiguousarray(homes, np.float32)
        self._bounds = column(*self.half, MAX_DEPTH)
        self._busy = merged(self.pointer.presses, self.params.return_seconds)
        # The exact solution of a damped oscillator over one tick, which is stable for any stiffness.
        wobble = self.params.wobble
        rate = stiffness / self.params.return_seconds
        decay = (DECAY + 2 / (1 + 2 * wobble)) * rate
        swing = math.tau * wobble * rate
        kept = np.exp(-decay * self.tick_seconds)
        cos = kept * np.cos(swing * self.tick_seconds)
        sin = kept * self.tick_seconds * np.sinc(swing * self.tick_seconds / np.pi)
        self._spring = np.array([cos + decay * sin, sin, -(decay**2 + swing**2) * sin, cos - decay * sin], np.float32)
        still = np.zeros_like(self.homes)
        return DotState(still, still)

    def episode(self, time: float) -> Episode | None:
        begin, released = latest_begun(self._busy, time).tolist()
        return Episode(begin) if time < released + self.params.return_seconds else None

    def step(self, state: DotState, time: float, pointer: PointerState) -> DotState:
        params = self.params_at(time)
        homes = self.homes_at(time, params)
        offset, velocity, grip = self.with_pointer_forces(state, homes + state.position, pointer, params)
        a, b, c, d = self._spring
        offset, velocity = a * offset + b * velocity, c * offset + d * velocity
        offset, velocity = bounce_off_walls(offset, velocity, -self._bounds - homes, self._bounds - homes, WALL_BOUNCE)
        # The tick ends one and a half ticks after the moment at which its input was sampled.
        before, after = (self._remaining(pointer.idle_seconds + ticks * self.tick_seconds) for ticks in (0.5, 1.5))
        if after < before and not pointer.down:
            offset, velocity = offset * (after / before), velocity * (after / before)
        return DotState(offset, velocity, grip)

    def _remaining(self, idle_seconds: float) -> float:
        """The fraction of the springs' motion that is kept this long after a release. It ends at `return_seconds`.

        Applying it tick by tick lets a new press interrupt the return without changing any earlier frame.
        """
        return float(smoothstep((1 - idle_seconds / self.params.return_seconds) / FADE_SHARE))

    def homes_at(self, time: float, params: ParticlesParams) -> Array:
        return self.rotated_by_camera(self.homes, time, params)

    def rotated_by_camera(self, positions: Array, time: float, params: ParticlesParams, yaw: float = 0.0) -> Array:
        """Applies the camera's rotation. The camera swings in a figure of eight."""
        phase = self.clock.fit(ORBIT_RATE) * time
        orbit = math.radians(params.orbit)
        yaw += orbit * math.sin(phase)
        pitch = self.pitch + 0.3 * orbit * math.sin(2 * phase)
        return rotated(positions, yaw, pitch, self.roll)

    def positions(self, time: float, params: ParticlesParams) -> tuple[Array, Array]:
        """Returns the dots' positions, and their offsets from home."""
        offset = self.simulated(time)
        return self.clamped(self.homes_at(time, params) + offset), offset

    def clamped(self, positions: Array) -> Array:
        inside: Array = np.clip(positions, -self._bounds, self._bounds)
        return inside
