"""Turns a speed that may be keyframed into the distance travelled."""

from itertools import pairwise

import numpy as np

from ...arrays import distinct
from ...scene.clock import LayerClock
from ...scene.signal import Signal

STEPS_PER_SECOND = 30  # at which a formula is integrated


class Drift:
    """How far a pattern has drifted. The speed is integrated, or else a keyframe would fling the pattern."""

    def __init__(self, speed: Signal, clock: LayerClock) -> None:
        self._speed = speed
        self._clock = clock
        self._step_distances = [0.0]  # for a formula, which has no breakpoints to integrate between
        spans = pairwise(sorted({0.0, *speed.breakpoints}))
        self._times = distinct([0.0, *(time for early, late in spans for time in np.linspace(early, late, 33))])
        speeds = [speed.at((early + late) / 2) for early, late in pairwise(self._times)]
        self._distances = np.insert(np.cumsum(np.diff(self._times) * speeds), 0, 0)

    def distances(self, time: float) -> tuple[float, float]:
        """The distance so far, and the distance that one lap of a loop covers, which is 0 if there is no loop."""
        speed = self._speed.at(time)
        distance = np.interp(time, self._times, self._distances) + speed * max(time - self._times[-1], 0)
        if self._speed.formulas:
            distance = self._stepped_distance(time)
        loop_distance = speed * self._clock.span if self._clock.loop else 0.0
        return float(distance), loop_distance

    def _stepped_distance(self, time: float) -> float:
        step, share = divmod(max(time, 0) * STEPS_PER_SECOND, 1)
        distances = self._step_distances
        while len(distances) < step + 2:
            distances.append(
                distances[-1] + self._speed.at((len(distances) - 0.5) / STEPS_PER_SECOND) / STEPS_PER_SECOND
            )
        return distances[int(step)] * (1 - share) + distances[int(step) + 1] * share
