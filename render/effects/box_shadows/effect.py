"""Draws the box-shadows effect: the ground, and the drawing of the selected mode over it."""

from typing import Any, NamedTuple

from ...errors import notice
from ...gpu.canvas import Canvas
from ...gpu.workspace import Workspace
from ...media.stack import Stack
from ...scene.color import Color
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from .blocks import Blocks
from .card import Card
from .drop import Drop, subject_of
from .filter_chain import cast_chain
from .grid import Grid
from .mixer import Mixer
from .mode import ShadowMode
from .painter import bounds_of, paint
from .params import PARAMS_OF_MODE, BoxShadowsParams
from .parts import Parts, parts_of

MODES: dict[str, type[ShadowMode]] = {"css": Card, "drop": Drop, "mixer": Mixer, "blocks": Blocks, "grid": Grid}


class BoxShadowsState(NamedTuple):
    ground: Color
    parts: Parts
    stack: Stack | None


class BoxShadows(Effect[BoxShadowsParams, BoxShadowsState]):
    runs_live = False
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._mode = MODES[self.params.mode](layer, workspace, size)

    @classmethod
    def check(cls, layer: Layer) -> None:
        params = layer.params_of(BoxShadowsParams)
        if unused := _changed_params(layer) - PARAMS_OF_MODE[params.mode] - {"ground"}:
            notice(f"mode {params.mode} does not use {', '.join(sorted(unused))}")
        if layer.input.taps and "tap_seconds" not in PARAMS_OF_MODE[params.mode] and not layer.settings.cursor:
            notice(f"mode {params.mode} does not respond to taps")
        if params.mode == "drop":
            subject_of(layer)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        params = layer.params_of(BoxShadowsParams)
        # A loop's last tap brings back the first shuffle, so a single tap would change nothing. Such a loop is cross-faded.
        lone_tap = len(layer.input.clicks) == 1 and "tap_seconds" in PARAMS_OF_MODE[params.mode]
        return layer.signals.is_periodic(layer.clock) and not lone_tap

    def best_moment(self) -> float:
        return self._mode.best_moment()

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else self._mode.picture_key(time)

    def shown_values(self, time: float) -> dict[str, Any]:
        fill = {"fill": self._mode.fill.at(self.clock.wrap(time))} if isinstance(self._mode, Drop) else {}
        return super().shown_values(time) | {"ground": self._mode.ground(time)} | fill

    def state(self, time: float) -> BoxShadowsState:
        params = self.params_at(time)
        ground, drawing = self._mode.ground(time), self._mode.drawing(time, params)
        if not isinstance(drawing, Stack):
            return BoxShadowsState(ground, drawing, None)
        if not drawing.is_chain:
            return BoxShadowsState(ground, parts_of(drawing), drawing)
        box, scale = parts_of(drawing._replace(shadows=())), self.size.height / self.layer.size.height
        shadows = [shadow.scaled(scale) for shadow in drawing.shadows]
        return BoxShadowsState(ground, [*cast_chain(self.workspace, box, shadows, self.size, scale), *box], drawing)

    def draw(self, state: BoxShadowsState, canvas: Canvas) -> None:
        ground = state.ground.premultiplied
        if canvas.target.texture.dtype == "f4":
            paint(self.gpu, ground, state.parts, canvas, canvas.tile)
            return
        # The shadows are blended in floating point. On an 8-bit canvas, each of many faint layers would round to nothing.
        precise = canvas.on(self.workspace.scratch("floats", canvas.tile.size))
        # One more sample is painted on each side, because the dither compares each sample with its neighbours.
        region = bounds_of(state.parts, canvas.pixel_scale).grown(1)
        paint(self.gpu, ground, state.parts, precise, region.grown(1))
        if not region.contains(canvas.tile):
            canvas.clear(ground)
        canvas.draw(self.gpu.program("finish/show.frag"), region, layer=precise.target)

    def stack(self, state: BoxShadowsState) -> Stack | None:
        return state.stack


def _changed_params(layer: Layer) -> set[str]:
    """The parameters that differ at some time from the defaults of the layer's mode."""
    defaults = BoxShadowsParams.model_validate({"mode": layer.params_of(BoxShadowsParams).mode})
    return {name for name, default in defaults if any(value != default for value in layer.signals[name].values)}
