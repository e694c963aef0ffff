"""Which scene time each frame shows, and what a layer knows of time."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

Times = TypeVar("Times", bound=Any)  # a float, or an array of them

LATEST_SECONDS = 86400
# Times that differ by less than this are the same moment, however they were rounded on their way down the layer tree.
INSTANT = 1e-9


def exact(value: float) -> Fraction:
    """The decimal that the user typed, not its nearest binary float."""
    return Fraction(repr(value))


@dataclass(frozen=True)
class LayerClock:
    """The stretch of a layer's own time that the clip shows. It has no rate, so no picture can depend on one."""

    start: float
    span: float  # to the moment after the last frame: a loop's period
    loop: bool

    @property
    def end(self) -> float:
        return self.start + self.span

    def wrap(self, times: Times) -> Times:
        """In a loop, the same moment inside the clip. Otherwise the times as they are."""
        if not self.loop:
            return times
        return self.start + (times - self.start) % self.span  # type: ignore[no-any-return]

    def fit(self, rate: float, cycle: float = math.tau) -> float:
        """In a loop, the nearest rate that makes whole cycles, at least one. Otherwise the rate as it is."""
        if not self.loop or rate == 0:
            return rate
        cycles = max(1, round(abs(rate) * self.span / cycle))
        return math.copysign(cycles, rate) * cycle / self.span


@dataclass(frozen=True)
class Clock:
    """Exact fractions, rounded once, so that the same moment is the same float at every rate."""

    fps: Fraction
    frames: int
    start: Fraction
    speed: Fraction
    loop: bool

    def time_of(self, frame: int) -> float:
        return float(self.start + frame * self.speed / self.fps)

    @property
    def span(self) -> float:
        """Scene seconds from the first frame to the one after the last: a loop's period."""
        return float(self.frames * self.speed / self.fps)

    @cached_property
    def for_layer(self) -> LayerClock:
        return LayerClock(float(self.start), self.span, self.loop)

    def wrap(self, times: Times) -> Times:
        return self.for_layer.wrap(times)
