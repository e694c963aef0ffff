"""The base class of the particle modes, with the palette and the projection that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from ...arrays import smoothstep
from ...gpu.workspace import Workspace
from ...scene.ghost import StrokePath
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.cycle import PaletteCycle
from .discs import IntactMark, discs
from .params import ParticlesParams
from .pointer import ParticlePointer, PointerState
from .simulation import DotState, Episode, Simulation
from .space import Array, half_frame

SHADES = 512  # samples of each gradient
# With several gradients, the next one sweeps along the current one during this last fraction of its time.
WASH_SHARE = 0.6
# The width of that sweep's edge, as a fraction of the gradient. A wider blend of two gradients would look grey.
WASH_WIDTH = 0.3


class ParticleMode(ABC):
    """Defines how one mode's dots start, move and look."""

    tick_seconds: ClassVar[float]
    stroke: ClassVar[StrokePath]  # the ghost's drag, with its extent in short sides of a wide frame
    best_moment: ClassVar[float]
    # A dot is scaled by 1 + perspective * z.
    perspective: ClassVar[float] = 1.0
    # The pool of light on the ground: the position of its colour in the gradient, and its opacity.
    pool: ClassVar[tuple[float, float]] = (0, 0)

    def __init__(
        self, layer: Layer, workspace: Workspace, size: Size, params_at: Callable[[float], ParticlesParams]
    ) -> None:
        self.layer = layer
        self.size = size
        self.clock = layer.clock
        self.workspace = workspace
        self.params = layer.params_of(ParticlesParams)
        self.params_at = params_at
        self.half = half_frame(layer.size)
        self.random = np.random.default_rng(layer.seed)
        self.pointer = workspace.keep(
            ParticlePointer, layer.input, layer.size, layer.seed, self.stroke, self.params.return_seconds
        )
        self.palette = self.params.palette or ()
        self._cycle = PaletteCycle(self.clock, len(self.palette), self.params.palette_seconds, evenly=True)
        along = np.linspace(0, 1, SHADES)
        self._gradients = np.array(
            [
                [np.interp(along, np.linspace(0, 1, len(stops)), channel) for channel in np.array(stops).T]
                for stops in self.palette
            ],
            np.float32,
        )
        self.simulation = Simulation(self.initial_state(), self.step, self.pointer, self.tick_seconds)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return True

    @abstractmethod
    def initial_state(self) -> DotState:
        """Prepares the dots' constant properties, and returns the state from which every episode starts."""

    @abstractmethod
    def episode(self, time: float) -> Episode | None:
        """Returns the episode that contains `time`, or None if the dots are at rest."""

    @abstractmethod
    def step(self, state: DotState, time: float, pointer: PointerState) -> DotState:
        """Returns the state one tick after `time`."""

    @abstractmethod
    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        """Returns tables of discs, from the bottom up."""

    def intact_mark(self, time: float, params: ParticlesParams) -> IntactMark | None:
        """Returns the word or logo that images and videos show instead of `layers`, if there is one."""
        return None

    def simulated(self, time: float) -> Array:
        """Returns the simulated `DotState.position` at any time."""
        episode = None if self.layer.reduced_motion else self.episode(time)
        return self.simulation.positions(time, episode)

    def colors(self, along: Array, time: float) -> Array:
        """Returns the colours of the current gradient at the positions `along`, which run from 0 to 1."""
        turn = self._cycle.at(time)
        current, following = self._gradients[turn.current], self._gradients[turn.following]
        remaining = 1 - turn.seconds / self._cycle.hold_seconds
        front = (1 + WASH_WIDTH) * (1 - remaining / WASH_SHARE)
        wash = smoothstep((front - np.linspace(0, 1, SHADES, dtype=np.float32)) / WASH_WIDTH)
        shades: Array = current + (following - current) * wash
        colors: Array = shades.take((np.clip(along, 0, 1) * (SHADES - 1)).astype(np.intp), axis=1)
        return colors

    def scale(self, positions: Array) -> Array:
        scale: Array = 1 + self.perspective * positions[2]
        return scale

    def projected(self, positions: Array, radius: Array | float, colors: Array, nearness: Array | None = None) -> Array:
        """Returns the dots as discs in perspective, sorted from far to near."""
        scale = self.scale(positions)
        table = discs(positions[:2] * scale, radius * scale, np.clip(colors, 0, 1))
        return table.take(far_to_near(positions[2] if nearness is None else nearness), axis=0)


def far_to_near(nearness: Array) -> Array:
    """Returns the drawing order. On 16-bit keys numpy uses a radix sort, which is linear and the same everywhere."""
    return np.argsort((np.clip(nearness, -1, 1) * 32767).astype(np.int16), kind="stable")


def pointer_influence(
    pointer: PointerState, projected: Array, params: ParticlesParams, reach: float
) -> tuple[Array, Array]:
    """Returns the offset from each projected dot to the pointer, and a weight that is 1 under the pointer and falls off."""
    offset = pointer.position / params.zoom - projected
    exponent = (offset[0] ** 2 + offset[1] ** 2) * (-1 / (reach * params.reach) ** 2)
    return offset, np.exp(np.maximum(exponent, -30))
