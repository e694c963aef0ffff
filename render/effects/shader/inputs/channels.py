"""Provides the texture for each of a shader's inputs, except its own buffers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import moderngl
import numpy as np

from ....gpu.canvas import Canvas
from ....gpu.context import Gpu
from ....gpu.recorder import recorded_frame
from ....gpu.target import Box
from ....gpu.workspace import Workspace
from ....scene.layer import Layer
from ....scene.units import Size
from ...kit.feed import BELOW, FROM, TO, Feed
from ..bindings import CLEAR, SAMPLER_KINDS, Binding, Kind
from ..params import KEYBOARD, ShaderParams
from ..plan import Plan
from .material import InputContent, material_for
from .players import ConvertingPlayer, Framing, PictureConverter, StillPlayer, TexturePlayer
from .textures import Texture, upload

FEEDS = (BELOW, FROM, TO)
KEYBOARD_SHAPE = (3, 256, 1)  # held, just pressed and toggled, for each key code


class Channels:
    """The inputs of one shader layer: files, stand-ins, and feeds such as the layers beneath a filter."""

    def __init__(
        self, plan: Plan, layer: Layer, workspace: Workspace, samples: Size, feeds: Callable[[], Mapping[str, Feed]]
    ) -> None:
        self._gpu = gpu = workspace.gpu
        self.feed_time: float | None = None  # the time at which feeds are read, if it differs from the shader's time
        self._is_opaque = not layer.transparent
        params = layer.params_of(ShaderParams)
        # Inputs have straight alpha only if the shader's result is premultiplied afterwards. On an opaque layer they
        # stay premultiplied, so that their soft edges lie over black.
        straight = layer.transparent and not plan.premultiplied
        size = samples if plan.premultiplied else layer.size
        framing = Framing(size, straight, params.fit, params.focus, params.mark_size, params.logo_colors)
        self._framing = framing

        bindings = {one for one in plan.bindings if one.source not in plan.stores}
        self._material = {one: material_for(one, layer) for one in bindings if one.source not in FEEDS}
        self._players = dict(workspace.keep(_players, gpu, self._material, framing))
        fed = frozenset(bindings - self._material.keys())
        for binding, converter in workspace.keep(_converters, gpu, fed, framing).items():
            source = _FeedSource(gpu, feeds, str(binding.source), samples)
            self._players[binding] = ConvertingPlayer(source, converter)
        self._blacks = workspace.keep(_blacks, gpu)
        # Equal identities mean equal textures. A feed cannot be compared, so it always counts as changed.
        self.identity = object() if fed else (self._material, framing)

    def texture(self, binding: Binding, time: float) -> Texture:
        if binding.source in FEEDS and self.feed_time is not None:
            time = self.feed_time
        return self._players[binding].at(time)

    def black(self, sampler_type: str) -> Texture:
        """The texture for a sampler that has no input. As in WebGL, it reads as opaque black."""
        return self._blacks[SAMPLER_KINDS.get(sampler_type, "picture")]

    def own_time(self, binding: Binding, time: float) -> float:
        """The playback position of the binding's footage or sound, in seconds."""
        material = self._material.get(binding, InputContent())
        if not material.moves:
            return 0.0
        return time % material.period if material.period else time

    def show(self, binding: Binding, time: float, canvas: Canvas) -> None:
        """Draws an input unchanged over the whole frame, as at the two ends of a transition."""
        program = self._gpu.program("shader/pure.frag", STRAIGHT=self._framing.straight, OPAQUE=self._is_opaque)
        canvas.draw(program, picture=self.texture(binding, time))


class _FeedSource(NamedTuple):
    gpu: Gpu
    feeds: Callable[[], Mapping[str, Feed]]
    name: str
    size: Size

    def key(self, time: float) -> tuple[float, int | None]:
        return time, recorded_frame(self.gpu.context)

    def at(self, time: float) -> moderngl.Texture:
        return self.feeds()[self.name].texture(time, Box(0, 0, *self.size))


def _players(gpu: Gpu, material: Mapping[Binding, InputContent], framing: Framing) -> dict[Binding, TexturePlayer]:
    return {binding: _player(gpu, binding, one, framing) for binding, one in material.items()}


def _player(gpu: Gpu, binding: Binding, material: InputContent, framing: Framing) -> TexturePlayer:
    if binding.source == KEYBOARD:  # no key is ever pressed
        return StillPlayer(upload(gpu, np.zeros(KEYBOARD_SHAPE, np.uint8), binding))
    if binding.source == CLEAR:
        return StillPlayer(_one_color(gpu, binding.kind, (0, 0, 0, 0)))
    from .loading import player_of  # Pillow takes a while to load, and most shaders need none

    player = player_of(gpu, binding, material, framing)
    # A still is converted now, so that the draw is part of the bake and not of a frame.
    return player if material.moves else StillPlayer(player.at(0))


def _converters(gpu: Gpu, bindings: frozenset[Binding], framing: Framing) -> dict[Binding, PictureConverter]:
    return {binding: PictureConverter(gpu, binding, framing.size, straight=framing.straight) for binding in bindings}


def _blacks(gpu: Gpu) -> dict[Kind, Texture]:
    return {kind: _one_color(gpu, kind, (0, 0, 0, 255)) for kind in ("picture", "cube", "volume")}


def _one_color(gpu: Gpu, kind: Kind, color: tuple[int, ...]) -> Texture:
    shape = {"cube": (6, 1, 1, 4), "volume": (1, 1, 1, 4)}.get(kind, (1, 1, 4))
    return upload(gpu, np.full(shape, color, np.uint8), Binding(CLEAR, kind))
