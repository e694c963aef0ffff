"""Clocks: the scene time that each frame shows, and the span of time that a layer is drawn for."""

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
    """Returns the decimal number that the user typed, rather than the nearest binary float."""
    return Fraction(repr(value))


@dataclass(frozen=True)
class LayerClock:
    """The span of a layer's own time that the clip shows. It has no frame rate, so that no picture can depend on one."""

    start: float
    span: float  # up to the moment after the last frame, so it is the period of a loop
    loop: bool

    @property
    def end(self) -> float:
        return self.start + self.span

    @property
    def origin(self) -> float:
        """The time from which anything periodic counts: the start of a loop, or else 0."""
        return self.start if self.loop else 0.0

    def wrap(self, times: Times) -> Times:
        """In a loop, maps times to the same moments of the first lap. Otherwise returns them unchanged."""
        if not self.loop:
            return times
        return self.start + (times - self.start) % self.span  # type: ignore[no-any-return]

    def fit(self, rate: float, cycle: float = math.tau) -> float:
        """In a loop, rounds a rate so that it completes a whole number of cycles. Otherwise returns it unchanged."""
        if not self.loop or rate == 0:
            return rate
        cycles = max(1, round(abs(rate) * self.span / cycle))
        return math.copysign(cycles, rate) * cycle / self.span


@dataclass(frozen=True)
class Clock:
    """Maps frame numbers to scene times. It uses exact fractions, so that a moment is the same float at every rate."""

    fps: Fraction
    frames: int
    start: Fraction
    speed: Fraction
    loop: bool

    def time_of(self, frame: int) -> float:
        return float(self.start + frame * self.speed / self.fps)

    @property
    def span(self) -> float:
        """The scene seconds from the first frame to the moment after the last, which is the period of a loop."""
        return float(self.frames * self.speed / self.fps)

    @cached_property
    def for_layer(self) -> LayerClock:
        return LayerClock(float(self.start), self.span, self.loop)

    def wrap(self, times: Times) -> Times:
        return self.for_layer.wrap(times)
