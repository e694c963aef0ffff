"""A layer's input: the pointer, taps and messages.

Input has two sources. The script is the user's timeline or recording, which `Input` holds. The ghost is an effect's
automatic input (see ghost.py). `Input.with_ghost` combines them into an `InputSource`, so that the effect reads its
input in one form, whichever of the two produced it.

Input is causal: what a source reports for a time never depends on later entries of the script. There are two apparent
exceptions. The pointer's movement towards its next key is the input itself, and a loop's input is periodic, so the end
of a loop also precedes its start.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, distinct, smoothstep
from .clock import LayerClock
from .ghost import Ghost, GhostTrack, Pattern, message_rows
from .pointer import PointerPath
from .timeline import Message, PointerKey, Tap

HANDOVER_SECONDS = 0.35
# `Input.focus` averages this far before and after its time, with this many samples a second.
FOCUS_SECONDS, FOCUS_RATE = 0.4, 60


@dataclass(frozen=True)
class Input:
    """The scripted input of one layer, in time order. A tap is an instant; each effect decides how long it acts."""

    clock: LayerClock
    pointer: tuple[PointerKey, ...] = ()
    taps: tuple[Tap, ...] = ()
    messages: tuple[Message, ...] = ()
    ghost: bool = True  # whether the effect's ghost is enabled

    def with_ghost(self, ghost: Ghost) -> "InputSource":
        """Combines the script with an effect's ghost. Pass `Ghost()` for an effect that has none."""
        return InputSource(self, ghost if self.ghost else Ghost(rest=ghost.rest))

    @cached_property
    def path(self) -> PointerPath:
        return PointerPath(self.pointer)

    @cached_property
    def tap_table(self) -> Floats:
        """A row of time, x and y for each tap."""
        return np.array([(tap.at, tap.x, tap.y) for tap in self.taps], np.float64).reshape(-1, 3)

    @cached_property
    def holds(self) -> Floats:
        """A row of start and end for each interval in which the pointer is present and pressed. An end may be inf."""
        changes = distinct([*self.path.presses, *self.path.visits])
        down = self.path.at(changes).down
        edges = changes[np.diff(down, prepend=False)]
        if len(edges) % 2:
            edges = np.append(edges, np.inf)
        return edges.reshape(-1, 2)

    @cached_property
    def clicks(self) -> Floats:
        """A row of time, x and y for each tap and for the start of each press. In a loop, only those inside the loop."""
        pressed_at = self.path.presses[::2]
        presses = np.c_[pressed_at, self.path.at(pressed_at).place]
        # A press and a tap at the same time count as one click.
        by_time = {row[0]: row for row in np.r_[self.tap_table, presses].tolist()}
        return _in_loop(np.array(sorted(by_time.values())).reshape(-1, 3), self.clock)

    def moved(self, convert: Callable[[complex, float], complex]) -> "Input":
        """A copy with other positions. `convert` takes a position as x + iy, and the time of its key or tap."""

        def moved_key(key: Any) -> Any:
            if key.x is None:
                return key
            point = convert(complex(key.x, key.y), key.at)
            return key.model_copy(update={"x": point.real, "y": point.imag})

        return replace(self, pointer=tuple(map(moved_key, self.pointer)), taps=tuple(map(moved_key, self.taps)))

    def focus(self, time: float) -> complex:
        """The smoothed position of the scripted pointer or, without one, of the taps, as x + iy inside the box.

        The mean is taken over both sides of `time`, so that a zoom arrives with the pointer instead of lagging.
        """
        path, reach = self._focus_path, round(FOCUS_SECONDS * FOCUS_RATE)
        # The samples lie on a fixed grid and only their weights move, so the result is smooth even if the pointer jumps.
        times = (math.floor(time * FOCUS_RATE) + np.arange(-reach, reach + 2)) / FOCUS_RATE
        weights = np.cos(np.clip((times - time) / FOCUS_SECONDS, -1, 1) * math.pi / 2) ** 2
        places = path.at(np.maximum(self.clock.wrap(times), path.times[0])).place.clip(0, 1)
        return complex(*np.round(weights @ places / weights.sum(), 9))

    @property
    def focus_span(self) -> tuple[float, float]:
        """The times between which `focus` moves."""
        times = self._focus_path.times
        return float(times[0]) - FOCUS_SECONDS, float(times[-1]) + FOCUS_SECONDS

    @cached_property
    def _focus_path(self) -> PointerPath:
        if len(self.path.visits):
            return self.path
        # The path jumps to each tap early enough for the smoothed position to have arrived by then.
        keys, previous = [], -math.inf
        for tap in self.taps:
            at, previous = max(tap.at - FOCUS_SECONDS, (previous + tap.at) / 2), tap.at
            keys.append(PointerKey.model_construct(at=at, x=tap.x, y=tap.y, ease="hold"))
        return PointerPath(keys)

    def same_until(self, other: "Input") -> float:
        """Returns a time before which both scripts have the same pointer movement and the same taps."""
        times = [math.inf]
        for tap, other_tap in zip_longest(self.taps, other.taps):
            if tap != other_tap:
                times += [one.at for one in (tap, other_tap) if one]
        for index, (key, other_key) in enumerate(zip_longest(self.pointer, other.pointer)):
            if key != other_key:
                # A key changes the movement from the key before it and, through that key's tangent, a spline to there.
                shared = [one for one in self.pointer[:index] if one.x is not None]
                affected = shared[-2:] if shared and shared[-1].ease == "spline" else shared[-1:]
                return min([*times, *(one.at for one in (*affected, key, other_key) if one)])
        return min(times)


