"""Draws box-shadows: the ground, and the mode's picture over it."""

from typing import NamedTuple

from ...errors import notice
from ...gpu.canvas import Canvas
from ...gpu.context import Gpu
from ...media.stack import Stack
from ...scene.color import Color
from ...scene.keyframes import Keyframes
from ...scene.scene import Scene
from ...scene.units import Size
from ..kit.effect import Effect
from .blocks import Blocks
from .card import Card
from .drop import Drop, check_subject
from .grid import Grid
from .mixer import Mixer
from .mode import Mode, given_in
from .painter import Picture, paint
from .params import USED, BoxShadowsParams
from .taps import scripted_taps

MODES: dict[str, type[Mode]] = {"css": Card, "drop": Drop, "mixer": Mixer, "blocks": Blocks, "grid": Grid}


class State(NamedTuple):
    ground: Color
    picture: Picture


class BoxShadows(Effect[BoxShadowsParams, State]):
    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        super().__init__(scene, gpu, size)
        self._mode = MODES[self.params.mode](scene, gpu, size)

    @classmethod
    def check(cls, scene: Scene) -> None:
        params = scene.params_of(BoxShadowsParams)
        if unused := given_in(scene) - USED[params.mode] - {"mode", "ground"}:
            notice(f"mode {params.mode} does not use {', '.join(sorted(unused))}")
        if scene.tap and "tap_seconds" not in USED[params.mode] and not scene.cursor:
            notice(f"mode {params.mode} does not answer to taps")
        if params.mode == "drop":
            check_subject(params)

    @classmethod
    def closes_loop(cls, scene: Scene) -> bool:
        params = scene.params_of(BoxShadowsParams)
        keyframes = Keyframes(params, scene.keyframe)
        # A lone tap could only deal what already shows.
        lone_tap = len(scripted_taps(scene)) == 1 and "tap_seconds" in USED[params.mode]
        return keyframes.at(scene.start) == keyframes.at(scene.start + scene.clock.span) and not lone_tap

    def best_moment(self) -> float:
        return self._mode.best_moment()

    def picture_key(self, time: float) -> object:
        return None if self.scene.reduced_motion else self._mode.picture_key(time)

    def state(self, time: float) -> State:
        params = self.params_at(time)
        return State(self._mode.ground(params), self._mode.picture(time, params))

    def draw(self, state: State, canvas: Canvas) -> None:
        # Many faint layers would each be rounded away on an 8-bit canvas.
        layer = canvas if canvas.target.texture.dtype == "f4" else canvas.layer()
        layer.clear(state.ground.premultiplied)
        paint(state.picture, layer)
        if layer is not canvas:
            canvas.show(layer)

    def stack(self, state: State) -> Stack | None:
        return state.picture if isinstance(state.picture, Stack) else None
