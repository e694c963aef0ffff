"""Draws raking-light. The relief and its maps are baked once, and each frame only lights them."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, smoothstep
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media.material import read_mark, read_picture
from ...media.planes import LUMA
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.units import Size
from ..kit.effect import Effect
from .artwork import is_height_map
from .carve import Carving, Subject, carve
from .maps import ReliefMaps, bands_around
from .params import LEGIBLE_AWAKE, RakingLightParams
from .waking import TapWakefulness, TrailWakefulness

SIDE = 0.86  # the relief's side, as a fraction of the frame's short side
MAX_SPACE = 4  # the longest that a relief can be, in relief sides, even in a banner
SIDES_PER_DEPTH = 0.05 / 9  # at the usual depth of 9, a height of 1 stands a twentieth of the side off the wall
STRAIGHT_LIGHT_HEIGHT = 1.4
EYE_DISTANCE = 2.5  # in the frame's long sides
# Shadows hardly show on a dark wall, so a sheen fades in between these two lumas.
DIM_WALL, DARK_WALL = 0.25, 0.08
TRAIL_PARAMS = ("brush", "strength", "life_seconds", "persistence")  # the trail remembers their earlier values


class RakingLightState(NamedTuple):
    uniforms: dict[str, Any]
    shaded: list[Box]


class RakingLight(Effect[RakingLightParams, RakingLightState]):
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(_kept_legible(layer), workspace, size)
        side = SIDE * self.params.scale
        self._side_pixels = side * min(size)
        relief = workspace.bake(carve, self.gpu, self._carving())
        self._maps = maps = workspace.bake(ReliefMaps, relief, self._side_pixels)
        self._eye_sides = EYE_DISTANCE * max(size) / min(size) / SIDE
        self._max_tilt = math.radians(self.signal("tilt").range[1])
        # If the light turns, tracing shadows per pixel is cheaper than baking the maps again for every frame.
        if self.params.exact or not self.signal("light_angle").is_constant:
            self._bands: list[Box] | None = None
            self._sources = maps.sources | {"target_size": None}
        else:
            across, down = _to_light(self.params)
            packed, outline = workspace.bake(ReliefMaps.baked, maps, (across, down))
            self._bands = bands_around(self._in_pixels(outline))
            self._sources = {"packed_maps": packed, "sheet_size": maps.sheet.size, "target_size": packed.size}
        self._waking = (
            TapWakefulness(workspace, layer)
            if layer.reduced_motion
            else TrailWakefulness(workspace, layer, side, relief.sheet.relief_size)
        )

    @classmethod
    def check(cls, layer: Layer) -> None:
        _subject_of(layer)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        has_steady_trail = all(layer.signals[name].is_constant for name in TRAIL_PARAMS)
        is_switched = layer.reduced_motion and layer.input.taps
        return layer.signals.is_periodic(layer.clock) and has_steady_trail and not is_switched

    def shown_values(self, time: float) -> dict[str, Any]:
        values = super().shown_values(time)
        return (
            values | {"trail_rate": self._waking.trail_rate} if isinstance(self._waking, TrailWakefulness) else values
        )

    def best_moment(self) -> float:
        return self._waking.best_moment()

    def picture_key(self, time: float) -> object:
        return self._waking.key(time)

    def state(self, time: float) -> RakingLightState:
        params = self.params_at(time)
        wakefulness = self._waking.at(time, float(params.awake or 0))
        to_light = _to_light(params)
        uniforms = {
            **self._sources,
            **_color_uniforms(params.wall),
            "to_light": to_light,
            "wakefulness": wakefulness.corners,
            "wakefulness_size": wakefulness.corners.size,
            "moments": wakefulness.moments,
            "tilt": math.radians(params.tilt),
            "side_pixels": self._side_pixels,
            "eye_sides": self._eye_sides,
            "depths": (SIDES_PER_DEPTH * params.depth_asleep, SIDES_PER_DEPTH * params.depth_awake),
            "light_heights": (STRAIGHT_LIGHT_HEIGHT, params.light_height),
            "ambient": params.ambient,
        }
        if self._bands is not None:
            return RakingLightState(uniforms, self._bands)
        return RakingLightState(uniforms, [Box.around(*self._in_pixels(self._maps.box(to_light))[0])])

    def draw(self, state: RakingLightState, canvas: Canvas) -> None:
        canvas.clear((0, 0, 0, 0) if self.layer.transparent else (*state.uniforms["wall"], 1))
        program = self.gpu.program(
            "raking_light/exact.frag" if self._bands is None else "raking_light/tuned.frag",
            "raking_light/wall.vert",
            STEPS=self._maps.steps,
            SHEEN=state.uniforms["sheen"] > 0,
            TRANSPARENT=self.layer.transparent,
        )
        canvas.draw(program, None if self.params.exact else state.shaded, **state.uniforms)

    def _carving(self) -> Carving:
        params = self.params
        across, down = (min(side / min(self.layer.size), MAX_SPACE) for side in self.layer.size)
        return Carving(
            subject=_subject_of(self.layer),
            invert=params.invert,
            grain=params.grain,
            seed=self.layer.seed,
            space=(across, down),
            side_pixels=self._side_pixels,
        )

    def _in_pixels(self, strips: Floats) -> Floats:
        """Converts an outline to samples of the frame, and grows each strip by as much as any tilt could move it."""
        reach = np.maximum(np.abs(strips[:, :2]), np.abs(strips[:, 2:]))
        perspective = math.sin(self._max_tilt) * reach.sum(axis=1, keepdims=True) / self._eye_sides
        shift = reach * np.maximum(1 / (1 - perspective) - 1, 1 - math.cos(self._max_tilt) / (1 + perspective))
        margin = shift * self._side_pixels + 2
        pixels: Floats = strips * self._side_pixels + np.tile(self.size, 2) / 2 + np.hstack([-margin, margin])
        return pixels


def _subject_of(layer: Layer) -> Subject:
    params = layer.params_of(RakingLightParams)
    logo = params.logo
    if params.relief and not logo:
        picture = read_picture(params.relief)
        if is_height_map(picture, params.relief_kind):
            return picture
        logo = params.relief
    return read_mark(params.word, logo, params.type_style, layer.size.aspect) if params.word or logo else None


def _kept_legible(layer: Layer) -> Layer:
    """Keeps a word or logo readable.

    Automatic input lights only one part at a time, which suits an ornament but would leave half of a name invisible.
    """
    params = layer.params_of(RakingLightParams)
    has_artwork = params.relief or params.word or params.logo
    wandering = layer.input.ghost and not layer.reduced_motion
    return with_defaults(layer, awake=LEGIBLE_AWAKE if wandering and has_artwork else 0.0)


def _to_light(params: RakingLightParams) -> Floats:
    angle = math.radians(params.light_angle)
    return np.array([math.cos(angle), math.sin(angle)])


def _color_uniforms(color: Color) -> dict[str, Floats | float]:
    # Use whole 8-bit levels, so that a cleared pixel and a shaded flat pixel round to the same value.
    wall = np.rint(np.array(color.rgb) * 255) / 255
    # Light in a shadow has bounced off the plaster, so it has more of the plaster's hue. Grey shadows look like metal.
    lack = 1 - wall / max(wall.max(), 0.1)
    return {
        "wall": wall,
        "sheen": float(smoothstep((DIM_WALL - wall @ LUMA) / (DIM_WALL - DARK_WALL))),
        "shade_powers": 0.9 + 0.3 * np.tanh(24 * lack),
        # Unclipped, these rates would join the shadows' curve smoothly, but a nearly white wall would show no highlights.
        "highlight_rates": np.clip(wall / np.maximum(1 - wall, 1e-3), 0.12, 3.6),
    }