class Events:
    """An endless, numbered sequence of taps or messages. Each is a row that starts with its time.

    The ghost's events play until the script's first one, and only the script's play from then on. In a loop, the
    script's events inside the loop repeat in both directions of time; the ghost's do if the script has none there.
    """

    def __init__(self, scripted: Floats, clock: LayerClock, ghost: Pattern | None = None) -> None:
        scripted = _in_loop(scripted, clock)
        self._loops = clock.loop
        # The sequence is the first `_pattern_count` events of `_pattern`, followed by the rows of `_once`.
        self._pattern, self._once = ghost or Pattern(scripted[:0], math.inf), scripted
        self._pattern_count = math.inf
        if clock.loop and len(scripted):
            self._pattern, self._once = Pattern(scripted, clock.span), scripted[:0]
        elif len(scripted):
            self._pattern_count = self._count_in_pattern(math.nextafter(scripted[0, 0], -math.inf))

    @property
    def per_loop(self) -> int | None:
        """The number of events in one loop, or None if the clip does not loop."""
        return len(self._pattern.rows) if self._loops else None

    def count(self, time: float) -> int:
        """Returns the number of events up to and including `time`. It is negative before the start of a loop."""
        repeated = min(self._count_in_pattern(time), self._pattern_count)
        return int(repeated + self._once[:, 0].searchsorted(time, side="right"))

    def numbered(self, first: int, end: int) -> Floats:
        """Returns the events from number `first` up to `end`, exclusive. Both must be results of `count`, or between."""
        rows, period = self._pattern
        split = int(min(max(self._pattern_count, first), end))
        repeated = rows[:0]
        if split > first:
            periods, indices = np.divmod(np.arange(first, split), len(rows))
            repeated = rows[indices]
            repeated[:, 0] += periods * period
        if split == end:
            return repeated
        return np.concatenate([repeated, self._once[split - int(self._pattern_count) : end - int(self._pattern_count)]])

    def between(self, since: float, until: float) -> Floats:
        """Returns the events after `since`, up to and including `until`."""
        return self.numbered(self.count(since), self.count(until))

    def as_json(self) -> dict[str, Any]:
        """The whole sequence, for a live page's player. None stands for infinity."""
        rows, period = self._pattern
        period_or_none, count = (None if value == math.inf else value for value in (period, self._pattern_count))
        return {"pattern": rows.tolist(), "period": period_or_none, "count": count, "once": self._once.tolist()}

    def _count_in_pattern(self, time: float) -> int:
        rows, period = self._pattern
        if not len(rows):
            return 0
        periods = math.floor((time - rows[0, 0]) / period)
        # The times are summed as `numbered` sums them, so that the two methods agree to the last bit.
        count = periods * len(rows) + int((rows[:, 0] + periods * period).searchsorted(time, side="right"))
        return count if self._loops else max(count, 0)


