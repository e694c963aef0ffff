"""What the filters share. Each redraws all that lies beneath it, or its `image` when it has one."""

from abc import abstractmethod
from dataclasses import replace
from typing import TypeVar

from ...gpu.blur import Patch
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...scene.image import ImageParams
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from .effect import Effect
from .feed import BELOW
from .shown import ShownImage, footage_of, repeats_in_loop, sounds_of

P = TypeVar("P", bound=ImageParams)


class Filter(Effect[P, float]):
    """Its state is just the time."""

    reads = ()
    bleeds = True

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._image = ShownImage(layer, workspace, size) if self.params.image else None

    @abstractmethod
    def reach(self, params: P, tile: Box) -> Box:
        """All the samples that a tile is made from, so that a tiled poster has no seams."""

    @abstractmethod
    def redraw(self, source: Patch, params: P, time: float, canvas: Canvas) -> None: ...

    @classmethod
    def is_filter(cls, layer: Layer) -> bool:
        return layer.params_of(ImageParams).image is None

    @classmethod
    def check(cls, layer: Layer) -> None:
        footage_of(layer.params_of(ImageParams))

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        return sounds_of(layer.params_of(ImageParams))

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock) and repeats_in_loop(layer)

    def picture_key(self, time: float) -> object:
        return self._image.key(time) if self._image else None

    def state(self, time: float) -> float:
        return time

    def draw(self, state: float, canvas: Canvas) -> None:
        params = self.params_at(state)
        box = self.reach(params, canvas.tile).within(canvas.room)
        if self._image:
            target = self.workspace.scratch("image", box.size, dtype="nu2", smooth=True)
            ground = (0, 0, 0, 0) if self.layer.transparent else (0, 0, 0, 1)
            self._image.draw(state, params.focus, ground, replace(canvas.on(target), tile=box))
            texture = target.texture
        else:
            texture = self.feeds[BELOW].texture(state, box)
        self.redraw(Patch.over(texture, box), params, state, canvas)
