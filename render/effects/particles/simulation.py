"""Motion on a fixed tick, for times asked in any order.

Time is cut into episodes. Each begins from the same known state and is eased back to it at its end, so no frame needs
more history than its own episode, however late it is, and a loop closes exactly.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...scene.smooth import smoothstep
from .hand import Hand, Touch
from .space import Array

# Motion blur and tiles ask for moments a little way back, which restart from one of the last two of these.
CHECKPOINT_TICKS = 32
TICKS_A_STRETCH = 256  # between two words of progress


class Bodies(NamedTuple):
    """Never changed in place."""

    place: Array
    velocity: Array
    grip: tuple[Array, Array] | None = None  # how firmly the pointer holds each dot, and where from itself


class Episode(NamedTuple):
    begin: float
    end: float = np.inf
    homing_seconds: float = 1.0


Step = Callable[[Bodies, float, Touch], Bodies]


class Simulation:
    def __init__(self, first: Bodies, step: Step, hand: Hand, tick_seconds: float) -> None:
        self._first = first
        self._step = step
        self._hand = hand
        self._tick_seconds = tick_seconds
        # Told how far a long catch-up is, from 0 to 1.
        self.progress: Callable[[float], None] = lambda _: None
        self._begin: float | None = None
        self._known: dict[int, Bodies] = {}

    def places(self, time: float, episode: Episode | None) -> Array:
        if episode is None:
            return self._first.place
        if episode.begin != self._begin:
            self._begin = episode.begin
            self._known = {0: self._first}
        ticks = max(time - episode.begin, 0.0) / self._tick_seconds
        tick = int(ticks)
        self._advance(episode.begin, tick + 1)
        before, after = self._known[tick].place, self._known[tick + 1].place
        places: Array = before + (after - before) * (ticks - tick)
        if homing := float(smoothstep(1 - (episode.end - time) / episode.homing_seconds)):
            places += (self._first.place - places) * homing
        return places

    def _advance(self, begin: float, goal: int) -> None:
        """Afterwards `goal` and the tick before it are known."""
        if goal - 1 in self._known and goal in self._known:
            return
        reached = max(tick for tick in self._known if tick < goal)
        for start in range(reached, goal, TICKS_A_STRETCH):
            if start > reached:
                self.progress((start - reached) / (goal - reached))
            self._step_through(begin, start, min(start + TICKS_A_STRETCH, goal))

    def _step_through(self, begin: float, reached: int, goal: int) -> None:
        times = begin + np.arange(reached, goal) * self._tick_seconds
        touches = self._hand.touches(times, self._tick_seconds)
        for tick, time, touch in zip(range(reached + 1, goal + 1), times.tolist(), touches, strict=True):
            self._known[tick] = self._step(self._known[tick - 1], time, touch)
            latest = tick - tick % CHECKPOINT_TICKS
            kept = (0, latest - CHECKPOINT_TICKS, latest, tick - 1, tick)
            self._known = {key: self._known[key] for key in kept if key in self._known}
