"""Draws particles: a mode moves its dots and gives them as discs, which GL or a browser paints."""

from pathlib import Path
from typing import Any

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...media.audio import check_sound
from ...media.stack import CLEAR, Stack
from ...scene.scene import Scene
from ...scene.units import Size
from ..kit.effect import Effect
from .balls import Balls, Collide
from .discs import Painter, Picture, as_stack
from .mode import Mode
from .painting import Painting, read_picture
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


class Particles(Effect[ParticlesParams, Picture]):
    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        super().__init__(scene, gpu, size)
        self.mode = MODES[self.params.mode](scene, gpu, self.params_at)
        self._painter = Painter(gpu)

    @classmethod
    def check(cls, scene: Scene) -> None:
        params = scene.params_of(ParticlesParams)
        if params.image:
            read_picture(params.image, params.count)
        if sound := sound_file(params):
            check_sound(sound)

    @classmethod
    def closes_loop(cls, scene: Scene) -> bool:
        return not scene.keyframe and MODES[scene.params_of(ParticlesParams).mode].closes_loop(scene)

    def best_moment(self) -> float:
        return self.mode.best_moment

    def picture_key(self, time: float) -> object:
        return None if self.scene.reduced_motion else time

    def soundtrack(self) -> Path | None:
        return sound_file(self.params)

    def state(self, time: float) -> Picture:
        params = self.params_at(time)
        time = 0.0 if self.scene.reduced_motion else self.clock.wrap(time)
        layers = self.mode.layers(time, params)
        if self.scene.transparent:
            return Picture(CLEAR, None, layers, params.zoom)
        along, opacity = self.mode.pool
        pool = None
        if opacity * params.glow:
            tint = self.mode.colors(along + np.linspace(-0.2, 0.2, 9), time)[:3].mean(axis=1)
            pool = np.array([0, 0, POOL_RADIUS, POOL_BLUR, *tint, opacity * params.glow])
        return Picture(params.ground._replace(alpha=1.0), pool, layers, params.zoom)

    def draw(self, state: Picture, canvas: Canvas) -> None:
        self._painter.draw(state, canvas)

    def stack(self, state: Picture) -> Stack:
        return as_stack(state, self.scene.size)

    def report(self) -> dict[str, Any]:
        return {"mode": self.params.mode}
