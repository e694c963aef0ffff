"""How awake the plaster is across the frame, from 0 to 1, and which way the wall leans."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...scene.input import Input
from ...scene.signal import Signal
from ...scene.smooth import smoothstep
from ...scene.units import Size
from ..kit.trail import Field, Trail, TrailStyle
from .params import RakingLightParams

HALF_LOW, SWITCH_SECONDS = 0.6, 0.6
# A trail that covers this much of the frame turns the wall half as far as it can go.
HALF_LEAN_COVER = 0.03
# Plaster shows nothing of a trail this faint.
FORGOTTEN = 1e-3


def trail_style(
    params: RakingLightParams, signal: Callable[[str], Signal], frame: Size, side: float, size: Floats
) -> TrailStyle:
    """`side` is the relief's side in the frame's short sides, and `size` the relief's own in relief sides."""
    across, down = np.minimum(size * side, np.array(frame) / min(frame)) / 2
    style = TrailStyle(
        persistence=signal("persistence"),
        life_seconds=signal("life_seconds"),
        strength=signal("strength"),
        brush=signal("brush"),
        brush_unit=side * max(1.0, *size),
        roam=(across, down),
        forgotten=FORGOTTEN,
    )
    if params.touch:
        style = style._replace(rate=36.0, columns=128, wanderers=0.45)
    return style._replace(rate=params.trail_rate or style.rate)


def with_neighbours(field: Field) -> NDArray[np.uint16]:
    """For each corner of a cell, the four cells that meet there, row by row. Past the edge, the last ones repeat."""
    padded = np.pad(np.rint(field * 65535).astype(np.uint16), 1, mode="edge")
    above, below = padded[:-1], padded[1:]
    return np.dstack([above[:, :-1], above[:, 1:], below[:, :-1], below[:, 1:]])


@cache
def _leverage(cells: int) -> Floats:
    """How hard each cell of a row or a column pulls the wall its way."""
    return np.linspace(-1, 1, cells) / cells


class Touched:
    """By the trail. The wall leans towards the trail's middle, so it settles as the plaster does."""

    def __init__(self, trail: Trail, input: Input) -> None:
        self._input = input
        self._field_at = lru_cache(maxsize=2)(trail.at)  # a frame asks for its own and the next one's

    def at(self, time: float) -> tuple[Field, Floats]:
        trail = self._field_at(time)
        wakefulness = (smoothstep(trail / 0.3) * smoothstep(trail)) ** 0.7
        profiles = trail.mean(axis=0), trail.mean(axis=1)
        pull = np.array([profile @ _leverage(len(profile)) for profile in profiles])
        return wakefulness, pull / (profiles[0].mean() + HALF_LEAN_COVER)

    def key(self, time: float) -> object:
        return time if self._field_at(time).any() else None

    def best_moment(self) -> float:
        """When most is awake, of the first few seconds of the script or else of the clip."""
        entries = [*self._input.pointer[:1], *self._input.taps[:1]]
        begin = min((entry.at for entry in entries), default=self._input.clock.start)
        return float(max(begin + np.arange(1, 17) / 4, key=self._awake_in_the_middle))

    def _awake_in_the_middle(self, time: float) -> float:
        wakefulness = self.at(time)[0]
        down, across = (np.hanning(count + 2)[1:-1] ** 2 for count in wakefulness.shape)
        return float(down @ wakefulness @ across)


class Switched:
    """With reduced motion: evenly. The first tap lowers the light, the next straightens it, and so on."""

    def __init__(self, input: Input) -> None:
        self._times = [tap.at for tap in input.taps]
        self._levels = [HALF_LOW]  # as each tap finds it
        for tap, at in enumerate(self._times[1:]):
            self._levels.append(self._after(tap, at))

    def at(self, time: float) -> tuple[Field, Floats]:
        return np.full((1, 1), self.key(time), np.float32), np.zeros(2)

    def key(self, time: float) -> float:
        taps = bisect_right(self._times, time)
        return self._after(taps - 1, time) if taps else HALF_LOW

    def best_moment(self) -> float:
        return self._times[0] + SWITCH_SECONDS if self._times else 0.0

    def _after(self, tap: int, time: float) -> float:
        done = float(smoothstep((time - self._times[tap]) / SWITCH_SECONDS))
        goal = 1.0 if tap % 2 == 0 else 0.0
        return self._levels[tap] * (1 - done) + goal * done
