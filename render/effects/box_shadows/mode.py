"""What the modes share."""

from abc import ABC, abstractmethod

from ...gpu.workspace import Workspace
from ...media.stack import CLEAR
from ...scene.color import Color
from ...scene.ghost import Ghost
from ...scene.input import Input
from ...scene.layer import Layer
from ...scene.units import Size
from .params import BoxShadowsParams
from .parts import Picture
from .shuffles import Shuffles


class Mode(ABC):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        self.layer = layer
        self.params = layer.params_of(BoxShadowsParams)
        self.gpu = workspace.gpu
        self.shuffles = Shuffles(layer, self.params.tap_seconds)
        self.script = Input(layer.clock, ghost=False) if layer.reduced_motion else layer.input
        self.input = self.script.with_ghost(Ghost())

    @abstractmethod
    def picture(self, time: float, params: BoxShadowsParams) -> Picture:
        """What lies over the ground: a `Stack` where one div can paint it."""

    def picture_key(self, time: float) -> object:
        return time

    def best_moment(self) -> float:
        return 0.0

    def ground(self, params: BoxShadowsParams) -> Color:
        assert params.ground
        if self.layer.transparent:
            return CLEAR
        return Color(1, 1, 1).blend(params.ground._replace(alpha=1.0), params.ground.alpha)  # a browser's page is white

    def phase(self, rate: float, time: float) -> float:
        """Of a motion of about `rate` radians a second."""
        clock = self.layer.clock
        return 0.0 if self.layer.reduced_motion else clock.fit(rate * self.params.flow) * clock.wrap(time)


def given_in(layer: Layer) -> set[str]:
    """The parameters that the user set, at the start or in a keyframe."""
    return layer.params.model_fields_set.union(*(keyframe.params for keyframe in layer.settings.keyframe))


def lattice(width: float, height: float, count: int) -> tuple[int, int, float]:
    """Columns, rows and pitch of about `count` square cells that fit."""
    rows = min(max(round((count * height / width) ** 0.5), 1), count)
    columns = min(max(round(rows * width / height), 1), count)
    return columns, rows, min(width / columns, height / rows)
