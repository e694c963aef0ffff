"""Who touches the dots: the script's pointer and taps, and a ghost that presses and drags now and then."""

from typing import NamedTuple

import numpy as np

from ...scene.ghost import HORIZON_SECONDS, Ghost, StrokePath
from ...scene.input import Input
from ...scene.units import Size
from .space import Array, column, half_frame

POKE_SECONDS = 0.18  # how long a tap presses on the dots
FASTEST = 4.0  # short sides a second; a pointer that jumps throws nothing
REST_POSITION = np.array([-0.3, -0.3])  # of the pointer, and so of the solids' light, when the ghost is off


class Touch(NamedTuple):
    place: Array  # (2, 1)
    velocity: Array
    down: bool
    idle_seconds: float  # since it last let go


class Hand:
    def __init__(self, input: Input, size: Size, seed: int, stroke: StrokePath, pause_seconds: float) -> None:
        """`stroke.extent` is in short sides of a wide frame. The ghost waits `pause_seconds` between its strokes."""
        self._clock = input.clock
        self._half = half_frame(size)
        if size.aspect < 1 and stroke.alternates:  # strokes follow the long side of the frame
            stroke = stroke._replace(heading=stroke.heading - np.pi / 2, extent=stroke.extent[::-1])
        extent = np.minimum(stroke.extent, self._half) / (2 * self._half)
        stroke = stroke._replace(extent=tuple(extent), pause_seconds=pause_seconds)
        rest = 0.5 + REST_POSITION / (2 * self._half)
        self._source = input.with_ghost(Ghost(stroke, rest=tuple(rest), seed=seed))

        self._taps = np.r_[[(-np.inf, 0, 0)], input.tap_table]
        tap_presses = input.tap_table[:, :1] + (0, POKE_SECONDS)
        self.presses = self._joined(np.r_[np.minimum(self._source.presses, HORIZON_SECONDS), tap_presses])

    def places(self, times: Array) -> Array:
        """(n, 2), in the dots' space. It has a place even while it is not pressed."""
        places: Array = (2 * self._source.pointer(times)[:, :2] - 1) * self._half
        return places

    def touches(self, times: Array, seconds: float) -> list[Touch]:
        """Returns the input for the ticks that begin at `times` and last `seconds`.

        A frame is interpolated towards the end of its tick, so each tick uses the input of the interval before it.
        """
        before, after = np.split(self.places(np.r_[times - seconds, times]), 2)
        places = (before + after) / 2
        velocities = (after - before) / seconds
        velocities *= FASTEST / np.maximum(np.hypot(*velocities.T), FASTEST)[:, None]

        middles = times - seconds / 2
        wrapped = self._clock.wrap(middles)
        tapped_at, *tapped_place = latest_begun(self._taps, wrapped).T
        tapping = wrapped - tapped_at < POKE_SECONDS
        places[tapping] = (2 * np.column_stack(tapped_place)[tapping] - 1) * self._half
        velocities[tapping] = 0

        _, released_at = latest_begun(self.presses, middles).T
        idle_seconds = (middles - released_at).tolist()
        return [
            Touch(column(*place), column(*velocity), down=idle < 0, idle_seconds=max(idle, 0))
            for place, velocity, idle in zip(places, velocities, idle_seconds, strict=True)
        ]

    def _joined(self, presses: Array) -> Array:
        """Rows of down and up, in order and apart, after one that is infinitely long ago. A loop gets three laps."""
        if self._clock.loop:
            start, span = self._clock.start, self._clock.span
            presses = np.clip(presses, start, start + span)
            presses = np.concatenate([presses + lap * span for lap in (-1, 0, 1)])
        presses = presses[presses[:, 1] > presses[:, 0]]
        in_order = presses[np.argsort(presses[:, 0], kind="stable")]
        return merged(np.vstack([(-np.inf, -np.inf), in_order]), 0.0)


def latest_begun(rows: Array, times: Array | float) -> Array:
    """For each time, the last of the rows that has begun by then. A row starts with its time, and they are in order."""
    latest: Array = rows[np.searchsorted(rows[:, 0], times, side="right") - 1]
    return latest


def merged(spans: Array, gap: float) -> Array:
    """Rows of begin and end, in order of their beginning. Those that are at most `gap` apart become one."""
    ends = np.maximum.accumulate(spans[:, 1])
    breaks = spans[1:, 0] > ends[:-1] + gap
    joined: Array = np.c_[spans[np.r_[True, breaks], 0], ends[np.r_[breaks, True]]]
    return joined
