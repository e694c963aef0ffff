"""Draws the picture effect: an image or footage, fitted to the frame."""

import math
from typing import Any

from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...media.identify import identify
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from ..kit.effect import Effect
from ..kit.image import fit_image
from ..kit.shown import FittedImage, image_of, repeats_in_loop, sounds_of
from .params import PictureParams


class Picture(Effect[PictureParams, float]):
    """Draws an image or footage. The state of a frame is simply its time."""

    reads = ()
    bleeds = True
    crisp = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._image = FittedImage(layer, workspace, size)

    @classmethod
    def check(cls, layer: Layer) -> None:
        image_of(layer)

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock) and repeats_in_loop(layer)

    @classmethod
    def native_scale(cls, layer: Layer) -> float:
        params = layer.params_of(PictureParams)
        size = identify(params.image, layer.sequence_rate).size
        return size.height / fit_image(size.aspect, layer.size, params.fit).height if size else math.inf

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        return sounds_of(layer.params_of(PictureParams))

    def picture_key(self, time: float) -> object:
        return self._image.key(time)

    def bounds(self, time: float) -> Box:
        return self._image.bounds(self.params_at(time).focus) if self.layer.transparent else super().bounds(time)

    def shown_values(self, time: float) -> dict[str, Any]:
        return super().shown_values(time) | {"ground": self._image.ground_at(time)}

    def state(self, time: float) -> float:
        return time

    def draw(self, state: float, canvas: Canvas) -> None:
        self._image.draw(state, self.params_at(state).focus, self.ground(self._image.ground_at(state)), canvas)
