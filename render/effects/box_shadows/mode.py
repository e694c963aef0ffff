"""What the modes share."""

from abc import ABC, abstractmethod

import numpy as np

from ...gpu.context import Gpu
from ...media.stack import CLEAR
from ...scene.color import Color
from ...scene.pointer import PointerPath, Steering
from ...scene.scene import Scene
from ...scene.units import Size
from .painter import Picture
from .params import BoxShadowsParams
from .taps import Taps


class Mode(ABC):
    def __init__(self, scene: Scene, gpu: Gpu, size: Size) -> None:
        self.scene, self.params = scene, scene.params_of(BoxShadowsParams)
        self.taps = Taps(scene, self.params.tap_seconds)
        # Rows are x, y and how present the scripted pointer is.
        path = PointerPath(() if scene.reduced_motion else scene.pointer)
        self.pointer = Steering(path, lambda times: np.c_[path.at(times).place, np.zeros(len(times))], scene.clock)

    @abstractmethod
    def picture(self, time: float, params: BoxShadowsParams) -> Picture:
        """What lies over the ground: a `Stack` where one div can paint it."""

    def picture_key(self, time: float) -> object:
        return time

    def best_moment(self) -> float:
        return 0.0

    def ground(self, params: BoxShadowsParams) -> Color:
        assert params.ground
        if self.scene.transparent:
            return CLEAR
        return Color(1, 1, 1).blend(params.ground._replace(alpha=1.0), params.ground.alpha)  # a browser's page is white

    def phase(self, rate: float, time: float) -> float:
        """Of a motion of about `rate` radians a second."""
        clock = self.scene.clock
        return 0.0 if self.scene.reduced_motion else clock.fit(rate * self.params.flow) * clock.wrap(time)


def given_in(scene: Scene) -> set[str]:
    """The parameters that the user set, at the start or in a keyframe."""
    return scene.params.model_fields_set.union(*(keyframe.params for keyframe in scene.keyframe))


def lattice(width: float, height: float, count: int) -> tuple[int, int, float]:
    """Columns, rows and pitch of about `count` square cells that fit."""
    rows = min(max(round((count * height / width) ** 0.5), 1), count)
    columns = min(max(round(rows * width / height), 1), count)
    return columns, rows, min(width / columns, height / rows)
