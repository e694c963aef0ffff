"""Splits a frame into moments: the times whose pictures are averaged for motion blur or for a loop's cross-fade."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ..arrays import smoothstep
from ..scene.clock import INSTANT
from ..scene.frame import Frame
from ..scene.layer import Layer
from .node import Node

CROSS_FADE_SECONDS = 0.8


class Moment(NamedTuple):
    node: Node
    time: float
    weight: float


def shutter_times(frame: Frame, time: float, cuts: Sequence[float]) -> list[float]:
    """The times that motion blur averages, spread evenly around `time`. They never lie across a cut."""
    count = frame.motion_blur
    if count == 1:
        return [max(frame.clock.wrap(time), 0.0)]
    reached = bisect_right(cuts, time + INSTANT)
    earliest = cuts[reached - 1] if reached > 0 else -math.inf
    latest = cuts[reached] - 1000 * INSTANT if reached < len(cuts) else math.inf
    offsets = (frame.open_seconds * ((index + 0.5) / count - 0.5) for index in range(count))
    return [max(frame.clock.wrap(min(max(time + offset, earliest), latest)), 0.0) for offset in offsets]


def cuts_in(layer: Layer) -> list[float]:
    """The sorted times, in this layer's own time, at which a shot or a layer appears or disappears abruptly."""
    cuts: set[float] = set()
    for child, following in zip_longest(layer.layers, layer.layers[1:]):
        timing, settings = child.timing, child.settings
        if timing.at > 0 and not child.transition and not settings.enter:
            cuts.add(timing.at)
        if not timing.holds and not settings.exit and not (following and following.transition):
            cuts.add(timing.end)
        cuts.update(time for time in map(timing.parent_time, cuts_in(child)) if timing.is_visible(time))
    return sorted(cuts)


class CrossFade:
    """Hides the seam of a loop that does not repeat exactly: the clip starts on what would follow its end, and fades from that.

    `next_lap` is a second copy of the render graph, so that neither copy has to seek backwards.
    """

    def __init__(self, frame: Frame, next_lap: Node) -> None:
        self._clock = frame.clock.for_layer
        self._seconds = min(CROSS_FADE_SECONDS * float(frame.clock.speed), self._clock.span / 3)
        self._next_lap = next_lap

    def split(self, moment: Moment) -> list[Moment]:
        arrived = float(smoothstep((moment.time - self._clock.start) / self._seconds))
        parts = (
            Moment(self._next_lap, moment.time + self._clock.span, moment.weight * (1 - arrived)),
            moment._replace(weight=moment.weight * arrived),
        )
        return [part for part in parts if part.weight > 0]

    def time_after(self, time: float) -> float:
        """Moves a time past the cross-fade, because a still from inside it would be a double exposure."""
        return max(self._clock.wrap(time), self._clock.start + self._seconds)
