"""When and where a layer lies in its parent."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .easing import eased
from .signal import Signal

# CSS's mix-blend-mode. shaders/compose/blend.glsl counts them in this order.
Blend = Literal[
    "normal",
    "multiply",
    "screen",
    "overlay",
    "darken",
    "lighten",
    "color-dodge",
    "color-burn",
    "hard-light",
    "soft-light",
    "difference",
    "exclusion",
    "hue",
    "saturation",
    "color",
    "luminosity",
    "plus-lighter",
]
Manner = Literal["fade", "rise", "zoom", "blur", "wipe", "words", "letters"]
STAGGERED = ("words", "letters")
# An entrance comes in quickly and settles; an exit gathers speed.
ARRIVING, LEAVING = "cubic-bezier(0.2,0.6,0.3,1)", "cubic-bezier(0.6,0,0.8,0.4)"

# Times that differ by less than this are one moment, however they were rounded on their way down the tree.
INSTANT = 1e-9


@dataclass(frozen=True)
class Timing:
    """`at` and `end` are in the parent's time. A layer that lasts to its parent's end `holds`: it is never taken away."""

    at: float = 0.0
    end: float = math.inf
    holds: bool = True
    start: float = 0.0
    speed: float = 1.0

    def shows(self, parents_time: float, margin: float = 0.0) -> bool:
        has_begun = parents_time >= self.at - margin - INSTANT
        return has_begun and (self.holds or parents_time < self.end + margin - INSTANT)

    def own(self, parents_time: float) -> float:
        return self.start + (parents_time - self.at) * self.speed

    def parents(self, own_time: float) -> float:
        return self.at + (own_time - self.start) / self.speed


class Entrance(NamedTuple):
    """Or an exit."""

    manner: Manner
    seconds: float  # of the parent's


class Passage(NamedTuple):
    """An entrance or exit that is under way."""

    manner: Manner
    progress: float  # from 0 to 1
    leaving: bool

    @property
    def presence(self) -> float:
        return 1 - self.progress if self.leaving else self.progress

    @property
    def opacity(self) -> float:
        """What moves shows early, so that its movement is seen."""
        return eased("ease-in-out" if self.manner == "fade" else "ease-out", self.presence)

    @property
    def onward(self) -> float:
        """From -1 before it enters, by 0 in its place, to 1 once it has left: it goes on the way that it came."""
        return eased(LEAVING, self.progress) if self.leaving else eased(ARRIVING, self.progress) - 1


class Pose(NamedTuple):
    x: float = 0.5
    y: float = 0.5
    scale: float = 1.0
    rotate: float = 0.0
    opacity: float = 1.0
    radius: float = 0.0


@dataclass(frozen=True)
class Placement:
    tracks: dict[str, Signal] = field(default_factory=dict)  # by the names of `Pose`, in the layer's own time
    blend: Blend = "normal"
    enter: Entrance | None = None
    exit: Entrance | None = None

    def track(self, name: str) -> Signal:
        return self.tracks.get(name, Signal(Pose._field_defaults[name]))

    def pose(self, own_time: float) -> Pose:
        return Pose(**{name: track.at(own_time) for name, track in self.tracks.items()})

    def passages(self, timing: Timing, parents_time: float) -> list[Passage]:
        passages = []
        if self.enter and parents_time < timing.at + self.enter.seconds:
            progress = max(parents_time - timing.at, 0) / self.enter.seconds
            passages.append(Passage(self.enter.manner, progress, leaving=False))
        if self.exit and parents_time > timing.end - self.exit.seconds:
            progress = 1 - max(timing.end - parents_time, 0) / self.exit.seconds
            passages.append(Passage(self.exit.manner, progress, leaving=True))
        return passages
