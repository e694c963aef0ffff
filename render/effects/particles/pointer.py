"""Converts the layer's input, including a ghost that drags now and then, to one pointer state per simulation tick."""

from typing import NamedTuple

import numpy as np

from ...scene.ghost import HORIZON_SECONDS, Ghost, StrokePath
from ...scene.input import Input
from ...scene.units import Size
from .space import Array, column, half_frame

TAP_SECONDS = 0.18  # how long a tap presses on the dots
MAX_SPEED = 4.0  # in short sides per second, so that a pointer that jumps does not fling the dots
REST_POSITION = np.array([-0.3, -0.3])  # the pointer, and with it the solids' light, stays here when the ghost is off


class PointerState(NamedTuple):
    position: Array  # (2, 1)
    velocity: Array
    down: bool
    idle_seconds: float  # since the last release


class ParticlePointer:
    """The pointer in the dots' space. A tap counts as a short press."""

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

        since, until = (self._clock.start, self._clock.end) if self._clock.loop else (-HORIZON_SECONDS, HORIZON_SECONDS)
        taps = self._source.taps.between(since - TAP_SECONDS, until)
        self._taps = np.r_[[(-np.inf, 0, 0)], taps]
        tap_presses = taps[:, :1] + (0, TAP_SECONDS)
        # Sorted, disjoint rows of press time and release time. The first row is at minus infinity.
        self.presses = self._joined(np.r_[np.minimum(self._source.presses, HORIZON_SECONDS), tap_presses])

    def positions(self, times: Array) -> Array:
        """Returns the pointer's (n, 2) positions at `times`, whether or not it is pressed."""
        positions: Array = (2 * self._source.pointer(times)[:, :2] - 1) * self._half
        return positions

    def pointer_states(self, times: Array, seconds: float) -> list[PointerState]:
        """Returns the input for the ticks that begin at `times` and last `seconds`.

        A frame is interpolated towards the end of its tick, so each tick uses the input of the interval before it.
        """
        before, after = np.split(self.positions(np.r_[times - seconds, times]), 2)
        positions = (before + after) / 2
        velocities = (after - before) / seconds
        velocities *= MAX_SPEED / np.maximum(np.hypot(*velocities.T), MAX_SPEED)[:, None]

        middles = times - seconds / 2
        wrapped = self._clock.wrap(middles)
        tapped_at, *tapped_position = latest_begun(self._taps, wrapped).T
        tapping = wrapped - tapped_at < TAP_SECONDS
        positions[tapping] = (2 * np.column_stack(tapped_position)[tapping] - 1) * self._half
        velocities[tapping] = 0

        _, released_at = latest_begun(self.presses, middles).T
        idle_seconds = (middles - released_at).tolist()
        return [
            PointerState(column(*position), column(*velocity), down=idle < 0, idle_seconds=max(idle, 0))
            for position, velocity, idle in zip(positions, velocities, idle_seconds, strict=True)
        ]

    def _joined(self, presses: Array) -> Array:
        """Merges overlapping presses. In a loop, the laps before and after the clip are included too."""
        if self._clock.loop:
            start, span = self._clock.start, self._clock.span
            presses = np.clip(presses, start, start + span)
            presses = np.concatenate([presses + lap * span for lap in (-1, 0, 1)])
        presses = presses[presses[:, 1] > presses[:, 0]]
        in_order = presses[np.argsort(presses[:, 0], kind="stable")]
        return merged(np.vstack([(-np.inf, -np.inf), in_order]), 0.0)


def latest_begun(rows: Array, times: Array | float) -> Array:
    """Returns the last row that has begun by each time. The rows must be sorted by their first column, the start time."""
    latest: Array = rows[np.searchsorted(rows[:, 0], times, side="right") - 1]
    return latest


def merged(spans: Array, gap: float) -> Array:
    """Joins the intervals that are at most `gap` apart. Each is a row of start and end, and they are sorted by start."""
    ends = np.maximum.accumulate(spans[:, 1])
    breaks = spans[1:, 0] > ends[:-1] + gap
    joined: Array = np.c_[spans[np.r_[True, breaks], 0], ends[np.r_[breaks, True]]]
    return joined
