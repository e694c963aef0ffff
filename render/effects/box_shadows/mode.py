"""The base class of the box-shadows modes, and the layout helper that two of them share."""

from abc import ABC, abstractmethod

from ...gpu.workspace import Workspace
from ...media.stack import CLEAR
from ...scene.color import Color
from ...scene.ghost import Ghost
from ...scene.input import Input
from ...scene.layer import Layer
from ...scene.units import Size
from .params import BoxShadowsParams
from .parts import Drawing
from .shuffles import Shuffles

PAGE_COLOR = Color(1, 1, 1)  # a browser's page is white, and shows through a translucent ground


class ShadowMode(ABC):
    def __init__(self, layer: Layer, workspace: Workspace, size: Size) -> None:
        self.layer = layer
        self.workspace = workspace
        self.size = size
        self.params = layer.params_of(BoxShadowsParams)
        self.ground_signal = layer.signals["ground"]
        self.shuffles = Shuffles(layer, self.params.tap_seconds)
        self.script = Input(layer.clock, ghost=False) if layer.reduced_motion else layer.input
        self.input = self.script.with_ghost(Ghost())

    @abstractmethod
    def drawing(self, time: float, params: BoxShadowsParams) -> Drawing:
        """Everything that is drawn over the ground. It is a `Stack` if the shadows of one div can paint it."""

    def picture_key(self, time: float) -> object:
        return time

    def best_moment(self) -> float:
        return 0.0

    def ground(self, time: float) -> Color:
        if self.layer.transparent:
            return CLEAR
        ground = self.ground_signal.at(self.layer.clock.wrap(time))
        return PAGE_COLOR.blend(ground._replace(alpha=1.0), ground.alpha)

    def phase(self, rate: float, time: float) -> float:
        """The phase of a motion of `rate` radians a second. In a loop, the rate is adjusted to give whole turns."""
        clock = self.layer.clock
        return 0.0 if self.layer.reduced_motion else clock.fit(rate * self.params.flow) * clock.wrap(time)


def lattice(width: float, height: float, count: int) -> tuple[int, int, float]:
    """Fits about `count` square cells into a rectangle. Returns the columns, the rows and the side of a cell."""
    rows = min(max(round((count * height / width) ** 0.5), 1), count)
    columns = min(max(round(rows * width / height), 1), count)
    return columns, rows, min(width / columns, height / rows)
