"""Draws box-shadows: the ground, and the mode's picture over it."""

from typing import NamedTuple

from ...errors import notice
from ...gpu.canvas import Canvas
from ...gpu.workspace import Workspace
from ...media.stack import Stack
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.shadows import MadeOfShadows
from .blocks import Blocks
from .card import Card
from .drop import Drop, subject_of
from .grid import Grid
from .mixer import Mixer
from .mode import Mode, given_in
from .painter import bounds_of, paint
from .params import USED, BoxShadowsParams
from .parts import Parts, parts_of

MODES: dict[str, type[Mode]] = {"css": Card, "drop": Drop, "mixer": Mixer, "blocks": Blocks, "grid": Grid}


class State(NamedTuple):
    ground: Color
    parts: Parts
    stack: Stack | None


class BoxShadows(Effect[BoxShadowsParams, State], MadeOfShadows):
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._mode = MODES[self.params.mode](layer, workspace, size)

    @classmethod
    def check(cls, layer: Layer) -> None:
        params = layer.params_of(BoxShadowsParams)
        if unused := given_in(layer) - USED[params.mode] - {"mode", "ground"}:
            notice(f"mode {params.mode} does not use {', '.join(sorted(unused))}")
        if layer.input.taps and "tap_seconds" not in USED[params.mode] and not layer.settings.cursor:
            notice(f"mode {params.mode} does not answer to taps")
        if params.mode == "drop":
            subject_of(layer)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        params = layer.params_of(BoxShadowsParams)
        # A lone tap could only bring the shuffle that already shows.
        lone_tap = len(layer.input.clicks) == 1 and "tap_seconds" in USED[params.mode]
        return layer.signals.is_periodic(layer.clock) and not lone_tap

    def best_moment(self) -> float:
        return self._mode.best_moment()

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else self._mode.picture_key(time)

    def state(self, time: float) -> State:
        params = self.params_at(time)
        picture = self._mode.picture(time, params)
        return State(self._mode.ground(params), parts_of(picture), picture if isinstance(picture, Stack) else None)

    def draw(self, state: State, canvas: Canvas) -> None:
        ground = state.ground.premultiplied
        if canvas.target.texture.dtype == "f4":
            paint(self.gpu, ground, state.parts, canvas, canvas.tile)
            return
        # Many faint layers would each be rounded away on an 8-bit canvas.
        precise = canvas.on(self.workspace.scratch("floats", canvas.tile.size))
        # The dither compares each sample with its neighbours.
        region = bounds_of(state.parts, canvas.pixel_scale).grown(1)
        paint(self.gpu, ground, state.parts, precise, region.grown(1))
        if not region.holds(canvas.tile):
            canvas.clear(ground)
        canvas.draw(self.gpu.program("finish/show.frag"), region, layer=precise.target)

    def stack(self, state: State) -> Stack | None:
        return state.stack
