"""The position of the scripted pointer at any time, interpolated from its keys."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, smoothstep
from .easing import curve
from .timeline import PointerKey


class PointerSamples(NamedTuple):
    place: Floats  # (n, 2) fractions of the frame; while absent, its last position, or the centre at first
    present: NDArray[np.bool_]
    down: NDArray[np.bool_]


class PointerPath:
    """The scripted pointer. Each look-up is a binary search, so a long recording does not slow down a frame."""

    def __init__(self, keys: Sequence[PointerKey]) -> None:
        placed: list[tuple[float, float, float]] = []
        eases: list[str] = []
        visits: list[float] = []  # the times at which the pointer arrives, leaves, arrives, and so on
        presses = [(-np.inf, False)]
        for key in keys:
            present = len(visits) % 2 == 1
            if key.x is not None and key.y is not None:
                placed.append((key.at, key.x, key.y))
                eases.append(key.ease if present else "hold")
                if not present:
                    visits.append(key.at)
            if key.away and len(visits) % 2 == 1:
                visits.append(key.at)
            if key.down is not None and key.down != presses[-1][1]:
                presses.append((key.at, key.down))

        table = np.array(placed or [(0.0, 0.5, 0.5)])
        self.visits: Floats = np.array(visits)
        self.presses: Floats = np.array([at for at, _ in presses[1:]])  # the times of press, release, press...
        self.times: Floats = table[:, 0].copy()
        self._places = table[:, 1:]
        self._ease_names, self._eases = np.unique(eases or ["hold"], return_inverse=True)

        # Catmull-Rom velocities for the `spline` ease. They are zero where the path starts, stops or jumps.
        self._velocities = np.zeros_like(self._places)
        joined = np.array([ease != "hold" for ease in eases[1:]], dtype=bool) & (np.diff(self.times) > 0)
        inner = np.flatnonzero(joined[:-1] & joined[1:]) + 1
        seconds = self.times[inner + 1] - self.times[inner - 1]
        self._velocities[inner] = (self._places[inner + 1] - self._places[inner - 1]) / seconds[:, None]

    def at(self, times: ArrayLike) -> PointerSamples:
        times = np.atleast_1d(np.asarray(times, np.float64))
        reached = np.searchsorted(self.times, times, side="right")
        before, after = np.maximum(reached - 1, 0), np.minimum(reached, len(self.times) - 1)
        seconds = self.times[after] - self.times[before]
        progress = np.divide(times - self.times[before], seconds, out=np.zeros_like(times), where=seconds > 0)

        place = self._places[before]
        for ease in np.flatnonzero(np.bincount(self._eases[after])):
            rows, name = self._eases[after] == ease, str(self._ease_names[ease])
            s, span = progress[rows, None], self._places[after[rows]] - place[rows]
            if name == "spline":
                bend = (1 - s) * self._velocities[before[rows]] - s * self._velocities[after[rows]]
                place[rows] += smoothstep(s) * span + s * (1 - s) * seconds[rows, None] * bend
            else:
                place[rows] += np.interp(s, *curve(name)) * span
        place[reached == 0] = 0.5
        present = np.searchsorted(self.visits, times, side="right") % 2 == 1
        down = np.searchsorted(self.presses, times, side="right") % 2 == 1
        return PointerSamples(place, present, down & present)
