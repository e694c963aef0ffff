"""Draws particles: a mode moves its dots and gives them as discs, which GL or a browser paints."""

from typing import Any

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.workspace import Workspace
from ...media.material import read_sound
from ...media.stack import CLEAR, Stack
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.shadows import MadeOfShadows
from .balls import Balls, Collide
from .discs import Picture, as_stack, paint
from .marked import Marked, mark_of
from .mode import Mode
from .painting import Painting, picture_of
from .params import ParticlesParams
from .solids import Cube, Sphere, sound_file
from .sponge import Sponge

MODES: dict[str, type[Mode]] = {
    "balls": Balls,
    "collide": Collide,
    "sponge": Sponge,
    "image": Painting,
    "cube": Cube,
    "sphere": Sphere,
}
POOL_RADIUS, POOL_BLUR = 0.45, 0.42


def _mode_of(layer: Layer) -> type[Mode]:
    params = layer.params_of(ParticlesParams)
    return Marked if params.has_mark else MODES[params.mode]


class Particles(Effect[ParticlesParams, Picture], MadeOfShadows):
    runs_live = False
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self.mode = _mode_of(layer)(layer, workspace, size, self.params_at)

    @classmethod
    def check(cls, layer: Layer) -> None:
        params = layer.params_of(ParticlesParams)
        picture_of(params)
        if params.has_mark:
            mark_of(layer)
        if sound := sound_file(params):
            read_sound(sound)

    @classmethod
    def splits_well(cls, layer: Layer) -> bool:
        return False  # a simulation runs from its start

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_constant and _mode_of(layer).closes_loop(layer)

    def best_moment(self) -> float:
        return self.mode.best_moment

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else time

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        file = sound_file(layer.params_of(ParticlesParams))
        return [Sound(file=file)] if file else []

    def state(self, time: float) -> Picture:
        params = self.params_at(time)
        time = 0.0 if self.layer.reduced_motion else self.clock.wrap(time)
        self.mode.simulation.progress = self.progress
        layers = self.mode.layers(time, params)
        solid = self.mode.solid(time, params)
        if self.layer.transparent:
            return Picture(CLEAR, None, layers, params.zoom, solid)
        along, opacity = self.mode.pool
        pool = None
        if opacity > 0 and params.glow > 0:
            tint = self.mode.colors(along + np.linspace(-0.2, 0.2, 9), time)[:3].mean(axis=1)
            pool = np.array([0, 0, POOL_RADIUS, POOL_BLUR, *tint, opacity * params.glow])
        return Picture(params.ground._replace(alpha=1.0), pool, layers, params.zoom, solid)

    def draw(self, state: Picture, canvas: Canvas) -> None:
        paint(self.gpu, state, canvas)

    def stack(self, state: Picture) -> Stack:
        return as_stack(state, self.layer.size)

    def report(self) -> dict[str, Any]:
        return {"mode": self.params.mode}
