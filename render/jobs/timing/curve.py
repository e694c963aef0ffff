"""The curve measured at a probe, and the timing figures derived from it.

A probe is a small patch of the frame. Its level is the mean absolute difference from the first frame, from 0 to 255.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...gpu.target import Box
from ...scene.units import Size

Probe = tuple[float, float]  # x and y as fractions of the frame, from the top left

# The patch's size as a fraction of the frame. It is wide enough to average out dither and encoder noise, and narrow
# enough that a moving front crosses it quickly.
PATCH_FRACTION = 0.02
# A curve that stays under this level is only noise.
NOISE_FLOOR = 1.0
# Levels this close to the maximum count as the top of the curve, since rounding alone can move a level by 1.
PEAK_TOLERANCE = 1.25
# Each of these figures is the time from the peak until the curve stays under this fraction of its maximum.
DECAY_FRACTIONS = {"half_life_seconds": 0.5, "fade_seconds": 0.05}


class TimingFigures(NamedTuple):
    """Times in seconds of the clip. A figure is None if the event does not happen before the clip ends."""

    peak_at: float | None = None
    half_life_seconds: float | None = None
    fade_seconds: float | None = None


class ProbeCurve(NamedTuple):
    times: Floats  # seconds since the first frame, ascending
    levels: Floats

    @property
    def highest(self) -> int:
        """The index of the highest sample."""
        return int(self.levels.argmax())

    def with_samples(self, times: list[float], levels: list[float]) -> "ProbeCurve":
        """Returns the curve with these samples added. Existing samples at the same times are kept."""
        merged, rows = np.unique(np.r_[self.times, times], return_index=True)
        return ProbeCurve(merged, np.r_[self.levels, levels][rows])

    def figures(self) -> TimingFigures:
        if self.levels.max() < NOISE_FLOOR:
            return TimingFigures()
        peak_at = self._peak_time()
        durations = {}
        for name, fraction in DECAY_FRACTIONS.items():
            level = fraction * self.levels.max()
            if samples := self._last_fall(level):
                durations[name] = self._crossing_time(level, samples) - peak_at
        return TimingFigures(peak_at, **durations)

    def duration_range(self, name: str) -> tuple[float, float]:
        """The shortest and the longest that a duration may really be, given that every level may be off by the noise floor.

        The range is wide at the faint end of a trail, where the curve takes several frames to fall by one level. If the
        curve never falls far enough, the duration ends at the last frame.
        """
        top, last = float(self.levels.max()), float(self.times[-1])
        if top < NOISE_FLOOR:
            return last, last
        level, peak_at = DECAY_FRACTIONS[name] * top, self._peak_time()
        earliest, latest = (
            self._crossing_time(one, samples) if (samples := self._last_fall(one)) else last
            for one in (min(level + NOISE_FLOOR, top), level - NOISE_FLOOR)
        )
        return earliest - peak_at, latest - peak_at

    def deciding_samples(self) -> list[int]:
        """The indices of the samples that the figures are interpolated between."""
        rises = [self._first_rise(level) for level in self._levels_under_peak()]
        falls = [self._last_fall(fraction * self.levels.max()) for fraction in DECAY_FRACTIONS.values()]
        return [index for samples in (*rises, *falls) for index in samples]

    def _peak_time(self) -> float:
        """When the curve first reaches its top.

        On a plateau, rounding decides which sample is highest, so the end of the rise is extrapolated from the times
        at which the curve passes two levels just under the maximum. A rounded peak is four times as far below its top
        at twice the distance from it, which makes the extrapolation exact for rounded peaks as well as for steps.
        """
        near, far = (self._crossing_time(level, self._first_rise(level)) for level in self._levels_under_peak())
        return min(2 * near - far, float(self.times[self.highest]))

    def _levels_under_peak(self) -> tuple[float, float]:
        top = float(self.levels.max())
        depth = min(PEAK_TOLERANCE, top / 5)
        return top - depth, top - 4 * depth

    def _first_rise(self, level: float) -> list[int]:
        """The samples below and above the point where the curve first reaches `level`."""
        above = int(np.argmax(self.levels >= level))
        return [max(above - 1, 0), above]

    def _last_fall(self, level: float) -> list[int]:
        """The samples below and above the point where the curve last falls under `level`. Empty if it ends above."""
        above = int(np.flatnonzero(self.levels >= level)[-1])
        return [above + 1, above] if above + 1 < len(self.times) else []

    def _crossing_time(self, level: float, samples: list[int]) -> float:
        return float(np.interp(level, self.levels[samples], self.times[samples]))


def patch_at(probe: Probe, size: Size) -> Box:
    """The pixels that a probe covers in a frame of this size."""
    width, height = (min(side, max(2, round(PATCH_FRACTION * side))) for side in size)
    left = min(max(round(probe[0] * size.width - width / 2), 0), size.width - width)
    top = min(max(round(probe[1] * size.height - height / 2), 0), size.height - height)
    return Box(left, top, left + width, top + height)


def mean_difference(first: NDArray[Any], later: NDArray[Any]) -> float:
    """The mean difference of two premultiplied RGBA patches. A change of alpha alone also counts."""
    change = np.abs(later.astype(np.float64) - first)
    return float(np.maximum(change[..., :3].mean(axis=2), change[..., 3]).mean())