class InputSource:
    """The script and the ghost as one stream of input. This class is the only place where one hands over to the other."""

    def __init__(self, script: Input, ghost: Ghost) -> None:
        self._script, self._ghost = script, ghost
        self._path, self._clock = script.path, script.clock
        self.ghost = GhostTrack(ghost, script.clock)

    @cached_property
    def taps(self) -> Events:
        """The taps, each as a row of time, x and y."""
        return Events(self._script.tap_table, self._clock, self.ghost.taps())

    @cached_property
    def clicks(self) -> Events:
        """The same as `taps`, for effects in which the start of a press also counts as a tap."""
        return Events(self._script.clicks, self._clock, self.ghost.taps())

    @cached_property
    def messages(self) -> Events:
        """The messages, each as a row of time, duration, direction and vertical (see `ghost.message_rows`)."""
        return Events(message_rows(self._script.messages), self._clock, self.ghost.messages())

    @cached_property
    def presses(self) -> Floats:
        """A row of start and end for each press of the pointer, sorted by start. A loop's presses are listed once.

        The ghost starts no drag while the script's pointer is present, and releases when that pointer arrives.
        """
        drags, visits = self.ghost.presses(), self._path.visits
        changes = visits.searchsorted(drags[:, 0], side="right")
        drags[:, 1] = np.minimum(drags[:, 1], np.append(visits, np.inf)[changes])
        presses = np.concatenate([self._script.holds, drags[changes % 2 == 0]])
        ordered: Floats = presses[np.argsort(presses[:, 0], kind="stable")]
        return ordered

    def pointer(self, times: ArrayLike) -> Floats:
        """Returns a row of x, y and presence for each time. Presence is 1 with a pointer and 0 without one.

        The script's pointer is used while it is present, and the ghost's otherwise. At a handover, and at a loop's
        seam, the difference between the two fades out over HANDOVER_SECONDS, so that the pointer never jumps.
        """
        times = self._clock.wrap(np.atleast_1d(np.asarray(times, np.float64)))
        return self._blended(np.maximum(times, 0.0), *self._handovers)

    def wanderers(self, times: Floats) -> list[Floats]:
        """Returns rows of x and y for each of the ghost's additional pointers."""
        return [wanderer.at(times) for wanderer in self.ghost.wanderers]

    def dragged(self, time: float) -> Floats:
        """The total x and y movement since time 0, of the timeline's pointer while pressed and of the automatic pointer."""
        starts, start_positions, totals = self._drags
        latest = starts.searchsorted(time, side="right") - 1
        distance = np.zeros(2)
        if latest >= 0:
            last_moment = min(time, math.nextafter(self._script.holds[latest, 1], -math.inf))
            distance += totals[latest] + self._path.at(last_moment).place[0] - start_positions[latest]
        if self.ghost.path:
            first, current = self.ghost.path.at(np.append(0.0, self.ghost_time(np.array([time]))))
            distance += current - first
        return distance

    def ghost_time(self, times: Floats) -> Floats:
        """Returns the times on the ghost's own clock, which stops while a ghost that `waits` is not in control."""
        visits = self._path.visits
        if not self._ghost.waits or not len(visits):
            return times
        changes = visits.searchsorted(times, side="right")
        waited = np.append(0.0, np.cumsum(np.diff(visits)[::2]))
        own: Floats = np.where(changes % 2 == 1, visits[changes - 1], times) - waited[changes // 2]
        return own

    @cached_property
    def _drags(self) -> tuple[Floats, Floats, Floats]:
        """For each scripted press: its start time, its start position, and the movement during all earlier presses."""
        starts, ends = self._script.holds.T
        positions = self._path.at(starts).place
        movements = self._path.at(np.nextafter(ends[:-1], -np.inf)).place - positions[:-1]
        return starts, positions, np.cumsum(np.r_[np.zeros((1, 2)), movements], axis=0)

    @cached_property
    def _handovers(self) -> tuple[Floats, Floats]:
        """The time of each handover, and the offset from the new pointer to the old one at that time."""
        clock, visits = self._clock, self._path.visits
        start, end = (clock.start, clock.end) if clock.loop else (0.0, np.inf)
        times = distinct([start, *visits[(visits > start) & (visits < end)]])
        offsets = np.zeros((len(times), 3))
        # The first offset of a loop depends on the last one, so a loop needs two passes.
        for _ in range(2 if clock.loop else 1):
            for index in range(0 if clock.loop else 1, len(times)):
                (old,) = self._blended(np.nextafter([times[index] if index else end], -np.inf), times, offsets)
                offsets[index] = old - self._unblended(times[index : index + 1])[0]
                if not (self._ghost.path or self._ghost.rest):
                    offsets[index, :2] *= old[2]  # with nowhere to come from, the pointer fades in where it arrives
        return times, offsets

    def _blended(self, times: Floats, handovers: Floats, offsets: Floats) -> Floats:
        latest = np.maximum(handovers.searchsorted(times, side="right") - 1, 0)
        remaining = smoothstep(1 - (times - handovers[latest]) / HANDOVER_SECONDS)[:, None]
        rows: Floats = self._unblended(times) + offsets[latest] * remaining
        return rows

    def _unblended(self, times: Floats) -> Floats:
        rows = np.zeros((len(times), 3))
        if self.ghost.path:
            rows[:, :2], rows[:, 2] = self.ghost.path.at(self.ghost_time(times)), 1
        else:
            rows[:, :2] = self._ghost.rest or self._path.at(times).place
        if len(self._path.visits):
            positions, present, _ = self._path.at(times)
            rows[present, :2], rows[present, 2] = positions[present], 1
        return rows


def _in_loop(rows: Floats, clock: LayerClock) -> Floats:
    """Drops the events that lie outside a loop. Without a loop, all of them are kept."""
    return rows[(rows[:, 0] >= clock.start) & (rows[:, 0] < clock.end)] if clock.loop else rows
