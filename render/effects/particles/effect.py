"""Draws particles. Each mode simulates its dots and describes them as discs, which OpenGL or a browser then paints."""

from typing import Any

import numpy as np

from ...gpu.canvas import Canvas
from ...gpu.workspace import Workspace
from ...media.material import read_sound
from ...media.stack import CLEAR, Stack
from ...scene.color import Color
from ...scene.defaults import with_defaults
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.contrast import contrast_ratio, is_dark, visible_ground
from ..kit.effect import Effect
from ..kit.inks import ground_for_image
from .balls import BallsMode, CollideMode
from .discs import ParticleFrame, as_stack, paint
from .image import ImageMode, picture_of
from .mark import MarkMode, mark_of
from .mode import ParticleMode
from .palettes import CssGradient, parse_palettes
from .params import ParticlesParams
from .solids import CubeMode, SphereMode, sound_file, spiral_turns
from .sponge import SpongeMode

MODES: dict[str, type[ParticleMode]] = {
    "balls": BallsMode,
    "collide": CollideMode,
    "sponge": SpongeMode,
    "image": ImageMode,
    "cube": CubeMode,
    "sphere": SphereMode,
}
POOL_RADIUS, POOL_BLUR = 0.45, 0.42
GROUNDS = {
    "balls": "#0d0b1a",
    "collide": "#f7f0e3",
    "sponge": "#0c0a20",
    "image": "#0c0b14",
    "cube": "#06080f",
    "sphere": "#08060f",
}
# These replace a mode's own ground if the user's palette or image would not be visible on it.
DARK_GROUND, LIGHT_GROUND = GROUNDS["image"], GROUNDS["collide"]
MIN_PALETTE_CONTRAST = 1.8  # the mean contrast ratio of a palette's colours against the ground


def _mode_of(layer: Layer) -> type[ParticleMode]:
    params = layer.params_of(ParticlesParams)
    return MarkMode if params.has_mark else MODES[params.mode]


def _with_auto_colors(layer: Layer) -> Layer:
    """Chooses the ground and the palette if they are `auto`.

    A transparent layer does not draw its ground, but uses it to keep a mark visible. There the ground is the colour
    beneath the layer, and it stays None if that is unknown.
    """
    params = layer.params_of(ParticlesParams)
    ground = params.ground or (visible_ground(layer, None) if layer.transparent else _auto_ground(params))
    return with_defaults(layer, ground=ground, palette=params.palette or _letters_palette(params, ground))


def _auto_ground(params: ParticlesParams) -> Color:
    usual = Color.parse(GROUNDS[params.mode])
    opposite = Color.parse(LIGHT_GROUND if is_dark(usual) else DARK_GROUND)
    if picture := picture_of(params):
        return ground_for_image(picture, usual, opposite)
    if params.palette and (params.mode != "image" or params.has_mark):
        colors = [color.rgb for gradient in params.palette for color in gradient]
        if contrast_ratio(colors, usual.rgb).mean() < MIN_PALETTE_CONTRAST:
            return opposite
    return usual


def _letters_palette(params: ParticlesParams, ground: Color | None) -> tuple[CssGradient, ...]:
    """The default colours of a word: a gradient, or white or black beside a logo, so that only the logo has colour."""
    if ground is None or is_dark(ground):
        return parse_palettes("#f6f4f0" if params.logo else "#8a5cff, #f03fb4, #ff5f6d, #ffa53d")
    return parse_palettes("#15141c" if params.logo else "#4a1fd6, #c2188f, #f0401f")


class Particles(Effect[ParticlesParams, ParticleFrame]):
    runs_live = False
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        layer = _with_auto_colors(layer)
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
        return False  # every process would have to simulate the earlier part of its episode

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock) and _mode_of(layer).closes_loop(layer)

    def best_moment(self) -> float:
        return self.mode.best_moment

    def shown_values(self, time: float) -> dict[str, Any]:
        return super().shown_values(time) | {"turns": self.params.turns or spiral_turns(self.params.count)}

    def picture_key(self, time: float) -> object:
        return None if self.layer.reduced_motion else time

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        file = sound_file(layer.params_of(ParticlesParams))
        return [Sound(file=file)] if file else []

    def state(self, time: float) -> ParticleFrame:
        params = self.params_at(time)
        time = 0.0 if self.layer.reduced_motion else self.clock.wrap(time)
        self.mode.simulation.progress = self.progress
        layers = self.mode.layers(time, params)
        intact_mark = self.mode.intact_mark(time, params)
        if self.layer.transparent:
            return ParticleFrame(CLEAR, None, layers, params.zoom, intact_mark)
        assert params.ground
        along, opacity = self.mode.pool
        pool = None
        if opacity > 0 and params.glow > 0:
            tint = self.mode.colors(along + np.linspace(-0.2, 0.2, 9), time)[:3].mean(axis=1)
            pool = np.array([0, 0, POOL_RADIUS, POOL_BLUR, *tint, opacity * params.glow])
        return ParticleFrame(params.ground._replace(alpha=1.0), pool, layers, params.zoom, intact_mark)

    def draw(self, state: ParticleFrame, canvas: Canvas) -> None:
        paint(self.gpu, state, canvas)

    def stack(self, state: ParticleFrame) -> Stack:
        return as_stack(state, self.layer.size)

    def report(self) -> dict[str, Any]:
        return {"mode": self.params.mode}
