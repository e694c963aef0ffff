"""Decides how a live scene goes on after its recording ends, if expressions of the time still move it."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import InputError

MAX_PERIOD, MIRRORED_SECONDS = 20, 10
_ROUND_PERIODS = {count / 4 for count in range(1, 4 * MAX_PERIOD + 1)}
PERIODS = sorted(_ROUND_PERIODS | {period * math.pi for period in _ROUND_PERIODS if period * math.pi <= MAX_PERIOD})
SETTLING_SECONDS = (0, 10, 30)  # how long after the scene's end a motion may take to become regular
PROBE_SECONDS = (0.0137, 0.291, 0.73, 1.618, 3.37, 7.91, 17.3, 61.7)
TOLERANCE = 1e-4


class Motion(NamedTuple):
    """One value as a function of scene time."""

    at: Callable[[float], Any]
    is_angle: bool


class Repetition(NamedTuple):
    """The part of a track that is played again and again."""

    at: float
    length: float  # 0 if every value ends up constant or linear, so that the track can be extrapolated instead
    is_mirrored: bool  # played forwards and backwards in turn, because the motion never repeats


def repetition_of(motions: Sequence[Motion], end: float) -> Repetition:
    for start in (end + delay for delay in SETTLING_SECONDS):
        times = start + np.array(PROBE_SECONDS)
        curved = [motion for motion in motions if not _is_linear(motion, times)]
        if not curved:
            return Repetition(start, 0, is_mirrored=False)
        for period in PERIODS:
            if all(_repeats(motion, time, period) for time in times.tolist() for motion in curved):
                return Repetition(start, period, is_mirrored=False)
    return Repetition(end, MIRRORED_SECONDS, is_mirrored=True)


def _is_linear(motion: Motion, times: Floats) -> bool:
    """A turning angle does not count, because shaders get its sine and cosine."""
    first, *others, last = (_numbers(motion, time) for time in times.tolist())
    if not all(one.shape == first.shape for one in (*others, last)):
        return False
    slope = 0 * first if motion.is_angle else (last - first) / (times[-1] - times[0])
    expected = first + np.outer(times[1:] - times[0], slope)
    return bool(np.allclose([*others, last], expected, rtol=0, atol=TOLERANCE))


def _repeats(motion: Motion, time: float, period: float) -> bool:
    earlier, later = _numbers(motion, time), _numbers(motion, time + period)
    if earlier.shape != later.shape:
        return False
    change = (later - earlier + 180) % 360 - 180 if motion.is_angle else later - earlier
    return bool((np.abs(change) <= TOLERANCE).all())


def _numbers(motion: Motion, time: float) -> Floats:
    """All the numbers inside the value, such as the channels of a colour. NaN if the value does not exist."""

    def flattened(value: Any) -> list[float]:
        if isinstance(value, int | float):
            return [value]
        parts = value if isinstance(value, tuple | list) else vars(value).values() if hasattr(value, "__dict__") else ()
        return [number for part in parts for number in flattened(part)]

    try:
        return np.array(flattened(motion.at(time)), float)
    except InputError:
        return np.array([math.nan])
