"""What the modes share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from ...gpu.workspace import Workspace
from ...scene.ghost import StrokePath
from ...scene.layer import Layer
from ...scene.smooth import smoothstep
from ...scene.units import Size
from ..kit.cycle import PaletteCycle
from .discs import Solid, discs
from .hand import Hand, Touch
from .params import ParticlesParams
from .simulation import Bodies, Episode, Simulation
from .space import Array, half_frame

SHADES = 512
WASH_SHARE = 0.6  # of a gradient's time, at its end, in which the next runs along it
WASH_WIDTH = 0.3  # of its length; a wider blend of two gradients would show as grey


class Mode(ABC):
    tick_seconds: ClassVar[float]
    stroke: ClassVar[StrokePath]
    best_moment: ClassVar[float]
    # A dot is scaled by 1 + z / 30, with the short side 30 deep.
    perspective: ClassVar[float] = 1.0
    # The pool of light on the ground: where in the gradient its colour is, and its opacity.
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
        self.hand = workspace.keep(Hand, layer.input, layer.size, layer.seed, self.stroke, self.params.return_seconds)
        self._cycle = PaletteCycle(self.clock, len(self.params.palette), self.params.palette_seconds, evenly=True)
        along = np.linspace(0, 1, SHADES)
        self._gradients = np.array(
            [
                [np.interp(along, np.linspace(0, 1, len(stops)), channel) for channel in np.array(stops).T]
                for stops in self.params.palette
            ],
            np.float32,
        )
        self.simulation = Simulation(self.arrange(), self.step, self.hand, self.tick_seconds)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return True

    @abstractmethod
    def arrange(self) -> Bodies:
        """Bakes what does not change, and gives the state that every episode begins from."""

    @abstractmethod
    def episode(self, time: float) -> Episode | None: ...

    @abstractmethod
    def step(self, bodies: Bodies, time: float, touch: Touch) -> Bodies:
        """One tick on from `time`."""

    @abstractmethod
    def layers(self, time: float, params: ParticlesParams) -> list[Array]:
        """Tables of discs, from the bottom up."""

    def solid(self, time: float, params: ParticlesParams) -> Solid | None:
        """What a picture shows in place of the layers."""
        return None

    def moved(self, time: float) -> Array:
        """The bodies' `place` at any time."""
        episode = None if self.layer.reduced_motion else self.episode(time)
        return self.simulation.places(time, episode)

    def colors(self, along: Array, time: float) -> Array:
        """From 0 to 1 along the gradient of this moment."""
        turn = self._cycle.at(time)
        going, coming = self._gradients[turn.current], self._gradients[turn.following]
        remaining = 1 - turn.seconds / self._cycle.hold_seconds
        front = (1 + WASH_WIDTH) * (1 - remaining / WASH_SHARE)
        wash = smoothstep((front - np.linspace(0, 1, SHADES, dtype=np.float32)) / WASH_WIDTH)
        shades: Array = going + (coming - going) * wash
        colors: Array = shades.take((np.clip(along, 0, 1) * (SHADES - 1)).astype(np.intp), axis=1)
        return colors

    def scale(self, places: Array) -> Array:
        scale: Array = 1 + self.perspective * places[2]
        return scale

    def seen(self, places: Array, radius: Array | float, colors: Array, nearness: Array | None = None) -> Array:
        """The dots in perspective, far to near."""
        scale = self.scale(places)
        table = discs(places[:2] * scale, radius * scale, np.clip(colors, 0, 1))
        return table.take(far_to_near(places[2] if nearness is None else nearness), axis=0)


def far_to_near(nearness: Array) -> Array:
    """In 16 bits, numpy's stable sort is a radix sort: linear, and the same on every machine."""
    return np.argsort((np.clip(nearness, -1, 1) * 32767).astype(np.int16), kind="stable")


def towards(touch: Touch, seen: Array, params: ParticlesParams, reach: float) -> tuple[Array, Array]:
    """From each dot's place in the picture to the pointer, and a weight that falls from 1 under it."""
    way = touch.place / params.zoom - seen
    exponent = (way[0] ** 2 + way[1] ** 2) * (-1 / (reach * params.reach) ** 2)
    return way, np.exp(np.maximum(exponent, -30))
