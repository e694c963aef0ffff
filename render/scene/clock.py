"""Which scene time each frame shows."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

Times = TypeVar("Times", bound=Any)  # a float, or an array of them


def exact(value: float) -> Fraction:
    """The decimal that the user typed, not its nearest binary float."""
    return Fraction(repr(value))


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

    def wrap(self, times: Times) -> Times:
        """In a loop, the same moment inside the clip. Otherwise the times as they are."""
        start = float(self.start)
        return start + (times - start) % self.span if self.loop else times  # type: ignore[no-any-return]

    def fit(self, rate: float, cycle: float = math.tau) -> float:
        """In a loop, the nearest rate that makes whole cycles, at least one. Otherwise the rate as it is."""
        if not self.loop or rate == 0:
            return rate
        return math.copysign(max(1, round(abs(rate) * self.span / cycle)), rate) * cycle / self.span
