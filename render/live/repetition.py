"""Decides how a live scene goes on after its recording ends, if expressions of the time still move it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from .tracks import FAR_FUTURE

MAX_PERIOD, MIRRORED_SECONDS = 20, 10
_ROUND_PERIODS = {count / 4 for count in range(1, 4 * MAX_PERIOD + 1)}
PERIODS = sorted(_ROUND_PERIODS | {period * math.pi for period in _ROUND_PERIODS if period * math.pi <= MAX_PERIOD})
SETTLING_SECONDS = (0, 10, 30)  # how long after the scene's end a motion may take to become regular
PROBE_SECONDS = (0.0137, 0.291, 0.73, 1.618, 3.37, 7.91, 17.3, 61.7, FAR_FUTURE)
TOLERANCE = 1e-4


class MovingValue(NamedTuple):
    """One value as a function of scene time."""

    at: Callable[[float], Any]
    is_angle: bool


class Repetition(NamedTuple):
    """The part of a track that is played again and again."""

    at: float
    length: float  # 0 if every value ends up constant or linear, so that the track can be extrapolated instead
    is_mirrored: bool  # played forwards and backwards in turn, because the motion never repeats


def repetition_of(motions: Sequence[MovingValue], end: float) -> Repetition:
    """Finds the stretch of time to repeat.

    Each number inside each value, such as a channel of a colour, must become linear or repeat with one period.
    """

    def numbers_at(time: float) -> Floats:
        return np.array([number for motion in motions for number in _numbers_in(motion.at(time))], float)

    is_angle = np.array([motion.is_angle for motion in motions for _ in _numbers_in(motion.at(end))], bool)

    def repeats(time: float, numbers: Floats, period: float, which: Any) -> bool:
        change = numbers_at(time + period) - numbers
        return bool((np.abs(np.where(is_angle, (change + 180) % 360 - 180, change))[which] <= TOLERANCE).all())

    # A formula may fail at these late times, or change its shape.
    with suppress(ValueError):
        for start in (end + delay for delay in SETTLING_SECONDS):
            times = [start + probe for probe in PROBE_SECONDS]
            rows = np.array(list(map(numbers_at, times)))
            # A turning angle is not linear for shaders, which get its sine and cosine.
            slopes = np.where(is_angle, 0, (rows[-1] - rows[0]) / (times[-1] - times[0]))
            errors = np.abs(rows - rows[0] - np.outer(np.subtract(times, times[0]), slopes))
            if not (is_curved := errors.max(axis=0) > TOLERANCE).any():
                return Repetition(start, 0, is_mirrored=False)
            for period in PERIODS:
                if all(repeats(time, row, period, is_curved) for time, row in zip(times, rows, strict=True)):
                    return Repetition(start, period, is_mirrored=False)
    return Repetition(end, MIRRORED_SECONDS, is_mirrored=True)


def _numbers_in(value: Any) -> list[float]:
    if isinstance(value, int | float):
        return [value]
    parts = value if isinstance(value, tuple | list) else getattr(value, "__dict__", {}).values()
    return [number for part in parts for number in _numbers_in(part)]
