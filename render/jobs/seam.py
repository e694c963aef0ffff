"""How well a loop closes, measured on its pixels."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ..arrays import Pixels

UNSEEN_STEP = 0.01  # levels


@dataclass(frozen=True)
class Seam:
    step: float  # the mean difference from the last frame to the first, in 8-bit levels
    ratio: float  # to the larger of the steps before and after it
    cross_faded: bool


class SeamWatch:
    def __init__(self) -> None:
        self._first: list[Pixels] = []
        self._last: deque[Pixels] = deque(maxlen=2)

    def see(self, frame: Pixels) -> None:
        self._first = [*self._first, frame][:2]
        self._last.append(frame)

    def seam(self, cross_faded: bool) -> Seam:
        order = [self._last[0], self._last[-1], self._first[0], self._first[-1]]
        before, across, after = map(_step, order, order[1:])
        return Seam(round(across, 3), round(across / max(before, after, UNSEEN_STEP), 3), cross_faded)


def _step(a: Pixels, b: Pixels) -> float:
    def seen(frame: Pixels) -> Pixels:
        unit = frame.astype(np.float32) / np.iinfo(frame.dtype).max
        return unit[..., :3] * unit[..., 3:]

    return 255 * float(np.abs(seen(a) - seen(b)).mean())
