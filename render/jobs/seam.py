"""Measures how smoothly a loop's last frame leads into its first."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ..arrays import Pixels

MIN_STEP_LEVELS = 0.01  # keeps the ratio finite for a clip that does not move


@dataclass(frozen=True)
class Seam:
    step: float  # the mean difference from the last frame to the first, in 8-bit levels
    ratio: float  # `step` divided by the larger of the steps just before and just after the seam
    cross_faded: bool


class SeamMeter:
    """Measures the jump where a loop restarts. Give it every frame; it keeps only the first two and the last two."""

    def __init__(self) -> None:
        self._first: list[Pixels] = []
        self._last: deque[Pixels] = deque(maxlen=2)

    def add(self, frame: Pixels) -> None:
        self._first = [*self._first, frame][:2]
        self._last.append(frame)

    def result(self, cross_faded: bool) -> Seam:
        order = [self._last[0], self._last[-1], self._first[0], self._first[-1]]
        before, across, after = map(_step, order, order[1:])
        return Seam(round(across, 3), round(across / max(before, after, MIN_STEP_LEVELS), 3), cross_faded)


def _step(a: Pixels, b: Pixels) -> float:
    def premultiplied(frame: Pixels) -> Pixels:
        unit = frame.astype(np.float32) / np.iinfo(frame.dtype).max
        return unit[..., :3] * unit[..., 3:]

    return 255 * float(np.abs(premultiplied(a) - premultiplied(b)).mean())
