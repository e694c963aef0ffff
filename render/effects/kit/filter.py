"""The base class of the filters. A filter redraws the layers beneath it, or its `image` if it has one."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, TypeVar

from ...gpu.blur import Patch
from ...gpu.canvas import Canvas
from ...gpu.target import Box
from ...gpu.workspace import Workspace
from ...scene.image import FittedImageParams
from ...scene.layer import Layer
from ...scene.sound import Sound
from ...scene.units import Size
from .contrast import WHITE
from .effect import Effect
from .feed import BELOW
from .shown import FittedImage, image_of, repeats_in_loop, sounds_of

P = TypeVar("P", bound=FittedImageParams)


class Filter(Effect[P, float]):
    """An effect that redraws a picture. Subclasses implement `reach` and `redraw`, and a frame's state is its time."""

    reads = ()
    bleeds = True
    ground_for_dark_logo = WHITE

    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        super().__init__(layer, workspace, size)
        self._image = FittedImage(layer, workspace, size, self.ground_for_dark_logo) if self.params.image else None

    @abstractmethod
    def reach(self, params: P, tile: Box) -> Box:
        """The source samples that are needed to draw this tile. With too few, a tiled poster would show seams."""

    @abstractmethod
    def redraw(self, source: Patch, params: P, time: float, canvas: Canvas) -> None:
        """Draws the filtered source over the whole of the canvas's tile."""

    @classmethod
    def is_filter(cls, layer: Layer) -> bool:
        return layer.params_of(FittedImageParams).image is None

    @classmethod
    def check(cls, layer: Layer) -> None:
        image_of(layer)

    @classmethod
    def sounds(cls, layer: Layer) -> list[Sound]:
        return sounds_of(layer.params_of(FittedImageParams))

    @classmethod
    def closes_loop(cls, layer: Layer) -> bool:
        return layer.signals.is_periodic(layer.clock) and repeats_in_loop(layer)

    def picture_key(self, time: float) -> object:
        return self._image.key(time) if self._image else None

    def shown_values(self, time: float) -> dict[str, Any]:
        return super().shown_values(time) | ({"ground": self._image.ground_at(time)} if self._image else {})

    def state(self, time: float) -> float:
        return time

    def draw(self, state: float, canvas: Canvas) -> None:
        params = self.params_at(state)
        box = self.reach(params, canvas.tile).within(canvas.bounds)
        if self._image:
            target = self.workspace.scratch("image", box.size, dtype="nu2", smooth=True)
            ground = self.ground(self._image.ground_at(state))
            self._image.draw(state, params.focus, ground, replace(canvas.on(target), tile=box))
            texture = target.texture
        else:
            texture = self.feeds[BELOW].texture(state, box)
        self.redraw(Patch.over(texture, box), params, state, canvas)
