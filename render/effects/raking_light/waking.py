"""Computes the wakefulness of the plaster, and the direction in which the wall leans.

Wakefulness is a field over the frame. At 0 the relief is flat under a straight light, and at 1 it is deep under a raking light.
"""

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

# With reduced motion: the wakefulness before the first tap, and the duration of each tap's change.
INITIAL_LEVEL, SWITCH_SECONDS = 0.6, 0.6
# A trail that covers this fraction of the frame tilts the wall by half of its maximum.
HALF_LEAN_COVER = 0.03
# A trail this faint has no visible effect on the plaster.
TRAIL_CUTOFF = 1e-3


def trail_style(
    params: RakingLightParams, signal: Callable[[str], Signal], frame: Size, side: float, size: Floats
) -> TrailStyle:
    """`side` is the relief's nominal side in short sides of the frame. `size` is its width and height in those sides."""
    across, down = np.minimum(size * side, np.array(frame) / min(frame)) / 2
    style = TrailStyle(
        persistence=signal("persistence"),
        life_seconds=signal("life_seconds"),
        strength=signal("strength"),
        brush=signal("brush"),
        brush_unit=side * max(1.0, *size),
        roam=(across, down),
        cutoff=TRAIL_CUTOFF,
    )
    if params.touch:
        style = style._replace(rate=36.0, columns=128, wanderers=0.45)
    return style._replace(rate=params.trail_rate or style.rate)


def with_neighbours(field: Field) -> NDArray[np.uint16]:
    """Returns, for each cell corner, the four cells that meet there in row order. The edge cells are repeated outwards."""
    padded = np.pad(np.rint(field * 65535).astype(np.uint16), 1, mode="edge")
    above, below = padded[:-1], padded[1:]
    return np.dstack([above[:, :-1], above[:, 1:], below[:, :-1], below[:, 1:]])


@cache
def _lean_weights(cells: int) -> Floats:
    """Returns how strongly each cell of a row or column tilts the wall towards itself."""
    return np.linspace(-1, 1, cells) / cells


class TrailWakefulness:
    """Wakefulness from the pointer's trail. The wall leans towards the trail's centre, and settles as the trail fades."""

    def __init__(self, trail: Trail, input: Input) -> None:
        self._input = input
        self._field_at = lru_cache(maxsize=2)(trail.at)  # each frame requests its own field and the next frame's

    def at(self, time: float) -> tuple[Field, Floats]:
        trail = self._field_at(time)
        wakefulness = (smoothstep(trail / 0.3) * smoothstep(trail)) ** 0.7
        profiles = trail.mean(axis=0), trail.mean(axis=1)
        pull = np.array([profile @ _lean_weights(len(profile)) for profile in profiles])
        return wakefulness, pull / (profiles[0].mean() + HALF_LEAN_COVER)

    def key(self, time: float) -> object:
        return time if self._field_at(time).any() else None

    def best_moment(self) -> float:
        """Returns the time at which the centre is most awake, in the first four seconds of the script or of the clip."""
        entries = [*self._input.pointer[:1], *self._input.taps[:1]]
        begin = min((entry.at for entry in entries), default=self._input.clock.start)
        return float(max(begin + np.arange(1, 17) / 4, key=self._central_wakefulness))

    def _central_wakefulness(self, time: float) -> float:
        wakefulness = self.at(time)[0]
        down, across = (np.hanning(count + 2)[1:-1] ** 2 for count in wakefulness.shape)
        return float(down @ wakefulness @ across)


class TapWakefulness:
    """Uniform wakefulness, for reduced motion. The first tap lowers the light, the next straightens it, and so on."""

    def __init__(self, input: Input) -> None:
        self._times = [tap.at for tap in input.taps]
        self._levels = [INITIAL_LEVEL]  # the level at the time of each tap
        for tap, at in enumerate(self._times[1:]):
            self._levels.append(self._level_after(tap, at))

    def at(self, time: float) -> tuple[Field, Floats]:
        return np.full((1, 1), self.key(time), np.float32), np.zeros(2)

    def key(self, time: float) -> float:
        taps = bisect_right(self._times, time)
        return self._level_after(taps - 1, time) if taps else INITIAL_LEVEL

    def best_moment(self) -> float:
        return self._times[0] + SWITCH_SECONDS if self._times else 0.0

    def _level_after(self, tap: int, time: float) -> float:
        done = float(smoothstep((time - self._times[tap]) / SWITCH_SECONDS))
        goal = 1.0 if tap % 2 == 0 else 0.0
        return self._levels[tap] * (1 - done) + goal * done
